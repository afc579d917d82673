"""What the runtime enforces, whatever a model asks for."""

import re
import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from runs.tools.catalog import wire_name
from tests.graphs import task
from tests.installation import wait_until
from tests.tool_use import GRANTED, answer_question, files_of, script_tools, sh, told, tool_graph, use, work

WRITE = use("write_file", path="note.txt", content="hello")
NAMES = st.text("ab_-/查询 .", min_size=1, max_size=8) | st.text("a/", min_size=60, max_size=80)


@given(st.sets(NAMES, max_size=50))
def test_wire_names_are_plain_and_distinct(names):
    names |= {"a/b", "a__b", "a_b", "查询", "搜索", wire_name("查询")}
    wired = {wire_name(name) for name in names}
    assert len(wired) == len(names)
    assert all(re.fullmatch("[A-Za-z][A-Za-z0-9_-]{0,63}", name) for name in wired)


def test_checking_a_graph_knows_the_tools_without_loading_them(installation):
    code = (
        "import sys; from swarm_site.cli import app\n"
        "app(['check', sys.argv[1]], standalone_mode=False)\n"
        "print([name for name in ('django', 'duckdb', 'runs.tools.shell') if name in sys.modules])"
    )
    sound = installation.write(tool_graph(tools=["shell", "sql", "browser/click"]))
    assert subprocess.check_output([sys.executable, "-c", code, sound], text=True) == "Layer 1: work\n[]\n"
    assert (
        'Did you mean "shell"'
        in installation.swarm("check", installation.write(tool_graph(tools=["shel"]))).stderr
    )


def test_a_models_mistakes_come_back_to_it_and_are_recorded(site, provider):
    mistakes = [
        (use("shell", command="touch x"), 'no tool "shell"'),
        (use("read_flie", path="x"), 'Did you mean "read_file"'),
        (("read_file", '{"path": '), "not valid JSON"),
        (("read_file", '{"path": "\\ud800"}'), "not valid JSON"),
        (("read_file", "[1]"), "must be a JSON object"),
        (use("read_file", file="x"), "path: Field required"),
        (use("read_file", path="x"), 'no file "x"'),
    ]
    script_tools(provider, work=[[call for call, _ in mistakes]])
    run = site.finish(tool_graph(tools=["read_file"]))

    assert run["status"] == "completed"
    for text, (_, cause) in zip(told(provider), mistakes, strict=True):
        assert cause in text
    assert [tool["function"]["name"] for tool in provider.calls[0].body["tools"]] == ["read_file"]
    recorded = [step["result"]["failed"] for step in site.steps(run["id"], "work") if step["kind"] == "tool"]
    assert recorded == [True] * len(mistakes)


def test_calls_of_one_turn_keep_their_order(site, provider):
    edit = use("edit_file", path="a", old_text="one", new_text="two")
    work(site, provider, [sh("sleep 0.2; echo one > a"), edit, use("read_file", path="a")])
    assert told(provider)[2] == "two\n"


def test_long_output_is_cut_with_a_notice_and_kept_whole(site, provider):
    run_id = work(site, provider, sh("seq 100000"))
    [text], [(path, [version])] = told(provider), files_of(site, run_id).items()
    assert len(text) <= 30_000
    assert f"characters are left out here. The whole output is in the file {path}." in text
    assert text.endswith("100000\n[exit status 0]")
    assert version["size"] > 588_000


def test_a_first_run_needs_grants_and_no_edit_gives_one(site, provider):
    path = f"graphs/{site.create_graph(tool_graph(tools=['read_file', 'write_file']))}/"
    refusal = site.api.post(f"{path}runs/", json={}).json()
    assert (refusal["code"], refusal["tools"]) == (
        "grants_needed",
        [{"name": "write_file", "permission": "write"}],
    )
    for body in ({"grants": {"write_file": "allow"}}, {}):
        site.wait_for_run(site.api.post(f"{path}runs/", json=body).json()["id"], "completed")

    edit = {
        "document": tool_graph(tools=["write_file", "shell"]),
        "base_revision": site.api.get(path).json()["revision"],
    }
    site.api.put(path, json=edit)
    assert [tool["name"] for tool in site.api.post(f"{path}runs/", json={}).json()["tools"]] == ["shell"]
    assert site.api.post(f"{path}runs/", json={"rehearsal": True}).status_code == 201
    copy = site.create_graph(site.api.get(path).json()["document"])
    assert site.api.get(f"graphs/{copy}/grants/").json() == {"grants": {}}


