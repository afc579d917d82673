"""Takes in a file for a variable. Whatever is wrong with it is said now, before a run spends anything."""

from pathlib import Path
from typing import Any

from editor.graph.files import MAX_INLINE_CHARACTERS
from editor.graph.problems import quoted
from runs.models import Upload
from runs.tools.archives import ARCHIVE_SUFFIXES, unpack
from runs.tools.blobs import Blobs
from runs.tools.paths import MAX_FILE_BYTES, confine, megabytes
from runs.tools.registry import ToolError
from runs.tools.tables.files import TABLE_SUFFIXES, describe_table
from runs.tools.text import text_of

LISTED_PATHS = 50


def kind_of(source: Path) -> str:
    name = source.name.lower()
    if source.is_dir() or name.endswith(ARCHIVE_SUFFIXES):
        return "archive"
    return "table" if name.endswith(TABLE_SUFFIXES) else "document"


def receive(source: Path, owner: Any) -> Upload:
    """Raises ToolError, naming the file and the cause."""
    # Saved first, so that the sweep finds what a crash leaves of it.
    upload = Upload.objects.create(owner=owner, kind=kind_of(source), size=0, contents={})
    try:
        upload.name = confine(source.name)
        fill(upload, source)
    except (ToolError, OSError) as error:
        upload.delete()
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise ToolError(f"{quoted(source.name)} cannot be used. {cause}") from None
    upload.save()
    return upload


def fill(upload: Upload, source: Path) -> None:
    if not (size := source.stat().st_size) and not source.is_dir():
        raise ToolError("It is empty.")
    if size > MAX_FILE_BYTES:
        raise ToolError(f"It is larger than {megabytes(MAX_FILE_BYTES)}.")
    blobs = Blobs(f"uploads/{upload.id}")
    if upload.kind == "archive":
        contents = unpack(source, blobs)
        upload.description = f"{len(contents):,} file{'s' * (len(contents) > 1)}"
        more = [f"… and {len(contents) - LISTED_PATHS:,} more"] * (len(contents) > LISTED_PATHS)
        upload.text = "\n".join([f"{upload.description}:", *sorted(contents)[:LISTED_PATHS], *more])
    else:
        if upload.kind == "table":
            upload.description = upload.text = describe_table(source)
        else:
            text = text_of(source).replace("\r\n", "\n").replace("\0", "")
            if not text.strip():
                raise ToolError("It holds no text.")
            upload.description = f"{len(text):,} characters"
            upload.text = text if len(text) <= MAX_INLINE_CHARACTERS else ""
        contents = {upload.name: blobs.store(source)}
    upload.contents, upload.size = contents, sum(content.size for content in contents.values())
