import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import psutil
import pytest

from tests.graphs import chain, graph, task
from tests.installation import wait_until
from tests.provider import Reply
from tests.serving import asking, publish, runs_of

APPROVAL = {"id": "Sign-off", "type": "APPROVAL", "prompt_template": "Go?"}


def call(site, graph_id, key=None, wait=30, **body):
    headers = {"Idempotency-Key": key} if key else {}
    return site.api.post(f"graphs/{graph_id}/runs/", params={"wait": wait}, json=body, headers=headers)


def revise(site, graph_id, document):
    base = site.api.get(f"graphs/{graph_id}/").json()["revision"]
    site.api.put(f"graphs/{graph_id}/", json={"document": document, "base_revision": base}).raise_for_status()


def events(response):
    for event in httpx2.EventSource(response):
        yield event.event, event.id, json.loads(event.data)


def test_callers_get_the_published_version_whatever_happens_to_the_draft_or_its_subgraph(site):
    def inner(text):
        return graph({"id": "say", "type": "TEMPLATE", "template": text}, name="published-inner")

    def outer(prompt, **keys):
        inside = {"id": "inside", "type": "SUBGRAPH", "graph": "published-inner"}
        return graph(inside, task("last", "inside", prompt_template=prompt + " {{ inside }}", **keys))

    def differs():
        return site.api.get(path).json()["draft_differs"]

    inner_id, graph_id = site.create_graph(inner("one")), site.create_graph(outer("first"))
    revise(site, graph_id, outer("first", breakpoint=True))  # This draft only names its subgraph.
    path = f"graphs/{graph_id}/publication/"
    assert call(site, graph_id, version="published").json()["code"] == "not_published"
    first = site.api.put(path, json={"name": "fixed"}).json()["published"]["version"]
    site.api.post(f"graphs/{graph_id}/pins/", json={"task": "last", "text": "pinned"}).raise_for_status()
    revise(site, graph_id, outer("first", position={"x": 5, "y": 5}))
    assert not differs()
    revise(site, inner_id, inner("two"))
    assert differs()
    revise(site, graph_id, outer("second"))
    assert call(site, graph_id).json()["output"] == "Answer to first one"
    assert call(site, graph_id, version="draft").json()["output"] == "Answer to second two"
    assert call(site, graph_id, up_to="inside").json()["code"] == "draft_only"

    assert site.api.put(f"graphs/{inner_id}/publication/", json={"name": "fixed"}).status_code == 409
    assert site.api.put(path, json={"name": "two words"}).status_code == 400
    assert site.api.put(path, json={}).json()["draft_differs"] is False
    assert site.api.put(path, json={"version": first}).json()["published"]["version"] == first
    revise(site, graph_id, outer("{{ nobody }}"))
    assert "nobody" in site.api.put(path, json={}).json()["detail"]
    assert call(site, graph_id).json()["output"] == "Answer to first one"
    revise(site, graph_id, outer("third"))
    assert site.api.delete(path).status_code == 204
    assert call(site, graph_id).json()["output"] == "Answer to third two"


def test_a_published_graph_still_needs_its_grants(site):
    write = {
        "id": "save",
        "type": "TOOL",
        "tool": "write_file",
        "arguments": {"path": "a.txt", "content": "a"},
    }
    graph_id, _ = publish(site, graph(write))
    assert call(site, graph_id).json()["code"] == "grants_needed"
    assert call(site, graph_id, grants={"write_file": "allow"}).json()["status"] == "completed"


def test_one_key_starts_one_run_however_many_send_it_at_once(site, provider):
    graph_id, _ = publish(site, asking())
    assert (
        call(site, graph_id, "order 7").json()["code"] == "missing_input"
    )  # A refusal does not use the key up.
    with ThreadPoolExecutor(6) as pool:
        replies = list(
            pool.map(lambda _: call(site, graph_id, "order 7", inputs={"question": "Tea?"}), range(6))
        )
    assert {(each.status_code, each.json()["output"]) for each in replies} == {(201, "Answer to Tea?")}
    assert sum("Idempotent-Replayed" in each.headers for each in replies) == 5
    assert len(runs_of(site, graph_id)) == len(provider.calls) == 1
    other = call(site, graph_id, "order 7", inputs={"question": "Coffee?"})
    assert (other.status_code, other.json()["code"]) == (422, "key_reused")
    assert call(site, graph_id, "x" * 256, inputs={"question": "Tea?"}).json()["code"] == "bad_key"


@pytest.mark.parametrize(
    ("document", "reply", "code", "words"),
    [
        (chain(1), Reply(status=400), "failed", "scripted failure"),
        (
            chain(2),
            Reply("Long", usage={"prompt_tokens": 10**7, "completion_tokens": 1}),
            "budget_spent",
            "Raise",
        ),
        (graph(APPROVAL), None, "waiting", '"Sign-off"'),
    ],
)
def test_a_wait_and_a_stream_end_and_say_why(site, provider, document, reply, code, words):
    provider.script = lambda _: reply
    run = call(site, publish(site, document)[0]).json()
    assert run["outcome"]["code"] == code
    assert words in run["outcome"]["message"]
    with site.api.stream("GET", f"runs/{run['id']}/events/") as stream:
        name, _, end = list(events(stream))[-1]
    assert (name, end["outcome"]) == ("end", run["outcome"])


def test_events_resume_with_no_gap_and_waiting_holds_no_thread(site, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release if call.prompt.startswith("t2") else None)
    run = call(site, site.create_graph(chain(6)), wait=0.05).json()
    assert run["outcome"]["code"] == "unfinished"
    for seconds in (0, 0.001, 0.003):  # These run out while the database is being read.
        assert (
            site.api.get(f"runs/{run['id']}/", params={"wait": seconds}).json()["outcome"]["code"]
            == "unfinished"
        )
    wait_until(lambda: len(provider.calls) == 3)
    path, seen = f"runs/{run['id']}/events/", []
    with site.api.stream(
        "GET", path, params={"watch": "t2"}, headers={"Accept": "text/event-stream"}
    ) as stream:
        for name, number, data in events(stream):
            if name == "delta":
                assert data["text"] == "one"
                break
            seen.append(int(number))

    server = psutil.Process(site.server.pid)
    threads = server.num_threads()
    with ExitStack() as stack:
        after = {"Last-Event-ID": str(seen[-1])}
        streams = [stack.enter_context(site.api.stream("GET", path, headers=after)) for _ in range(20)]
        wait_until(lambda: server.num_threads() < threads + 5)
        release.set()
        *rest, (_, _, end) = events(streams[0])
    assert end["output"] == "one two"
    assert seen + [int(number) for _, number, _ in rest] == list(
        range(1, site.run(run["id"])["last_event"] + 1)
    )


def test_unknown_paths_answer_in_json(site):
    assert site.api.post("nothing/here/").json()["code"] == "not_found"
    assert site.api.get(f"{site.url}/v1/embeddings").json()["error"]["code"] == "not_found"
    assert "text/html" in site.api.get(f"{site.url}/nothing/").headers["Content-Type"]
