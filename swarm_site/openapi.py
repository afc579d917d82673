"""The OpenAPI document."""

from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator


@cache
def document() -> Any:
    """It takes seconds to make, and is the same for everyone."""
    return SchemaGenerator().get_schema(public=True)


class Generator(SchemaGenerator):
    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return document()


def complete(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Any route can refuse, and all do it in one shape. Routes are grouped by what they are about."""
    schema = {"$ref": "#/components/schemas/Error"}
    refusal = {"description": "A refusal.", "content": {"application/json": {"schema": schema}}}
    for path, operations in result["paths"].items():
        _, root, subject, *_rest = path.split("/")
        for operation in operations.values():
            operation["responses"].setdefault("4XX", refusal)
            operation["tags"] = [subject if root == "api" else "OpenAI clients"]
    return result
