"""A run's files. Their content is untrusted, so nothing here is served in a way that could run a script."""

import io
import mimetypes
import shutil
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator
from pathlib import Path
from typing import IO, Any, Literal
from uuid import UUID

from asgiref.sync import sync_to_async
from csp.constants import NONE, UNSAFE_INLINE
from csp.decorators import csp
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field, RootModel
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from runs.api.access import run_for
from runs.models import Artifact, Form
from runs.replies import Reply, Time
from runs.tools import diff
from runs.tools.blobs import open_blob, read_blob
from runs.tools.registry import ToolError
from runs.tools.tables.files import TABLE_SUFFIXES, formula_safe, preview_table
from runs.tools.text import text_of

PREVIEW_CHARACTERS = 100_000
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
# Should someone open a file's address directly, an SVG may style itself and do nothing else.
INERT = {"default-src": [NONE], "style-src": [UNSAFE_INLINE], "sandbox": True}
WHICH = [
    OpenApiParameter("path", str, required=True),
    OpenApiParameter("version", int, description="By default, the latest."),
]
CONTENT = {(200, "*/*"): OpenApiTypes.BINARY}


class FileVersion(Reply):
    version: int
    form: Form
    size: int
    digest: str
    task_id: str = Field(description="Who wrote it. Empty for the run's inputs.")
    agent_id: str
    created_at: Time
    read_by: list[str]


class RunFile(Reply):
    path: str
    versions: list[FileVersion]


class RunFiles(RootModel[list[RunFile]]):
    pass


class SheetColumn(BaseModel):
    name: str
    type: str


class SheetPreview(BaseModel):
    sheet: str | None
    columns: list[SheetColumn]
    rows: list[list[str | None]]
    row_count: int
    notes: list[str]


class FilePreview(Reply):
    shown_as: Literal["text", "markdown", "table", "image", "diff", "none"]
    text: str = ""
    sheets: list[SheetPreview] = []
    note: str = Field(default="", description="Why there is no preview, or that it is only the start.")


def chosen(request: Request, run_id: UUID) -> Artifact:
    versions = run_for(request, run_id, Access.VIEW).artifacts.filter(
        path=request.query_params.get("path", "")
    )
    if number := request.query_params.get("version"):
        versions = versions.filter(version=int(number) if number.isdecimal() and len(number) < 10 else 0)
    if not (artifact := versions.order_by("version").last()):
        raise Http404("This run has no such file.")
    return artifact


def attachment(stream: IO[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    async def chunks() -> AsyncIterator[bytes]:  # Django would read a plain iterator into memory whole.
        with stream:
            while chunk := await sync_to_async(stream.read)(2**20):
                yield chunk

    disposition = content_disposition_header(as_attachment=True, filename=name)
    return StreamingHttpResponse(
        chunks(), content_type=content_type, headers={"Content-Disposition": disposition}
    )


def text_preview(kind: Any, text: str) -> FilePreview:
    note = f"These are the first {PREVIEW_CHARACTERS:,} characters. Download it for the rest."
    return FilePreview(
        shown_as=kind, text=text[:PREVIEW_CHARACTERS], note=note * (len(text) > PREVIEW_CHARACTERS)
    )


def preview_of(artifact: Artifact) -> FilePreview:
    name = Path(artifact.path)
    if not artifact.has_content:
        return FilePreview(shown_as="none", note="The file was deleted in this version.")
    if artifact.form == Form.LINK:
        return FilePreview(
            shown_as="none", note=f"A link to {read_blob(artifact.blob).decode(errors='replace')}"
        )
    if name.suffix.lower() in IMAGE_SUFFIXES:
        return FilePreview(shown_as="image")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name.name)
        with open_blob(artifact.blob) as source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        try:
            if name.suffix.lower() in TABLE_SUFFIXES:
                return FilePreview.model_validate({"shown_as": "table", "sheets": preview_table(path)})
            return text_preview("markdown" if name.suffix.lower() == ".md" else "text", text_of(path))
        except ToolError as error:
            return FilePreview(shown_as="none", note=str(error))


@extend_schema(responses=RunFiles)
@api_view(["GET"])
def listing(request: Request, run_id: UUID) -> Response:
    """Every version of every file, with who wrote and who read it."""
    run = run_for(request, run_id, Access.VIEW)
    readers, files = defaultdict(list), defaultdict(list)
    for path, version, task_id in run.readings.order_by("id").values_list("path", "version", "task_id"):
        readers[path, version].append(task_id)
    for row in run.artifacts.exclude(form=Form.FOLDER).order_by("path", "version").values():
        if row["path"] in files or row["form"] != Form.DELETED:  # Otherwise it was only ever a folder.
            files[row["path"]].append({**row, "read_by": readers[row["path"], row["version"]]})
    listed = [{"path": path, "versions": versions} for path, versions in files.items()]
    return Response(RunFiles.model_validate(listed).model_dump(mode="json"))


@extend_schema(
    parameters=[*WHICH, OpenApiParameter("changes", bool, description="Compare it with the version before.")],
    responses=FilePreview,
)
@api_view(["GET"])
def preview(request: Request, run_id: UUID) -> Response:
    artifact = chosen(request, run_id)
    if request.query_params.get("changes") != "true":
        return Response(preview_of(artifact).model_dump())
    before = Artifact.objects.filter(run=run_id, path=artifact.path, version=artifact.version - 1).first()
    old, new = (each if each and each.has_content else None for each in (before, artifact))
    _, marker, hunks = diff.patch(artifact.path, old, new).decode(errors="replace").partition("\n@@ ")
    if not marker:
        return Response(
            FilePreview(shown_as="none", note="There are no changed lines of text to show.").model_dump()
        )
    return Response(text_preview("diff", f"@@ {hunks}").model_dump())


@csp(INERT)  # type: ignore[arg-type]
@extend_schema(
    parameters=[
        *WHICH,
        OpenApiParameter("exact", bool, description="Leave a CSV file's formulas as they are."),
    ],
    responses=CONTENT,
)
@api_view(["GET"])
def download(request: Request, run_id: UUID) -> StreamingHttpResponse:
    artifact = chosen(request, run_id)
    if not artifact.has_content:
        raise Http404("That version has no content.")
    name = Path(artifact.path)
    if name.suffix.lower() in (".csv", ".tsv") and request.query_params.get("exact") != "true":
        stream: IO[bytes] = io.BytesIO(formula_safe(read_blob(artifact.blob)))
    else:
        stream = open_blob(artifact.blob)
    image_type = name.suffix.lower() in IMAGE_SUFFIXES and mimetypes.guess_type(f"image{name.suffix}")[0]
    return attachment(stream, name.name, image_type or "application/octet-stream")


@extend_schema(responses=CONTENT)
@api_view(["GET"])
def changes(request: Request, run_id: UUID) -> StreamingHttpResponse:
    """All that the run has changed in its workspace, for `git apply`."""
    patch = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    patch.writelines(diff.patch(*change) for change in diff.changes(run_for(request, run_id, Access.VIEW)))
    patch.seek(0)
    return attachment(patch, f"run-{str(run_id)[:8]}.diff", "application/octet-stream")
