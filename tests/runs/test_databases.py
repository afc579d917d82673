"""What PostgreSQL would refuse or change if left to itself. `make test` runs these on both databases."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections, transaction
from django.db.models.fields.json import KT
from django.utils import timezone

from runs import controls
from runs.journal import outages
from runs.journal.batch import save_steps
from runs.models import Run, Step, TaskRun
from runs.worker import leases
from runs.worker.intake import Intake
from tests.installation import wait_until
from tests.settings import ON_POSTGRESQL

ODD_TEXTS = ["a\0b", "\ufdd0", "\ufdd00\0\ufdd0e", "\\u0000 100% '", "名" * 300]


def test_text_and_json_come_back_as_they_were_given(queue):
    run = queue()
    data = {"zebra": 1e22, "a": [1.0, -0.0, 10**30], "nul": "\0", "mid": {"b": "😀", "aa": None}}
    TaskRun.objects.bulk_create(TaskRun(run=run, task_id=text, summary=text, data=data) for text in ODD_TEXTS)
    for text in ODD_TEXTS:
        task = run.tasks.get(task_id=text)
        assert (task.summary, json.dumps(task.data)) == (text, json.dumps(data))
    found = run.tasks.filter(data__has_key="mid", data__mid__b="😀", data__mid__b__startswith="😀").distinct()
    assert [task.inner for task in found.annotate(inner=KT("data__mid__b"))] == ["😀"] * len(ODD_TEXTS)
    assert run.tasks.filter(data__mid__has_key="b").update(progress="found") == len(ODD_TEXTS)


def test_a_step_deep_inside_tasks_with_long_names_has_one_row(queue):
    key = "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x9FFF), k=3000)))
    step = Step(run=queue(), task_id="t0", key=key, attempt=1, request={})
    for step.error in ("first", "second\0"):
        save_steps([vars(step)])
    assert list(Step.objects.values_list("key", "error")) == [(key, "second\0")]


@pytest.mark.skipif(not ON_POSTGRESQL, reason="SQLite's processes share one clock.")
def test_a_machine_whose_clock_runs_ahead_takes_no_live_lease_and_delays_no_run(queue, monkeypatch):
    leases.claim(queue().id, "punctual")
    ahead = timezone.now() + timedelta(minutes=5)
    monkeypatch.setattr(timezone, "now", lambda: ahead)
    assert leases.claim_all("hasty", []) == []
    Run.objects.filter(id=queue().id).update(lease_until=ahead)
    assert len(leases.claim_all("punctual", [])) == 1


@pytest.mark.skipif(not ON_POSTGRESQL, reason="SQLite has no row locks.")
def test_a_worker_frozen_inside_a_transaction_loses_its_locks(transactional_db, queue, monkeypatch):
    monkeypatch.setattr(outages, "FROZEN_SECONDS", 1)
    run, locked, thaw = queue(), threading.Event(), threading.Event()

    @transaction.atomic
    def freeze():
        controls.lock(run.id)
        locked.set()
        thaw.wait()

    with ThreadPoolExecutor(1, initializer=outages.take_own_connection) as thread:
        frozen = thread.submit(freeze)
        try:
            locked.wait()
            assert wait_until(lambda: leases.claim(run.id, "other")).holder == "other"
        finally:
            thaw.set()
        assert outages.is_outage(frozen.exception())
        thread.submit(connections.close_all)


def test_runs_that_take_whole_machines_down_are_tried_one_at_a_time_until_one_fails(queue):
    deadly, innocent = queue(), queue()
    Run.objects.update(status="running", crashes=3)
    for _ in range(3):
        assert Intake("worker").take({}, take_over=True) == [deadly]
        Run.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    assert Intake("worker").take({}, take_over=True) == []
    assert Intake("worker").take({}, take_over=True) == [innocent]
    deadly.refresh_from_db()
    assert (deadly.status, deadly.reason[:14]) == ("failed", "7 workers died")
