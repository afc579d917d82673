"""Commands that let people into the app."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from swarm_site.cli.files import refusing
from swarm_site.cli.serving import DEFAULT_PORT
from swarm_site.cli.terminal import remark, result

if TYPE_CHECKING:
    from django.contrib.auth.models import User

commands = typer.Typer()
users = typer.Typer(help="Add and change accounts.", no_args_is_help=True)
commands.add_typer(users, name="user")

Name = Annotated[str, typer.Argument(metavar="NAME", help="An account's name.")]
Whose = Annotated[
    str, typer.Option("--user", metavar="NAME", help="For this account, instead of the owner's.")
]


def find_account(name: str, *, active: bool = False) -> "User":
    """With no name, the owner's."""
    from swarm_site.bootstrap import bootstrap

    owner = bootstrap()
    from editor.account_names import account_called
    from editor.graph.problems import UserError, quoted

    with refusing():
        if not (user := account_called(name) if name else owner):
            raise UserError(f"There is no account called {quoted(name)}. See `swarm user list`.")
        if active and not user.is_active:
            raise UserError(
                f"That account is disabled. To let it in again: swarm user enable {user.username}"
            )
    return user


def ask_password() -> str:
    """Never an option, which other users of the machine could read in the list of processes."""
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.buffer.readline().decode("utf-8-sig", "replace").rstrip("\r\n")


@commands.command()
def login(whose: Whose = "") -> None:
    """Print a new sign-in URL for the owner."""
    user = find_account(whose, active=True)
    from django.conf import settings

    from swarm_site.accounts.signin import sign_in_url

    address = settings.SWARM_HOME / "address"
    local = address.read_text() if address.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
    result(sign_in_url(settings.SWARM_PUBLIC_URL or local, user))


@commands.command()
def token(
    whose: Whose = "",
    name: Annotated[str, typer.Option(help="What the account page calls it.")] = "Made by swarm token",
    days: Annotated[int | None, typer.Option(min=1, max=3650, help="It expires after this many.")] = None,
) -> None:
    """Print a new API token for the owner."""
    user = find_account(whose, active=True)
    from swarm_site.accounts.credentials import new_token

    result(new_token(user, name, days))


@users.command()
def add(
    name: Name,
    staff: Annotated[
        bool, typer.Option("--staff", help="It sets up providers, tool servers and accounts.")
    ] = False,
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    find_account("")
    from swarm_site.accounts.credentials import new_account, set_password

    with refusing():
        set_password(user := new_account(name, staff=staff), ask_password())
    remark(f"Added {user.username}.")


@users.command()
def password(name: Name) -> None:
    """Set an account's password, which signs it out everywhere."""
    user = find_account(name)
    from swarm_site.accounts.credentials import set_password

    with refusing():
        set_password(user, ask_password())
    remark(f"The password of {user.username} is set.")


@users.command()
def disable(name: Name) -> None:
    """Stop an account's sessions and tokens. Its graphs and runs stay."""
    user = find_account(name)
    from swarm_site.accounts.credentials import set_active

    with refusing():
        set_active(user, active=False)
    remark(f"{user.username} is disabled.")


@users.command()
def enable(name: Name) -> None:
    """Let a disabled account in again."""
    user = find_account(name)
    from swarm_site.accounts.credentials import set_active

    set_active(user, active=True)
    remark(f"{user.username} is enabled.")


@users.command("list")
def list_users() -> None:
    """List the accounts."""
    for user in type(find_account("")).objects.order_by("username"):
        role = "superuser" if user.is_superuser else "staff" if user.is_staff else "member"
        result(f"{user.username:<24} {role}{', disabled' * (not user.is_active)}")
