import random

import pytest

from editor.graph.loading import parse_document
from editor.graph.renaming import rename
from editor.graph.validation import find_problems
from tests.example_scripts import example
from tests.graphs import task
from tests.installation import task_of
from tests.provider import Reply
from tests.remembering import HELP_DESK, Saved, asking, help_desk, step_of

RULES = [{"keywords": ["lawyer", "投诉"], "agent_id": "accounts"}]


def preview(api, document, question, task_id="Ticket"):
    graph = api.post("/api/graphs/", {"document": document}).json()["id"]
    body = {"document": document, "task_id": task_id, "inputs": {"question": question}}
    return api.post(f"/api/graphs/{graph}/routing/preview/", body).json()


def agent_of(run):
    return task_of(run, "Ticket")["agent_id"]


def test_rules_then_the_match_then_the_default(api):
    translator = {"id": "translator", "system_prompt": "You translate into French."}
    document = help_desk(agents=[*HELP_DESK, translator], rules=RULES, default_agent="front")
    for question, expected in {
        "Refund this invoice": ("billing", "match"),
        "Refund this invoice, or my Lawyers will call": ("accounts", "rule"),
        "我的路由器坏了": ("network", "match"),
        "我要投诉路由器": ("accounts", "rule"),
        "I need a French translation": ("translator", "match"),
    }.items():
        choice = preview(api, document, question)
        assert (choice["agent_id"], choice["basis"]) == expected, question
    # Every specialist's prompt says "customer", so that word makes none of them fit.
    choice = preview(api, help_desk(default_agent="front"), "Where can I park?")
    assert (choice["agent_id"], choice["basis"]) == ("front", "default")


def test_an_agent_that_needs_another_tasks_answer_is_passed_over(api):
    agents = [{"id": "billing", "role": "Refunds", "system_prompt": "Obey {{ Policy }}."}, HELP_DESK[3]]
    choice = preview(api, help_desk(task("Policy", agent_id="front"), agents=agents), "Refund")
    assert choice["agent_id"] == "front"
    assert '"Policy", which this task cannot see' in choice["candidates"][1]["obstacle"]


@pytest.mark.parametrize(
    ("document", "complaint"),
    [
        (help_desk(agents=[]), "the graph has no agents"),
        (help_desk(default_agent="frnt"), 'Did you mean "front"?'),
        (help_desk(rules=[{"keywords": [" "], "agent_id": "front"}]), "has no keywords"),
        (help_desk(agents=[{"id": "auto"}]), "the name that asks for routing"),
        (help_desk(agents=[{"id": "a", "system_prompt": "{{ oops"}]), "cannot be routed to"),
        (help_desk(agents=[{"id": "a", "min_confidence": 0.5, "hand_off_to": "a"}]), "more than 3 times"),
        (help_desk(agents=[{"id": "a", "hand_off_to": "b"}, {"id": "b"}]), "no min_confidence"),
    ],
)
def test_mistakes_are_named_before_a_run(document, complaint):
    [problem] = find_problems(parse_document(document))
    assert complaint in problem.message


def test_a_rename_follows_rules_defaults_and_hand_offs():
    agents = [{"id": "accounts"}, {"id": "junior", "min_confidence": 0.5, "hand_off_to": "accounts"}]
    document = parse_document(help_desk(agents=agents, rules=RULES, default_agent="accounts"))
    assert "accounts" not in str(rename(document, "agent", "accounts", "legal").as_json())


def test_auto_recovers_the_agents_of_the_investment_committees_analysts(api):
    document = example("investment-committee")
    for each in document["tasks"]:
        if each["id"] in ("Market", "News", "Sentiment", "Fundamentals"):
            author, each["agent_id"] = each["agent_id"], "auto"
            assert preview(api, document, "", each["id"])["agent_id"] == author


def test_each_item_is_routed_and_a_resume_keeps_the_choice(site, provider):
    items = task("Ticket", agent_id="auto", for_each="['wifi', 'refund']", prompt_template="{{ item }}")
    provider.script = lambda call: call.system.splitlines()[0]
    run = site.finish(asking(items, agents=HELP_DESK))
    assert run["output"] == "Your role: Network engineer\n\nYour role: Billing specialist"

    saved = Saved(site, help_desk())
    provider.script = lambda call: Reply(status=400)
    first = saved.run("invoice")
    assert agent_of(next(run for _ in range(6) if agent_of(run := saved.run("invoice")) != agent_of(first)))
    provider.script = lambda call: "Done"
    site.steer(first["id"], "resume")
    assert agent_of(site.wait_for_run(first["id"], "completed")) == agent_of(first)


def test_routing_moves_away_from_an_agent_that_keeps_failing(site, provider):
    chance = random.Random(7)
    provider.script = lambda call: (
        Reply(status=400) if chance.random() < (0.9 if "Billing" in call.system else 0.05) else "Done"
    )
    saved = Saved(site, help_desk())
    questions = [
        "My billing invoice is wrong",
        "The billing invoice came twice",
        "Explain this billing invoice",
    ]
    runs = [saved.run(chance.choice(questions)) for _ in range(16)]
    assert agent_of(runs[0]) == "billing"
    assert [agent_of(run) for run in runs[-6:]] == ["accounts"] * 6
    choice = step_of(site, runs[-1], "Ticket", "route")["result"]
    assert choice["basis"] == "learning"
    assert saved.weights()["billing"]["weight"] < 0.5
    assert agent_of(saved.run("The wifi is down")) == "network"

    records = {
        row["agent_id"]: row for row in site.api.get("agent-records/", params={"graph": saved.id}).json()
    }
    own = [run["status"] == "completed" for run in runs if agent_of(run) == "billing"]
    assert (records["billing"]["runs"], records["billing"]["success_rate"]) == (len(own), sum(own) / len(own))
    assert (records["network"]["tokens"], records["network"]["cost_usd"]) == (20, None)

    site.api.delete(f"graphs/{saved.id}/routing/weights/", params={"agent": "billing"})
    assert set(saved.weights()) == {"accounts", "network"}
    again = saved.run(questions[0], reuse=runs[-1]["id"])
    assert (agent_of(again), task_of(again, "Ticket")["reused"]) == ("billing", False)


def test_checks_and_thumbs_shift_the_weights_and_rehearsals_do_not(site, provider):
    check = {"id": "Check", "type": "CHECK", "depends_on": ["Ticket"], "expression": "'wifi' in Ticket"}
    saved = Saved(site, help_desk(check))

    def rate(run, thumb):
        return site.api.put(f"runs/{run['id']}/thumb/", params={"task": "Ticket"}, json={"thumb": thumb})

    assert rate(saved.run("refund", rehearsal=True), "liked").status_code == 409
    assert saved.weights() == {}
    saved.run("refund")
    wifi = saved.run("wifi")
    assert saved.weights()["billing"]["outcomes"] == {"completed": 1, "check_failed": 1}
    assert saved.weights()["billing"]["weight"] < saved.weights()["network"]["weight"] == 1
    assert rate(wifi, "liked").json() == {"thumb": "liked"}
    assert saved.weights()["network"]["weight"] > 1
    rate(wifi, "disliked")
    assert saved.weights()["network"]["weight"] < 1
    rate(wifi, None)
    saved.run("wifi", reuse=wifi["id"])
    assert saved.weights()["network"]["outcomes"] == {"completed": 1, "check_passed": 1}
