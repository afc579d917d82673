"""A workspace file as text, whatever program saved it."""

import codecs
from pathlib import Path

from editor.graph.problems import quoted
from runs.tools.documents import decode_text, pdf_text
from runs.tools.registry import ToolError


def is_binary(data: bytes) -> bool:
    """Judged as git does, except that Windows saves text as UTF-16."""
    return b"\0" in data[:8000] and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def text_of(path: Path) -> str:
    if path.suffix.lower() == ".pdf":
        return pdf_text(path)
    if is_binary(data := path.read_bytes()):
        raise ToolError(f"{quoted(path.name)} is not text.")
    return decode_text(data)
