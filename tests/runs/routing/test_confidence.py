import json

from tests.graphs import graph, task
from tests.installation import task_of

AGENTS = [
    {"id": "writer", "role": "Junior", "min_confidence": 0.7, "hand_off_to": "senior"},
    {"id": "senior", "role": "Senior", "min_confidence": 0.5, "model": "scripted-large"},
]
SCHEMA = {"type": "object", "properties": {"by": {"type": "string"}}, "required": ["by"]}


def work(site, provider, **confidence):
    def script(call):
        role = call.system.split()[-1]
        rating = {"reason": f"{role} has doubts.", "confidence": confidence[role]}
        return json.dumps(rating if call.prompt.startswith("Rate") else {"by": role})

    provider.script = script
    return site.finish(graph(task("work", output_schema=SCHEMA), agents=AGENTS))


def test_a_sure_agent_keeps_its_task_and_an_unsure_one_passes_it_on(site, provider):
    assert task_of(work(site, provider, Junior=0.7), "work")["agent_id"] == "writer"
    assert len(provider.calls) == 2

    done = task_of(work(site, provider, Junior=0.69, Senior=0.9), "work")
    assert (done["agent_id"], json.loads(done["summary"])) == ("senior", {"by": "Senior"})
    assert "0.69, below 0.7, so the task passed to senior" in done["reason"]
    assert provider.calls[-2].body["model"] == "scripted-large"
    assert "Junior has doubts." in provider.calls[-2].prompt


def test_the_last_hand_off_is_to_a_person_whose_answer_must_fit(site, provider):
    run = work(site, provider, Junior=0.1, Senior=0.2)
    for expected, text in (("Senior has doubts.", "plain words"), ("does not fit", '{"by": "me"}')):
        site.wait_for_run(run["id"], "waiting")
        [question] = site.api.get(f"runs/{run['id']}/task/", params={"id": "work"}).json()["questions"]
        assert expected in question["text"]
        site.api.post(
            f"runs/{run['id']}/steps/{question['step_id']}/answer/", json={"option": "edit", "text": text}
        )
    assert json.loads(site.wait_for_run(run["id"], "completed")["output"]) == {"by": "me"}
    assert len(provider.calls) == 4
