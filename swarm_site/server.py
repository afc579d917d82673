"""Daphne, with the worker on its event loop."""

from daphne.server import Server  # isort: skip - installs Twisted's asyncio reactor, so it must come first

import asyncio
import contextvars
import sys
import threading
import webbrowser
from functools import partial
from typing import Any

from daphne import http_protocol
from django.conf import settings
from django.contrib.auth.models import User
from twisted.internet import defer
from twisted.internet import reactor as untyped_reactor

from runs.worker.consumer import work_until
from swarm_site.accounts.signin import sign_in_url

reactor: Any = untyped_reactor  # The module replaces itself with an object, which mypy cannot follow.
EVERY_ADDRESS = ("0.0.0.0", "::")

# Or Twisted parses every upload in memory before Django does, and refuses a malformed one without a word.
http_protocol.WebRequest = partial(http_protocol.WebRequest, parsePOSTFormSubmission=False)  # type: ignore[misc, assignment]


class AppServer(Server):
    def __init__(
        self, *arguments: Any, owner: User, browser: bool = False, worker: bool = True, **options: Any
    ) -> None:
        if settings.SWARM_PUBLIC_URL:  # Or every visitor would have the proxy's address.
            options["proxy_forwarded_address_header"] = "X-Forwarded-For"
        super().__init__(*arguments, **options)
        self.owner, self.browser, self.worker = owner, browser, worker
        self.listen_failure = ""

    def listen_success(self, port: Any) -> None:
        # Daphne has no lifespan events, and its loop is running only once this timer fires.
        reactor.callLater(0, self.start, port.getHost())

    def listen_error(self, failure: Any) -> None:
        self.listen_failure = str(getattr(failure.value, "socketError", failure.value))
        self.stop()

    def start(self, address: Any) -> None:
        if self.worker:
            self.start_worker()
        host = "127.0.0.1" if address.host in EVERY_ADDRESS else address.host
        host = f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(host)
        origin = settings.SWARM_PUBLIC_URL or f"http://{host}:{address.port}"
        (settings.SWARM_HOME / "address").write_text(origin)  # For `swarm login`.
        url = sign_in_url(origin, self.owner)
        print("Swarm Canvas is running. Sign in with this link, which works once:", file=sys.stderr)
        print(url, flush=True)
        if self.browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    def start_worker(self) -> None:
        stop = asyncio.Event()
        working = asyncio.create_task(work_until(stop), context=contextvars.Context())

        def drain() -> defer.Deferred[None]:
            stop.set()
            return defer.Deferred.fromFuture(working)

        reactor.addSystemEventTrigger("before", "shutdown", drain)
