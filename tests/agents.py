"""Scripts several agents at once, and reads back the parts of a task."""

import json

from tests.graphs import graph


def cast(*names, **keys):
    return [{"id": name, "role": name, **keys} for name in names]


def speaker(call):
    return call.system.removeprefix("Your role: ").partition("\n")[0]


def everything_told(call):
    return "\n".join(message["content"] for message in call.body["messages"] if message["role"] == "user")


def calls_of(provider, name):
    return [call for call in provider.calls if speaker(call) == name]


def script_agents(provider, **lines):
    """Each agent says its lines in turn, or has a function of the call. The others say "NAME says N"."""

    def script(call):
        name = speaker(call)
        turn = len(calls_of(provider, name))
        own = lines.get(name, lambda _: f"{name} says {turn}")
        line = own(call) if callable(own) else own[turn - 1]
        return json.dumps(line) if isinstance(line, dict | list) else line

    provider.script = script


def debate(*more, **rules):
    rules = {"participants": ["bull", "bear"], "judge": "judge", "context_template": "Buy ACME?", **rules}
    task = {"id": "Debate", "type": "DELIBERATION", "deliberation": rules}
    return graph(task, *more, agents=cast("bull", "bear", "owl", "judge", "writer"))


def ruling(converged, **questions):
    return {"converged": converged, "reason": "So it seems.", "questions": questions}


def team(members=("ann", "bob"), slots=4, **rules):
    rules = {"leader": "lead", "members": list(members), "context_template": "Build a shed.", **rules}
    task = {"id": "Team", "type": "TEAM", "team": rules}
    return graph(task, agents=cast("lead", *members), max_concurrency=slots)


def job(name, member, *depends_on, instructions=""):
    return {
        "id": name,
        "member": member,
        "instructions": instructions or f"Do {name}.",
        "depends_on": depends_on,
    }


def assign(*jobs):
    return {"reason": "There is work to do.", "action": "assign", "assignments": jobs}


FINISH = {"reason": "That will do.", "action": "finish"}


def parts(site, run, task_id, part=""):
    found = site.api.get(f"runs/{run['id']}/task/", params={"id": task_id, "part": part}).json()["parts"]
    return {each["key"]: each for each in found}


def questions(site, run):
    return [each for each in site.api.get("inbox/").json()["questions"] if each["run_id"] == run["id"]]


def answer(site, question, **reply):
    return site.api.post(f"runs/{question['run_id']}/steps/{question['step_id']}/answer/", json=reply)


def resumed(site, run):
    assert site.steer(run["id"], "resume").status_code == 200
    return site.wait_until_stopped(run["id"])
