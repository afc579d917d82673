"""File contents in Django's storage, named after their hash, in a folder for each run or upload."""

import hashlib
import io
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage

from runs.models import Form
from runs.tools.paths import MAX_FILE_BYTES, megabytes
from runs.tools.registry import ToolError


class Content(NamedTuple):
    form: str
    digest: str = ""
    size: int = 0
    blob: str = ""


class Blobs:
    def __init__(self, folder: str, stored: dict[str, str] | None = None) -> None:
        self._folder = folder
        # Storage is never asked what it has: a crash may have left half a file under a whole one's hash.
        self._stored = stored or {}

    def store(self, source: bytes | Path, form: str = Form.FILE) -> Content:
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
        if size > MAX_FILE_BYTES:
            raise ToolError(f"A file may hold at most {megabytes(MAX_FILE_BYTES)}, not {megabytes(size)}.")
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
            if digest not in self._stored:
                self._stored[digest] = default_storage.save(f"{self._folder}/{digest}", File(stream))
        return Content(form, digest, size, self._stored[digest])

    def adopt(self, content: Content) -> Content:
        """A copy of another run's content, which must outlive that run."""
        if content.blob and content.digest not in self._stored:
            with open_blob(content.blob) as stream:
                self._stored[content.digest] = default_storage.save(
                    f"{self._folder}/{content.digest}", File(stream)
                )
        return content._replace(blob=self._stored[content.digest]) if content.blob else content


def open_blob(name: str) -> IO[bytes]:
    return default_storage.open(name)


def read_blob(name: str) -> bytes:
    with open_blob(name) as stream:
        return stream.read()


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)
