"""The text of a document."""

from pathlib import Path

from runs.tools.decoding import decode
from runs.tools.isolation.child import InputError
from runs.tools.isolation.parent import isolated
from runs.tools.registry import ToolError


def decode_text(data: bytes) -> str:
    try:
        return decode(data)
    except InputError as error:
        raise ToolError(str(error)) from None


def pdf_text(path: Path) -> str:
    return str(isolated("runs.tools.pdf:extract_text", path.absolute()))
