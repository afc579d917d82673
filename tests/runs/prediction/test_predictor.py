import pytest

from editor.graph.loading import parse_document
from runs.prediction.history import SPARE_ROWS, Effort, History, Observation
from runs.prediction.predictor import Predictor
from tests.graphs import graph, task

MODELS = {"writer": {"model": "small"}, "twin": {"model": "small"}, "sage": {"model": "large"}}


def learned(*results):
    """Each result is a task, its seconds and whether it completed."""
    history = History()
    for each, seconds, completed in results:
        subject = Predictor(history, MODELS).subject(parse_document(graph(each)).tasks[0])
        history.add([Observation(subject, completed, Effort(1, seconds, 0, 100, 0.01), 1, 1, "")], 1)
    return history


def jobs(history, *tasks, models=MODELS):
    return Predictor(history, models).workload(parse_document(graph(*tasks))).jobs


def test_a_failure_lowers_the_chance_of_success_and_leaves_the_duration_alone():
    a = task("a")
    job = jobs(learned((a, 2, True), (a, 0.3, False), (a, 4, True), (a, 3, True)), a)["a"]
    assert (job.call_seconds, job.success, job.failure_share, job.call_usd) == pytest.approx(
        (3, 0.75, 0.1, 0.01)
    )
    assert not job.guessed


def test_a_new_task_is_guessed_from_its_agent_then_its_model_then_the_graph():
    history = learned((task("a"), 2, True), (task("b", agent_id="twin"), 4, True))
    debate = {
        "id": "talk",
        "type": "DELIBERATION",
        "deliberation": {"participants": ["writer"], "judge": "twin"},
    }
    found = jobs(history, task("new"), task("a", agent_id="sage"), debate)
    assert [(job.call_seconds, job.call_usd, len(job.stages), job.guessed) for job in found.values()] == [
        (2, 0.01, 1, True),
        (3, None, 1, True),
        (3, 0.01, 7, True),
    ]
    assert jobs(history, task("a"), models={"writer": {"model": "other"}})["a"].guessed


def test_old_results_fade_and_the_record_stays_small():
    a = task("a")
    assert jobs(learned(*[(a, 100, True)] * 50, *[(a, 1, True)] * 60), a)["a"].call_seconds < 1.2
    history = learned(*[(task(f"t{n}"), 1, True) for n in range(300)])
    assert [subject.task for subject in history.tasks] == [f"t{n}" for n in range(298 - SPARE_ROWS, 300)]
