import threading
import uuid

from tests.agents import parts, resumed, script_agents
from tests.graphs import graph, task
from tests.installation import statuses
from tests.provider import Reply


def running(name, task_id="Sub", **keys):
    return {"id": task_id, "type": "SUBGRAPH", "graph": name, **keys}


def carrying(inner, *tasks, **keys):
    return graph(*tasks, subgraphs=[{"document": inner}], **keys)


def test_repeating_a_subgraph_writes_reviews_and_rewrites(site, provider):
    script_agents(provider, Writer=["Draft 1", "Weak", "Draft 2", "Good"])
    inner = graph(
        task("Write", prompt_template="Improve {{ last }}"),
        task("Review", "Write"),
        name="review",
        variables=[{"name": "last", "default_value": "nothing"}],
        output="{{ Write }} is {{ Review }}",
    )
    loop = running("review", inputs={"last": "{{ previous }}"}, repeat={"until": "'Good' in result"})
    run = site.finish(carrying(inner, loop, max_concurrency=1))
    assert run["output"] == "Draft 2 is Good"
    assert provider.prompts[::2] == ["Improve nothing", "Improve Draft 1 is Weak"]
    assert run["tasks"][0]["usage"] == {"input_tokens": 48, "output_tokens": 32}


def test_a_saved_graph_is_pinned_and_an_export_carries_it(site, provider):
    name = f"inner-{uuid.uuid4()}"
    inner_id = site.create_graph(graph(task("Old"), name=name))
    provider.script = lambda call: Reply(status=400) if len(provider.calls) == 1 else call.prompt
    run = site.finish(graph(running(name)))
    assert f'In {name}: Task "Old" failed' in run["reason"]
    exported = site.api.get(f"runs/{run['id']}/document/").json()
    assert exported["subgraphs"][0]["version"] == 1

    assert site.api.delete(f"graphs/{inner_id}/").status_code == 204
    site.create_graph(graph(task("New"), name=name))
    assert resumed(site, run)["output"] == site.finish(exported)["output"] == "Old"
    assert site.finish(graph(running(name)))["output"] == "New"


def test_recursion_is_refused_with_its_path(site):
    one, two = (f"g{uuid.uuid4().hex}" for _ in range(2))
    site.create_graph(graph(running(one), name=two))
    reply = site.api.post(f"graphs/{site.create_graph(graph(running(two), name=one))}/runs/", json={})
    assert reply.status_code == 400
    assert f"{one} → {two} → {one}" in reply.text


def test_cutting_a_subgraph_short_loses_no_slot_and_leaves_nothing_unfinished(site, provider):
    def script(call):
        stalls = call.prompt.startswith("slow")
        return (
            Reply(status=400)
            if call.prompt == "bad"
            else Reply("a b", hold=threading.Event() if stalls else None)
        )

    provider.script = script
    inner = graph(task("bad", on_failure="fail_run"), *(task(f"slow{n}") for n in range(3)), name="inner")
    after = task("After", "Sub", votes=3)
    run = site.finish(carrying(inner, running("inner", on_failure="continue"), after, max_concurrency=2))
    assert (run["status"], statuses(run)) == ("completed", {"Sub": "failed", "After": "completed"})
    assert {part["status"] for part in parts(site, run, "Sub").values()} == {"failed", "cancelled"}


def test_a_resume_leaves_the_inside_of_finished_items_alone(site, provider):
    provider.script = lambda call: Reply(status=400) if provider.prompts == ["a", "b"] else call.prompt
    work = task("Work", prompt_template="{{ what }}", fallback="Spare")
    spare = {"id": "Spare", "type": "CHECK", "expression": "false"}
    inner = graph(work, spare, name="inner", variables=[{"name": "what"}])
    each = running("inner", for_each="['a', 'b']", inputs={"what": "{{ item }}"})
    run = resumed(site, site.finish(carrying(inner, each, max_concurrency=1)))
    assert (run["output"], provider.prompts) == ("a\n\nb", ["a", "b", "b"])
    for item in ("item-1", "item-2"):
        assert [part["status"] for part in parts(site, run, "Sub", item).values()] == ["completed", "skipped"]
