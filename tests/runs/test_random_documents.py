"""Random documents through the real worker, journal and database. Only the model is played, in this process."""

import asyncio
import json
from collections import Counter
from functools import partial
from random import Random

import pytest
from django.db.models import Count, F

from editor.graph.loading import parse_document
from editor.models import GraphVersion
from runs import controls
from runs.inbox import waiting_steps
from runs.llm.errors import ProviderError
from runs.models import Run
from runs.replies import PersonReply
from runs.starting import plan_run, queue_run
from runs.worker import leases
from runs.worker.worker import Worker
from tests.graphs import graph, task
from tests.random_graphs import Reference, every_fate, random_graph

SETTLED = {"completed", "failed", "blocked", "skipped"}


class Scenario:
    """Writes a document for a random graph, and answers as its model."""

    def __init__(self, random):
        self.random, self.fates, self.references = random, {}, {}
        self.slots, self.in_flight, self.answered = random.randint(1, 3), 0, Counter()
        self.document = self.write("t", random.randint(3, 9)) | {"max_concurrency": self.slots}
        self.tick = lambda: None

    def write(self, name, size):
        fates, subgraphs = random_graph(self.random, size, name), []
        tasks = [self.task(task_id, fate, subgraphs) for task_id, fate in fates.items()]
        self.fates |= every_fate(fates)
        self.references[name] = Reference(fates)
        agent = {"id": "writer", "system_prompt": "{{ copy }}"}
        variables = [{"name": "copy", "default_value": "only"}]
        return graph(*tasks, name=name, agents=[agent], variables=variables, subgraphs=subgraphs)

    def task(self, name, fate, subgraphs):
        keys = {key: getattr(fate, key) for key in ("when", "join", "on_failure", "fallback")}
        plain = task(name, *fate.parents, **keys)
        bare = {"id": name, "depends_on": fate.parents, **keys}
        mapped = {"for_each": "['a', 'b', 'c']"}
        if fate.edit:
            return plain | {"type": "PLANNER"}
        if fate.outcome:
            by_expression = bare | {"type": "CONDITION", "expression": fate.outcome}
            return self.random.choice([plain | {"type": "CONDITION"}, *[by_expression] * (not fate.fails)])
        match self.random.randrange(8):
            case 0:
                return plain | mapped | {"prompt_template": name + " {{ item }}"}
            case 1:
                return bare | {"type": "APPROVAL", "prompt_template": name}
            case 2 if not fate.fails:
                return bare | {"type": "TEMPLATE", "template": name}
            case 3:
                passes = {"until": "'again' in result", "max": 2}
                return plain | {"repeat": passes, "prompt_template": name + " {{ previous }}"}
            case 4 | 5 if name.count("s") < 2:
                subgraphs.append({"document": self.write(f"{name}s", self.random.randint(2, 4))})
                fate.fails = self.references[f"{name}s"].failed
                inner = bare | {"type": "SUBGRAPH", "graph": f"{name}s", "inputs": {"copy": "{{ copy }}"}}
                return self.random.choice([inner, inner | mapped | {"inputs": {"copy": "{{ copy ~ item }}"}}])
        return plain

    async def stream(self, body, assembly):
        prompt = body["messages"][1]["content"]
        fate = self.fates[prompt.split()[0]]
        self.in_flight += 1
        try:
            self.most_at_once = max(self.most_at_once, self.in_flight)
            self.tick()
            await asyncio.sleep(self.random.choice([0, 0, 0.002]))
        finally:
            self.in_flight -= 1
        if fate.fails:
            raise ProviderError("It was fated to fail.")
        # A planner is also shown the tasks to come, to which another planner can add meanwhile.
        self.answered[body["messages"][0]["content"], prompt.partition("\n")[0].strip()] += 1
        assembly.add({"choices": [{"delta": {"content": self.reply(fate)}, "finish_reason": "stop"}]})

    def reply(self, fate):
        if not fate.edit:
            return json.dumps({"reason": "Fate", "choice": fate.outcome}) if fate.outcome else "Done"
        added = [
            {"id": name, "agent_id": "writer", "prompt": name, "depends_on": new.parents}
            | ({"plans": True} if new.edit else {})
            for name, new in fate.edit.added.items()
        ]
        connect = [{"source": source, "target": target} for source, target in fate.edit.connections]
        changes = {
            key: value for key, value in {"connect": connect, "drop": fate.edit.dropped}.items() if value
        }
        return json.dumps({"reason": "Fate", "add": added, **changes})

    most_at_once = 0

    async def close(self):
        pass


