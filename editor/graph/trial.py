"""Fills in templates with stand-in answers, to meet a runaway one before any model is paid."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.prompts import Prompter, Site, TaskResult
from editor.graph.schema import Document
from editor.graph.templates.compiler import Program, compile_template
from editor.graph.templates.errors import TemplateError

MAX_SECONDS = 1.5  # For all trials together. Templates that get none still have their bounds in the run.


def sample_results(document: Document) -> dict[str, TaskResult]:
    titles = {task.id: quoted(task.title or task.id) for task in document.tasks}
    return {task: TaskResult(f"[the answer of {title}]") for task, title in titles.items()}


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
