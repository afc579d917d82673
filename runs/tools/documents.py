"""The text of a file, whatever program saved it."""

import codecs
from pathlib import Path

from editor.graph.problems import quoted
from runs.tools.registry import ToolError


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace")


def text_of(path: Path) -> str:
    data = path.read_bytes()
    if is_binary(data):
        raise ToolError(f"{quoted(path.name)} is not text.")
    return decode(data)
