"""Reads a zip or tar archive without trusting it. Nothing is ever extracted under a name from the archive."""

import bz2
import gzip
import lzma
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from editor.graph.problems import quoted
from runs.models import Form
from runs.tools.blobs import Blobs, Content
from runs.tools.paths import MAX_FILE_BYTES, MAX_FILES, MAX_WORKSPACE_BYTES, confine, megabytes
from runs.tools.registry import ToolError
from runs.tools.workspace import require_layout

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# A repository's own folder often holds credentials. The others are what macOS adds.
LEFT_OUT = {".git", "__MACOSX", ".DS_Store"}
COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
UTF_8_NAME, ENCRYPTED = 0x800, 0x1
TOO_LARGE = f"It unpacks to more than {megabytes(MAX_WORKSPACE_BYTES)}."


class Member(NamedTuple):
    name: str
    mode: int
    size: int
    open: Callable[[], Any]


def unpack(source: Path, blobs: Blobs) -> dict[str, Content]:
    """Store the files of an archive, or of a folder. All are checked before the first is read."""
    try:
        if source.is_dir():
            return store(in_folder(source), blobs)
        if source.suffix.lower() == ".zip":
            with zipfile.ZipFile(source) as zipped:
                return store(in_zip(zipped), blobs)
        with tempfile.TemporaryFile() as plain:
            decompress(source, plain)
            with tarfile.open(fileobj=plain, mode="r:") as tarred:
                return store(in_tar(tarred), blobs)
    except (*DAMAGE, NotImplementedError) as error:
        raise ToolError(f"It is damaged, or is not a zip or tar archive ({error}).") from None


def store(members: Iterator[Member], blobs: Blobs) -> dict[str, Content]:
    kept: dict[str, Member] = {}
    for count, member in enumerate(members):
        if count > 10 * MAX_FILES or len(kept) > MAX_FILES:
            raise ToolError(f"It holds more than {MAX_FILES:,} files.")
        parts = member.name.split("/")
        if not parts[0] or ".." in parts or parts[0][1:] == ":":
            raise ToolError(f"Its entry {quoted(member.name)} leads outside the archive.")
        if stat.S_ISDIR(member.mode) or LEFT_OUT.intersection(parts) or parts[-1].startswith("._"):
            continue
        if stat.S_IFMT(member.mode) not in (0, stat.S_IFREG):
            raise ToolError(
                f"Its entry {quoted(member.name)} is a link or a device. Pack it again without that."
            )
        if member.size > MAX_FILE_BYTES:
            raise ToolError(f"Its entry {quoted(member.name)} is larger than {megabytes(MAX_FILE_BYTES)}.")
        if (path := confine(member.name)) in kept or path == ".":
            raise ToolError(f"It holds {quoted(path)} twice.")
        kept[path] = member
    if not kept:
        raise ToolError("It holds no files.")
    forms = {path: Form.PROGRAM if member.mode & stat.S_IXUSR else Form.FILE for path, member in kept.items()}
    require_layout(forms, sum(member.size for member in kept.values()), kept)
    contents = {}
    for path, member in kept.items():
        with member.open() as stream:
            contents[path] = blobs.store(stream.read(member.size + 1), forms[path])
    return contents


def in_folder(folder: Path) -> Iterator[Member]:
    for path in sorted(folder.rglob("*")):
        if "__pycache__" not in path.parts:  # Installing the app compiles its samples too.
            status = path.lstat()
            name = path.relative_to(folder).as_posix()
            yield Member(name, status.st_mode, status.st_size, partial(path.open, "rb"))


def in_zip(archive: zipfile.ZipFile) -> Iterator[Member]:
    for entry in archive.infolist():
        if entry.flag_bits & ENCRYPTED:
            raise ToolError("It is protected by a password. Pack it again without one.")
        # Python unpacks the other methods with no bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ToolError("It uses an unusual compression. Pack it again as an ordinary zip.")
        name = entry.filename
        if not entry.flag_bits & UTF_8_NAME:  # macOS writes UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = name.replace("\\", "/")
        mode = stat.S_IFDIR if name.endswith("/") else entry.external_attr >> 16
        yield Member(name, mode, entry.file_size, partial(archive.open, entry))


def in_tar(archive: tarfile.TarFile) -> Iterator[Member]:
    for entry in archive:
        kind = stat.S_IFREG if entry.isreg() else stat.S_IFDIR if entry.isdir() else stat.S_IFLNK
        yield Member(entry.name, kind | entry.mode & 0o777, entry.size, partial(archive.extractfile, entry))


def decompress(source: Path, plain: IO[bytes]) -> None:
    """First and with a bound, because tarfile would unpack a header of any size into memory."""
    with source.open("rb") as stream:
        start = stream.read(8)
    opener = next((opener for magic, opener in COMPRESSIONS.items() if start.startswith(magic)), open)
    with opener(source, "rb") as stream:
        while chunk := stream.read(2**20):
            if plain.tell() > MAX_WORKSPACE_BYTES * 1.1:  # A tenth for the headers.
                raise ToolError(TOO_LARGE)
            plain.write(chunk)
    plain.seek(0)
