import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "swarm_site.settings")
pages = get_asgi_application()  # Sets Django up, which the imports below need.

from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import WebsocketDenier  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from runs.sockets import RunSocket  # noqa: E402
from swarm_site.origin import SameOriginOnly  # noqa: E402

sockets = URLRouter(
    [path("ws/runs/<uuid:run_id>/", RunSocket.as_asgi()), re_path("", WebsocketDenier.as_asgi())]
)
application = ProtocolTypeRouter({"http": pages, "websocket": SameOriginOnly(AuthMiddlewareStack(sockets))})
