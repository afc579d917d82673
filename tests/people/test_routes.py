"""Every route, tried as every kind of person. routes.txt says who may use which."""

import asyncio
import copy
import logging
import re
from pathlib import Path

import aiohttp
import pytest
from django.contrib.auth.models import Permission, User
from django.db import transaction
from django.urls import get_resolver
from django.views.generic import RedirectView
from rest_framework.test import APIClient

from editor.graph.loading import parse_document
from editor.models import AgentCard, Graph, Share
from runs.models import (
    AlertRule,
    Artifact,
    Batch,
    Memory,
    Provider,
    Publication,
    Schedule,
    Shelf,
    Step,
    ToolServer,
    Upload,
)
from runs.starting import plan_run, queue_run
from runs.tools.blobs import Blobs
from swarm_site.accounts.credentials import new_token
from swarm_site.asgi import routes as socket_routes
from tests.conftest import signed_in
from tests.graphs import chain
from tests.team import add_person, share, sign_in

SECRET = "confidential"  # In all that the graph's owner has written.
SHARED = {"viewer": "view", "runner": "run", "editor": "edit"}
MEMBERS = {"owner", *SHARED, "outsider", "staff"}
ADMITTED = {
    "anyone": {*MEMBERS, "anonymous"},
    "member": MEMBERS,
    "staff": {"staff"},
    "view": {"owner", "editor", "runner", "viewer"},
    "run": {"owner", "editor", "runner"},
    "edit": {"owner", "editor"},
    "own": {"owner"},
    "private": {"owner"},
    "token": set(),
    "scraper": set(),
}
LINES = [line.split() for line in Path(__file__).with_name("routes.txt").read_text().splitlines()]
RULES = {
    (line[0], method): rule
    for line in LINES
    if line and line[0] != "#"
    for method, rule in zip(line[1::2], line[2::2], strict=True)
}
QUERY = f"?id=t0&task=t0&path=notes.txt&search={SECRET}"
# These pass the guard, and then find nothing.
EMPTY = {"/api/runs/<run_id>/replay/": "not a replay"}


