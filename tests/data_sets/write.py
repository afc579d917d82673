"""Writes this release's data set: a backup of a small installation, and what its API said. Run: make data-set

Once a release is out, its two files never change, and every later release must open them.
"""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.batches import quiz, start_batch, table_of, wait_for_batch
from tests.graphs import graph, task
from tests.installation import Installation
from tests.provider import ScriptedProvider
from tests.remembering import help_desk, notebook
from tests.team import add_person, share, sign_in
from tests.tool_use import script_tools, tool_graph, use

FOLDER = Path(__file__).parent
PROVIDER_KEY = "the-key-of-the-saved-provider"
AWKWARD = 'Größe 价格 🐝 \0 "quoted" \\ 1e400\r\nsecond line'


def fill(site, provider):
    """Returns the id of the run that is left waiting for an approval."""
    api = site.api
    saved = {"name": "saved", "base_url": site.environment["OPENAI_BASE_URL"], "default_model": "scripted"}
    api.post("providers/", json=saved | {"api_key": PROVIDER_KEY}).raise_for_status()
    api.put(
        "prices/", json={"provider": "environment", "model": "*", "input": 1.5, "output": 6}
    ).raise_for_status()
    alert = {"name": "Slow", "condition": {"kind": "slow_run"}, "enabled": False, "url": saved["base_url"]}
    api.post("alerts/", json=alert | {"secret": "whsec_" + "A" * 32}).raise_for_status()
    api.post("agent-cards/", json={"agent": {"id": "critic", "role": "Finds faults"}}).raise_for_status()

    provider.script = lambda call: (
        '{"converged": true, "reason": "Agreed"}' if "response_format" in call.body else AWKWARD
    )
    debate = {"id": "debate", "type": "DELIBERATION", "depends_on": ["items"]}
    debate["deliberation"] = {
        "participants": ["writer", "critic"],
        "judge": "judge",
        "context_template": "Tea?",
    }
    agents = [{"id": name} for name in ("writer", "critic", "judge")]
    rich = graph(
        task("items", for_each="['a', 'b']"),
        debate,
        name="rich",
        title="Größe 价格",
        agents=agents,
        cache_hours=1,
    )
    done = site.finish(rich)
    api.post(f"graphs/{done['graph_id']}/versions/", json={"name": "First"}).raise_for_status()
    api.post(f"graphs/{done['graph_id']}/pins/", json={"task": "debate", "text": "Pinned"}).raise_for_status()
    site.wait_until_stopped(site.steer(done["id"], "fork", task="debate").raise_for_status().json()["id"])

    provider.script = lambda call: "The harbour opens at 6."
    site.finish(notebook() | {"name": "notebook"}, inputs={"question": "When does the harbour open?"})
    routed = site.finish(help_desk() | {"name": "desk"}, inputs={"question": "My invoice is wrong"})
    api.put(
        f"runs/{routed['id']}/thumb/", params={"task": "Ticket"}, json={"thumb": "liked"}
    ).raise_for_status()
    wait_for_batch(
        site, start_batch(site, site.create_graph(quiz(name="quiz")), table_of("tea", "rice")), "completed"
    )
    api.delete(f"graphs/{site.create_graph(graph(task('t0'), name='binned'))}/").raise_for_status()

    upload = api.post("uploads/", files={"file": ("notes.txt", b"Uploaded text")}).json()["reference"]
    script_tools(
        provider,
        work=[use("read_file", path="inputs/notes.txt"), use("write_file", path="out.txt", content="Made")],
    )
    files = tool_graph(
        tools=["read_file", "write_file"], name="files", variables=[{"name": "notes", "type": "file"}]
    )
    assert (
        site.finish(files, inputs={"notes": upload}, grants={"write_file": "allow"})["status"] == "completed"
    )

    provider.script = lambda call: "A draft"
    gate = {"id": "gate", "type": "APPROVAL", "depends_on": ["draft"]}
    graph_id = site.create_graph(graph(task("draft"), gate, task("send", "gate"), name="gated"))
    api.put(f"graphs/{graph_id}/publication/", json={}).raise_for_status()
    api.post(f"graphs/{graph_id}/schedules/", json={"cron": "0 9 * * 1", "enabled": False}).raise_for_status()
    share(site, graph_id, add_person(site, "member")["name"], "run")
    member = sign_in(site, "member")
    waiting = site.wait_until_stopped(member.post(f"graphs/{graph_id}/runs/", json={}).json()["id"])["id"]
    member.post(f"runs/{waiting}/pause/").raise_for_status()
    return waiting


def stored(fields):
    """Without the wording that is made up as a reply is sent, which a later release may change."""
    return {name: value for name, value in fields.items() if name not in ("excerpt", "in_words", "note")}


def paths(api):
    yield from (
        "graphs/",
        "graphs/?deleted=true",
        "memories/",
        "inbox/",
        "account/",
        "alerts/",
        "runs/?search=harbour",
    )
    for each in api.get("graphs/").json():
        yield from (
            f"graphs/{each['id']}/{rest}"
            for rest in (
                "",
                "versions/",
                "shares/",
                "grants/",
                "pins/",
                "memories/",
                "publication/",
                "schedules/",
            )
        )
    for each in api.get("batches/").json()["results"]:
        yield from (f"batches/{each['id']}/{rest}" for rest in ("", "rows/"))
    for each in api.get("runs/").json()["results"]:
        run = f"runs/{each['id']}/"
        yield from (run + rest for rest in ("", "document/", "actions/", "cost/", "files/"))
        yield from (f"{run}files/preview/?path={file['path']}" for file in api.get(f"{run}files/").json())
        for task_id in (row["id"] for row in api.get(run).json()["tasks"]):
            yield (path := f"{run}task/?id={task_id}")
            yield from (f"{run}steps/{step['id']}/" for step in api.get(path).json()["steps"])


def main():
    with tempfile.TemporaryDirectory() as folder, ScriptedProvider() as provider:
        site = Installation(Path(folder), provider.environment)
        try:
            waiting = fill(site.serve(), provider)
            replies = {
                path: site.api.get(path).raise_for_status().json(object_hook=stored)
                for path in paths(site.api)
            }
            made = site.swarm("backup", "backup.zip")
            assert made.returncode == 0, made.stderr
        finally:
            site.close()
            provider.shutdown()
        release = version("swarm-canvas")
        (FOLDER / f"{release}.zip").write_bytes((site.folder / "backup.zip").read_bytes())
    facts = {"authorization": site.api.headers["Authorization"], "waiting": waiting}
    lines = [json.dumps(facts), *(json.dumps(reply, ensure_ascii=False) for reply in replies.items())]
    (FOLDER / f"{release}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
