"""Running a graph once for each row of a table."""

import io
import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal
from uuid import UUID

from asgiref.sync import async_to_sync
from django.db import transaction
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, ConfigDict, Field, Json
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from editor.api.access import graph_for
from editor.api.errors import Error, Refusal, parse_body, request_data, validated
from editor.graph.schema import Document
from editor.models import Graph
from editor.saved_graphs import completed_for
from runs.api.access import batch_for
from runs.batches import controls, planning
from runs.batches.export import WRITERS
from runs.batches.reading import Table
from runs.batches.results import (
    BatchDetail,
    BatchListing,
    RowResult,
    batch_detail,
    cut,
    lines_of,
    row_results,
)
from runs.events import WORK_CHANNEL, announce_change, tell_worker
from runs.models import Batch, Turn
from runs.tools import grants
from runs.tools.paths import confine
from runs.tools.registry import ToolError

PAGE_SIZE = 50
PREVIEW_ROWS, PREVIEW_CHARACTERS = 3, 300
OFFSET = OpenApiParameter("offset", int, description=f"Lists come {PAGE_SIZE} at a time.")
FILE = {"type": "string", "format": "binary", "description": "A CSV file or a workbook."}
OPTIONS = {"type": "string", "description": "JSON: inputs, variants, parallel, rehearsal, usd_budget."}


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class VariantChoice(Strict):
    version: int | None = Field(default=None, description="By default, the graph as it was last saved.")
    model: str = Field(default="", max_length=260, description="Used by every agent, in place of its own.")


class BatchBudget(Strict):
    usd_budget: float | None = Field(default=None, gt=0, le=10**9, description="For all rows, in US dollars.")


class BatchOptions(BatchBudget):
    inputs: dict[str, Any] = {}
    variants: list[VariantChoice] = Field([VariantChoice()], min_length=1, max_length=planning.MOST_VARIANTS)
    parallel: int = Field(default=planning.DEFAULT_PARALLEL, ge=1, le=planning.MOST_PARALLEL)
    rehearsal: bool = False


class BatchForm(Strict):
    file: Any = None
    options: Json[BatchOptions] = BatchOptions()


class ListQuery(BaseModel):
    graph: UUID | None = None
    only: Literal["", "failed", "different"] = ""
    offset: int = Field(default=0, ge=0, le=10**9)


class BatchPreview(BaseModel):
    columns: list[str]
    variables: list[str | None] = Field(description="The one that each column supplies.")
    rows: list[list[str]]
    row_count: int
    notes: list[str]


class BatchPage(BaseModel):
    count: int
    results: list[BatchListing]


class RowPage(BaseModel):
    count: int
    results: list[RowResult]


def form(**fields: Any) -> dict[str, Any]:
    return {"multipart/form-data": {"type": "object", "properties": fields, "required": ["file"]}}


def page(request: Request) -> slice:
    start = validated(request.query_params.dict(), ListQuery).offset
    return slice(start, start + PAGE_SIZE)


def reply_with(request: Request, batch_id: UUID, status: int = 200) -> Response:
    batch = batch_for(request, batch_id, Access.VIEW)
    body = batch_detail(batch).model_dump(mode="json")
    return Response(body | {"access": batch.graph.access_of(request.user)}, status)


def sent_table(request: Request, documents: Sequence[Document]) -> Table:
    request_data(request)  # Refuses one that is too large.
    if not (file := request.FILES.get("file")):
        raise Refusal('Send the table as the form field "file".', "invalid")
    with tempfile.TemporaryDirectory() as folder:
        try:
            path = Path(folder, Path(confine(str(file.name))).name)  # The readers go by the name's ending.
        except ToolError as error:
            raise Refusal(str(error), "bad_file") from None
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
        return planning.read_rows(path, documents)


@extend_schema(request=form(file=FILE), responses={200: BatchPreview, 400: Error})
@api_view(["POST"])
@parser_classes([MultiPartParser])
def preview(request: Request, graph_id: UUID) -> Response:
    """How a table would be read. Nothing is kept."""
    graph = graph_for(request, graph_id, Access.RUN)
    table = sent_table(request, [Document.model_validate(graph.document)])
    rows = [[cut(cell, PREVIEW_CHARACTERS) for cell in cells] for cells in table.cells[:PREVIEW_ROWS]]
    return Response(BatchPreview(**vars(table), rows=rows, row_count=len(table.lines)).model_dump())


def document_for(graph: Graph, choice: VariantChoice) -> Document:
    source = graph if choice.version is None else graph.versions.filter(number=choice.version).first()
    if source is None:
        raise Refusal(f"This graph has no version {choice.version}.", "invalid")
    return completed_for(graph, Document.model_validate(source.document))


