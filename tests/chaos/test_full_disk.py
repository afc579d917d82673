"""Fills a real disk: a small one in memory, which only the server and this test can see."""

import contextlib
import threading
from pathlib import Path

import httpx2
import psutil
import pytest

from runs.disk import DATABASE_FULL, FILES_FULL
from runs.tools.sandbox import why_no_sandbox
from tests.agents import resumed
from tests.graphs import chain
from tests.installation import SWARM, Installation, wait_until
from tests.provider import Reply
from tests.tool_use import GRANTED, answer_question, download, script_tools, tool_graph, use


@pytest.fixture(scope="module")
def cramped(tmp_path_factory, shared_provider):
    if why := why_no_sandbox():
        pytest.skip(f"bubblewrap makes the small disks, and cannot be used here: {why}")
    folder = tmp_path_factory.mktemp("cramped")
    disks = " ".join(f"--size 20000000 --tmpfs {folder / name}" for name in ("home", "files"))
    (folder / "swarm").write_text(
        f'#!/bin/sh\nexec bwrap --die-with-parent --dev-bind / / {disks} {SWARM} "$@"\n'
    )
    (folder / "swarm").chmod(0o700)
    site = Installation(
        folder, shared_provider.environment | {"SWARM_FILES": str(folder / "files")}, folder / "swarm"
    )
    site.serve()
    [server] = psutil.Process(site.server.pid).children()
    site.inside = Path(f"/proc/{server.pid}/root{folder}")
    # Another command would get disks of its own, and so another database.
    site.api = httpx2.Client(base_url=f"{site.url}/api/", timeout=30, trust_env=False)
    site.api.get(site.sign_in_url, follow_redirects=True)
    site.api.headers["X-CSRFToken"] = site.api.cookies["swarm_csrf"]
    yield site
    site.close()


@contextlib.contextmanager
def filled(disk):
    with (disk / "filler").open("wb", buffering=0) as filler, pytest.raises(OSError, match="No space"):  # noqa: PT012
        while True:
            filler.write(bytes(2**20))
    yield
    (disk / "filler").unlink()


def test_a_full_database_pauses_the_run_and_loses_no_answer(cramped, provider):
    release = threading.Event()
    provider.script = lambda call: Reply(deltas=[{"content": "word " * 10_000}] * 2, hold=release)
    run_id = cramped.start_run(chain(40))
    wait_until(lambda: provider.calls)
    with filled(cramped.inside / "home"):
        release.set()
        run = cramped.wait_until_stopped(run_id)
        assert (run["status"], run["reason"]) == ("paused", DATABASE_FULL)
        calls = len(provider.calls)
        assert (resumed(cramped, run)["reason"], len(provider.calls)) == (DATABASE_FULL, calls)
    provider.script = lambda call: "Done"
    assert resumed(cramped, run)["status"] == "completed"
    assert provider.prompts == [f"t{number}" for number in range(40)]


def test_a_full_disk_of_files_fails_the_task_rather_than_misleading_the_model(cramped, provider):
    script_tools(provider, work=[use("write_file", path="a.txt", content="kept")])
    with filled(cramped.inside / "files"):
        run = cramped.finish(tool_graph(), grants=GRANTED)
        assert (run["status"], run["tasks"][0]["error"]) == ("failed", FILES_FULL)
        assert "No space left" in cramped.api.post("uploads/", files={"file": ("b.txt", b"text")}).text
    cramped.steer(run["id"], "resume")
    answer_question(cramped, run["id"], "Run it again")
    cramped.wait_for_run(run["id"], "completed")
    assert (download(cramped, run["id"], "a.txt").text, len(provider.calls)) == ("kept", 2)
