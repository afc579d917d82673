"""Questions about a document that need not be saved. Nothing here stores anything."""

from typing import Any, Literal

from django.core.files.uploadedfile import UploadedFile
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from pydantic import BaseModel, Field, RootModel
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from editor.api.bodies import DocumentBody, reply
from editor.api.errors import Error, Refusal, parse_body, request_data
from editor.gallery import examples
from editor.graph.fallbacks import plan
from editor.graph.field_renaming import rename_field
from editor.graph.formats.reading import read
from editor.graph.formats.writing import WRITERS, json_schema
from editor.graph.loading import FORMATS, load_data
from editor.graph.parts import Id
from editor.graph.preview import Preview, preview
from editor.graph.problems import GraphError, Problem
from editor.graph.renaming import Kind, rename, rename_tasks
from editor.graph.schema import Document
from editor.graph.validation import find_problems, require_storable
from editor.tools import known_tools


class Check(BaseModel):
    problems: list[Problem]
    layers: list[list[str]]


class PreviewTask(DocumentBody):
    task_id: str
    inputs: dict[str, Any] = {}
    summaries: dict[str, str] = Field({}, description="Ancestors' answers, by task id.")


class Rename(DocumentBody):
    part: Kind | Literal["field"]
    old: str
    new: str
    task_id: str | None = Field(None, description="The task that an alias or a field belongs to.")
    inside: list[str] = Field([], description="The groups that hold a field, from the outermost.")


class RenameTasks(DocumentBody):
    ids: dict[str, Id] = Field(description="New ids, by old id. No task may have one of them yet.")


class Export(DocumentBody):
    format: Literal["yaml", "json", "mermaid"]


class Exported(BaseModel):
    text: str


class Imported(BaseModel):
    document: Document
    format: str
    notes: list[str]


class ExampleList(RootModel[list[DocumentBody]]):
    pass


@extend_schema(request=DocumentBody, responses={200: Check, 400: Error})
@api_view(["POST"])
def check(request: Request) -> Response:
    """Everything that must be mended before a run, and the plan."""
    try:
        document = parse_body(request, DocumentBody).document
    except GraphError as error:
        if error.problems[0].code == "invalid":
            raise
        return reply(Check(problems=error.problems, layers=[]))
    return reply(Check(problems=find_problems(document, known_tools()), layers=plan(document.tasks)))


@extend_schema(request=PreviewTask, responses={200: Preview, 400: Error})
@api_view(["POST"])
def preview_task(request: Request) -> Response:
    """The very messages that a task would send, given these inputs and answers."""
    body = parse_body(request, PreviewTask)
    return reply(preview(body.document, body.task_id, body.inputs, body.summaries))


@extend_schema(request=Rename, responses={200: DocumentBody, 400: Error})
@api_view(["POST"])
def rename_part(request: Request) -> Response:
    """The document with one name changed, and every reference to it."""
    body = parse_body(request, Rename)
    if body.part == "field":
        renamed = rename_field(body.document, body.task_id or "", body.inside, body.old, body.new)
    else:
        renamed = rename(body.document, body.part, body.old, body.new, body.task_id)
    return Response({"document": renamed.as_json()})


@extend_schema(request=RenameTasks, responses={200: DocumentBody, 400: Error})
@api_view(["POST"])
def rename_several(request: Request) -> Response:
    """The document with new ids for many tasks at once, as a paste needs."""
    body = parse_body(request, RenameTasks)
    return Response({"document": rename_tasks(body.document, body.ids).as_json()})


@extend_schema(request=Export, responses={200: Exported, 400: Error})
@api_view(["POST"])
def export(request: Request) -> Response:
    body = parse_body(request, Export)
    return reply(Exported(text=WRITERS[body.format](body.document)))


@extend_schema(
    request=inline_serializer(
        "Upload",
        {"file": serializers.FileField(), "format": serializers.ChoiceField([*FORMATS], required=False)},
    ),
    responses={200: Imported, 400: Error},
)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def import_file(request: Request) -> Response:
    """Read a graph file of any format that we know."""
    form = request_data(request)
    if not isinstance(file := form.get("file"), UploadedFile):
        raise Refusal('Send the graph as an uploaded file named "file".', "invalid")
    loaded = load_data(read(file.read()), str(form.get("format", "")), known_tools())
    require_storable(loaded.document)
    return Response({"document": loaded.document.as_json(), "format": loaded.format, "notes": loaded.notes})


@extend_schema(responses=OpenApiTypes.OBJECT)
@api_view(["GET"])
def schema(_: Request) -> Response:
    """The JSON Schema of a graph file."""
    return Response(json_schema())


@extend_schema(responses=ExampleList)
@api_view(["GET"])
def list_examples(_: Request) -> Response:
    return Response([{"document": document.as_json()} for document in examples()])
