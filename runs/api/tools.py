"""The tools on offer, a graph's grants, and files for its variables."""

import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field, RootModel
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from editor.access import Access
from editor.api.access import graph_for
from editor.api.bodies import DocumentBody
from editor.api.errors import Error, Refusal, parse_body
from editor.graph.files import samples
from editor.graph.schema import FileKind
from runs.models import Upload
from runs.tools import catalog, grants
from runs.tools.grants import Mode
from runs.tools.inputs import UPLOAD, uploads_of
from runs.tools.paths import MAX_FILE_BYTES, confine, megabytes
from runs.tools.registry import Permission, Tool, ToolError, installed, server_tools
from runs.tools.uploads import kind_of, receive

FILE_FORM = {
    "multipart/form-data": {"type": "object", "properties": {"file": {"type": "string", "format": "binary"}}}
}


class OfferedTool(BaseModel):
    name: str
    description: str
    permission: Permission
    server: str = Field(description="Empty for a tool that is installed here.")
    needs_grant: bool
    caution: str = Field(description="Why each call waits for approval, if it does.")
    parameters: dict[str, Any] = Field(description="A JSON Schema for its arguments.")


class OfferedTools(RootModel[list[OfferedTool]]):
    pass


class Grants(BaseModel):
    grants: dict[str, Mode | None] = Field(description="By tool. In a request, null revokes.")


class InputFileOffer(BaseModel):
    reference: str = Field(description="Give this as the input of a file variable.")
    name: str
    kind: FileKind
    description: str


class InputFileOffers(RootModel[list[InputFileOffer]]):
    pass


def described(tools: Iterable[Tool]) -> Response:
    plain = [name for name in OfferedTool.model_fields if name not in ("caution", "parameters")]
    return Response(
        [
            {name: getattr(tool, name) for name in plain}
            | {"caution": tool.caution(), "parameters": tool.schema}
            for tool in tools
        ]
    )


def offer(kept: Upload) -> dict[str, str]:
    return {
        "reference": f"{UPLOAD}{kept.id}",
        "name": kept.name,
        "kind": kept.kind,
        "description": kept.description,
    }


@extend_schema(responses=OfferedTools)
@api_view(["GET"])
def offered(_: Request) -> Response:
    tools = []
    for name in installed():
        with suppress(ToolError):  # It is in the log, and one broken package must not hide the other tools.
            tools.append(catalog.load(name))
    return described([*tools, *server_tools().values()])


@extend_schema(request=DocumentBody, responses={200: OfferedTools, 400: Error})
@api_view(["POST"])
def used(request: Request) -> Response:
    """The tools that a run of this document could call."""
    return described(grants.tools_used(parse_body(request, DocumentBody).document).values())


@extend_schema(request=Grants, responses={200: Grants, 400: Error})
@api_view(["GET", "PATCH"])
def graph_grants(request: Request, graph_id: UUID) -> Response:
    """Only the graph's owner changes these. A change holds at once, even for a run that is under way."""
    graph = graph_for(request, graph_id, Access.OWN if request.method == "PATCH" else Access.VIEW)
    if request.method == "PATCH":
        modes = parse_body(request, Grants).grants
        with transaction.atomic():
            grants.change(graph, modes, request.user)
    return Response({"grants": grants.modes_of(graph)})


@extend_schema(responses=InputFileOffers)
@api_view(["GET"])
def sample_files(_: Request) -> Response:
    """The files that come with the app. One of them can be a variable's default."""
    return Response(
        [
            {"reference": reference, "name": path.name, "kind": kind_of(path), "description": "Sample"}
            for reference, path in samples().items()
        ]
    )


@extend_schema(request=FILE_FORM, responses={201: InputFileOffer, 400: Error, 413: Error})
@api_view(["POST"])
@parser_classes([MultiPartParser])
def upload(request: Request) -> Response:
    """Check and keep a file. If no run uses it, it is removed after a day."""
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_FILE_BYTES + 2**16:
        raise Refusal(f"The file is larger than the limit of {megabytes(MAX_FILE_BYTES)}.", "too_large", 413)
    if not (file := request.FILES.get("file")):
        raise Refusal('Send the file as the form field "file".', "invalid")
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, Path(confine(str(file.name))).name)  # The readers go by the name's ending.
            with path.open("wb") as copy:
                shutil.copyfileobj(file, copy)
            kept = receive(path, request.user)
    except ToolError as error:
        raise Refusal(str(error), "bad_file") from None
    return Response(offer(kept), 201)


@extend_schema(responses=InputFileOffer)
@api_view(["GET"])
def uploaded(request: Request, upload_id: UUID) -> Response:
    return Response(
        offer(get_object_or_404(uploads_of(request.user).defer("text", "contents"), id=upload_id))
    )
