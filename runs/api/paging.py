"""Long lists, by `offset` and `limit`."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

PAGE_SIZE = 200
PAGING = [
    OpenApiParameter("offset", int),
    OpenApiParameter("limit", int, description=f"At most {PAGE_SIZE}, which is the default."),
]


def page(request: Request) -> slice:
    def number(name: str, default: int) -> int:
        text = request.query_params.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 10 else default

    start = number("offset", 0)
    return slice(start, start + min(number("limit", PAGE_SIZE), PAGE_SIZE))
