"""What runs cost, and how budgets hold them, through the real server."""

import json
import threading

import pytest

from runs.cost.budget import WAITING
from tests.graphs import chain, graph, task
from tests.installation import task_of, wait_until
from tests.provider import Reply


def cost(work):
    return work["cost_usd"], work["unpriced_calls"]


def test_failed_attempts_and_cached_input_are_counted_at_every_level(site, provider, priced):
    usage = {"prompt_tokens": 110, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 100}}
    broken = Reply("half", tail=[{"usage": usage}, {"error": {"message": "overloaded"}}])
    replies = iter([Reply(status=503, headers={"Retry-After": "0.01"}), broken, "whole", "next"])
    provider.script = lambda call: next(replies)
    run = site.finish(graph(task("a"), task("b", "a"), agents=priced))
    assert [cost(step) for step in site.steps(run["id"], "a")] == [(0, 0), (0.03, 0), (0.02, 0)]
    assert [cost(work) for work in (*run["tasks"], run)] == [(0.05, 0), (0.02, 0), (0.07, 0)]
    assert run["cached_tokens"] == 100


def test_an_unknown_cost_is_never_zero_and_a_partial_sum_says_so(site, provider, priced):
    provider.script = lambda call: Reply("fine", usage=call.prompt != "silent")
    agents = [*priced, {"id": "unlisted"}]
    run = site.finish(graph(task("known"), task("other", agent_id="unlisted"), task("silent"), agents=agents))
    assert [cost(work) for work in (*run["tasks"], run)] == [(0.02, 0), (None, 1), (None, 1), (0.02, 2)]
    assert run["usd_used"] > 0.02  # The silent call is estimated for the budget.
    assert cost(site.finish(chain(1))) == (None, 1)
    assert cost(site.finish(chain(1), rehearsal=True)) == (0, 0)


@pytest.mark.parametrize("budget", [{"usd_budget": 0.05}, {"token_budget": 50}])
def test_parallel_calls_run_at_most_one_call_past_the_budget(site, provider, priced, budget):
    wide = graph(*(task(f"t{n}") for n in range(20)), agents=priced, max_concurrency=20)
    run = site.finish(wide, **budget)
    assert (run["status"], len(provider.calls), run["cost_usd"]) == ("paused", 3, 0.06)
    assert ("$0.06 of its budget of $0.05" if "usd_budget" in budget else "60 tokens") in run["reason"]
    assert {row["progress"] for row in run["tasks"]} == {""}
    assert site.steer(run["id"], "resume").json()["code"] == "budget_spent"
    site.steer(run["id"], "resume", usd_budget=1000, token_budget=10**6)
    assert (site.wait_for_run(run["id"], "completed")["cost_usd"], len(provider.calls)) == (0.4, 20)


def test_waiting_on_a_reservation_is_explained_and_does_not_pause_the_run(site, provider, priced):
    hold = threading.Event()
    provider.script = lambda call: Reply("an answer", hold=hold)
    run_id = site.start_run(graph(task("a"), task("b"), agents=priced), usd_budget=1)
    wait_until(lambda: task_of(site.run(run_id), "b")["progress"] == WAITING)
    hold.set()
    assert (site.wait_until_stopped(run_id)["status"], provider.most_at_once) == ("completed", 1)


def test_a_cancelled_call_may_have_been_billed(site, provider, priced):
    provider.script = lambda call: Reply("thinking", hold=threading.Event())
    run_id = site.start_run(chain(1, agents=priced))
    wait_until(lambda: provider.calls)
    site.steer(run_id, "cancel")
    assert cost(site.wait_for_run(run_id, "cancelled")) == (None, 1)


def test_the_command_line_sets_a_price_and_raises_a_money_budget(installation):
    priced = installation.swarm("prices", "environment:*", "--input", 1000, "--output", 1000)
    assert "environment:scripted  $1,000.00 in" in priced.stdout
    paused = installation.swarm("run", installation.write(chain(2)), "--budget-usd", 0.01, "--json")
    assert paused.returncode == 3
    assert "--budget-usd 0.04" in paused.stderr
    resumed = installation.swarm("resume", json.loads(paused.stdout)["id"], "--budget-usd", 0.04, "--json")
    assert cost(json.loads(resumed.stdout)) == (0.04, 0)
