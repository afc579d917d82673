import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from editor.graph.loading import parse_document
from editor.graph.schema import MAX_BYTES
from editor.models import Graph, GraphVersion
from tests.conftest import signed_in
from tests.editor.test_importers import PRESET
from tests.graphs import chain, graph, task

CYCLIC = graph(task("B", "A"), task("C", "B"), task("A", "C"))


@pytest.fixture
def url(api):
    return f"/api/graphs/{api.post('/api/graphs/', {'document': chain(1)}).json()['id']}/"


def save(api, url, document):
    return api.put(url, {"document": document, "base_revision": api.get(url).json()["revision"]})


def sizes(api, url):
    return [version["task_count"] for version in api.get(f"{url}versions/").json()]


def test_a_draft_may_be_incomplete_but_never_cyclic(api, url):
    assert save(api, url, {"name": "draft", "tasks": [{"id": "A"}]}).status_code == 200
    for reply in (api.post("/api/graphs/", {"document": CYCLIC}), save(api, url, CYCLIC)):
        assert (reply.status_code, reply.json()["cycle"]) == (400, ["B", "C", "A", "B"])
    assert api.get(url).json()["document"]["name"] == "draft"


def test_a_stale_save_is_refused_but_a_repeated_one_is_not(api, url):
    for _ in range(2):
        assert api.put(url, {"document": chain(2), "base_revision": 1}).json()["revision"] == 2
    reply = api.put(url, {"document": chain(3), "base_revision": 1})
    assert (reply.status_code, reply.json()["code"], reply.json()["current"]) == (
        409,
        "stale",
        api.get(url).json(),
    )


def test_autosave_keeps_a_version_only_now_and_then(api, url):
    for length in range(2, 8):
        save(api, url, chain(length))
    assert sizes(api, url) == [1]
    GraphVersion.objects.update(created_at=F("created_at") - timedelta(minutes=11))
    save(api, url, chain(8))
    assert sizes(api, url) == [7, 1]


def test_naming_and_restoring_versions(api, url):
    assert api.post(f"{url}versions/", {"name": "First"}).json()["number"] == 1
    assert api.post(f"{url}versions/", {"name": "Again"}).json()["number"] == 2
    assert api.patch(f"{url}versions/2/", {"name": "Start"}).status_code == 200
    assert [version["name"] for version in api.get(f"{url}versions/").json()] == ["Start", "First"]
    save(api, url, chain(5))
    assert api.post(f"{url}versions/1/restore/", {"base_revision": 1}).status_code == 409
    restored = api.post(f"{url}versions/1/restore/", {"base_revision": 2}).json()
    assert restored["document"] == api.get(f"{url}versions/1/").json()["document"]
    assert sizes(api, url) == [5, 1, 1]


def test_filing_a_run_leaves_the_draft_alone(api, url, owner):
    numbers = [GraphVersion.objects.file(owner, parse_document(chain(n))).number for n in (2, 2, 3)]
    assert numbers == [1, 1, 2]
    assert len(api.get(url).json()["document"]["tasks"]) == Graph.objects.count() == 1


def test_deleting_can_be_undone(api, url):
    def counts():
        return [len(api.get(f"/api/graphs/{query}").json()) for query in ("", "?deleted=true")]

    api.delete(url)
    assert counts() == [0, 1]
    api.post(f"{url}restore/")
    assert counts() == [1, 0]


def test_only_the_owner_reaches_a_graph(db, django_user_model, outsider_api):
    member = signed_in(django_user_model.objects.create_user("member"))
    url = f"/api/graphs/{member.post('/api/graphs/', {'document': chain(1)}).json()['id']}/"
    body = {"document": chain(2), "base_revision": 1, "name": "x"}
    routes = ["get ", "put ", "post versions/", "get versions/", "get versions/1/", "patch versions/1/"]
    for route in [*routes, "post versions/1/restore/", "get pin/", "post pin/", "delete ", "post restore/"]:
        method, path = route.split(" ")
        data = None if method == "get" else body | {"base_revision": Graph.objects.get().revision}
        statuses = [
            getattr(client, method)(url + path, data).status_code
            for client in (APIClient(), outsider_api, member)
        ]
        assert statuses[:2] == [401, 404], route
        assert statuses[2] < 300, route
    assert outsider_api.get("/api/graphs/").json() == []


