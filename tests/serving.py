"""Publishing graphs on a running server."""

from tests.graphs import graph, task

QUESTION = {"name": "question", "required": True}


def asking(**keys):
    return graph(task("reply", prompt_template="{{ question }}"), **{"variables": [QUESTION]} | keys)


def publish(site, document):
    """The graph's id, and the name that it is published under."""
    graph_id = site.create_graph(document)
    reply = site.api.put(f"graphs/{graph_id}/publication/", json={})
    assert reply.status_code == 200, reply.text
    return graph_id, reply.json()["name"]


def runs_of(site, graph_id):
    return site.api.get("runs/", params={"graph": graph_id}).json()["results"]


def token_of(site):
    return site.api.headers["Authorization"].removeprefix("Bearer ")
