"""Setting up tool servers, which only staff may see. Secrets go in, and never come out."""

import asyncio
import re
import shlex
from typing import Annotated

from django.db import IntegrityError
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field, RootModel
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.api.errors import Error, parse_body
from editor.graph.problems import GraphError, quoted
from runs.api.providers import fault
from runs.limits.quota import NO_LIMITS, Limits
from runs.llm.endpoint import address_fault
from runs.models.tool_server import ServerKind, ToolServer
from runs.replies import Reply
from runs.tools.registry import ToolError


class ListedTool(BaseModel):
    name: str
    description: str
    read_only: bool


class ToolListing(BaseModel):
    tools: list[ListedTool]


class ToolServerReply(Reply):
    id: int
    name: str
    kind: ServerKind
    address: str
    secret_names: list[str]
    limits: Limits
    tools: list[ListedTool]


class ToolServerList(RootModel[list[ToolServerReply]]):
    pass


class ToolServerForm(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = Field(default="", max_length=50)
    kind: ServerKind
    limits: Limits = NO_LIMITS
    address: str = Field(default="", max_length=4000, description="A command line for stdio, or else a URL.")
    secrets: dict[str, Annotated[str, Field(max_length=8000)] | None] = Field(
        default={},
        max_length=100,
        description="Environment variables for stdio, or else headers. A null keeps the saved value.",
        json_schema_extra={"writeOnly": True},
    )


class ToolServerTrial(ToolServerForm):
    id: int | None = Field(default=None, description="A saved server, which lends its secrets.")


def check_address(form: ToolServerForm) -> None:
    if form.kind != ServerKind.STDIO:
        if complaint := address_fault(form.address):
            raise fault("address", f"The address {complaint.replace('the key', 'a header')}.")
        return
    try:
        if not shlex.split(form.address):
            raise fault("address", "Give the command that starts the server.")
    except ValueError as error:
        raise fault("address", f"The command cannot be read: {error}.") from None


def fill(server: ToolServer, form: ToolServerForm) -> ToolServer:
    check_address(form)
    secrets = {}
    for name, value in form.secrets.items():
        if not re.fullmatch(r"[A-Za-z0-9_.-]+", name):
            raise fault(
                "secrets", f"{quoted(name)} is not a name: use letters, digits, hyphens and underscores."
            )
        if value is None:
            if name not in server.secret_names:
                raise fault("secrets", f"Enter a value for {name}.")
            if (form.kind, form.address) != (server.kind, server.address):
                # Otherwise a saved secret could be read by pointing the server at one's own.
                raise fault("secrets", f"The address or command has changed, so enter {name} again.")
            try:
                value = server.secrets()[name]
            except ToolError as error:
                raise fault("secrets", str(error)) from None
        if form.kind != ServerKind.STDIO and not (value.isascii() and value.isprintable()):
            raise fault("secrets", f"The value of {name} has a character that a header cannot hold.")
        secrets[name] = value
    server.name, server.kind, server.address = form.name or "new", form.kind, form.address
    server.set_secrets(secrets)
    if form.limits.tokens_per_minute:
        raise fault("limits", "A tool server has no tokens to limit.")
    server.limits = form.limits.model_dump()
    return server


def contact(server: ToolServer) -> None:
    """Check that the server works, and take its list of tools."""
    from runs.tools.mcp.connection import list_tools
    from runs.tools.web.search import search

    try:
        if server.kind == ServerKind.SEARXNG:
            asyncio.run(search(server, "test"))
            server.tools = [{"name": "web_search", "description": "Searches the web.", "read_only": True}]
        else:
            server.tools = asyncio.run(list_tools(server))
    except ToolError as error:
        raise GraphError.because(str(error), "tool_server") from None


def save(server: ToolServer, form: ToolServerForm, status: int) -> Response:
    others = ToolServer.objects.exclude(pk=server.pk)
    taken = fault("name", f"The name {quoted(form.name)} is taken. Choose another.")
    if not re.fullmatch(r"[\w-]+", form.name):
        raise fault("name", "Give the server a name of letters, digits, hyphens and underscores.")
    if others.filter(name=form.name).exists():
        raise taken
    if form.kind == ServerKind.SEARXNG and others.filter(kind=form.kind).exists():
        raise fault("kind", "There is a search server already. Edit that one.")
    contact(fill(server, form))
    try:
        server.save()
    except IntegrityError:  # Taken while the server was being contacted.
        raise taken from None
    return Response(ToolServerReply.model_validate(server).model_dump(), status)


class ToolServersView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(operation_id="tool_servers_list", responses=ToolServerList)
    def get(self, _: Request) -> Response:
        return Response(
            [ToolServerReply.model_validate(each).model_dump() for each in ToolServer.objects.all()]
        )

    @extend_schema(request=ToolServerForm, responses={201: ToolServerReply, 400: Error})
    def post(self, request: Request) -> Response:
        return save(ToolServer(), parse_body(request, ToolServerForm), 201)


class ToolServerView(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=ToolServerForm, responses={200: ToolServerReply, 400: Error})
    def put(self, request: Request, server_id: int) -> Response:
        """Saving contacts the server, so it also brings the list of tools up to date."""
        return save(get_object_or_404(ToolServer, pk=server_id), parse_body(request, ToolServerForm), 200)

    @extend_schema(responses={204: None})
    def delete(self, _: Request, server_id: int) -> Response:
        get_object_or_404(ToolServer, pk=server_id).delete()
        return Response(status=204)


@extend_schema(request=ToolServerTrial, responses={200: ToolListing, 400: Error})
@api_view(["POST"])
@permission_classes([IsAdminUser])
def test(request: Request) -> Response:
    """Try a form that need not be saved."""
    form = parse_body(request, ToolServerTrial)
    server = fill(get_object_or_404(ToolServer, pk=form.id) if form.id else ToolServer(), form)
    contact(server)
    return Response(ToolListing(tools=server.tools).model_dump())
