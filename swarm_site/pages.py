"""The shell that every page of the front end starts from."""

import json
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie


def front_end(_: HttpRequest) -> dict[str, Any]:
    """Gives templates the built entry's script and style sheets, whose names change with each build."""
    path = settings.FRONT_END / "manifest.json"
    return {"entry": lambda: json.loads(path.read_text())["src/main.tsx"]}


@login_required
@ensure_csrf_cookie
def shell(request: HttpRequest, **_: object) -> HttpResponse:
    user = {
        "name": request.user.get_username(),
        "is_staff": request.user.is_staff,
        "is_superuser": request.user.is_superuser,
    }
    return render(request, "app.html", {"current_user": user})


def health(_: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok", content_type="text/plain")
