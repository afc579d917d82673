"""Short ways to write graph documents."""


def task(task_id, *parents, **keys):
    """A task whose prompt starts with its id, so that a scripted provider can tell who calls."""
    return {
        "id": task_id,
        "agent_id": "writer",
        "prompt_template": task_id,
        "depends_on": list(parents),
        **keys,
    }


def graph(*tasks, **keys):
    return {"name": "sample", "agents": [{"id": "writer", "role": "Writer"}], "tasks": list(tasks), **keys}


def chain(length, **keys):
    return graph(task("t0"), *(task(f"t{n}", f"t{n - 1}") for n in range(1, length)), **keys)
