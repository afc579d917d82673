"""The backup file. Its manifest has the SHA-256 of every part, and nothing is restored until all of them match."""

import hashlib
import lzma
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import IO, Annotated, Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import AfterValidator, BaseModel, ValidationError

from editor.graph.problems import UserError, quoted

MANIFEST, DATABASE, KEY, FILES = "swarm-backup.json", "swarm.sqlite3", "secret.key", "files/"
LARGEST_MANIFEST = 2**30
CHUNK_BYTES = 2**20
UNREADABLE = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


def confined(name: str) -> str:
    if {"", ".", ".."} & set(name.split("/")) or "\0" in name:
        raise ValueError(name)
    return name


class Manifest(BaseModel):
    format_version: Literal[1] = 1
    release: str
    made_at: datetime
    parts: dict[Annotated[str, AfterValidator(confined)], str]


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self.manifest = Manifest(release=version("swarm-canvas"), made_at=datetime.now(UTC), parts={})

    def add(self, name: str, source: IO[bytes]) -> None:
        digest = hashlib.sha256()
        with self._archive.open(name, "w", force_zip64=True) as part:
            while chunk := source.read(CHUNK_BYTES):
                digest.update(chunk)
                part.write(chunk)
        self.manifest.parts[name] = digest.hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears only once it is whole, and only its user can read it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-backup-") as folder:
        unfinished = Path(folder, path.name)
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                yield (writer := Writer(archive))
                archive.writestr(MANIFEST, writer.manifest.model_dump_json(indent=1))
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)


class Backup:
    """One that has been read through and found whole."""

    def __init__(self, path: Path) -> None:
        self.name = quoted(path.name)
        self._archive = self._open(path)
        # A backup that was unzipped and zipped again has its parts inside a folder.
        found = [name for name in self._archive.namelist() if PurePosixPath(name).name == MANIFEST]
        if len(found) != 1:
            holds = "several backups" if found else f"no {MANIFEST}"
            raise UserError(f"{self.name} is not a Swarm Canvas backup: it is a zip file that holds {holds}.")
        self._folder = found[0].removesuffix(MANIFEST)
        self.manifest = self._read_manifest()
        for name in dict.fromkeys([DATABASE, KEY, *self.manifest.parts]):
            with self._reading(name) as part:
                if hashlib.file_digest(part, "sha256").hexdigest() != self.manifest.parts.get(name):  # type: ignore[call-overload]
                    raise self.damaged(f"{quoted(name)} is not as it was written")

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(self._folder + name)

    @property
    def key(self) -> str:
        with self.open(KEY) as part:
            return part.read().decode(errors="replace").strip()

    @property
    def files(self) -> dict[str, str]:
        parts = self.manifest.parts.items()
        return {name.removeprefix(FILES): digest for name, digest in parts if name.startswith(FILES)}

    def damaged(self, cause: str) -> UserError:
        return UserError(f"The backup {self.name} is damaged: {cause}. Nothing was changed.")

    def _open(self, path: Path) -> ZipFile:
        try:
            with path.open("rb") as file:
                start = file.read(16)
        except OSError as error:
            advice = " Give the zip file that `swarm backup` wrote." * path.is_dir()
            raise UserError(f"Cannot read {self.name}: {error.strerror}.{advice}") from None
        try:
            return ZipFile(path)
        except UNREADABLE:
            if start.startswith(b"PK"):
                raise self.damaged(
                    "its end is missing or garbled, as after a copy that was cut short"
                ) from None
            kind = (
                "a bare database" if start.startswith(b"SQLite") else "not a zip file" if start else "empty"
            )
            raise UserError(f"{self.name} is not a Swarm Canvas backup: it is {kind}.") from None

    @contextmanager
    def _reading(self, name: str) -> Iterator[IO[bytes]]:
        try:
            with self.open(name) as part:
                yield part
        except KeyError:
            raise self.damaged(f"{quoted(name)} is missing") from None
        except UNREADABLE as error:
            raise self.damaged(f"{quoted(name)} cannot be unpacked ({error})") from None

    def _read_manifest(self) -> Manifest:
        with self._reading(MANIFEST) as part:
            text = part.read(LARGEST_MANIFEST)
        try:
            return Manifest.model_validate_json(text)
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("format_version",):
                raise UserError(
                    f"A later release made {self.name}. Upgrade Swarm Canvas to restore it."
                ) from None
            raise self.damaged(f"{MANIFEST} does not describe a backup") from None
