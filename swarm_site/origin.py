"""Lets only this app's own pages open a socket. Channels' validator ignores the port, so it would admit a page
from any other server on localhost."""

from typing import Any

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host


class SameOriginOnly:
    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        host = headers.get(b"host", "")
        own = headers.get(b"origin") in (f"http://{host}", f"https://{host}")
        allowed = own and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        await (self.application if allowed else WebsocketDenier())(scope, receive, send)
