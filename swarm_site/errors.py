"""Django's last-resort replies. Programs get theirs in JSON."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults

from runs.api.chat import error_body
from runs.api.later import plain_error


def as_json(request: HttpRequest, detail: str, code: str, status: int) -> HttpResponse | None:
    shape = {"api": plain_error, "mcp": plain_error, "v1": error_body}.get(request.path.split("/")[1])
    return JsonResponse(shape(detail, code, status), status=status) if shape else None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request is malformed, or has too many fields."
    if isinstance(exception, DisallowedHost):
        detail = "To reach Swarm Canvas by this name, add it to SWARM_ALLOWED_HOSTS."
    return as_json(request, detail, "bad_request", 400) or defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "There is no such route. /api/docs/ lists them."
    return as_json(request, detail, "not_found", 404) or defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    detail = "The server met an error. Its log says which."
    return as_json(request, detail, "server_error", 500) or defaults.server_error(request)
