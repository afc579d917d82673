"""Turns text that a person wrote for a task into a result that its descendants can rely on."""

from editor.graph.output_schemas import parse_json, violations
from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.prompts import TaskResult
from editor.graph.task_types import ConditionTask, PlannerTask, SingleTask, Task
from runs.tasks.deciding import plain
from runs.tasks.reshaping import with_data


def hand_written(task: Task, text: str) -> TaskResult:
    try:
        return _read(task, text)
    except ValueError as fault:
        message = f"The result written for task {quoted(task.id)} cannot be used: {fault}."
        raise GraphError([Problem(message=message, code="bad_result", task_id=task.id)]) from None


def _read(task: Task, text: str) -> TaskResult:
    schema = task.output_schema if isinstance(task, SingleTask) else None
    if isinstance(task, PlannerTask):
        raise ValueError("a planner changes the graph, so no text can stand in for it")
    if task.for_each.strip():
        schema = {"type": "array", "items": schema if schema and "$ref" not in str(schema) else {}}
    elif isinstance(task, ConditionTask):
        outcomes = {plain(each): each for each in task.outcomes()} | {each: each for each in task.outcomes()}
        if not (outcome := outcomes.get(text) or outcomes.get(plain(text))):
            raise ValueError(f"it must be one of {', '.join(task.outcomes())}")
        return TaskResult(outcome, None if task.choices else outcome == "true")
    if schema is None:
        return with_data(text)
    try:
        data = parse_json(text)
    except ValueError as error:
        shape = "a JSON list with an entry for each item" if task.for_each.strip() else "JSON"
        raise ValueError(f"it must be {shape} ({error})") from None
    if faults := violations(schema, data):
        raise ValueError("; ".join(faults))
    of_texts = task.for_each.strip() and all(isinstance(item, str) for item in data)
    return TaskResult("\n\n".join(data) if of_texts else text, data)
