"""The door to the MCP server."""

from drf_spectacular.utils import extend_schema
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.settings import api_settings
from rest_framework.views import APIView

from runs.api.later import AlwaysJson, Later
from runs.serving.caller import Caller


class McpView(APIView):
    # With no cookie accepted, no page of another site can reach it.
    authentication_classes = [
        each for each in api_settings.DEFAULT_AUTHENTICATION_CLASSES if each is not SessionAuthentication
    ]
    content_negotiation_class = AlwaysJson

    @extend_schema(exclude=True)
    def post(self, request: Request) -> Later:
        from runs.serving.mcp_server import ToolService  # The SDK is slow to import.

        return Later(ToolService(Caller(request), request.body))
