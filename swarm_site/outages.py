"""Answers a request that the database or the disk could not serve with the cause, and a status worth retrying."""

from http import HTTPStatus

from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from runs.disk import is_disk_full


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_disk_full(error):
            status, code = HTTPStatus.INSUFFICIENT_STORAGE, "disk_full"
            detail = "The server's disk is full. Free some space, then try again."
        elif isinstance(error, OperationalError | InterfaceError) and not connection.is_usable():
            status, code = HTTPStatus.SERVICE_UNAVAILABLE, "database_down"
            detail = "The database does not answer. Try again in a moment."
        else:
            return None
        if "text/html" in request.headers.get("Accept", ""):
            return HttpResponse(detail, content_type="text/plain", status=status)
        return JsonResponse({"detail": detail, "code": code}, status=status)
