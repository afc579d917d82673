"""Every address here is that of the test's own receiver, on loopback."""

import asyncio
import json
from datetime import timedelta

import pytest
from django.utils import timezone

from editor.models import Share
from runs import controls
from runs.alerts import checking, delivering
from runs.alerts.webhook import post
from runs.models import AlertRule, Delivery, Run, Step
from runs.tools.web import guard
from runs.worker import leases
from tests.receiver import SECRET


@pytest.fixture
def real_run(queue):
    def real_run(**fields):
        run = queue()
        Run.objects.filter(id=run.id).update(**{"rehearsal": False} | fields)
        return run

    return real_run


@pytest.fixture
def add_rule(api, receiver):
    def add_rule(kind, client=api, **figures):
        form = {
            "name": kind,
            "condition": {"kind": kind, **figures},
            "url": f"{receiver.url}/PATH",
            "secret": SECRET,
        }
        reply = client.post("/api/alerts/", form)
        assert reply.status_code == 201, reply.json()
        return AlertRule.objects.get(id=reply.json()["id"])

    return add_rule


def news(rule, minutes_on=0):
    """Two workers see the rule due at once. Returns the findings of the alert that this queues, if any."""
    before = list(Delivery.objects.values_list("id", flat=True))
    for seen in [AlertRule.objects.get(id=rule.id) for _ in range(2)]:
        checking.check(seen, timezone.now() + timedelta(minutes=minutes_on))
    queued = Delivery.objects.exclude(id__in=before)
    assert len(queued) <= 1
    return [finding for each in queued for finding in json.loads(each.body)["data"]["findings"]]


def add_steps(run, count, status, kind="model", agent_id="writer", **fields):
    now = timezone.now()
    for _ in range(count):
        key = str(Step.objects.count())
        fields |= {"started_at": now, "finished_at": now, "request": {}, "attempt": 1}
        run.steps.create(task_id="t0", key=key, kind=kind, status=status, agent_id=agent_id, **fields)


def send_due():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    claimed = delivering.claim_due()
    assert delivering.claim_due() == []
    for delivery in claimed:
        delivering.record(delivery, asyncio.run(post(delivery)))


def test_an_error_rate_fires_once_until_it_has_recovered(add_rule, real_run):
    rule, run = add_rule("error_rate", percent=50, min_calls=4), real_run()
    add_steps(real_run(rehearsal=True), 9, "failed")
    add_steps(run, 9, "completed", agent_id="steady")
    add_steps(run, 9, "completed", reused=True)
    add_steps(run, 3, "failed")
    assert news(rule) == []
    add_steps(run, 1, "completed")
    assert [(each["agent_id"], each["failed_calls"], each["calls"]) for each in news(rule)] == [
        ("writer", 3, 4)
    ]
    for count, status, alerts in [
        (4, "completed", 0),
        (4, "failed", 0),
        (20, "completed", 0),
        (20, "failed", 1),
    ]:
        add_steps(run, count, status)
        assert len(news(rule)) == alerts
    assert (news(rule, 16), AlertRule.objects.get().announced) == ([], {})


def test_a_slow_run_is_judged_by_its_working_time_even_if_it_ended_between_checks(add_rule, real_run):
    rule, now = add_rule("slow_run"), timezone.now()
    going = real_run(status="running", working_since=now - timedelta(seconds=70))
    assert news(rule) == []  # Nothing is usual yet.
    for _ in range(6):
        real_run(status="completed", worked_seconds=20, finished_at=now)
    ended = real_run(status="failed", worked_seconds=61, finished_at=now)
    real_run(status="completed", worked_seconds=99, finished_at=now, rehearsal=True)
    rested = real_run(status="paused", worked_seconds=40, started_at=now - timedelta(hours=5))
    controls.settle(controls.lock(rested.id), "queued")
    leases.claim(rested.id, "worker")
    assert {each["run_id"] for each in news(rule)} == {str(going.id), str(ended.id)}
    controls.settle(controls.lock(going.id), "completed")
    assert (Run.objects.get(id=going.id).worked_seconds >= 70, news(rule)) == (True, [])


