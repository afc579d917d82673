"""The messages that a task would send, for the editor to show."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from editor.graph.inputs import sample_inputs
from editor.graph.output_schemas import parse_json
from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.prompts import Prompter, TaskResult, sites
from editor.graph.schema import Document
from editor.graph.task_types import Task
from editor.graph.trial import sample_results


class PreviewMessage(BaseModel):
    role: Literal["system", "user"]
    content: str


class Preview(BaseModel):
    messages: list[PreviewMessage]
    problems: list[Problem]


def staged(
    document: Document, task_id: str, inputs: Mapping[str, Any], summaries: Mapping[str, str]
) -> tuple[Prompter, Task]:
    """Stand-ins fill whatever `inputs` and `summaries` lack."""
    results = sample_results(document) | {name: _past_result(summary) for name, summary in summaries.items()}
    prompter = Prompter(document, sample_inputs(document, inputs), results)
    task = prompter.tasks.get(task_id)
    if not task:
        raise GraphError.because(f"There is no task called {quoted(task_id)}.", "unknown_name")
    parents = [name for name in task.depends_on if name in prompter.tasks]
    return prompter, task.model_copy(update={"depends_on": parents})


def preview(
    document: Document, task_id: str, inputs: Mapping[str, Any], summaries: Mapping[str, str]
) -> Preview:
    prompter, task = staged(document, task_id, inputs, summaries)
    own = [site for site in sites(document) if site.task and site.task.id == task_id]
    messages = []
    try:
        if site := next((site for site in own if site.agent), None):
            assert site.agent
            messages.append(
                PreviewMessage(role="system", content=prompter.system(task, site.agent, site.names))
            )
        for site in own:
            if site.field in task.PROMPTS + task.TEMPLATES:
                text = (
                    prompter.prompt(task, site.source, site.names)
                    if site.field in task.PROMPTS
                    else prompter.fill(site)
                )
                messages.append(PreviewMessage(role="user", content=text))
    except GraphError as error:
        return Preview(messages=[], problems=error.problems)
    return Preview(
        messages=[message for message in messages if message.content or message.role == "user"], problems=[]
    )


def _past_result(summary: str) -> TaskResult:
    """A structured answer's summary is its JSON."""
    try:
        return TaskResult(summary, parse_json(summary))
    except ValueError:
        return TaskResult(summary)