def crash(run_id):
    """The holder's later writes are all refused, which is what the database sees of a `kill -9`."""
    Run.objects.filter(id=run_id).update(lease_token=F("lease_token") + 1, lease_until=F("created_at"))


async def hold(scenario, run, interruption):
    """Advance the run until it stops. The interruption comes after a random number of calls and moves."""
    due, ticks = asyncio.Event(), iter(range(scenario.random.randrange(12)))
    scenario.tick = lambda *_: next(ticks, None) is None and due.set()
    worker = Worker("test", background=False, on_move=scenario.tick)
    holding = worker.hold(run)
    holding.add_done_callback(lambda _: due.set())
    await due.wait()
    if interruption and not holding.done():
        await worker.writer.call(partial(interrupt, interruption, run.id))
        worker.nudge()
    await asyncio.wait_for(asyncio.shield(holding), 30)
    await worker.close()


def interrupt(interruption, run_id):
    if Run.objects.get(id=run_id).status == "running":
        interruption(run_id)


def run_to_its_end(scenario, run, owner, interruptions):
    while run.status not in ("completed", "failed"):
        if run.status == "waiting":
            for step in waiting_steps(Run.objects.filter(id=run.id)):
                option = "reject" if scenario.fates[step.request["text"]].fails else "approve"
                controls.answer(run.id, step.id, PersonReply(option=option), owner)
        elif run.status in ("paused", "cancelled"):
            assert not run.reason
            controls.resume(run.id)
        asyncio.run(hold(scenario, leases.claim(run.id, "test"), interruptions and interruptions.pop()))
        run.refresh_from_db()
    assert {*run.parts.values_list("status", flat=True)} <= {*SETTLED, "cancelled"}
    finished = run.steps.filter(status="completed").values("task_id", "key").annotate(times=Count("id"))
    assert not finished.filter(times__gt=1)
    assert scenario.most_at_once <= scenario.slots


@pytest.mark.parametrize("seed", range(40))
def test_a_document_ends_as_the_reference_says(seed, transactional_db, owner, provider, monkeypatch):
    for name, value in provider.environment.items():
        monkeypatch.setenv(name, value)
    scenario = Scenario(Random(seed))
    monkeypatch.setattr("runs.llm.client.Client", lambda *_: scenario)
    document = parse_document(scenario.document)
    run = plan_run(document, {}, rehearsal=False, token_budget=None)
    queue_run(run, document, GraphVersion.objects.file(owner, document), owner)
    interruptions = scenario.random.choices([controls.pause, controls.cancel, crash], k=3)
    in_flight_at_crashes = interruptions.count(crash) * scenario.slots

    run_to_its_end(scenario, run, owner, interruptions)
    reference = scenario.references["t"]
    assert run.status == ("failed" if reference.failed else "completed"), run.reason
    reference.check(dict(run.tasks.values_list("task_id", "status")), cut_off=["cancelled"])
    for outer in [*run.tasks.filter(status="completed"), *run.parts.filter(status="completed")]:
        inside = run.parts.filter(task_id=outer.task_id, parent=getattr(outer, "key", ""), kind="task")
        if statuses := {part.details["id"]: part.status for part in inside}:
            scenario.references[min(statuses).removesuffix("0")].check(statuses, cut_off=[])

    for fate in scenario.fates.values():
        fate.fails = False
    # A rejection that a failed map never came to still stands, and fails the run once more.
    for _ in range(1 + run.steps.filter(result__option="reject").count()):
        if run.status == "failed":
            run_to_its_end(scenario, run := controls.resume(run.id), owner, [controls.pause])
    assert run.status == "completed", run.reason
    assert {*run.tasks.values_list("status", flat=True)} <= SETTLED
    assert scenario.answered.total() - len(scenario.answered) <= in_flight_at_crashes