def walk(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from walk(pattern.url_patterns, route)
        else:
            yield route, pattern.callback


def methods_of(route, view):
    kind = getattr(view, "view_class", None)
    if kind in (None, RedirectView) or route == "/login/":  # test_accounts.py posts to that one.
        return ["GET"]
    return [
        name.upper()
        for name in kind.http_method_names
        if hasattr(kind, name) and name not in ("head", "options")
    ]


def test_every_route_has_its_line():
    sockets = {(route, "SOCKET") for route, _ in walk(socket_routes) if route != "/"}  # That one refuses all.
    served = [
        (route, view) for route, view in walk(get_resolver().url_patterns) if not route.startswith("/admin/")
    ]
    found = sockets | {(route, method) for route, view in served for method in methods_of(route, view)}
    unknown = sorted(found - RULES.keys())
    assert not unknown, f"Add these to tests/people/routes.txt: {unknown}"
    # A plain function answers any method, so its line may name several.
    assert not {route for route, _ in RULES} - {route for route, _ in found}


@pytest.fixture
def people(db):
    users = {name: User.objects.create_user(name, is_staff=name == "staff") for name in MEMBERS}
    return users, {name: signed_in(user) for name, user in users.items()} | {"anonymous": APIClient()}


@pytest.fixture
def things(people):
    """What goes in place of each <parameter>. All of it is the owner's, who is no superuser."""
    users, _ = people
    owner, document = users["owner"], parse_document(chain(2, title=SECRET))
    graph = Graph.objects.add(owner, document)
    for name, access in SHARED.items():
        Share.objects.create(graph=graph, user=users[name], access=access)
    run = plan_run(document, {}, rehearsal=True, token_budget=None)
    queue_run(run, document, graph.snapshot(), owner)
    question = {"topic": "approval", "text": SECRET, "options": ["approve"]}
    step = Step.objects.create(
        run=run,
        task_id="t0",
        attempt=1,
        kind="question",
        status="waiting",
        request=question,
        started_at=run.created_at,
    )
    content = Blobs(f"runs/{run.id}").store(SECRET.encode())
    Artifact.objects.create(run=run, path="notes.txt", version=1, **content._asdict())
    upload = Upload.objects.create(owner=owner, name=SECRET, kind="document", size=1, contents={})
    upload.runs.add(run)
    Publication.objects.create(graph=graph, version=run.version, name="saved", published_by=SECRET)
    shelf = Shelf.objects.create(owner=owner, graph=graph)
    return {
        "graph_id": graph.id,
        "number": 1,
        "run_id": run.id,
        "other_id": run.id,
        "step_id": step.id,
        "upload_id": upload.id,
        "batch_id": Batch.objects.create(graph=graph, name=SECRET, columns=[], row_count=0, parallel=1).id,
        "memory_id": Memory.objects.create(shelf=shelf, run=run, task_id="t0", title=SECRET, text=SECRET).id,
        "schedule_id": Schedule.objects.create(graph=graph, user=owner, cron="0 9 * * *", time_zone="UTC").id,
        "card_id": AgentCard.objects.create(owner=owner, card={"agent": {"id": SECRET}}).id,
        "start": new_token(owner, SECRET)[:15],
        # It has no address, so its test connects to nothing.
        "rule_id": AlertRule.objects.create(owner=owner, name=SECRET, condition={"kind": "slow_run"}).id,
        "user_id": users["outsider"].id,
        "name": Provider.objects.create(name="saved", base_url="http://127.0.0.1/v1").name,
        "server_id": ToolServer.objects.create(name="saved", kind="stdio", address="true").id,
    }


def address(route, things):
    values = things | {"suffix": "csv" if "batches" in route else "md"}
    return re.sub(r"<(\w+)>", lambda match: str(values[match[1]]), route)


def outcome(route, reply):
    if reply.status_code == 401 or "login/?next=" in reply.get("Location", ""):
        return "sign in"
    if reply.status_code == 404 and EMPTY.get(route, "\0") not in reply.text:
        return "hidden"
    return {403: "forbidden", 405: "no such method"}.get(reply.status_code, "admitted")


def expected(rule, person):
    if person in ADMITTED[rule]:
        return "admitted"
    if person == "anonymous" or rule in ("scraper", "token"):
        return "sign in"
    return "forbidden" if rule == "staff" or (person in SHARED and rule != "private") else "hidden"


def test_each_route_admits_whom_it_should_and_shows_outsiders_nothing(people, things, caplog, settings):
    settings.SWARM_METRICS_TOKEN = "a-token-for-the-metrics"
    caplog.set_level(logging.ERROR, "django.request")
    wrong = []
    for (route, method), rule in RULES.items():
        # The OpenAPI document takes a second to make, and is the same for everyone.
        for person in ("outsider", "anonymous") if route == "/api/schema/" else people[1]:
            if method == "SOCKET":
                continue
            client = people[1][person]
            cookies = copy.deepcopy(client.cookies)  # Signing out changes them.
            with transaction.atomic():  # So that each request finds things as they were.
                reply = getattr(client, method.lower())(address(route, things) + QUERY * (method != "DELETE"))
                transaction.set_rollback(True)
            client.cookies = cookies
            if (got := outcome(route, reply)) != expected(rule, person):
                wrong.append(
                    f"{method} {route} as {person}: {got} ({reply.status_code}), not {expected(rule, person)}"
                )
            if person not in ADMITTED["view"] and not reply.streaming and SECRET.encode() in reply.content:
                wrong.append(f"{method} {route} shows {person} the owner's data")
    assert wrong == []


def test_the_admin_is_for_staff_and_shows_them_only_what_they_own(people, things):
    users, clients = people
    pages = [route for route, _ in walk(get_resolver().url_patterns) if route.startswith("/admin/")]
    assert len(pages) > 40
    for route in set(pages) - {"/admin/login/", "/admin/password_change/", "/admin/logout/"}:
        path = (
            re.sub(r"\(\?P<\w+>[^)]*\)|<\w+>", "1", route.replace("(?P<app_label>", "(?P<x>"))
            .strip("$")
            .replace("^", "")
        )
        for person in ("owner", "viewer", "outsider", "anonymous"):
            assert outcome(route, clients[person].get(path)) == "sign in", (path, person)
    users["staff"].user_permissions.set(
        Permission.objects.filter(content_type__app_label__in=["editor", "runs"])
    )
    Share.objects.create(graph_id=things["graph_id"], user=users["staff"], access="edit")
    lists = [route for route in pages if re.fullmatch(r"/admin/(editor|runs)/\w+/", route)]
    empty = {route: clients["staff"].get(route).context["cl"].result_count for route in lists}
    assert not any(empty.values()), empty
    for path in (f"editor/graph/{things['graph_id']}", f"runs/run/{things['run_id']}"):
        for action in ("change", "delete"):
            assert clients["staff"].get(f"/admin/{path}/{action}/").get("Location") == "/admin/"


async def listen(site, path, client, then=lambda: None):
    """The first message, or with `then` the code that the socket is closed with after it."""
    cookies = dict(client.cookies) if client else {}
    async with (
        asyncio.timeout(30),
        aiohttp.ClientSession(cookies=cookies) as session,
        session.ws_connect(site.url + path, origin=site.url) as socket,
    ):
        if (await socket.receive()).type != aiohttp.WSMsgType.TEXT:
            return "refused"
        if not then():
            return "heard"
        async for _ in socket:
            pass
        return f"closed with {socket.close_code}"


async def test_sockets_admit_viewers_and_close_when_access_ends(site):
    run = site.finish(chain(1), rehearsal=True)
    graph_id, person = run["graph_id"], add_person(site)
    client, owner = sign_in(site, person["name"]), site.swarm("login").stdout.strip()
    paths = [address(route, {"run_id": run["id"]}) for route, method in RULES if method == "SOCKET"]
    assert {rule for (_, method), rule in RULES.items() if method == "SOCKET"} == {"view"}

    def changing(**change):
        return lambda: site.api.patch(f"people/{person['id']}/", json=change).raise_for_status()

    for path in paths:
        assert await listen(site, path, type(client)(trust_env=False).get(owner)) == "heard"
        assert [await listen(site, path, each) for each in (client, None)] == ["refused", "refused"]
        share(site, graph_id, person["name"], "view")
        closings = [await listen(site, path, client, lambda: not share(site, graph_id, person["name"], None))]
        share(site, graph_id, person["name"], "view")
        closings.append(await listen(site, path, client, changing(is_active=False)))
        changing(is_active=True)()
        closings.append(await listen(site, path, client, lambda: client.post(f"{site.url}/logout/")))
        assert closings == ["closed with 4403"] * 3
