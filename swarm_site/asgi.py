import os
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "swarm_site.settings")
django.setup(set_prefix=False)  # The imports below need it.

from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import WebsocketDenier  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from runs.api.later import PatientHandler  # noqa: E402
from runs.api.sockets import RunSocket  # noqa: E402
from swarm_site.origin import SameOriginOnly  # noqa: E402

routes: list[Any] = [
    path("ws/runs/<uuid:run_id>/", RunSocket.as_asgi()),  # type: ignore[arg-type]
    re_path("", WebsocketDenier.as_asgi()),  # type: ignore[arg-type]
]
pages, sockets = PatientHandler(), URLRouter(routes)
application = ProtocolTypeRouter({"http": pages, "websocket": SameOriginOnly(AuthMiddlewareStack(sockets))})
