"""The real server, a real MCP server and a scripted model."""

import json

import psutil
import pytest

from tests.installation import Installation, wait_until
from tests.mcp_server import COMMAND, TOKEN, TOOLS
from tests.provider import Reply, ScriptedProvider


@pytest.fixture(scope="module")
def provider():
    with ScriptedProvider() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory, provider, http_form):
    site = Installation(tmp_path_factory.mktemp("site"), provider.environment).serve()
    local = {"name": "local", "kind": "stdio", "address": COMMAND, "secrets": {"API_TOKEN": TOKEN}}
    for form in (local, http_form):
        site.api.post("tool-servers/", json=form).raise_for_status()
    yield site
    site.close()


@pytest.fixture
def start(site, provider):
    """Starts a run whose agent makes these calls, one a turn, and answers with a JSON list of what came back."""

    def start(server, *calls):
        def answer(call):
            results = [message["content"] for message in call.body["messages"] if message["role"] == "tool"]
            if len(results) == len(calls):
                return json.dumps(results)
            name, arguments = calls[len(results)]
            function = {"name": f"{server}__{name}", "arguments": json.dumps(arguments)}
            return Reply(
                deltas=[{"tool_calls": [{"index": 0, "id": f"c{len(results)}", "function": function}]}]
            )

        provider.script = answer
        document = {
            "name": "served",
            "agents": [{"id": "user", "tools": [f"{server}/*", "absent/*"]}],
            "tasks": [{"id": "Use", "agent_id": "user", "prompt_template": "Go."}],
        }
        return site.start_run(document, grants={f"{server}/{name}": "allow" for name in TOOLS})

    return start


def results(site, run_id):
    return json.loads(site.wait_for_run(run_id, "completed")["output"])


def has_ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("server", ["local", "remote"])
def test_results_errors_and_files_come_back(site, start, server):
    run_id = start(server, ("add", {"a": 2, "b": 3}), ("add", {"a": "x"}), ("refuse", {}), ("picture", {}))
    total, invalid, refusal, picture = results(site, run_id)
    assert total == "5"
    assert invalid.startswith("Error:")
    assert refusal.startswith("Error:")
    assert "The shelf is empty." in refusal
    file = site.api.get(f"runs/{run_id}/files/download/", params={"path": picture.split("'")[1]})
    assert file.content == b"not really a picture"


def test_a_run_has_one_process_with_none_of_our_secrets_and_ends_it(site, start):
    first, second, environment = results(
        site, start("local", ("count", {}), ("count", {}), ("environment", {}))
    )
    assert second == first.replace("call 1", "call 2")
    environment = json.loads(environment)
    assert environment["API_TOKEN"] == "[secret]"
    assert not environment.keys() & site.environment.keys()
    wait_until(lambda: has_ended(first.split()[-1]))


def test_a_crash_is_told_to_the_model_and_the_next_call_starts_afresh(site, start):
    crash, total = results(site, start("local", ("crash", {}), ("add", {"a": 1, "b": 1})))
    assert "Out of cheese" in crash
    assert total == "2"


def test_cancel_ends_a_stuck_server_and_its_helper(site, start, tmp_path):
    file = tmp_path / "pids"
    run_id = start("local", ("block", {"pid_file": str(file)}))
    pids = wait_until(lambda: file.exists() and file.read_text().split())
    site.api.post(f"runs/{run_id}/cancel/").raise_for_status()
    site.wait_for_run(run_id, "cancelled")
    wait_until(lambda: all(map(has_ended, pids)), 5)


def test_a_replay_needs_no_server(site, start, tmp_path):
    run_id = start("remote", ("add", {"a": 2, "b": 3}), ("picture", {}))
    answers = results(site, run_id)
    bare = Installation(tmp_path)
    played = bare.swarm("run", "--replay", bare.write(site.api.get(f"runs/{run_id}/export.json").json()))
    assert played.returncode == 0, played.stderr
    assert json.loads(played.stdout) == answers
