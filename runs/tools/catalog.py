"""The tools on offer here, and the names under which models see them."""

import dataclasses
import hashlib
import logging
import re
from collections.abc import Iterable
from functools import cache
from pkgutil import resolve_name
from typing import Any

from editor.graph.problems import quoted
from runs.tools.registry import Tool, ToolError, installed, server_tools

logger = logging.getLogger(__name__)

PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[_-][A-Za-z0-9]+)*")
LONGEST_WIRE_NAME = 64


def wire_name(name: str) -> str:
    """Providers allow few characters. A plain name has no "__", so it can never equal a respelt one."""
    server, slash, own = name.partition("/")
    plain = PLAIN_NAME.fullmatch(server) and (not slash or PLAIN_NAME.fullmatch(own))
    if plain and len(name) < LONGEST_WIRE_NAME:
        return name.replace("/", "__")
    readable = "_".join(re.findall("[A-Za-z0-9]+", name))[:40]
    return f"tool_{readable}___{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def definitions(tools: Iterable[Tool]) -> list[dict[str, Any]]:
    described = (
        {"name": wire_name(tool.name), "description": tool.description, "parameters": tool.schema}
        for tool in tools
    )
    return [{"type": "function", "function": function} for function in described]


@cache
def load(name: str) -> Tool:
    try:
        found: Tool = resolve_name(installed()[name])
        return dataclasses.replace(found, name=name)
    except Exception as error:  # Another package's code can fail in any way.
        logger.exception("The tool %r could not be loaded", name)
        raise ToolError(f"The tool {quoted(name)} could not be loaded ({type(error).__name__}).") from None


def resolve(names: Iterable[str]) -> dict[str, Tool]:
    """The tools that these names stand for. "server/*" is all of that server's, or none if it is not set up."""
    names = list(dict.fromkeys(names))
    served = server_tools() if any("/" in name for name in names) else {}
    found: dict[str, Tool] = {}
    for name in names:
        if name.endswith("/*"):
            found |= {each.name: each for each in served.values() if each.server == name[:-2]}
        elif name in served or name in installed():
            found[name] = served.get(name) or load(name)
        else:
            raise ToolError(f"The tool {quoted(name)} is no longer set up here.")
    return found
