"""Separate workers on PostgreSQL and Redis. The tests share one cluster, and the last stops a worker."""

import asyncio
import signal
import threading
import time
from collections import Counter

import pytest

from runs.disk import DATABASE_FULL
from runs.journal.journal import SURE_SECONDS
from tests.agents import resumed
from tests.cluster import Cluster, caller
from tests.graphs import chain, graph, task
from tests.installation import Installation, wait_until
from tests.provider import Reply
from tests.runs.test_sockets import connect
from tests.services import SECRET_KEY, free_port
from tests.tool_use import GRANTED, script_tools, told, tool_graph, use

CALLS_AT_ONCE = 6


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, postgres, redis, shared_provider):
    environment = shared_provider.environment | {"SWARM_CALLS_AT_ONCE": str(CALLS_AT_ONCE)}
    with Cluster(tmp_path_factory.mktemp("cluster"), postgres, redis, environment) as cluster:
        cluster.start(2)
        yield cluster
        assert "Traceback" not in cluster.log


def holder_of(cluster, run_id):
    return next(worker for worker in cluster.workers if run_id in cluster.runs_held_by(worker))


def test_a_worker_that_could_not_do_its_share_refuses_to_start(cluster, tmp_path):
    nowhere = f"127.0.0.1:{free_port()}"
    faults = {
        "A separate worker needs Redis": {"SWARM_REDIS_URL": ""},
        "Cannot use the Redis": {"SWARM_REDIS_URL": f"redis://:hunter2@{nowhere}"},
        "Connection refused": {"SWARM_DATABASE_URL": f"postgresql://swarm:hunter2@{nowhere}/swarm"},
        "write / as %2F": {"SWARM_DATABASE_URL": f"postgresql://swarm:hunter2/@{nowhere}/swarm"},
        "the same SWARM_SECRET_KEY": {"SWARM_SECRET_KEY": SECRET_KEY},
        "keeps its files somewhere else": {"SWARM_FILES": ""},
    }
    for cause, change in faults.items():
        machine = Installation(tmp_path, cluster.environment | change)
        try:
            refusal = machine.swarm("worker")
        finally:
            machine.close()
        assert (refusal.returncode, cause in refusal.stderr) == (2, True), refusal.stderr
        assert "hunter2" not in refusal.stderr


def test_workers_share_the_runs_and_the_providers_limit(cluster, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release, pace=0.02)
    runs = [cluster.site.start_run(graph(*(task(f"t{n}") for n in range(4)))) for _ in range(8)]
    wait_until(lambda: sum(len(cluster.runs_held_by(worker)) for worker in cluster.workers) == 8)
    assert [len(cluster.runs_held_by(worker)) for worker in cluster.workers] == [4, 4]
    wait_until(lambda: len(provider.calls) >= CALLS_AT_ONCE)
    release.set()
    for run_id in runs:
        cluster.site.wait_for_run(run_id, "completed")
    assert provider.most_at_once == CALLS_AT_ONCE
    assert list(Counter(map(caller, provider.calls)).values()) == [16, 16]


async def test_live_text_reaches_a_socket_that_opened_while_redis_was_down(cluster, provider):
    provider.script = lambda call: Reply("one two three four", hold=threading.Event())
    cluster.redis.stop()
    run_id = cluster.site.start_run(chain(1))
    async with connect(cluster.site, run_id) as socket:
        await socket.send_json({"watch": "t0"})
        await asyncio.to_thread(wait_until, lambda: provider.calls)
        cluster.redis.start()
        while (message := await socket.receive_json())["type"] != "delta":
            pass
    assert message["text"] == "one two"
    cluster.site.cancel_runs()


def test_a_frozen_worker_does_not_make_the_call_that_it_was_waiting_to_retry(cluster, provider):
    provider.script = lambda call: (
        "Done" if provider.calls[1:] else Reply(status=503, headers={"Retry-After": "3"})
    )
    run_id = cluster.site.start_run(chain(1))
    wait_until(lambda: cluster.site.run(run_id)["tasks"][0]["progress"].startswith("retry"))
    frozen, at = holder_of(cluster, run_id), time.monotonic()
    frozen.process.send_signal(signal.SIGSTOP)
    cluster.query("UPDATE runs_run SET lease_until = now()")
    run = cluster.site.wait_for_run(run_id, "completed")
    wait_until(lambda: time.monotonic() > at + SURE_SECONDS)
    seen = cluster.last_seen(frozen)
    frozen.process.send_signal(signal.SIGCONT)
    wait_until(lambda: cluster.last_seen(frozen) != seen)
    assert (len(provider.calls), cluster.site.run(run_id)) == (2, run)


def test_a_database_that_says_it_is_full_pauses_the_run(cluster, provider):
    cluster.query("""
        CREATE FUNCTION full_up() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
        CREATE TRIGGER full_up BEFORE INSERT ON runs_step FOR EACH ROW WHEN (NEW.task_id = 't1') EXECUTE FUNCTION full_up()
    """)
    run = cluster.site.finish(chain(3))
    cluster.query("DROP TRIGGER full_up ON runs_step")
    assert (run["status"], run["reason"]) == ("paused", DATABASE_FULL)
    assert resumed(cluster.site, run)["status"] == "completed"
    assert provider.prompts.count("t0") == provider.prompts.count("t2") == 1


def test_sigterm_keeps_the_call_in_flight_and_the_run_goes_on_elsewhere_with_its_files(cluster, provider):
    script_tools(
        provider, work=[use("write_file", path="a.txt", content="kept"), use("read_file", path="a.txt")]
    )
    usual, release = provider.script, threading.Event()

    def script(call):
        reply = usual(call)
        if len(provider.calls) == 2:
            reply.hold = release
        return reply

    provider.script = script
    run_id = cluster.site.start_run(tool_graph(), grants=GRANTED)
    wait_until(lambda: len(provider.calls) == 2)
    leaving = holder_of(cluster, run_id)
    leaving.process.terminate()
    wait_until(lambda: not cluster.last_seen(leaving))
    release.set()
    assert leaving.process.wait() == 0
    cluster.site.wait_for_run(run_id, "completed")
    assert [caller(call) == leaving.name for call in provider.calls] == [True, True, False]
    assert "kept" in told(provider)[1]
    assert cluster.query("SELECT crashes FROM runs_run WHERE id = %s", run_id) == [(0,)]
