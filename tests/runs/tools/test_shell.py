"""Real commands in the real sandbox. The only things that they reach for are this test's own."""

import shutil
import subprocess
import uuid

import psutil
import pytest

from runs.tools.sandbox import why_no_sandbox
from tests.installation import wait_until
from tests.tool_use import (
    GRANTED,
    answer_question,
    download,
    files_of,
    script_tools,
    sh,
    told,
    tool_graph,
    use,
    work,
)


def sleeper():
    """A command that sleeps for long, and a function that says whether it is running."""
    seconds = f"600.{uuid.uuid4().int % 10**9}"
    return f"sleep {seconds}", lambda: any(
        p.info["cmdline"] == ["sleep", seconds] for p in psutil.process_iter(["cmdline"])
    )


def test_the_sandbox_starts_wherever_bubblewrap_can():
    """So that a fault in our own command line cannot pass for a machine with no sandbox, and skip the other tests."""
    plain = ["bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if not shutil.which("bwrap") or subprocess.run(plain, capture_output=True).returncode:
        pytest.skip("bubblewrap cannot start here")
    assert why_no_sandbox() == ""


def test_a_command_has_none_of_the_servers_files_environment_or_network(site, provider):
    work(
        site,
        provider,
        sh(f"cat {site.environment['SWARM_HOME']}/secret.key {__file__}"),
        sh("env; cat /proc/*/environ"),
        sh(f"echo > /dev/tcp/127.0.0.1/{provider.server_port}"),
        sh("touch /usr/bin/swarm-test /swarm-test"),
    )
    files, environment, network, system = told(provider)
    assert files.count("No such file") == 2
    assert "PATH=" in environment
    assert "sk-scripted-key" not in environment
    assert "SWARM" not in environment
    assert "Connection refused" in network
    assert system.count("Read-only file system") == 2


def test_limits_stop_a_command_and_keep_none_of_its_changes(installation, provider):
    hog = "(x=$(head -c 12000000 /dev/zero | tr '\\0' x); sleep 20; :) &"
    limits = [
        (
            sh("touch a; echo started; sleep 20", timeout_seconds=0.3),
            "started\n\nThe command was stopped. It ran for",
        ),
        (sh("touch a; yes"), "printed more than 5 MB"),
        (sh("head -c 200000000 /dev/zero | tail"), "memory"),  # The kernel or the watcher may be first.
        (sh(f"touch a; for n in $(seq 10); do {hog} done; wait"), "more than 64 MB of memory"),
        (sh("touch a; for n in $(seq 6); do truncate -s 99M $n; done; sleep 20"), "may hold at most"),
    ]
    script_tools(provider, work=[*(call for call, _ in limits), sh("ls")])
    installation.environment["SWARM_SHELL_MEMORY_MB"] = "64"
    assert installation.swarm("run", installation.write(tool_graph()), "--allow", "all").returncode == 0
    *stopped, listed = told(provider)
    for text, (_, cause) in zip(stopped, limits, strict=True):
        assert cause in text
    assert listed == "[exit status 0]"


def test_folders_links_and_modes_last_between_commands_but_processes_do_not(site, provider):
    sleep, is_sleeping = sleeper()
    first = sh(
        f"mkdir -p out/empty; echo 'echo ran' > go; chmod +x go; ln -s go link; setsid {sleep} & exit 3"
    )
    spoiler = sh(
        "rm -r *; sleep 20", timeout_seconds=0.1
    )  # Its folder is dropped, so the next is built anew.
    work(site, provider, first, spoiler, sh("./link; ls out"))
    assert told(provider)[::2] == ["[exit status 3]", "ran\nempty\n[exit status 0]"]
    assert not is_sleeping()


def test_cancel_ends_a_command_and_resume_asks_before_repeating_it(site, provider):
    sleep, is_sleeping = sleeper()
    script_tools(provider, work=[sh(f"touch half; setsid {sleep}; :")])
    run_id = site.start_run(tool_graph(), grants=GRANTED)
    wait_until(is_sleeping)
    site.steer(run_id, "cancel")
    site.wait_for_run(run_id, "cancelled")
    wait_until(lambda: not is_sleeping(), 2)

    site.steer(run_id, "resume")
    assert answer_question(site, run_id, "Do not repeat it")["topic"] == "repeat"
    site.wait_for_run(run_id, "completed")
    assert "chose not to repeat" in told(provider)[0]
    assert files_of(site, run_id) == {}


def test_after_a_kill_the_workspace_is_rebuilt_and_the_command_waits_for_a_person(site, provider):
    sleep, is_sleeping = sleeper()
    command = sh(f"echo two >> log; timeout 2 {sleep}; cat log")
    script_tools(provider, work=[use("write_file", path="log", content="one\n"), command])
    run_id = site.start_run(tool_graph(), grants=GRANTED)
    wait_until(is_sleeping)
    site.kill()
    wait_until(lambda: not is_sleeping(), 1)

    site.serve()
    assert "echo two" in answer_question(site, run_id, "Run it again")["detail"]
    site.wait_for_run(run_id, "completed")
    assert download(site, run_id, "log").text == "one\ntwo\n"
    assert (len(files_of(site, run_id)["log"]), len(provider.calls)) == (2, 3)


def test_with_no_sandbox_each_command_waits_for_approval(installation, provider):
    installation.environment["PATH"] = str(installation.folder)
    site = installation.serve()
    script_tools(
        provider, work=[use("shell", command=c) for c in ("echo $OPENAI_API_KEY one > a", "echo two > b")]
    )
    run_id = site.start_run(tool_graph(), grants=GRANTED)
    assert "bubblewrap is not installed" in answer_question(site, run_id, "Allow")["text"]
    answer_question(site, run_id, "Refuse")
    site.wait_for_run(run_id, "completed")
    assert list(files_of(site, run_id)) == ["a"]
    assert download(site, run_id, "a").text == "one\n"
