"""What a path in a workspace may be, and how much a workspace may hold."""

import posixpath
import re
from collections.abc import Iterator

from editor.graph.problems import quoted
from runs.tools.registry import ToolError

ROOT = "/workspace"  # Where commands see it, so models write such paths too.
LONG_OUTPUTS = ".tool-output"
MAX_FILES = 20_000
MAX_FILE_BYTES = 100 * 2**20
MAX_WORKSPACE_BYTES = 500 * 2**20
MAX_PATH_BYTES = 1000
MAX_NAME_BYTES = 255
MAX_DEPTH = 50


def confine(path: str) -> str:
    """The one spelling of a path inside the workspace. The workspace itself is "."."""
    if re.search("[\0-\x1f\ud800-\udfff]", path):
        raise ToolError(
            f"The path {quoted(ascii(path)[1:-1])} holds a control character or is not valid text."
        )
    inside = posixpath.normpath(re.sub(rf"^{ROOT}(/+|$)", "", path))
    parts = inside.encode().split(b"/")
    if parts[0] in (b"", b".."):
        raise ToolError(f"The path {quoted(path)} is outside the workspace. Give a path relative to it.")
    if (
        len(inside.encode()) > MAX_PATH_BYTES
        or len(parts) > MAX_DEPTH
        or max(map(len, parts)) > MAX_NAME_BYTES
    ):
        raise ToolError(f"The path {quoted(path)} is too long.")
    return inside


def folders_of(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def megabytes(size: float) -> str:
    return f"{-(-size // 2**20):,.0f} MB"
