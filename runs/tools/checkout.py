"""A workspace laid out as a real folder for one command at a time, and read back afterwards."""

import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from editor.graph.problems import quoted
from runs.models import Form
from runs.tools.blobs import Blobs, Content, open_blob, read_blob
from runs.tools.paths import MAX_FILES, MAX_WORKSPACE_BYTES, confine, folders_of, megabytes
from runs.tools.registry import ToolError
from runs.tools.workspace import Files, content_of


class Laid(NamedTuple):
    content: Content
    stamp: tuple[int, ...]


def stamp_of(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_mode, status.st_ino


def walk(root: Path) -> Iterator[tuple[str, os.stat_result]]:
    """Everything below a folder, following no link. Stops at the workspace's limits."""
    pending, count, total = [""], 0, 0
    while pending:
        prefix = pending.pop()
        with os.scandir(root / prefix) as entries:
            for entry in entries:
                status = entry.stat(follow_symlinks=False)
                count, total = count + 1, total + status.st_size * stat.S_ISREG(status.st_mode)
                if count > 2 * MAX_FILES or total > MAX_WORKSPACE_BYTES:  # Twice, for the folders.
                    limits = f"{MAX_FILES:,} files and {megabytes(MAX_WORKSPACE_BYTES)}"
                    raise ToolError(f"A workspace may hold at most {limits}.")
                if stat.S_ISDIR(status.st_mode):
                    pending.append(f"{prefix}{entry.name}/")
                yield prefix + entry.name, status


class Checkout:
    """It is kept between commands, so that each copies only what has changed since the last."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._laid: dict[str, Laid] = {}

    def lay_out(self, files: Files) -> None:
        stale = [path for path, laid in self._laid.items() if laid.content != content_of(files.get(path))]
        needed = {folder for path in files for folder in folders_of(path)} if stale else set()
        emptied = {folder for path in stale for folder in folders_of(path)}
        for path in sorted({*stale, *emptied}, reverse=True):
            target = self.root / path
            if path in self._laid and self._laid[path].content.form != Form.FOLDER:
                target.unlink()
            elif path not in needed and content_of(files.get(path)).form != Form.FOLDER:
                target.rmdir()
        for path in stale:
            del self._laid[path]
        for path in files.keys() - self._laid.keys():
            self._write(path, content_of(files[path]), files[path].created_at.timestamp())

    def _write(self, path: str, content: Content, modified: float) -> None:
        target = self.root / path
        # On a disk that ignores letter case, a link named "A" could otherwise catch a write to "a/b".
        if not target.resolve().is_relative_to(self.root):
            raise ToolError(f"{quoted(path)} cannot be laid out, because a link is in its way.")
        (target if content.form == Form.FOLDER else target.parent).mkdir(parents=True, exist_ok=True)
        if content.form == Form.LINK:
            target.symlink_to(os.fsdecode(read_blob(content.blob)))
        elif content.form != Form.FOLDER:
            with open_blob(content.blob) as source, target.open("xb") as copy:
                shutil.copyfileobj(source, copy)
            target.chmod(0o755 if content.form == Form.PROGRAM else 0o644)
        self._remember(path, content, int(modified * 1e9))

    def _remember(self, path: str, content: Content, modified_ns: int) -> None:
        # With the access time cleared, the next look shows whether a command has read the file.
        os.utime(self.root / path, ns=(0, modified_ns), follow_symlinks=False)
        self._laid[path] = Laid(content, stamp_of((self.root / path).lstat()))

    def read_back(self, blobs: Blobs) -> tuple[dict[str, Content], list[str]]:
        """What has changed, and which files were read. No process may still be at work in the folder."""
        kinds = (stat.S_IFREG, stat.S_IFLNK, stat.S_IFDIR)
        found = {}
        for path, status in list(walk(self.root)):
            if stat.S_IFMT(status.st_mode) in kinds:
                found[path] = status
            else:
                (self.root / path).unlink()  # A pipe or a socket has no content to keep.
        filled = {path.rpartition("/")[0] for path in found}
        changes, read = {}, []
        for path, status in found.items():
            laid = self._laid.get(path)
            if (
                laid
                and status.st_atime_ns
                and stat.S_ISREG(status.st_mode)
                and status.st_ino == laid.stamp[-1]
            ):
                read.append(path)
            if stat.S_ISDIR(status.st_mode) and path in filled and not laid:
                continue
            if not laid or laid.stamp != stamp_of(status):
                content = self._store(confine(path), status, blobs)
                if not laid or laid.content != content:
                    changes[path] = content
                self._remember(path, content, status.st_mtime_ns)
            elif status.st_atime_ns:
                self._remember(path, laid.content, status.st_mtime_ns)
        for path in self._laid.keys() - found.keys():
            changes[path] = Content(Form.DELETED)
            del self._laid[path]
        return changes, read

    def _store(self, path: str, status: os.stat_result, blobs: Blobs) -> Content:
        if stat.S_ISDIR(status.st_mode):
            return Content(Form.FOLDER)
        if stat.S_ISLNK(status.st_mode):
            return blobs.store(os.fsencode(os.readlink(self.root / path)), Form.LINK)  # noqa: PTH115 - as written
        return blobs.store(self.root / path, Form.PROGRAM if status.st_mode & stat.S_IXUSR else Form.FILE)
