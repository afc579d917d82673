"""Publishing a graph."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import AliasPath, BaseModel, ConfigDict, Field, field_validator
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.access import Access
from editor.api.access import graph_for
from editor.api.errors import Refusal, parse_body
from editor.graph.schema import Variable
from editor.models import Graph
from runs.models import Publication
from runs.replies import Reply, Time
from runs.serving import publishing
from runs.serving.chat import message_variable


class Publishing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(default="", description="As a model and as a tool. By default it keeps its name.")
    version: int | None = Field(default=None, ge=1, lt=2**31, description="By default, the draft.")

    @field_validator("name")
    @classmethod
    def _fit_for_a_tool(cls, name: str) -> str:
        if name and not publishing.NAME.fullmatch(name):
            raise ValueError(
                "Use up to 64 of the letters a to z, digits, - and _, beginning with a letter or digit"
            )
        return name


class Published(Reply):
    version: int = Field(validation_alias=AliasPath("version", "number"))
    published_by: str
    published_at: Time


class Service(Reply):
    name: str = Field(description="The name that it has, or else a free one.")
    access: Access | None
    published: Published | None = None
    draft_differs: bool = Field(default=False, description="Positions, notes and breakpoints do not count.")
    variables: list[Variable] = Field(default=[], description="Of the published version.")
    message_variable: str | None = Field(default=None, description="It gets a chat's last message.")


def described(request: Request, graph: Graph) -> Response:
    service = Service(name=publishing.name_for(graph), access=graph.access_of(request.user))
    if publication := Publication.objects.filter(graph=graph).select_related("version").first():
        service.published, service.variables = Published.model_validate(publication), publication.inputs
        service.draft_differs = publishing.draft_differs(publication, graph)
        service.message_variable = message_variable(service.variables, {})
    return Response(service.model_dump(mode="json"))


class PublicationView(APIView):
    @extend_schema(responses=Service)
    def get(self, request: Request, graph_id: UUID) -> Response:
        return described(request, graph_for(request, graph_id, Access.VIEW))

    @extend_schema(request=Publishing, responses=Service)
    def put(self, request: Request, graph_id: UUID) -> Response:
        """Fix the version that callers and schedules get, with a copy of each graph that it runs."""
        graph, body = graph_for(request, graph_id, Access.EDIT), parse_body(request, Publishing)
        if graph.deleted_at:
            raise Refusal("This graph is in the bin. Restore it to publish it.", "deleted", 409)
        publishing.publish(graph, request.user, body.name, body.version)
        return described(request, graph)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, graph_id: UUID) -> Response:
        """Runs under way go on. Schedules are kept, and start nothing."""
        Publication.objects.filter(graph=graph_for(request, graph_id, Access.EDIT)).delete()
        return Response(status=204)
