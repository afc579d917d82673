"""Replies that take long. Django keeps a thread for each open request, so these are sent once it has let go."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from contextvars import ContextVar
from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.db import InterfaceError, OperationalError
from django.http import HttpResponse, HttpResponseBase
from rest_framework.negotiation import DefaultContentNegotiation

from runs.following import NoAccess

logger = logging.getLogger(__name__)

KEEP_ALIVE_SECONDS = 15
EVENT_STREAM = "text/event-stream"
SERVER_EVENT = {
    "type": "object",
    "properties": {name: {"type": "string"} for name in ("id", "event", "data")},
}

Sender = Callable[[Any, Any], Awaitable[None]]
"""An ASGI app with no `receive`. It is cancelled if the client leaves."""

_postponed: ContextVar[list["Later"]] = ContextVar("postponed")


def plain_error(detail: str, code: str, status: int) -> Any:
    return {"detail": detail, "code": code}


class Later(HttpResponse):
    """Its own headers are added to those that `sender` sends."""

    def __init__(self, sender: Sender, error_body: Callable[[str, str, int], Any] = plain_error) -> None:
        super().__init__(headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"})
        self.sender, self.error_body = sender, error_body

    async def deliver(self, scope: Any, send: Any) -> None:
        begun = False

        async def send_with_headers(message: dict[str, Any]) -> None:
            nonlocal begun
            if message["type"] == "http.response.start":
                begun, own = True, list(message["headers"])
                taken = {b"content-length", b"content-type", *(name.lower() for name, _ in own)}
                ours = [(name.lower().encode(), value.encode()) for name, value in self.items()]
                message = message | {"headers": own + [header for header in ours if header[0] not in taken]}
            await send(message)

        try:
            await self.sender(scope, send_with_headers)
            return
        except NoAccess:
            failure = "You may no longer see this run.", "not_found", 404
        except (InterfaceError, OperationalError):
            failure = "The database does not answer. Try again in a moment.", "database_down", 503
        except Exception:
            logger.exception("The reply to %s could not be made", scope["path"])
            failure = "The server met an error. Its log says which.", "server_error", 500
        if begun:
            last = server_event(self.error_body(*failure), "error")
            await send({"type": "http.response.body", "body": last.encode()})
        else:
            await send_json(send_with_headers, self.error_body(*failure), failure[2])


class PatientHandler(ASGIHandler):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        postponed: list[Later] = []
        _postponed.set(postponed)
        await super().__call__(scope, receive, send)
        if postponed:
            delivering = asyncio.create_task(postponed[0].deliver(scope, send))
            hanging_up = asyncio.create_task(receive())
            hanging_up.add_done_callback(lambda _: delivering.cancel())
            try:
                await asyncio.wait([delivering])
            finally:
                hanging_up.cancel()

    async def send_response(self, response: HttpResponseBase, send: Any) -> None:
        if isinstance(response, Later):
            _postponed.get().append(response)
        else:
            await super().send_response(response, send)


class AlwaysJson(DefaultContentNegotiation):
    """A client that accepts only a stream is still refused in JSON."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


async def send_json(send: Any, content: Any, status: int = 200) -> None:
    body = json.dumps(content).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})


def server_event(data: Any, name: str = "", number: int = 0) -> str:
    """A text is sent as it is, and must be one line."""
    line = data if isinstance(data, str) else json.dumps(data)
    return f"id: {number}\n" * bool(number) + f"event: {name}\n" * bool(name) + f"data: {line}\n\n"


async def send_events(send: Any, events: AsyncGenerator[str]) -> None:
    """An empty event says that there is no news, which proxies must hear now and then."""
    headers = [(b"content-type", f"{EVENT_STREAM}; charset=utf-8".encode())]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    quiet_until = 0.0
    async with aclosing(events):
        async for event in events:
            if event or time.monotonic() > quiet_until:
                quiet_until = time.monotonic() + KEEP_ALIVE_SECONDS
                await send(
                    {"type": "http.response.body", "body": (event or ":\n\n").encode(), "more_body": True}
                )
    await send({"type": "http.response.body"})
