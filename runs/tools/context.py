"""What a tool may use during one call."""

import asyncio
import posixpath
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from editor.graph.problems import Suggestions, quoted
from runs.tools.paths import confine, folders_of
from runs.tools.registry import ToolError

if TYPE_CHECKING:  # A module of tools can be imported without Django.
    from runs.memory.board import Board
    from runs.models import Artifact, Step
    from runs.tools.blobs import Content
    from runs.tools.resources import Resources
    from runs.tools.workspace import Files, Workspace

T = TypeVar("T")
MAX_OUTPUT_CHARACTERS = 30_000


class ToolContext:
    """A call sees the workspace as it was when the call began. Its writes are kept only if it succeeds.

    Paths are relative to the workspace. One that leads outside it, or to no file, raises ToolError.
    `read` and `write` block, so an async tool calls them through `asyncio.to_thread`.
    """

    board: "Board"
    step: "Step"

    def __init__(self, workspace: "Workspace", resources: "Resources") -> None:
        self._blobs, self._resources = workspace.blobs, resources
        self.snapshot = workspace.files
        self.saw_every_path = False  # Otherwise a later run may reuse the call, whatever other files it has.
        self.read_paths: set[str] = set()
        self.changes: dict[str, Content] = {}
        self.interrupts: list[Callable[[], object]] = []

    @property
    def files(self) -> "Files":
        self.saw_every_path = True
        return self.snapshot

    def paths(self) -> list[str]:
        """Every file, in order."""
        return sorted(path for path, artifact in self.files.items() if artifact.has_content)

    def read(self, path: str) -> Path:
        """A local copy under the same file name, not to be changed. The version is recorded as read."""
        artifact = self.find(path)
        self.read_paths.add(artifact.path)
        return self._resources.local_copy(artifact)

    def find(self, path: str) -> "Artifact":
        path = confine(path)
        for step in (path, *folders_of(path)):
            if step in self.snapshot and self.snapshot[step].form == "link":
                self.saw_every_path = True
                raise ToolError(
                    f"{quoted(step)} is a link, and links are not followed. Give the file's own path."
                )
        if path in self.snapshot and self.snapshot[path].has_content:
            return self.snapshot[path]
        if path == "." or path in self.files or any(other.startswith(f"{path}/") for other in self.files):
            raise ToolError(f"{quoted(path)} is a folder, not a file.")
        namesakes = [other for other in self.paths() if posixpath.basename(other) == posixpath.basename(path)]
        hint = f" Did you mean {quoted(namesakes[0])}?" if namesakes else ""
        raise ToolError(
            f"There is no file {quoted(path)}.{hint or Suggestions().nearest(path, self.paths()[:500])}"
        )

    def write(self, path: str, content: bytes | Path) -> str:
        """Make this the file's next version. Returns the path as it is stored."""
        if path.endswith("/") or (path := confine(path)) == ".":
            raise ToolError(f"{quoted(path)} names a folder. Give a file's path.")
        form = self.find(path).form if path in self.snapshot else "file"
        self.changes[path] = self._blobs.store(content, form)
        return path

    def adopt(self, changes: "dict[str, Content]") -> None:
        """Make the changes that this call made in an earlier run."""
        self.changes = {path: self._blobs.adopt(content) for path, content in changes.items()}

    @asynccontextmanager
    async def folder(self) -> AsyncIterator[Path]:
        """The whole workspace as a folder of this call's own. What changes in it counts as written."""
        from runs.tools.checkout import Checkout
        from runs.tools.resources import remove

        idle = self._resources.idle_checkouts
        checkout = idle.pop() if idle else Checkout(self._resources.new_folder())
        try:
            await asyncio.to_thread(checkout.lay_out, self.files)
            yield checkout.root
            changes, read = await asyncio.to_thread(checkout.read_back, self._blobs)
        except (ToolError, OSError) as error:
            await asyncio.to_thread(remove, checkout.root)
            cause = (
                f"The workspace could not be used: {error.strerror}." if isinstance(error, OSError) else error
            )
            raise ToolError(f"{cause}\nNo change to the workspace was kept.") from None
        idle.append(checkout)
        self.changes |= changes
        self.read_paths.update(read)

    def on_cancel(self, interrupt: Callable[[], object]) -> None:
        """Have this called if the call is cut off. A thread cannot be stopped in any other way."""
        self.interrupts.append(interrupt)

    async def shared(self, key: Hashable, connect: Callable[[], AbstractAsyncContextManager[T]]) -> T:
        """One connection for all of a run's calls, closed when the run stops."""
        return await self._resources.shared(key, connect)
