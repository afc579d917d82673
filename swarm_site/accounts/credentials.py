"""Making accounts, passwords and tokens, for the pages and the commands alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from knox.models import AuthToken

from editor.account_names import account_called
from editor.graph.problems import GraphError, Problem, UserError, quoted
from swarm_site.accounts.models import TokenName


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise GraphError([Problem(message=" ".join(error.messages), code="invalid", field=field)]) from None


def new_account(name: str, *, staff: bool = False) -> User:
    """Not yet saved. Setting its password saves it."""
    user = User(username=User.normalize_username(name.strip()), is_staff=staff)
    with blaming("name"):
        if account_called(user.username):
            raise ValidationError(f"There is already an account called {quoted(user.username)}.")
        User._meta.get_field("username").clean(user.username, user)
    return user


def set_password(user: User, password: str) -> None:
    """This ends the user's sessions, since each holds a hash of the old one."""
    with blaming("password"):
        validate_password(password, user)
    user.set_password(password)
    user.save()


def set_active(user: User, *, active: bool) -> None:
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk)
    if not (active or others.exists()):
        raise UserError(f"{user.username} is the only superuser, and cannot be disabled.")
    user.is_active = active
    user.save(update_fields=["is_active"])


@transaction.atomic
def new_token(user: User, name: str, days: int | None = None) -> str:
    """Only its hash is kept, so this is the one time that it can be read."""
    token, secret = AuthToken.objects.create(user, expiry=days and timedelta(days=days))
    TokenName.objects.create(token=token, text=name)
    return str(secret)
