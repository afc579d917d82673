"""Runs a graph again after an edit, on a model whose answer follows from its request alone."""

import hashlib
import json

from editor.graph.output_schemas import example


def deterministic(call):
    if shape := call.body.get("response_format"):
        return json.dumps(example(shape["json_schema"]["schema"]))
    return "Answer " + hashlib.sha256(json.dumps(call.body, sort_keys=True).encode()).hexdigest()[:8]


def rerun(site, provider, earlier, document, **body):
    """Returns the new run. The provider is left with the calls of that run alone."""
    provider.calls.clear()
    return site.finish(document, reuse=earlier["id"], **body)


def forecast(site, earlier, document, **body):
    reply = site.api.post(f"graphs/{earlier['graph_id']}/changes/", json={"document": document, **body})
    assert reply.status_code == 200, reply.text
    return reply.json()["forecast"]


def verdicts(forecast):
    return {task_id: outlook["verdict"] for task_id, outlook in forecast["tasks"].items()}


def reused(run):
    return {task["id"] for task in run["tasks"] if task["reused"]}


def results(run):
    return {task["id"]: (task["status"], task["summary"]) for task in run["tasks"]}