@extend_schema(request=form(file=FILE, options=OPTIONS), responses={201: BatchDetail, 400: Error})
@api_view(["POST"])
@parser_classes([MultiPartParser])
def start(request: Request, graph_id: UUID) -> Response:
    """Run the graph once for each row. Columns supply the variables that they are named after."""
    graph = graph_for(request, graph_id, Access.RUN)
    if graph.deleted_at:
        raise Refusal("This graph is in the bin. Restore it to run it.", "deleted", 409)
    options = validated(dict(request_data(request).items()), BatchForm).options
    documents = [document_for(graph, choice) for choice in options.variants]
    table = sent_table(request, documents)
    batch = Batch(name=str(request.FILES["file"]), parallel=options.parallel, rehearsal=options.rehearsal)
    batch.started_by_id, batch.usd_budget = request.user.pk, options.usd_budget or batch.usd_budget
    batch.shared_inputs, shared = planning.gather_shared(documents, options.inputs, request.user)
    with transaction.atomic():
        candidates = []
        for choice, document in zip(options.variants, documents, strict=True):
            if not options.rehearsal:
                grants.require(document, grants.modes_of(graph))
            chosen = graph.versions.filter(number=choice.version or 0).first()
            version = chosen if chosen and chosen.document == document.as_json() else graph.snapshot(document)
            candidates.append(planning.Candidate(version, document, choice.model.strip()))
        planning.save_batch(batch, table, candidates, shared)
    response = reply_with(request, batch.id, 201)
    async_to_sync(tell_worker)(WORK_CHANNEL, {"type": "look.for.work"})
    return response


@extend_schema(
    operation_id="batches_list", parameters=[OpenApiParameter("graph", UUID), OFFSET], responses=BatchPage
)
@api_view(["GET"])
def listing(request: Request) -> Response:
    batches = Batch.objects.visible_to(request.user).with_names()
    if graph_id := validated(request.query_params.dict(), ListQuery).graph:
        batches = batches.filter(graph=graph_id)
    results = [BatchListing.model_validate(batch) for batch in batches[page(request)]]
    return Response(BatchPage(count=batches.count(), results=results).model_dump(mode="json"))


@extend_schema(responses=BatchDetail)
@api_view(["GET"])
def detail(request: Request, batch_id: UUID) -> Response:
    return reply_with(request, batch_id)


@extend_schema(
    parameters=[OpenApiParameter("only", str, enum=["failed", "different"]), OFFSET], responses=RowPage
)
@api_view(["GET"])
def rows(request: Request, batch_id: UUID) -> Response:
    """Long texts are cut here. Each run, and the export, has them whole."""
    batch = batch_for(request, batch_id, Access.VIEW)
    lines = lines_of(batch, validated(request.query_params.dict(), ListQuery).only)
    results = list(row_results(batch, lines[page(request)], PREVIEW_CHARACTERS))
    return Response(RowPage(count=len(lines), results=results).model_dump(mode="json"))


@extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
@api_view(["GET"])
def export(request: Request, batch_id: UUID, suffix: str) -> HttpResponse:
    """Every row with its results, as csv or xlsx."""
    batch = batch_for(request, batch_id, Access.VIEW)
    if suffix not in WRITERS:
        raise Http404
    file = io.BytesIO()
    WRITERS[suffix](batch, file)
    disposition = content_disposition_header(True, f"{Path(batch.name).stem}-results.{suffix}")
    return HttpResponse(
        file.getvalue(), "application/octet-stream", headers={"Content-Disposition": disposition}
    )


def steer(request: Request, batch_id: UUID, control: Callable[[UUID, Any], None]) -> Response:
    batch = batch_for(request, batch_id, Access.RUN)
    control(batch.id, request.user)
    for run_id in batch.rows.filter(turn=Turn.GOING, run__isnull=False).values_list("run", flat=True):
        async_to_sync(announce_change)(run_id)
    async_to_sync(tell_worker)(WORK_CHANNEL, {"type": "look.for.work"})
    return reply_with(request, batch_id)


@extend_schema(request=None, responses={200: BatchDetail, 409: Error})
@api_view(["POST"])
def pause(request: Request, batch_id: UUID) -> Response:
    """Start no new row, and pause the runs under way."""
    return steer(request, batch_id, controls.pause)


@extend_schema(request=None, responses={200: BatchDetail, 409: Error})
@api_view(["POST"])
def cancel(request: Request, batch_id: UUID) -> Response:
    return steer(request, batch_id, controls.cancel)


@extend_schema(request=BatchBudget, responses={200: BatchDetail, 409: Error})
@api_view(["POST"])
def resume(request: Request, batch_id: UUID) -> Response:
    """Go on with the rows that are paused, cancelled or not yet started."""
    return steer(request, batch_id, partial(controls.resume, **dict(parse_body(request, BatchBudget))))


@extend_schema(request=BatchBudget, responses={200: BatchDetail, 409: Error})
@api_view(["POST"])
def retry(request: Request, batch_id: UUID) -> Response:
    """Resume, and try the failed rows again from where they failed."""
    budget = parse_body(request, BatchBudget).usd_budget
    return steer(request, batch_id, partial(controls.resume, usd_budget=budget, retry=True))
