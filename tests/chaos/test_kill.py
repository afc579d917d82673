"""Kills real processes, and counts the calls that the provider received."""

import json
import signal
import threading
from collections import Counter

from tests.graphs import chain, graph, task
from tests.installation import statuses, wait_until
from tests.provider import Reply


def stall_once_on(provider, prompt):
    release = threading.Event()

    def script(call):
        first_time = provider.prompts.count(prompt) == 1 and call.prompt.startswith(prompt)
        return (
            Reply(status=400)
            if call.prompt == "doomed"
            else Reply("one two", hold=release if first_time else None)
        )

    provider.script = script
    return release


def test_after_a_kill_the_server_goes_on_by_itself_and_repeats_no_finished_call(installation, provider):
    stall_once_on(provider, "t2")
    site = installation.serve()
    run_id = site.start_run(graph(task("doomed"), *chain(4)["tasks"], max_concurrency=1))
    wait_until(lambda: "t2" in provider.prompts and site.steps(run_id, "t2"))
    site.kill()

    run = site.serve().wait_for_run(run_id, "failed", seconds=15)
    assert Counter(provider.prompts) == {"doomed": 1, "t0": 1, "t1": 1, "t2": 2, "t3": 1}
    assert Counter(statuses(run).values()) == {"failed": 1, "completed": 4}
    assert run["usage"] == {"input_tokens": 48, "output_tokens": 32}
    assert (run["unmetered_calls"], run["unpriced_calls"]) == (1, 5)  # The lost call may have been billed.


def test_resume_takes_over_from_a_killed_command(installation, provider):
    stall_once_on(provider, "t1")
    process = installation.spawn("run", installation.write(chain(3)))
    wait_until(lambda: "t1" in provider.prompts)
    process.kill()

    [run] = json.loads(installation.swarm("runs", "--json").stdout)
    resumed = installation.swarm("resume", run["id"])
    assert (resumed.returncode, resumed.stdout) == (0, "one two\n")
    assert provider.prompts == ["t0", "t1", "t1", "t2"]


def test_a_server_told_to_stop_keeps_the_call_in_flight(installation, provider):
    release = stall_once_on(provider, "t1")
    site = installation.serve()
    run_id = site.start_run(chain(3))
    wait_until(lambda: "t1" in provider.prompts)
    site.server.terminate()
    threading.Timer(1, release.set).start()
    assert site.server.wait() == 0
    assert provider.prompts == ["t0", "t1"]

    site.serve().wait_for_run(run_id, "completed")
    assert provider.prompts == ["t0", "t1", "t2"]
    assert "Traceback" not in site.log


def test_ctrl_c_pauses_and_says_how_to_resume(installation, provider):
    release = stall_once_on(provider, "t0")
    process = installation.spawn("run", installation.write(chain(2)))
    wait_until(lambda: provider.calls)
    process.send_signal(signal.SIGINT)
    wait_until(lambda: process.stderr.readline().startswith("Pausing"))
    threading.Timer(0.5, release.set).start()
    command = process.stderr.read().splitlines()[-1].split("swarm ")[1].split()
    assert (process.wait(), provider.prompts) == (3, ["t0"])

    assert installation.swarm(*command).returncode == 0
    assert provider.prompts == ["t0", "t1"]


def test_a_second_ctrl_c_cuts_the_call_off(installation, provider):
    stall_once_on(provider, "t0")
    process = installation.spawn("run", installation.write(chain(2)), "--json")
    wait_until(lambda: provider.calls)
    process.send_signal(signal.SIGINT)
    wait_until(lambda: process.stderr.readline().startswith("Pausing"))
    process.send_signal(signal.SIGINT)
    assert json.load(process.stdout)["status"] == "paused"
    assert process.wait() == 3
