import asyncio
import itertools
import threading
import uuid

import pytest

from runs.limits import health, quota
from runs.limits.health import Health
from runs.limits.quota import Limits, LocalQuota, Permit
from runs.limits.throttle import Throttle
from tests.graphs import chain, graph, task
from tests.installation import statuses, task_of, wait_until
from tests.provider import Reply


@pytest.fixture
def limited(site, provider):
    """Adds a provider of the test's own, and gives the agents `writer`, who uses it, and `free`, who does not."""
    name = f"p{uuid.uuid4().hex[:8]}"

    def limited(**limits):
        form = {"name": name, "base_url": provider.url, "default_model": "scripted", "limits": limits}
        assert site.api.post("providers/", json=form).status_code == 201
        return [{"id": "writer", "model": f"{name}:scripted"}, {"id": "free"}]

    limited.path = f"providers/{name}/"
    yield limited
    site.cancel_runs()
    site.api.delete(limited.path)


def test_a_huge_map_takes_turns_with_a_small_run(site, provider, limited):
    agents, release = limited(concurrency=2), threading.Event()
    provider.script = lambda call: Reply("An answer", hold=release)
    huge = site.start_run(graph(task("map", for_each="range(60) | list"), agents=agents, max_concurrency=30))
    wait_until(lambda: len(provider.calls) == 2)
    small = site.start_run(graph(task("small"), agents=agents))
    wait_until(lambda: task_of(site.run(small), "small")["progress"].startswith("waiting for provider"))
    release.set()
    site.wait_for_run(huge, "completed")
    assert provider.prompts.index("small") <= 4
    assert (provider.most_at_once, len(provider.calls)) == (2, 61)


def test_a_held_task_holds_no_slot_pauses_at_once_and_goes_on_when_the_limit_is_raised(
    site, provider, limited
):
    held = [task(f"held{n}") for n in range(10)]
    document = graph(
        *held, task("other", agent_id="free"), agents=limited(requests_per_minute=1), max_concurrency=1
    )
    run_id = site.start_run(document)
    run = wait_until(lambda: statuses(run := site.run(run_id))["other"] == "completed" and run)
    assert task_of(run, "held1")["progress"].endswith("at its limit of 1 requests a minute")
    assert list(statuses(run).values()).count("pending") == 8
    site.steer(run_id, "pause")
    site.wait_for_run(run_id, "paused")
    site.steer(run_id, "resume")
    site.wait_for_run(run_id, "running")
    assert provider.prompts == ["held0", "other"]
    site.api.patch(limited.path, json={"limits": {}})
    site.wait_for_run(run_id, "completed")


def test_a_provider_that_refuses_crowds_fails_no_task(site, provider, limited):
    def script(call):
        if len(provider.in_flight) > 3:
            return Reply(status=429, headers={"Retry-After": "0.05"})
        return Reply("An answer", pace=0.02)

    provider.script = script
    run = site.finish(graph(*(task(f"t{n}") for n in range(40)), agents=limited(), max_concurrency=20))
    assert run["status"] == "completed"
    assert 40 < len(provider.calls) < 80


def test_a_provider_that_is_down_is_probed_and_not_hammered(site, provider, limited):
    provider.script = lambda call: Reply(status=503)
    tasks = (task(f"t{n}", max_retries=9) for n in range(30))
    run_id = site.start_run(graph(*tasks, agents=limited(), max_concurrency=1))
    wait_until(lambda: len(provider.calls) >= 7)
    provider.script = lambda call: "Back"
    assert all(later.at - earlier.at > 0.2 for earlier, later in itertools.pairwise(provider.calls[4:7]))
    site.wait_for_run(run_id, "completed")


async def test_tokens_are_guessed_before_a_call_and_corrected_after_it(monkeypatch):
    monkeypatch.setattr(quota, "time", clock := Clock())
    counter, limits, first = LocalQuota(), Limits(tokens_per_minute=1000), Permit(5000)
    assert await counter.take(first, limits) is None
    clock.now = 10
    assert (await counter.take(Permit(600), limits)).seconds == 50
    first.tokens = 400
    await counter.settle(first)
    assert await counter.take(Permit(600), limits) is None
    assert await counter.take(Permit(400), limits)
    clock.now = 60
    assert await counter.take(Permit(400), limits) is None


def test_refusals_that_come_together_halve_the_calls_once_and_they_grow_back(monkeypatch):
    monkeypatch.setattr(health, "time", clock := Clock())
    provider = Health()
    for _ in range(3):
        provider.refused(started_at=-1, in_flight=8, asked_seconds=2)
    assert provider.obstacle(0).seconds == 2
    clock.now = 2
    assert (provider.obstacle(3), bool(provider.obstacle(4))) == (None, True)
    clock.now = 10
    assert provider.obstacle(7) is None
    clock.now = 121
    assert provider.is_good


def test_failures_do_not_shorten_a_wait_that_the_provider_asked_for(monkeypatch):
    monkeypatch.setattr(health, "time", Clock())
    provider = Health()
    provider.refused(started_at=0, in_flight=8, asked_seconds=50)
    for _ in range(6):
        provider.failed()
    assert provider.obstacle(0).seconds == 50


async def test_a_call_that_joins_a_line_as_it_moves_up_knows_that_it_must_wait():
    throttle, told = Throttle(), []
    throttle.set_limits(Limits(concurrency=1))
    await throttle.take(first := Permit(), told.append)

    async def take_twice():
        await throttle.take(Permit(), lambda _: None)
        await throttle.take(Permit(), told.append)  # The next in line has been woken, and has not yet run.

    waiters = [asyncio.create_task(each) for each in (take_twice(), throttle.take(Permit(), lambda _: None))]
    await asyncio.sleep(0)
    await throttle.quota.settle(first)
    throttle.leave()
    for _ in range(5):
        await asyncio.sleep(0)
    assert (told, throttle.has_room_to_spare) == (["which other runs are waiting for too"], False)
    for waiter in waiters:
        waiter.cancel()


class Clock:
    now = 0

    def monotonic(self):
        return self.now


def test_identical_calls_are_shared_only_where_the_graph_opts_in(site, provider):
    provider.script = lambda call: Reply("The answer", pace=0.05)
    twins = [task("a"), task("b", prompt_template="a"), task("votes", votes=3)]
    site.finish(graph(*twins))
    assert len(provider.calls) == 5
    provider.calls.clear()
    run = site.finish(graph(*twins, merge_calls=True))
    assert (sorted(provider.prompts), task_of(run, "b")["summary"]) == (["a", *["votes"] * 3], "The answer")


def test_a_cache_serves_later_runs_of_the_same_graph_until_it_expires(site, provider):
    for hours, calls in ((1, 2), (1e-9, 4)):
        provider.calls.clear()
        first = site.finish(chain(2, cache_hours=hours))
        second = site.wait_until_stopped(site.api.post(f"graphs/{first['graph_id']}/runs/").json()["id"])
        assert (len(provider.calls), second["output"]) == (calls, first["output"])
