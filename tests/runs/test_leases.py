from datetime import timedelta

import pytest
from django.utils import timezone

from runs import controls
from runs.engine.status import RunStatus
from runs.journal.batch import TOTALS, Batch, LeaseLostError
from runs.models import Run
from runs.worker import leases


def lapse(run, **ago):
    Run.objects.filter(id=run.id).update(lease_until=timezone.now() - timedelta(**ago))


def stored(run):
    return Run.objects.get(id=run.id)


def test_a_run_has_one_holder_and_a_former_one_can_write_nothing(queue):
    first = leases.claim(queue().id, "first")
    assert leases.claim_all("second", []) == []
    lapse(first, seconds=1)
    assert leases.claim_all("first", [first.id]) == []
    [second] = leases.claim_all("second", [])

    assert leases.renew({first.id: first}) == {}
    with pytest.raises(LeaseLostError):
        Batch(first.id, first.lease_token, [1] * len(TOTALS), [], [], [], [], [], []).write()
    leases.release(first, RunStatus.FAILED)
    assert (stored(second).status, stored(second).holder, stored(second).budget_used) == (
        "running",
        "second",
        0,
    )


def test_renewing_keeps_a_lease_from_lapsing(queue):
    run = leases.claim(queue().id, "worker")
    lapse(run, seconds=0)
    leases.renew({run.id: run})
    assert leases.claim_all("other", []) == []


def test_a_run_interrupted_over_a_day_ago_comes_back_paused(queue):
    run = leases.claim(queue().id, "dead")
    run.tasks.filter(task_id="t0").update(status="running")
    lapse(run, hours=25)
    assert leases.claim_all("worker", []) == []
    assert (stored(run).status, stored(run).reason) == ("paused", leases.STALE_REASON)
    assert set(run.tasks.values_list("status", flat=True)) == {"pending"}


def test_recovery_leaves_ended_runs_alone(queue):
    run = leases.claim(queue().id, "worker")
    leases.release(run, RunStatus.COMPLETED, output="done")
    lapse(run, hours=25)
    assert leases.claim_all("worker", []) == []
    assert stored(run).status == "completed"


def test_a_request_that_comes_as_the_holder_lets_go_is_honoured(queue):
    run = leases.claim(queue().id, "worker")
    controls.pause(run.id)
    controls.cancel(run.id)
    leases.release(run, RunStatus.PAUSED)
    assert stored(run).status == "cancelled"
    assert set(run.tasks.values_list("status", flat=True)) == {"cancelled"}
