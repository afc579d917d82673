"""What the requests and replies about documents have in common."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator
from rest_framework.response import Response

from editor.graph.loading import parse_document
from editor.graph.schema import Document


class DocumentBody(BaseModel):
    # The loader's GraphError passes through Pydantic, so the API words its problems as the command does.
    document: Annotated[Document, BeforeValidator(parse_document)]


class Row(BaseModel):
    """A reply whose fields are a database row's attributes of the same names."""

    @classmethod
    def of(cls, row: object) -> dict[str, Any]:
        """Stored documents are already in their one form, so nothing is validated again."""
        return {name: getattr(row, name) for name in cls.model_fields}


def reply(body: BaseModel) -> Response:
    return Response(body.model_dump(mode="json", exclude_none=True))
