"""The messages that a task would send, for the editor to show."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from editor.graph.inputs import sample_inputs
from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.prompts import Prompter, TaskResult
from editor.graph.schema import Document
from editor.graph.trial import sample_results


class PreviewMessage(BaseModel):
    role: Literal["system", "user"]
    content: str


class Preview(BaseModel):
    messages: list[PreviewMessage]
    problems: list[Problem]


def preview(
    document: Document, task_id: str, inputs: Mapping[str, Any], summaries: Mapping[str, str]
) -> Preview:
    """Stand-ins fill whatever `inputs` and `summaries` lack."""
    results = sample_results(document) | {name: TaskResult(summary) for name, summary in summaries.items()}
    prompter = Prompter(document, sample_inputs(document, inputs), results)
    task = prompter.tasks.get(task_id)
    if not task:
        raise GraphError.because(f"There is no task called {quoted(task_id)}.", "unknown_name")
    task = task.model_copy(
        update={"depends_on": [name for name in task.depends_on if name in prompter.tasks]}
    )
    agent = next((agent for agent in document.agents if agent.id == task.agent_id), None)
    try:
        system = prompter.system(task, agent) if agent else ""
        user = prompter.prompt(task, task.prompt_template)
    except GraphError as error:
        return Preview(messages=[], problems=error.problems)
    messages = [PreviewMessage(role="system", content=system)] if system else []
    return Preview(messages=[*messages, PreviewMessage(role="user", content=user)], problems=[])
