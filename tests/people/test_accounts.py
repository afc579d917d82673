import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import cache

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.db.models import F
from django.test import Client
from knox.models import AuthToken
from rest_framework.test import APIClient

from swarm_site.accounts.models import Guess
from tests.conftest import signed_in
from tests.team import PASSWORD, sign_in


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def ada(db):
    return User.objects.create_user("Ada", password=PASSWORD)


@cache
def client_of(_thread):
    """Each new one would load the middleware again."""
    return Client()


def attempt(name, password, address="192.0.2.1", **form):
    """Through a proxy, with a false claim in front of what the proxy adds."""
    headers = {"X-Forwarded-For": f"{hash(password) % 250}.0.0.1, {address}"}
    return client_of(threading.get_ident()).post(
        "/login/", {"name": name, "password": password, **form}, headers=headers
    )


def test_guesses_are_limited_by_name_and_by_address(ada, settings):
    settings.SWARM_PUBLIC_URL = "http://swarm.example.com"
    assert attempt(" ada ", PASSWORD, next="/runs/").url == "/runs/"
    assert attempt("ada", PASSWORD, next="https://elsewhere.example/").url == "/"
    assert [attempt("ADA", f"guess {n}").status_code for n in range(6)] == [403] * 5 + [429]
    assert "Try again in 15 minutes" in attempt("ada", PASSWORD).text
    assert attempt("ada", PASSWORD, "192.0.2.2").status_code == 302
    assert [attempt("ada", "guess", f"2001:db8:{n}::1").status_code for n in range(21)] == [403] * 20 + [429]
    Guess.objects.update(at=F("at") - timedelta(minutes=15))
    assert attempt("ada", PASSWORD).status_code == 302
    assert [attempt(f"name {n}", "guess", f"2001:db8::{n}").status_code for n in range(51)] == [403] * 50 + [
        429
    ]
    settings.SWARM_PUBLIC_URL = ""  # With no proxy, the header is only a claim.
    assert [attempt("ada", "guess", f"192.0.2.{n}").status_code for n in range(6)] == [403] * 5 + [429]


def test_guesses_sent_at_once_are_limited_too(transactional_db):
    def guess(number):
        try:
            return attempt("nobody", f"guess {number}").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(guess, range(18)))
    assert set(statuses) == {403, 429}
    assert statuses.count(403) <= 5


def test_a_new_password_needs_the_old_one_and_ends_other_sessions(ada):
    here, elsewhere = signed_in(ada), signed_in(ada)

    def change(current, password):
        return here.post("/api/account/password/", {"current": current, "password": password})

    assert change("wrong", "a fine new phrase").json()["problems"][0]["field"] == "current"
    assert "too common" in change(PASSWORD, "qwertyuiop").json()["detail"]
    assert change(PASSWORD, "a fine new phrase").status_code == 204
    assert [each.get("/api/account/").status_code for each in (here, elsewhere)] == [200, 401]
    assert attempt("ada", "a fine new phrase").status_code == 302
    assert [change("wrong", "x").status_code for _ in range(6)] == [400] * 5 + [429]


def test_a_token_is_named_hashed_and_revocable_and_makes_no_other(ada):
    page, script = signed_in(ada), APIClient()
    token = page.post("/api/account/tokens/", {"name": "CI", "days": 30}).json()["token"]
    script.credentials(HTTP_AUTHORIZATION=f"Bearer {token}")
    [listed] = script.get("/api/account/").json()["tokens"]
    assert listed["name"] == "CI"
    assert token not in str([listed, *AuthToken.objects.values()])
    assert script.post("/api/account/tokens/", {"name": "mine now"}).status_code == 403
    assert script.post("/api/account/password/", {"current": PASSWORD, "password": "x"}).status_code == 403
    assert page.delete(f"/api/account/tokens/{listed['start']}/").status_code == 204
    assert script.get("/api/account/").status_code == 401


def test_staff_keep_members_accounts_and_only_superusers_keep_staff(api, owner, ada):
    clerk = api.post("/api/people/", {"name": "clerk", "password": PASSWORD, "is_staff": True}).json()
    staff = signed_in(User.objects.get(id=clerk["id"]))

    def add(name, **more):
        return staff.post("/api/people/", {"name": name, "password": PASSWORD, **more})

    assert [add(name).status_code for name in ("张伟", "ADA", "two words", "", "x" * 151)] == [201] + [
        400
    ] * 4
    assert add("deputy", is_staff=True).status_code == 403
    assert staff.patch(f"/api/people/{ada.id}/", {"is_staff": True}).status_code == 403
    assert staff.patch(f"/api/people/{owner.id}/", {"password": PASSWORD}).status_code == 403
    assert api.patch(f"/api/people/{owner.id}/", {"is_active": False}).status_code == 400
    assert staff.patch(f"/api/people/{ada.id}/", {"is_active": False}).status_code == 200
    assert attempt("ada", PASSWORD).status_code == 403


def test_commands_add_an_account_and_check_the_set_up(site, provider, monkeypatch):
    def add(password):
        command = [site.command, "user", "add", "by-command"]
        return subprocess.run(command, input=f"{password}\r\n", capture_output=True, text=True)

    for name, value in site.environment.items():
        monkeypatch.setenv(name, value)
    assert "too short" in add("brief").stderr
    assert add(PASSWORD).returncode == 0
    assert sign_in(site, "by-command").get("account/").json() == {"has_password": True, "tokens": []}
    assert "only superuser" in site.swarm("user", "disable", "owner").stderr

    quiet = site.swarm("doctor")
    assert (quiet.returncode, provider.calls, provider.model_lists) == (0, [], 0), quiet.stdout
    provider.key = "another key than the one that is set up"
    calling = site.swarm("doctor", "--call-providers", "--json")
    [problem] = [each for each in json.loads(calling.stdout) if each["verdict"] == "problem"]
    assert calling.returncode == 2
    assert "refused the API key" in problem["text"]
