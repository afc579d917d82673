"""Daphne, with the worker on its event loop."""

import sys
import threading
import webbrowser
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server
from django.contrib.auth.models import User

from swarm_site.asgi import application
from swarm_site.signin import sign_in_url


class AppServer(Server):
    def __init__(self, host: str, port: int, owner: User, *, browser: bool, worker: bool) -> None:
        super().__init__(application, endpoints=build_endpoint_description_strings(host=host, port=port))
        self.host, self.owner, self.browser = host, owner, browser

    def listen_success(self, port: Any) -> None:
        url = sign_in_url(f"http://{self.host}:{port.getHost().port}", self.owner)
        print("Swarm Canvas is running. Sign in with this link, which works once:", file=sys.stderr)
        print(url, flush=True)
        if self.browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
