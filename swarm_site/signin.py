"""Signing in by one-time link."""

from http import HTTPStatus

import sesame.utils
import sesame.views
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import redirect, render


def sign_in_url(origin: str, user: User) -> str:
    return f"{origin}/login/{sesame.utils.get_query_string(user)}"


class SignInView(sesame.views.LoginView):
    def login_failed(self) -> HttpResponse:
        if self.request.user.is_authenticated and "sesame" in self.request.GET:
            return redirect("/")
        spent = "sesame" in self.request.GET
        status = HTTPStatus.FORBIDDEN if spent else HTTPStatus.OK
        return render(self.request, "sign_in.html", {"spent": spent}, status=status)
