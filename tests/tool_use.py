"""Scripts agents that call tools, and reads back what came of it."""

import io
import json
import zipfile

import pytest

from runs.tools.sandbox import why_no_sandbox
from tests.graphs import graph, task
from tests.provider import Reply

TOOLS = ["read_file", "list_files", "grep", "write_file", "edit_file", "shell"]
GRANTED = dict.fromkeys(["write_file", "edit_file", "shell"], "allow")


def use(name, /, **arguments):
    return name, json.dumps(arguments)


def sh(command, **arguments):
    """Skips the test where there is no sandbox: its commands would wait for approval, and are not safe outside one."""
    if why := why_no_sandbox():
        pytest.skip(f"There is no sandbox here: {why}")
    return use("shell", command=command, **arguments)


def script_tools(provider, answer="Done", **turns_by_task):
    """Each turn is one call, or a list of calls made together. After its last turn a task answers."""

    def script(call):
        turns = turns_by_task.get(call.prompt.split()[0], [])
        taken = sum(message["role"] == "assistant" for message in call.body["messages"])
        if taken >= len(turns):
            return answer
        uses = turns[taken] if isinstance(turns[taken], list) else [turns[taken]]
        calls = [
            {"index": n, "id": f"call{taken}x{n}", "function": {"name": name, "arguments": arguments}}
            for n, (name, arguments) in enumerate(uses)
        ]
        return Reply(deltas=[{"tool_calls": calls}], finish_reason="tool_calls")

    provider.script = script


def tool_graph(*tasks, tools=TOOLS, **keys):
    agents = [{"id": "writer", "tools": tools, "max_iterations": 50}]
    return graph(*tasks or [task("work")], agents=agents, **keys)


def told(provider, task_id="work"):
    """What the tools said to the model, in order."""
    last = [call for call in provider.calls if call.prompt.split()[0] == task_id][-1]
    return [message["content"] for message in last.body["messages"] if message["role"] == "tool"]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def upload(site, name, content):
    reply = site.api.post("uploads/", files={"file": (name, content)})
    assert reply.status_code == 201, reply.text
    return reply.json()["reference"]


def work(site, provider, *turns, project=None):
    """Run one agent through these turns, in a workspace that starts with `project`."""
    script_tools(provider, work=turns)
    inputs = {"project": upload(site, "project.zip", zipped(project))} if project else {}
    document = tool_graph(variables=[{"name": "project", "type": "file"}])
    run = site.finish(document, grants=GRANTED, inputs=inputs)
    assert run["status"] == "completed", run["reason"]
    return run["id"]


def files_of(site, run_id):
    return {file["path"]: file["versions"] for file in site.api.get(f"runs/{run_id}/files/").json()}


def download(site, run_id, path, **parameters):
    return site.api.get(f"runs/{run_id}/files/download/", params={"path": path, **parameters})


def answer_question(site, run_id, option, text="", task_id="work"):
    """Returns the question."""
    site.wait_for_run(run_id, "waiting")
    [step] = [step for step in site.steps(run_id, task_id) if step["status"] == "waiting"]
    question = site.api.get(f"runs/{run_id}/steps/{step['id']}/").json()["request"]
    reply = site.api.post(f"runs/{run_id}/steps/{step['id']}/answer/", json={"option": option, "text": text})
    assert reply.status_code == 200, reply.text
    return question
