"""What a shared graph lets through, beyond which routes admit whom."""

import pytest
from django.contrib.auth.models import User

from editor.models import Share
from runs.models import Step
from tests.conftest import signed_in
from tests.graphs import chain, graph, task
from tests.installation import task_of
from tests.remembering import notebook
from tests.team import add_person, share, sign_in


@pytest.fixture
def guest(db):
    return User.objects.create_user("guest")


def shared(api, document, guest, access):
    graph_id = api.post("/api/graphs/", {"document": document}).json()["id"]
    assert api.post(f"/api/graphs/{graph_id}/shares/", {"user": "GUEST", "access": access}).status_code == 200
    return f"/api/graphs/{graph_id}/"


def test_running_is_not_writing_results_or_granting_tools(api, guest):
    url, client = shared(api, chain(2), guest, "run"), signed_in(guest)
    assert [(each["owner_name"], each["access"]) for each in client.get("/api/graphs/").json()] == [
        ("owner", "run")
    ]
    run = client.post(f"{url}runs/", {"rehearsal": True}).json()
    assert (run["access"], run["started_by"]) == ("run", "guest")

    def refusals():
        bodies = [
            {"alone": {"task": "t1", "results": {"t0": "mine"}}},
            {"use_pins": True},
            {"grants": {"shell": "allow"}},
        ]
        replies = [client.post(f"{url}runs/", {"rehearsal": True, **body}) for body in bodies]
        replies.append(client.post(f"/api/runs/{run['id']}/fork/", {"task": "t0", "text": "mine"}))
        return [reply.status_code for reply in replies]

    assert refusals() == [403, 403, 403, 403]
    Share.objects.update(access="edit")
    assert refusals() == [201, 201, 403, 201]
    api.delete(url)
    assert client.get("/api/graphs/?deleted=true").json() == client.get("/api/graphs/").json() == []


def test_a_private_graph_or_run_is_not_reached_through_a_shared_one(api, guest):
    private = api.post("/api/graphs/", {"document": chain(1, name="private")}).json()["id"]
    private_run = api.post(f"/api/graphs/{private}/runs/", {"rehearsal": True}).json()["id"]
    url, client = shared(api, chain(1), guest, "edit"), signed_in(guest)
    own_run = client.post(f"{url}runs/", {"rehearsal": True}).json()["id"]
    for body in ({"reuse": private_run}, {"alone": {"task": "t0", "run": private_run}}):
        assert client.post(f"{url}runs/", {"rehearsal": True, **body}).json()["code"] == "unknown_run"
    assert client.post(f"{url}changes/", {"document": chain(1), "reuse": private_run}).status_code == 404
    assert client.get(f"/api/runs/{own_run}/compare/{private_run}/").status_code == 404

    naming = graph({"id": "inner", "type": "SUBGRAPH", "graph": "private"})
    assert client.put(url, {"document": naming, "base_revision": 1}).status_code == 200
    # Not even the owner's run may copy it to where the editor reads it.
    assert [each.post(f"{url}runs/", {"rehearsal": True}).status_code for each in (client, api)] == [400, 400]
    assert "subgraphs" not in client.post(f"{url}pin/").json()["document"]
    Share.objects.create(graph_id=private, user=guest, access="view")
    assert client.post(f"{url}runs/", {"rehearsal": True}).status_code == 201


def test_only_staff_allow_a_call_that_nothing_confines(api, guest):
    url, client = shared(api, chain(1), guest, "edit"), signed_in(guest)
    run_id = client.post(f"{url}runs/", {"rehearsal": True}).json()["id"]
    question = {"topic": "tool", "text": "", "options": ["Allow", "Refuse"], "staff_only": True}

    def answer(client, option):
        row = {
            "run_id": run_id,
            "task_id": "t0",
            "kind": "question",
            "status": "waiting",
            "request": question,
        }
        step = Step.objects.create(attempt=Step.objects.count(), **row)
        return client.post(f"/api/runs/{run_id}/steps/{step.id}/answer/", {"option": option}).status_code

    assert [answer(client, "Allow"), answer(client, "Refuse"), answer(api, "Allow")] == [403, 200, 200]
    assert "guest rejected t0 (a tool call)" in api.get(f"/admin/runs/run/{run_id}/change/").text


def test_who_did_what_is_recorded_and_memories_stay_with_their_owner(site, provider):
    name = add_person(site)["name"]
    guest = sign_in(site, name)
    gate = {"id": "gate", "type": "APPROVAL", "depends_on": ["t0"]}
    run = site.finish(graph(task("t0"), task("aside"), gate))
    share(site, run["graph_id"], name, "view")
    assert guest.get("inbox/").json()["count"] == 0
    share(site, run["graph_id"], name, "edit")
    path = f"runs/{run['id']}/"
    guest.post(f"{path}pause/").raise_for_status()
    assert guest.post(f"{path}pause/").status_code == 409
    guest.post(f"{path}correct/", json={"task": "aside", "text": "Mine"}).raise_for_status()
    site.steer(run["id"], "cancel").raise_for_status()
    site.steer(run["id"], "resume").raise_for_status()
    site.wait_for_run(run["id"], "waiting")
    [question] = guest.get("inbox/").json()["questions"]
    guest.post(f"{path}steps/{question['step_id']}/answer/", json={"option": "approve"}).raise_for_status()
    assert [
        (each["person"], each["deed"], each["task_id"]) for each in guest.get(f"{path}actions/").json()
    ] == [
        ("owner", "started", ""),
        (name, "paused", ""),
        (name, "corrected", "aside"),
        ("owner", "cancelled", ""),
        ("owner", "resumed", ""),
        (name, "approved", "gate"),
    ]

    provider.script = lambda call: (
        "The vault code is tangerine." if "tangerine" not in call.prompt else "Recalled."
    )
    graph_id = site.create_graph(notebook(task("After", "Note")))
    share(site, graph_id, name, "run")

    def finish(client, path, **body):
        return site.wait_until_stopped(client.post(path, json=body).raise_for_status().json()["id"])

    asked = {"inputs": {"question": "What is the vault code?"}}
    finish(site.api, f"graphs/{graph_id}/runs/", **asked)
    second = finish(site.api, f"graphs/{graph_id}/runs/", **asked)
    assert task_of(second, "Note")["summary"] == "Recalled."
    assert guest.get(f"graphs/{graph_id}/memories/").json()["count"] == 0
    fork = finish(guest, f"runs/{second['id']}/fork/", task="After")
    assert task_of(fork, "Note")["summary"] == "The vault code is tangerine."
    assert [shelf["graph_id"] for shelf in guest.get("memories/").json()] == [graph_id]
    share(site, graph_id, name, None)
    assert guest.get("memories/").json() == []
