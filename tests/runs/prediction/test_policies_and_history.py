import json
import threading
from datetime import datetime
from pathlib import Path

import pytest

from editor.graph.loading import load_file
from runs.prediction.comparison import compare
from tests.graphs import chain, graph, task
from tests.installation import statuses, wait_until
from tests.provider import Reply

EXAMPLES = sorted((Path(__file__).parents[3] / "editor/examples").glob("*.yaml"))


def simulate(site, graph_id, document, **body):
    return site.api.post(f"graphs/{graph_id}/simulation/", json={"document": document, **body}).json()


def once_learned(site, graph_id, document, guessed=0):
    """The figures for the document's own settings."""
    reply = wait_until(
        lambda: (each := simulate(site, graph_id, document))["guessed_tasks"] == guessed and each
    )
    return next(each for each in reply["scenarios"] if each["current"])


@pytest.mark.parametrize(
    ("policy", "order"),
    [
        ("critical_path", "urgent head lone tail"),
        ("priority", "urgent lone head tail"),
        ("topological", "lone head urgent tail"),
    ],
)
@pytest.mark.parametrize("nested", [False, True])
def test_calls_are_made_in_the_policys_order(site, provider, policy, order, nested):
    tasks = task("lone"), task("head"), task("tail", "head"), task("urgent", priority=1)
    document = graph(*tasks, max_concurrency=1, policy=policy)
    outer = graph(
        {"id": "sub", "type": "SUBGRAPH", "graph": "sample"}, name="outer", subgraphs=[{"document": document}]
    )
    assert site.finish(outer if nested else document)["status"] == "completed"
    assert provider.prompts == order.split()


def test_a_maps_later_calls_keep_its_rank(site, provider):
    each = task("each", for_each="range(3)", priority=-1)
    site.finish(graph(each, task("a"), task("b", "a"), max_concurrency=1))
    site.finish(graph(task("a"), task("b", "a"), each | {"priority": 0}, max_concurrency=1))
    assert " ".join(provider.prompts) == "a b each each each each each each a b"


def test_tasks_that_a_planner_adds_are_ranked_with_the_rest(site, provider):
    added = [
        {"id": "new", "agent_id": "writer", "prompt": "new", "depends_on": ["plan"]},
        {"id": "newer", "agent_id": "writer", "prompt": "newer", "depends_on": ["new"]},
    ]
    plan = json.dumps({"reason": "More is needed.", "add": added})
    provider.script = lambda call: "Done" if len(provider.calls) > 1 else plan
    run = site.finish(graph(task("plan", type="PLANNER", priority=1), task("lone"), max_concurrency=1))
    assert provider.prompts[1:] == ["new", "lone", "newer"], run


def test_only_fresh_real_work_is_learned_and_it_reorders_the_next_run(site, provider):
    document = graph(task("quick"), task("slow"), max_concurrency=1)
    rehearsal = site.finish(document, rehearsal=True)
    graph_id = rehearsal["graph_id"]

    def run_again(**body):
        provider.calls.clear()
        return site.wait_until_stopped(site.api.post(f"graphs/{graph_id}/runs/", json=body).json()["id"])

    provider.script = lambda call: Reply("Done", pace=0.6 * (call.prompt == "slow"))
    assert simulate(site, graph_id, document)["guessed_tasks"] == 2
    first = run_again()
    assert provider.prompts == ["quick", "slow"]
    learned = once_learned(site, graph_id, document)
    assert (learned["tokens"], learned["utilisation"], learned["success_rate"]) == (40, 1, 1)
    steps = [site.steps(first["id"], name)[0] for name in ("quick", "slow")]
    assert learned["seconds"]["typical"] == pytest.approx(sum(map(seconds_of, steps)))

    assert run_again(reuse=first["id"])["status"] == "completed"
    provider.script = lambda call: Reply(status=400)
    run_again()
    assert provider.prompts == ["slow", "quick"]
    wait_until(
        lambda: once_learned(site, graph_id, document)["success_rate"] < 0.35
    )  # Each task: one in two.
    assert once_learned(site, graph_id, document)["seconds"] == learned["seconds"]
    path = site.api.post(f"graphs/{graph_id}/critical-path/", json={"document": document}).json()
    assert (path["tasks"], path["guessed_tasks"]) == (["slow"], 0)