def test_a_budget_fires_again_once_raised_and_a_flood_is_gathered(add_rule, real_run):
    rule, run = add_rule("budget_reached"), real_run(status="paused", token_budget=10, budget_used=12)
    real_run(token_budget=10, budget_used=9)
    assert [each["text"] for each in news(rule)] == ["sample: A run has used 12 tokens of its budget of 10."]
    assert news(rule) == []
    Run.objects.filter(id=run.id).update(token_budget=20, budget_used=20)
    assert len(news(rule)) == 1
    assert [len(real_run(usd_used=99) and news(rule)) for _ in range(6)] == [1, 1, 1, 0, 0, 0]
    assert len(news(rule, 6)) == 3


def test_questions_alert_only_those_who_may_see_them(add_rule, real_run, outsider_api, receiver):
    rule, theirs, run = (
        add_rule("waiting_approval", minutes=2),
        add_rule("waiting_approval", outsider_api),
        real_run(),
    )
    add_steps(run, 3, "waiting", "question")
    assert news(rule) == news(theirs) == []
    assert [each["questions"] for each in news(rule, 3)] == [3]
    run.steps.filter(id=run.steps.last().id).update(status="completed")
    assert news(rule, 3) == []
    add_steps(run, 1, "waiting", "question")
    assert len(news(rule, 3)) == 1
    share = Share.objects.create(graph=run.graph, user=theirs.owner, access="view")
    assert len(news(theirs)) == 1
    share.delete()
    send_due()
    assert [alert["data"]["rule"]["id"] for alert in receiver.alerts()] == [rule.id] * 2
    assert "no longer have access" in theirs.deliveries.get().attempts[0]["text"]


def test_retries_end_follow_no_redirect_and_stop_at_410(add_rule, real_run, receiver, collector):
    rule = add_rule("budget_reached")
    real_run(usd_used=99)
    news(rule)
    receiver.answer = 307, {"Location": collector.url, "Retry-After": "600"}
    send_due()
    assert Delivery.objects.get().due_at > timezone.now() + timedelta(minutes=9)
    for _ in range(10):
        send_due()
    assert (Delivery.objects.get().status, len(receiver.alerts()), collector.posts) == ("failed", 9, [])
    real_run(usd_used=99)
    news(rule)
    receiver.answer = 410, {}
    send_due()
    assert (AlertRule.objects.get().enabled, Delivery.objects.exclude(status="failed").count()) == (False, 0)


def test_only_staff_reach_private_addresses_and_secrets_stay_in(
    add_rule, api, outsider_api, receiver, monkeypatch
):
    rule = add_rule("slow_run", outsider_api)
    path = f"/api/alerts/{rule.id}/"
    assert "not public" in outsider_api.post(f"{path}test/").json()["attempts"][0]["text"]
    assert (receiver.posts, api.post(f"{path}test/").status_code, api.get("/api/alerts/").json()) == (
        [],
        404,
        [],
    )
    check = guard.check
    monkeypatch.setattr(guard, "check", lambda address: address == receiver.server_address or check(address))
    form = {"name": "Renamed", "condition": {"kind": "slow_run"}}
    assert outsider_api.put(path, form).status_code == 200
    assert outsider_api.post(f"{path}test/").json()["status"] == "delivered"
    assert ([alert["type"] for alert in receiver.alerts()], receiver.posts[0].path) == (
        ["alert.test"],
        "/PATH",
    )
    shown = outsider_api.get("/api/alerts/").text + str(list(AlertRule.objects.values()))
    assert (SECRET[6:] in shown, "/PATH" in shown) == (False, False)
    wrong = {"url": "no address", "secret": "whsec_c2hvcnQ=", "name": "\0", "graph_id": "0" * 32}
    for name, value in wrong.items():
        assert outsider_api.put(path, form | {name: value}).json()["problems"][0]["field"] == name
    assert [outsider_api.post(f"{path}test/").status_code for _ in range(9)] == [200] * 8 + [429]