def test_ask_each_time_survives_a_restart_and_a_revocation_holds_at_once(site, provider):
    script_tools(
        provider, work=[WRITE, use("write_file", path="no.txt", content=""), use("list_files"), WRITE]
    )
    run_id = site.start_run(tool_graph(), grants=GRANTED | {"write_file": "ask", "list_files": "ask"})
    site.wait_for_run(run_id, "waiting")
    assert files_of(site, run_id) == {}
    site.kill()
    site.serve()

    assert '"content": "hello"' in answer_question(site, run_id, "Allow")["detail"]
    answer_question(site, run_id, "Refuse", "Not that one")
    run = site.wait_for_run(run_id, "waiting")
    site.api.patch(f"graphs/{run['graph_id']}/grants/", json={"grants": {"write_file": None}})
    answer_question(site, run_id, "Allow")
    site.wait_for_run(run_id, "completed")

    _, refused, listed, revoked = told(provider)
    assert "They said: Not that one" in refused
    assert listed == "note.txt (5 bytes)"
    assert "not allowed to use write_file" in revoked
    assert len(provider.calls) == 5


def test_a_tool_holds_no_model_slot(site, provider):
    script_tools(provider, slow=[sh("sleep 60")])
    run_id = site.start_run(tool_graph(task("slow"), task("quick"), max_concurrency=1), grants=GRANTED)
    wait_until(lambda: [each["status"] for each in site.run(run_id)["tasks"]] == ["running", "completed"])


def test_pausing_finishes_the_call_in_flight_and_starts_no_other(site, provider):
    script_tools(provider, work=[[sh("sleep 1; touch first"), sh("touch second")]])
    run_id = site.start_run(tool_graph(), grants=GRANTED)
    wait_until(lambda: any(step["kind"] == "tool" for step in site.steps(run_id, "work")))
    site.steer(run_id, "pause")
    site.wait_for_run(run_id, "paused")
    assert list(files_of(site, run_id)) == ["first"]
    site.steer(run_id, "resume")
    site.wait_for_run(run_id, "completed")
    assert list(files_of(site, run_id)) == ["first", "second"]


def test_tools_count_against_the_tasks_time(site, provider):
    script_tools(provider, work=[sh("sleep 0.6"), sh("sleep 0.6")])
    run = site.finish(tool_graph(task("work", timeout_seconds=1)), grants=GRANTED)
    assert 'Timed out: the tool "shell"' in run["reason"]


def test_allow_on_the_command_line_does_not_pass_to_another_file_of_that_name(installation, provider):
    script_tools(provider, work=[WRITE])
    mine = installation.write(tool_graph(tools=["write_file"]))
    refused = installation.swarm("run", mine)
    assert (refused.returncode, provider.calls) == (2, [])
    assert "write_file (write). Name them with --allow" in refused.stderr
    assert installation.swarm("run", mine, "--allow", "write").stdout == "Done\n"
    assert installation.swarm("run", mine).returncode == 0
    namesake = installation.write(tool_graph(task("other"), tools=["write_file"]))
    assert installation.swarm("run", namesake).returncode == 2


def test_another_package_adds_a_tool(installation, provider):
    package = installation.folder / "dice-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: dice\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[swarm_canvas.tools]\n骰子 = dice:roll\n", encoding="utf-8")
    (installation.folder / "dice.py").write_text(
        "from runs.tools.registry import Arguments, Permission, tool\n"
        "class Roll(Arguments):\n    sides: int\n"
        "@tool(Permission.READ)\n"
        "def roll(arguments: Roll, context):\n    return {'highest': arguments.sides}\n"
    )
    installation.environment["PYTHONPATH"] = str(installation.folder)
    script_tools(provider, work=[use(wire_name("骰子"), sides=6)])
    assert installation.swarm("run", installation.write(tool_graph(tools=["骰子"]))).returncode == 0
    assert told(provider) == ['{"highest": 6}']
