"""Fills in templates with stand-in answers, to meet a runaway one before any model is paid."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from editor.graph.output_schemas import example, schema_fault
from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.prompts import Prompter, Site, TaskResult
from editor.graph.schema import Document
from editor.graph.task_types import DebateTask, SingleTask, Task, TeamTask
from editor.graph.templates.compiler import Program, compile_template
from editor.graph.templates.errors import TemplateError
from editor.graph.templates.values import Nothing

MAX_SECONDS = 1.5  # For all trials together. Templates that get none still have their bounds in the run.


def sample_results(document: Document) -> dict[str, TaskResult]:
    return {task.id: _sample_result(task) for task in document.tasks}


def _sample_result(task: Task) -> TaskResult:
    text = f"[the answer of {quoted(task.title or task.id)}]"
    if task.for_each or task.fallback or not isinstance(task, SingleTask | DebateTask | TeamTask):
        return TaskResult(Nothing(text))
    if not isinstance(task, SingleTask) or task.output_schema is None:
        return TaskResult(text)
    has_fields = "properties" in task.output_schema and not schema_fault(task.output_schema)
    return TaskResult(text, example(task.output_schema)) if has_fields else TaskResult(Nothing(text))


def trial_problems(
    document: Document, sites: Iterable[Site], inputs: Mapping[str, Any], *, real_inputs: bool
) -> Iterator[Problem]:
    """Failures that real values would not cure. Others may be the fault of the stand-ins."""
    prompter = Prompter(document, inputs, sample_results(document))
    deadline = time.thread_time() + MAX_SECONDS
    tried = set()
    for site in sites:
        if "{" not in site.source or site.source in tried:
            continue
        tried.add(site.source)
        if time.thread_time() > deadline:
            return
        try:
            prompter.fill(site)
        except GraphError as error:
            [problem] = error.problems
            if problem.code != TemplateError.code or _all_known(site, inputs if real_inputs else {}):
                yield problem


def _all_known(site: Site, known: Mapping[str, Any]) -> bool:
    template = compile_template(site.source)
    return isinstance(template, Program) and all(name in known or name == "range" for name in template.names)
