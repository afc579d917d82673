"""Keeps requests from hogging the database's connections, and names the cause when it cannot serve them."""

from http import HTTPStatus

from asgiref.sync import sync_to_async
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from runs.disk import is_disk_full
from runs.journal.outages import is_outage


class OutageMiddleware(MiddlewareMixin):
    async def __acall__(self, request: HttpRequest) -> HttpResponseBase:
        response = await super().__acall__(request)
        if response.streaming:  # A few slow downloads would otherwise hold the whole pool.
            await sync_to_async(close_old_connections)()
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_disk_full(error):
            status, code = HTTPStatus.INSUFFICIENT_STORAGE, "disk_full"
            detail = "The server's disk is full. Free some space, then try again."
        elif is_outage(error):
            status, code = HTTPStatus.SERVICE_UNAVAILABLE, "database_down"
            detail = "The database does not answer. Try again in a moment."
        else:
            return None
        if "text/html" in request.headers.get("Accept", ""):
            return HttpResponse(detail, content_type="text/plain", status=status)
        return JsonResponse({"detail": detail, "code": code}, status=status)