def seconds_of(step):
    return (
        datetime.fromisoformat(step["finished_at"]) - datetime.fromisoformat(step["started_at"])
    ).total_seconds()


def test_maps_subgraphs_and_branches_are_simulated_as_they_went(site, priced):
    inner = graph(task("vote", votes=3, repeat={"until": "false", "max": 3}), name="inner", agents=priced)
    document = graph(
        {"id": "Go", "type": "CONDITION", "expression": "false"},
        task("never", "Go", when={"Go": True}),
        {"id": "each", "type": "SUBGRAPH", "graph": "inner", "for_each": "range(2)"},
        agents=priced,
        subgraphs=[{"document": inner}],
    )
    run = site.finish(document)
    learned = once_learned(site, run["graph_id"], document, guessed=1)
    assert (learned["tokens"], learned["cost_usd"]) == (18 * 20, pytest.approx(run["cost_usd"]))


def test_a_first_run_tells_its_time_remaining_from_its_own_calls(site, provider):
    holds = {"t0": threading.Event(), "t1": threading.Event()}
    provider.script = lambda call: Reply("Done now", hold=holds.get(call.prompt.split()[0]))
    run_id = site.start_run(chain(12))

    def remaining():
        return site.api.get(f"runs/{run_id}/remaining/").json()

    wait_until(lambda: provider.calls)
    assert remaining()["seconds"] is None
    holds["t0"].set()
    wait_until(lambda: statuses(site.run(run_id))["t1"] == "running")
    assert remaining()["seconds"] == pytest.approx(10.5 * seconds_of(site.steps(run_id, "t0")[0]), rel=0.15)
    holds["t1"].set()
    site.wait_for_run(run_id, "completed")
    assert remaining()["seconds"] is None


def test_the_command_compares_what_is_asked_and_refuses_a_broken_graph(site):
    file = site.write(graph(*(task(f"t{n}") for n in range(8)), name="never-run"))
    reply = json.loads(site.swarm("simulate", file, "--slots", 1, "--json").stdout)
    assert reply == simulate(site, site.create_graph(chain(1)), json.loads(file.read_text()), limits=[1])
    times = {each["max_concurrency"]: each["seconds"]["typical"] for each in reply["scenarios"]}
    assert times == {1: pytest.approx(80, rel=0.05), 4: pytest.approx(24, rel=0.1)}
    refused = site.swarm("simulate", site.write(graph(task("a", agent_id="nobody"))))
    assert (refused.returncode, "nobody" in refused.stderr) == (2, True)


def test_drafts_outsiders_and_graphs_too_large(api, outsider_api):
    draft = graph(
        task("a", fallback="b"), task("b", fallback="a"), task("c", "a"), task("d", fallback="gone")
    )
    path = f"/api/graphs/{api.post('/api/graphs/', {'document': draft}, format='json').json()['id']}"

    def post(client, action, document):
        return client.post(f"{path}/{action}/", {"document": document}, format="json")

    assert post(api, "critical-path", draft).json()["tasks"] == ["d"]
    assert post(api, "simulation", draft).status_code == 400
    assert [post(outsider_api, action, draft).status_code for action in ("critical-path", "simulation")] == [
        404,
        404,
    ]
    heavy = graph(*(task(f"t{n}", votes=25, for_each="[1]") for n in range(2000)))
    assert "too much to simulate" in post(api, "simulation", heavy).json()["detail"]


@pytest.mark.django_db
@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_every_example_can_be_simulated_before_its_first_run(file):
    report = compare(None, load_file(file).document, limits=[1])
    alone = report.scenarios[0]
    assert report.guessed_tasks == report.timed_tasks > 0
    assert (alone.success_rate, alone.cost_usd) == (1, None)
    assert alone.seconds.typical >= report.scenarios[-1].seconds.typical > 0
