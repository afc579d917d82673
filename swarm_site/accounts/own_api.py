"""A person's own password and API tokens."""

from typing import Any

from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import ValidationError
from django.db.models import F, Q
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from pydantic import BaseModel, ConfigDict, Field
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from editor.api.errors import Error, Refusal, parse_body
from runs.replies import Reply, Time
from swarm_site.accounts.credentials import blaming, new_token, set_password
from swarm_site.accounts.throttle import check_password

MOST_TOKENS = 100


class ApiToken(Reply):
    start: str = Field(validation_alias="token_key", description="Its first characters.")
    name: str | None = Field(description="Null for one that was made in the admin.")
    created_at: Time = Field(validation_alias="created")
    expires_at: Time | None = Field(validation_alias="expiry")


class Account(Reply):
    has_password: bool
    tokens: list[ApiToken]


class PasswordChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    current: str = Field("", max_length=1000, description="Not needed if you have no password yet.")
    password: str = Field(max_length=1000)


class TokenWish(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=100)
    days: int | None = Field(None, ge=1, le=3650, description="By default it never expires.")


class NewToken(BaseModel):
    token: str = Field(description="It is never shown again.")


def in_person(request: Request) -> Any:
    """Or whoever found a token could keep their way in after it was revoked."""
    if request.auth:
        raise Refusal("A token cannot do this. Sign in, and use your account page.", "no_access", 403)
    return request.user


def tokens_of(user: Any) -> Any:
    return AuthToken.objects.filter(Q(expiry=None) | Q(expiry__gt=timezone.now()), user=user)


@extend_schema(responses=Account)
@api_view(["GET"])
def account(request: Request) -> Response:
    user: Any = request.user
    tokens = tokens_of(user).annotate(name=F("label__text")).order_by("-created")
    shown = Account.model_validate({"has_password": user.has_usable_password(), "tokens": tokens})
    return Response(shown.model_dump(mode="json"))


@extend_schema(request=PasswordChange, responses={204: None, 400: Error, 429: Error})
@api_view(["POST"])
def password(request: Request) -> Response:
    """Change your password, which signs you out everywhere else."""
    user, body = in_person(request), parse_body(request, PasswordChange)
    with blaming("current"):
        if user.has_usable_password() and not check_password(request._request, user.username, body.current):
            raise ValidationError("That is not your current password.")
    set_password(user, body.password)
    update_session_auth_hash(request._request, user)
    return Response(status=204)


@extend_schema(request=TokenWish, responses={201: NewToken, 400: Error})
@api_view(["POST"])
def add_token(request: Request) -> Response:
    user, body = in_person(request), parse_body(request, TokenWish)
    if tokens_of(user).count() >= MOST_TOKENS:
        raise Refusal(f"You have {MOST_TOKENS} tokens, which is the limit. Revoke one first.", "too_many")
    return Response({"token": new_token(user, body.name, body.days)}, 201)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
def revoke_token(request: Request, start: str) -> Response:
    get_object_or_404(tokens_of(request.user), token_key=start).delete()
    return Response(status=204)
