"""The gallery's examples, and what a model might answer in them."""

import json

from editor.gallery import examples
from editor.graph.output_schemas import example as fitting


def example(name):
    return next(document for document in examples() if document.name == name).as_json()


def plausible(call):
    """Fits whatever schema is asked for."""
    if wanted := call.body.get("response_format"):
        return json.dumps(fitting(wanted["json_schema"]["schema"]))
    return f"Answer to {call.prompt.splitlines()[0]}"


def trip(call):
    if call.prompt.startswith("Choose the kind"):
        return json.dumps({"reason": "They like long walks.", "choice": "outdoors"})
    if call.prompt.startswith("Estimate"):
        return json.dumps({"lines": ["Trains 300", "Beds 600"], "total": 900})
    return plausible(call)


def research(call):
    def adding(agent_id, *names, **keys):
        tasks = [{"id": name, "agent_id": agent_id, "prompt": f"Study {name}", **keys} for name in names]
        return json.dumps({"reason": "These could change the answer.", "add": tasks})

    if call.prompt.startswith("Plan the research"):
        return adding("researcher", "Riders", "Costs", "Traffic")
    if call.prompt.startswith("Review the findings"):
        return adding("sceptic", "Doubts", depends_on=["Traffic"])
    return plausible(call)


def writing(call):
    """The second draft is good enough, but only a writer who saw the first and its review writes it."""
    if call.prompt.startswith("Write"):
        return (
            "Second draft"
            if "First draft" in call.prompt and "Lead with the dates" in call.prompt
            else "First draft"
        )
    return json.dumps({"advice": "Lead with the dates", "score": 9 if "Second draft" in call.prompt else 5})
