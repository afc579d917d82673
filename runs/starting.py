"""From a graph and its inputs to a queued run."""

from collections.abc import Collection, Mapping
from typing import Any

from django.conf import settings
from django.db import transaction

from editor.api.errors import Refusal
from editor.graph.inputs import resolve_inputs
from editor.graph.problems import GraphError
from editor.graph.schema import Document
from editor.graph.validation import find_problems
from editor.models import GraphVersion
from runs.journal.batch import save_tasks
from runs.llm.endpoint import ProviderSetupError
from runs.llm.pinning import NoProviderError, Pins, endpoints_for, pin_models
from runs.models import Run, TaskRun
from runs.tools.inputs import InputFiles
from runs.tools.registry import known_names


def plan_run(
    document: Document,
    inputs: Mapping[str, Any],
    *,
    rehearsal: bool,
    token_budget: int | None,
    usd_budget: float | None = None,
    files: InputFiles | None = None,
    models: Pins | None = None,
    more_tools: Collection[str] = (),
) -> Run:
    """An unsaved run. All that can be refused before spending is refused here."""
    if problems := find_problems(document, [*known_names(), *more_tools]):
        raise GraphError(problems)
    files = files or InputFiles()
    run = Run(
        inputs=resolve_inputs(document, {**inputs, **files.values()}) | files.records(), rehearsal=rehearsal
    )
    run.token_budget = token_budget or settings.SWARM_TOKEN_BUDGET
    run.usd_budget = usd_budget or run.usd_budget
    if models is None:
        pin(run, document)
    else:
        run.agent_models = models
        recheck_models(run, use_current_models=False)
    return run


def pin(run: Run, document: Document) -> None:
    try:
        run.agent_models = pin_models(document, rehearsal=run.rehearsal)
    except ProviderSetupError as error:
        code = "no_provider" if isinstance(error, NoProviderError) else "provider_setup"
        raise Refusal(str(error), code=code) from None


@transaction.atomic
def queue_run(
    run: Run, document: Document, version: GraphVersion, user: Any, files: InputFiles | None = None
) -> None:
    run.graph, run.version, run.started_by = version.graph, version, user
    run.save(force_insert=True)
    if files:
        files.save(run)
    blank = vars(TaskRun(run=run))
    save_tasks([blank | {"task_id": task.id} for task in document.tasks])


def recheck_models(run: Run, use_current_models: bool) -> None:
    if use_current_models and not run.replay:
        pin(run, Document.model_validate(run.version.document))
    try:
        endpoints_for(run.agent_models)
    except ProviderSetupError as error:
        raise Refusal(str(error), code="models_changed", status=409) from None