@pytest.mark.parametrize("path", ["graphs", "examples", "agent-cards", "documents/check", "documents/import"])
def test_strangers_are_refused(db, path):
    assert APIClient().post(f"/api/{path}/").status_code == 401


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ("[1]", 400),
        ("{}", 400),
        ('{"document": 1}', 400),
        ("[" * 99_999, 400),
        (" " * 2 * MAX_BYTES, 413),
    ],
    ids=range(6),
)
def test_bad_bodies_get_a_sentence(api, body, status):
    reply = api.post("/api/graphs/", body, content_type="application/json")
    assert (reply.status_code, type(reply.json()["detail"])) == (status, str)


def test_check(api):
    found = api.post(
        "/api/documents/check/", {"document": graph(task("A"), task("B", "A", agent_id=""))}
    ).json()
    assert (found["layers"], [problem["task_id"] for problem in found["problems"]]) == ([["A"], ["B"]], ["B"])


def test_preview_fills_gaps_with_stand_ins(api):
    tasks = [task("A"), task("B"), task("C", "A", "B", prompt_template="{{ v }} {{ w }} {{ A }}")]
    document = graph(*tasks, variables=[{"name": "v"}, {"name": "w", "required": True}])
    body = {"document": document, "task_id": "C", "inputs": {"v": "V"}, "summaries": {"A": "a"}}
    assert api.post("/api/documents/preview/", body).json()["messages"] == [
        {"role": "system", "content": "Your role: Writer"},
        {"role": "user", "content": 'V [w] a\n\n## B\n\n[the answer of "B"]'},
    ]


def test_import_stores_nothing(api):
    def upload(content):
        return api.post(
            "/api/documents/import/", {"file": SimpleUploadedFile("a", content)}, format="multipart"
        ).json()

    assert upload(PRESET)["format"] == "vibe-trading"
    assert upload(json.dumps(CYCLIC).encode())["cycle"] == ["B", "C", "A", "B"]
    assert not Graph.objects.exists()


def test_cards_are_private(api, outsider_api):
    built_in = api.get("/api/agent-cards/").json()
    card = api.post("/api/agent-cards/", {"agent": {"id": "poet"}, "limits": "Rhymes."}).json()
    url = f"/api/agent-cards/{card['id']}/"
    assert api.get("/api/agent-cards/").json() == [card, *built_in]
    assert outsider_api.get("/api/agent-cards/").json() == built_in
    assert (
        outsider_api.put(url, {"agent": {"id": "x"}}).status_code
        == outsider_api.delete(url).status_code
        == 404
    )
    assert api.put(url, {"agent": {"id": "bard"}}).json()["agent"] == {"id": "bard"}
    api.delete(url)
    assert api.get("/api/agent-cards/").json() == built_in


def test_the_admin_refuses_cycles_and_stale_forms(api, url, owner):
    page = f"/admin/editor/graph/{Graph.objects.get().pk}/change/"

    def submit(document, page=page):
        form = {
            "owner": owner.pk,
            "document": json.dumps(document),
            "base_revision": 1 if "change" in page else "",
        }
        return api.post(page, form, format="multipart")

    assert "prompt_template: t0" in api.get(page).text
    assert "B → C → A → B" in submit(CYCLIC).text
    assert submit(chain(3)).status_code == 302
    assert "changed elsewhere" in submit(chain(4)).text
    assert (Graph.objects.get().task_count, sizes(api, url)) == (3, [1])
    assert submit(chain(2), "/admin/editor/graph/add/").status_code == 302
    assert "id: t0" in api.get(f"/admin/editor/graphversion/{GraphVersion.objects.get().pk}/change/").text


@pytest.mark.parametrize("page", ["/admin/editor/graph/", "/admin/editor/graphversion/", "/api/graphs/"])
def test_lists_take_the_same_queries_however_long(api, owner, page):
    def queries_after_adding(count):
        for _ in range(count):
            Graph.objects.add(owner, parse_document(chain(1))).snapshot()
        with CaptureQueriesContext(connection) as queries:
            assert api.get(page).status_code == 200
        return len(queries)

    assert queries_after_adding(2) == queries_after_adding(10)
