import json
import socket
import threading

import httpx2
import pytest

from tests.graphs import chain, graph, task
from tests.installation import wait_until
from tests.provider import Reply, ScriptedProvider


def test_run_prints_its_output_and_shows_in_the_app(site):
    variables = [{"name": "topic", "required": True}]
    file = site.write(graph(task("a", prompt_template="On {{ topic }}"), variables=variables))
    done = site.swarm("run", file, "--input", "topic=a=b 茶")
    assert (done.returncode, done.stdout) == (0, "Answer to On a=b 茶\n")
    newest = json.loads(site.swarm("runs", "--json").stdout)[0]["id"]
    assert json.loads(site.swarm("show", newest[:8], "--json").stdout) == site.run(newest)


def test_a_failed_run_exits_with_1_and_explains_its_chain(site, provider):
    provider.script = lambda call: Reply(status=400)
    failed = site.swarm("run", site.write(chain(3)))
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "blocked  t2  by t0 → t1" in failed.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "cycle.json"], "A → B → C → A"),
        (["run", "missing.yaml"], "missing.yaml"),
        (["run", "graph.json", "--input", "topic"], "NAME=VALUE"),
        (["resume", "nonsense"], "No run has"),
    ],
)
def test_bad_input_exits_with_2_and_no_traceback(site, arguments, cause):
    site.write(chain(1))
    site.write(graph(task("A", "C"), task("B", "A"), task("C", "B")), "cycle.json")
    refused = site.swarm(*arguments)
    assert refused.returncode == 2
    assert cause in refused.stderr
    assert "Traceback" not in refused.stderr


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("SWARM_HOME", "damaged/swarm.sqlite3", "Set SWARM_HOME to a writable folder"),
        ("SWARM_HOME", "damaged", "file is not a database"),
        ("SWARM_TOKEN_BUDGET", "1,5", "SWARM_TOKEN_BUDGET is '1,5'"),
        ("SWARM_USD_BUDGET", "1,500", "an amount above 0"),
    ],
)
def test_a_faulty_set_up_is_named_in_one_line(installation, name, value, cause):
    (installation.folder / "damaged").mkdir()
    (installation.folder / "damaged/swarm.sqlite3").write_text("Some other file, saved over the database.")
    installation.environment[name] = value
    refused = installation.swarm("runs")
    [line] = refused.stderr.splitlines()
    assert refused.returncode == 2
    assert cause in line


def test_with_no_provider_run_says_what_to_set_and_rehearsal_works(installation):
    installation.environment = {"SWARM_HOME": installation.environment["SWARM_HOME"]}
    file = installation.write(chain(2))
    refused = installation.swarm("run", file)
    assert refused.returncode == 2
    assert "OPENAI_BASE_URL, OPENAI_API_KEY and SWARM_MODEL" in refused.stderr
    assert installation.swarm("run", file, "--rehearse").returncode == 0


def test_a_resume_never_swaps_the_provider_silently(installation, provider):
    paused = installation.swarm("run", installation.write(chain(2)), "--budget", 1, "--json")
    assert paused.returncode == 3
    resume = ["resume", json.loads(paused.stdout)["id"], "--budget", 1000]
    with ScriptedProvider() as other:
        installation.environment |= other.environment
        refused = installation.swarm(*resume)
        assert (refused.returncode, other.calls) == (2, [])
        assert f"now points at {other.url}" in refused.stderr
        assert installation.swarm(*resume, "--use-current-models").returncode == 0
        assert (provider.prompts, other.prompts) == (["t0"], ["t1"])
        other.shutdown()


def test_the_page_can_cancel_a_run_that_a_command_holds(site, provider):
    provider.script = lambda call: Reply("one two", hold=threading.Event())
    process = site.spawn("run", site.write(chain(1)))
    run_id = process.stderr.readline().split()[1]
    wait_until(lambda: provider.calls)
    site.steer(run_id, "cancel")
    wait_until(lambda: provider.calls[0].dropped, seconds=1)
    assert process.wait() == 1


def test_a_sign_in_link_works_once_and_all_else_needs_it(site):
    with httpx2.Client(base_url=site.url, trust_env=False) as browser:
        assert browser.get("/healthz").status_code == 200
        assert browser.get("/api/schema/").status_code == 401
        for page in ("/", "/admin/"):
            assert "swarm login" in browser.get(page, follow_redirects=True).text
        assert browser.get("/healthz", headers={"Host": "elsewhere.example"}).status_code == 400
        link = site.swarm("login").stdout.strip()
        browser.get(link)
        assert "default-src 'self'" in browser.get("/").headers["content-security-policy"]
        assert browser.get("/admin/").status_code == 200
    assert httpx2.get(link, trust_env=False).status_code == 403


def test_a_port_in_use_is_named(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = site.swarm("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert refused.returncode == 2
    assert "Choose another --port" in refused.stderr
