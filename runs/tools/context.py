"""What a tool may use during one call."""

from collections.abc import Callable, Hashable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Protocol, TypeVar

T = TypeVar("T")
MAX_OUTPUT_CHARACTERS = 30_000


class ToolContext(Protocol):
    """A call sees the workspace as it was when the call began. Its writes are kept only if it succeeds.

    Paths are relative to the workspace. One that leads outside it, or to no file, raises ToolError.
    `read` and `write` block, so an async tool calls them through `asyncio.to_thread`.
    """

    def paths(self) -> list[str]:
        """Every file, in order."""

    def read(self, path: str) -> Path:
        """A local copy under the same file name, not to be changed. The version is recorded as read."""

    def write(self, path: str, content: bytes | Path) -> str:
        """Make this the file's next version. Returns the path as it is stored."""

    def on_cancel(self, interrupt: Callable[[], object]) -> None:
        """Have this called if the call is cut off. A thread cannot be stopped in any other way."""

    async def shared(self, key: Hashable, connect: Callable[[], AbstractAsyncContextManager[T]]) -> T:
        """One connection for all of a run's calls, closed when the run stops."""
