"""Questions about a document that need not be saved. Nothing here stores anything."""

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.api.bodies import DocumentBody, reply
from editor.api.errors import Error, parse_body
from editor.graph.algorithms import layers, parents_of
from editor.graph.problems import GraphError, Problem
from editor.graph.validation import find_problems


class Check(BaseModel):
    problems: list[Problem]
    layers: list[list[str]]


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
    return reply(Check(problems=find_problems(document), layers=layers(parents_of(document.tasks))))
