"""Signing in by password or by one-time link."""

from http import HTTPStatus
from typing import Any

import sesame.utils
import sesame.views
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from editor.api.errors import Refusal
from swarm_site.accounts.throttle import check_password


def sign_in_url(origin: str, user: User) -> str:
    return f"{origin}/login/{sesame.utils.get_query_string(user)}"


class SignInView(sesame.views.LoginView):
    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            user: Any = check_password(
                request, request.POST.get("name", ""), request.POST.get("password", "")
            )
        except Refusal as refusal:
            return self.form(str(refusal), refusal.status)
        if user is None:
            return self.form("That name and password do not match an active account.", HTTPStatus.FORBIDDEN)
        login(request, user)
        return redirect(self.get_success_url())

    def login_failed(self) -> HttpResponse:
        signed_in = self.request.user.is_authenticated
        if "sesame" in self.request.GET:
            return (
                redirect("/")
                if signed_in
                else self.form("That link has been used or has expired.", HTTPStatus.FORBIDDEN)
            )
        turned_away = signed_in and not self.request.user.is_staff and self.request.path.startswith("/admin/")
        return self.form("The admin is for staff, and your account is not one of theirs." * turned_away)

    def form(self, problem: str, status: int = HTTPStatus.OK) -> HttpResponse:
        context = {
            "problem": problem,
            "name": self.request.POST.get("name", ""),
            "next": self.get_redirect_url(),
        }
        return render(self.request, "sign_in.html", context, status=status)
