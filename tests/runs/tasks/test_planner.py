import json

import pytest

from tests.agents import calls_of, cast, resumed, script_agents
from tests.graphs import graph, task
from tests.installation import statuses, task_of
from tests.provider import Reply


def planned(**keys):
    plan = task("Plan", "Brief", type="PLANNER", agent_id="planner", max_new_tasks=2, **keys)
    tasks = task("Brief"), task("Aside"), plan, task("Extra", "Plan"), task("Report", "Plan")
    return graph(*tasks, agents=cast("writer", "planner"))


def new(name, *parents, **keys):
    return {"id": name, "agent_id": "writer", "prompt": name, "depends_on": parents, **keys}


def change(*added, **keys):
    return {"reason": "More is needed.", "add": added, **keys}


def test_a_planner_grows_the_graph_and_a_resume_keeps_what_it_grew(site, provider):
    grow = change(new("Dig", prompt="Dig {{ 7 * 7 }} {% raw %}"), new("Sift", "Dig"), drop=["Extra"])

    def writer(call):
        return (
            Reply(status=400)
            if provider.prompts[-1:] * provider.prompts.count("Sift") == ["Sift"]
            else call.prompt[:5]
        )

    script_agents(provider, planner=[grow], writer=writer)
    run = site.finish(planned())
    assert (statuses(run)["Sift"], task_of(run, "Report")["blocked_by"]) == ("failed", ["Sift"])
    run = resumed(site, run)
    assert (run["status"], task_of(run, "Extra")["reason"]) == (
        "completed",
        "Skipped because Plan dropped it.",
    )
    assert provider.prompts[-4:] == ["Dig {{ 7 * 7 }} {% raw %}", "Sift", "Sift", "Report"]
    assert "## Sift" in provider.calls[-1].prompt
    [asked] = calls_of(provider, "planner")
    assert ("## Brief" in asked.prompt, "Aside" in asked.prompt) == (True, False)
    final = site.api.get(f"runs/{run['id']}/document/").json()
    assert task_of(final, "Report")["depends_on"] == ["Plan", "Sift"]


@pytest.mark.parametrize(
    ("unsound", "complaint"),
    [
        (change(new("a"), new("b", "Report"), connect=[{"source": "b", "target": "Report"}]), "form a cycle"),
        (change(new("a", agent_id="root")), "'root' is not one of"),
        (change(new("a", tools=["shell"])), "'tools' was unexpected"),
        (change(new("Aside")), 'the id "Aside" is taken'),
        (change(new("a", "Aside")), '"Aside" is not a task that you were shown'),
        (change(drop=["Brief"]), "'Brief' is not one of"),
        (change(new("a"), new("b"), new("c")), "is too long"),
    ],
)
def test_an_unsound_change_is_never_partly_made(site, provider, unsound, complaint):
    script_agents(provider, planner=lambda call: unsound)
    run = site.finish(planned())
    assert complaint in task_of(run, "Plan")["error"]
    assert (len(run["tasks"]), len(calls_of(provider, "planner"))) == (5, 3)


def test_planners_that_add_planners_stop_three_deep(site, provider):
    def planner(call):
        may_plan = '"plans"' in json.dumps(call.body["response_format"])
        added = new(f"p{len(provider.calls)}", **({"plans": True, "agent_id": "planner"} if may_plan else {}))
        return change(added)

    script_agents(provider, planner=planner)
    run = site.finish(planned())
    assert (run["status"], len(run["tasks"]), len(calls_of(provider, "planner"))) == ("completed", 8, 3)
