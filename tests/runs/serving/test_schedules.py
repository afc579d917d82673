import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from runs.models import Run, Schedule, Upload
from runs.serving.cron import Timetable
from runs.serving.firing import fire, fire_due
from runs.tools.cleanup import sweep
from tests.graphs import graph
from tests.installation import wait_until
from tests.serving import QUESTION, publish

ECHO = graph({"id": "say", "type": "TEMPLATE", "template": "{{ question }}"}, variables=[QUESTION])


def scheduled(api, document=ECHO, **settings):
    graph_id = api.post("/api/graphs/", {"document": document}).json()["id"]
    path = f"/api/graphs/{graph_id}/"
    api.put(f"{path}publication/", {})
    reply = api.post(f"{path}schedules/", {"cron": "@hourly", "inputs": {"question": "Tea?"}} | settings)
    return path, reply.json()


@pytest.mark.parametrize(
    ("cron", "after", "times"),
    [
        # New York's clocks skip from 02:00 to 03:00 on 14 March 2027, and repeat 01:00 to 02:00 on 7 November.
        ("30 2 * * *", "03-13T12:00", ["03-14T07:00", "03-15T06:30"]),
        ("30 1 * * *", "11-06T12:00", ["11-07T05:30", "11-08T06:30"]),
        ("30 1 * * *", "11-07T06:10", ["11-08T06:30", "11-09T06:30"]),
        ("30 * * * *", "11-07T05:00", ["11-07T05:30", "11-07T06:30"]),
    ],
)
def test_daylight_saving_neither_loses_nor_doubles_a_firing(cron, after, times):
    def in_utc(text):
        return datetime.fromisoformat(f"2027-{text}").replace(tzinfo=UTC)

    assert Timetable.read(cron, "america/new_york").after(in_utc(after), 2) == [*map(in_utc, times)]


def test_a_bad_schedule_is_refused_beside_its_field(api):
    for settings, field, words in [
        ({"cron": "* * * * * *"}, "cron", "five fields"),
        ({"cron": "61 * * * *"}, "cron", "Bad minute"),
        ({"time_zone": "Europe/Pariss"}, "time_zone", "Europe/Paris"),
        ({"inputs": {}}, "question", "required"),
    ]:
        [problem] = scheduled(api, **settings)[1]["problems"]
        assert (problem["field"], words in problem["message"]) == (field, True)


@pytest.mark.django_db(transaction=True)
def test_a_week_of_missed_firings_is_one_run_however_many_workers_see_it(api):
    scheduled(api, overlap=True)
    now, together = timezone.now() + timedelta(days=7), threading.Barrier(4)

    def worker(_):
        schedule = Schedule.objects.get()
        together.wait()
        try:
            return fire(schedule, now)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        [run] = filter(None, pool.map(worker, range(4)))
    assert (fire_due(now), [*Run.objects.all()], run.inputs) == ([], [run], {"question": "Tea?"})
    assert now < Schedule.objects.get().next_at <= now + timedelta(hours=1)


def test_a_firing_that_starts_nothing_says_why(api, owner):
    path, schedule = scheduled(api)

    def next_firing():
        return len(fire_due(Schedule.objects.get().next_at)), Schedule.objects.get().skipped

    assert next_firing() == (1, "")
    assert next_firing() == (0, "Its last run was still queued.")
    api.post(f"/api/runs/{Run.objects.get().id}/cancel/")
    api.delete(f"{path}publication/")
    assert "not published" in next_firing()[1]
    owner.is_active = False
    owner.save()
    assert "no longer run" in next_firing()[1]
    owner.is_active = True
    owner.save()
    off = {"cron": "@daily", "inputs": schedule["inputs"], "enabled": False}
    assert api.put(f"{path}schedules/{schedule['id']}/", off).json()["next_at"] is None


def test_a_schedule_keeps_its_file(api):
    file = SimpleUploadedFile("notes.txt", b"Notes")
    reference = api.post("/api/uploads/", {"file": file}, format="multipart").json()["reference"]
    scheduled(api, ECHO | {"variables": [QUESTION | {"type": "file"}]}, inputs={"question": reference})
    Upload.objects.update(created_at=timezone.now() - timedelta(days=30))
    sweep()
    [run] = fire_due(Schedule.objects.get().next_at)
    assert run.inputs["question"]["name"] == "notes.txt"


def test_a_worker_fires_what_is_due(site):
    graph_id, _ = publish(site, ECHO)
    path = f"graphs/{graph_id}/schedules/"
    site.api.post(path, json={"cron": "@yearly", "inputs": {"question": "Tea?"}}).raise_for_status()
    backdate = f"Schedule.objects.filter(graph='{graph_id}').update(next_at='2020-01-01T00:00Z')"
    shell = [sys.executable, "-m", "django", "shell", "--settings", "swarm_site.settings", "-c", backdate]
    subprocess.run(shell, env=os.environ | site.environment, check=True, capture_output=True)
    run = wait_until(lambda: site.api.get(path).json()[0]["last_run"])
    assert site.wait_for_run(run["id"], "completed")["output"] == "Tea?"
