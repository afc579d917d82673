"""A graph that takes a row, and ways to drive its batches."""

import json

from tests.graphs import graph, task
from tests.installation import wait_until


def quiz(prompt="{{ word }}", stop=False, **keys):
    check = {"id": "polite", "type": "CHECK", "depends_on": ["ask"], "expression": "'rude' not in ask"}
    variables = [{"name": "word", "required": True}]
    return graph(
        task("ask", prompt_template=prompt, breakpoint=stop),
        check,
        variables=variables,
        output="{{ ask }}",
        **keys,
    )


def table_of(*words):
    return "\n".join(["word", *map(str, words)])


def start_batch(site, graph_id, text, **options):
    reply = site.api.post(
        f"graphs/{graph_id}/batches/",
        files={"file": ("words.csv", text.encode())},
        data={"options": json.dumps(options)},
    )
    assert reply.status_code == 201, reply.text
    return f"batches/{reply.json()['id']}/"


def wait_for_batch(site, path, status):
    def settled():
        batch = site.api.get(path).json()
        busy = any({"queued", "running"} & variant["counts"].keys() for variant in batch["variants"])
        return batch["status"] == status and not busy and batch

    return wait_until(settled)
