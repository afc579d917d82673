"""From words to a graph. Nothing is stored: the caller saves the proposal if it likes it."""

import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Annotated, Any

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, BeforeValidator, Field
from rest_framework.decorators import api_view
from rest_framework.request import Request

from editor.api.errors import Error, parse_body
from editor.graph.loading import parse_document
from editor.graph.problems import UserError
from editor.graph.schema import Document
from runs.describing.designer import Designer, Proposal

LINES = "application/x-ndjson"


class Description(BaseModel):
    request: str
    document: Annotated[Document, BeforeValidator(parse_document)] | None = Field(
        None, description="To revise."
    )
    model: str = Field(
        "", max_length=300, description="MODEL, or PROVIDER:MODEL. Empty means the default model."
    )


class DescribingLine(BaseModel):
    """One key to a line. The last line has the proposal or the error."""

    progress: str | None = None
    proposal: Proposal | None = None
    error: str | None = None


@extend_schema(request=Description, responses={(200, LINES): DescribingLine, 400: Error})
@api_view(["POST"])
def describe(request: Request) -> StreamingHttpResponse:
    """Have a model design or revise a graph. Closing the connection cancels it."""
    body = parse_body(request, Description)
    work = Designer(body.request, body.document, body.model).work()
    # The lines are made on the event loop, where Django cancels them once the caller has gone.
    return StreamingHttpResponse(lines(work), content_type=LINES, headers={"X-Accel-Buffering": "no"})


async def lines(work: AsyncGenerator[str | Proposal]) -> AsyncIterator[str]:
    try:
        async with aclosing(work):
            async for news in work:
                if isinstance(news, str):
                    yield line(progress=news)
                else:
                    yield line(proposal={**dict(news), "document": news.document.as_json()})
    except UserError as error:
        yield line(error=str(error))


def line(**content: Any) -> str:
    return json.dumps(content) + "\n"
