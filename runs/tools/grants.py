"""Which tools a graph may use. Only a person grants one, and no document can."""

from collections.abc import Collection, Mapping
from typing import Any, Literal

from editor.api.errors import Refusal
from editor.graph.nesting import named_tools
from editor.graph.problems import Suggestions, quoted
from editor.graph.schema import Document
from editor.models import Graph, GraphVersion
from runs.models import Grant, Run
from runs.tools import catalog
from runs.tools.registry import Permission, Tool, ToolError, known_names

Mode = Literal["allow", "ask"]


def tools_used(document: Document) -> dict[str, Tool]:
    try:
        return catalog.resolve(named_tools(document))
    except ToolError as error:
        raise Refusal(str(error), code="unknown_tool") from None


def modes_of(graph: Graph) -> dict[str, Mode]:
    return {grant.tool: "ask" if grant.ask else "allow" for grant in Grant.objects.filter(graph=graph)}


def change(graph: Graph, modes: Mapping[str, Mode | None], user: Any) -> None:
    """None revokes."""
    known = known_names() if modes else []
    for name, mode in modes.items():
        if mode and name not in known:
            raise Refusal(
                f"There is no tool {quoted(name)}.{Suggestions().nearest(name, known)}", "unknown_tool"
            )
    for name, mode in modes.items():
        if mode:
            defaults = {"ask": mode == "ask", "granted_by": user}
            Grant.objects.update_or_create(graph=graph, tool=name, defaults=defaults)
        else:
            Grant.objects.filter(graph=graph, tool=name).delete()


def require(document: Document, granted: Collection[str], advice: str = "Its owner must grant them.") -> None:
    missing = [
        tool for tool in tools_used(document).values() if tool.needs_grant and tool.name not in granted
    ]
    if missing:
        listed = ", ".join(f"{tool.name} ({tool.permission})" for tool in missing)
        tools = [{"name": tool.name, "permission": tool.permission} for tool in missing]
        message = f"This graph uses tools that have not been granted: {listed}. {advice}"
        raise Refusal(message, code="grants_needed", tools=tools)


def allow_for_file(version: GraphVersion, document: Document, words: Collection[str], user: Any) -> None:
    """Grant what `--allow` names: tools, levels of permission, servers or "all". Refuses if more is needed."""
    used, allowed = tools_used(document).values(), set()
    for word in words:
        named = {t.name for t in used if word in ("all", t.name, t.permission, t.server, f"{t.server}/*")}
        if not named and word not in ("all", *Permission, *known_names()):
            hint = Suggestions().nearest(word, [*Permission, *(tool.name for tool in used)])
            raise Refusal(f"--allow {quoted(word)} names no tool, level or server of this graph.{hint}")
        allowed |= named
    stored = modes_of(version.graph)
    # Files are matched to graphs by name alone, and anyone can send a file under a trusted graph's name.
    ran = Run.objects.filter(version=version, rehearsal=False).exists()
    trusted = stored if ran or version.document == version.graph.document else {}
    require(document, {*allowed, *trusted}, "Name them with --allow, or use --allow all.")
    change(
        version.graph,
        {t.name: "allow" for t in used if t.needs_grant and t.name in allowed - set(stored)},
        user,
    )
