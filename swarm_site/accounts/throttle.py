"""Limits guesses at passwords. They are counted in the database, so the limits hold across processes."""

import math
from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.models import AbstractBaseUser, User
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from editor.account_names import account_called
from editor.api.errors import Refusal
from swarm_site.accounts.models import Guess

WINDOW = timedelta(minutes=15)
# The first is the tightest, so that one stranger cannot lock a person out everywhere.
MOST_GUESSES = {("name", "address"): 5, ("name",): 25, ("address",): 50}


def client_address(request: HttpRequest) -> str:
    text = request.META.get("REMOTE_ADDR", "")
    if settings.SWARM_PUBLIC_URL:  # The proxy adds the last entry. Any before it are the caller's own claims.
        text = request.headers.get("X-Forwarded-For", text).rpartition(",")[2].strip()
    try:
        address = ip_address(text)
    except ValueError:
        return ""
    if isinstance(address, IPv6Address):  # One subscriber has a whole /64.
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def check_password(request: HttpRequest, name: str, password: str) -> AbstractBaseUser | None:
    """The user, if the password is theirs. Past a limit it is refused unchecked, even if it is right."""
    name = User.normalize_username(name.strip()[:200])
    Guess.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    # Stored before it is counted or checked, so that guesses sent at once cannot all slip under the limit.
    hashed = salted_hmac("guess", name.casefold(), algorithm="sha256").hexdigest()
    guess = Guess.objects.create(name=hashed, address=client_address(request))
    for fields, most in MOST_GUESSES.items():
        alike = Guess.objects.filter(**{field: getattr(guess, field) for field in fields})
        if len(others := list(alike.exclude(id=guess.id).order_by("-at")[:most])) == most:
            guess.delete()
            minutes = math.ceil((others[-1].at + WINDOW - timezone.now()) / timedelta(minutes=1))
            wait = f"{minutes} minutes" if minutes > 1 else "a minute"
            raise Refusal(f"Too many wrong passwords. Try again in {wait}.", "throttled", 429)
    account = account_called(name)
    if user := authenticate(request, username=account.username if account else name, password=password):
        Guess.objects.filter(name=guess.name, address=guess.address).delete()
    return user
