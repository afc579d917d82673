"""A fork is a new run that follows an old one up to a task. The old one is never touched."""

from typing import Any

from django.db import transaction

from editor.api.errors import Refusal
from editor.graph.schema import Document
from runs.models import Deed, Run
from runs.models.action import record
from runs.starting import plan_run, queue_run
from runs.steering.hand_written import hand_written
from runs.steering.starting import fresh_from, given_again
from runs.steering.stopped import StoppedRun, named_task
from runs.steering.wishes import Steering, steer
from runs.tools import grants
from runs.tools.inputs import InputFiles


@transaction.atomic
def fork(source: Run, task_id: str, text: str | None, user: Any, *, keep_pins: bool, **budgets: Any) -> Run:
    if source.replay:
        raise Refusal(
            "A replay calls no model, so it cannot go its own way. Run the graph instead.", "replay"
        )
    earlier = Steering.of(source)
    if earlier.alone:
        raise Refusal(
            "That run is of one task alone, so there is nothing to fork. Run the task again instead."
        )
    document, grown = Document.model_validate(source.version.document), StoppedRun(source).document
    inputs = given_again(source, document)
    files = InputFiles.gather(document, inputs, user)
    run = plan_run(
        document, inputs, rehearsal=source.rehearsal, files=files, models=source.agent_models, **budgets
    )
    run.source, fresh = source, fresh_from(grown, task_id)
    if text is not None:
        hand_written(named_task(grown, task_id), text)
    kept = {name: each for name, each in earlier.corrections.items() if name not in fresh}
    steer(
        run,
        faithful=True,
        # After a written result, a descendant that is asked the very same thing need not be paid for again.
        fresh=fresh if text is None else [],
        pins={name: each for name, each in earlier.pins.items() if keep_pins and name != task_id},
        corrections=kept if text is None else kept | {task_id: text},
        passed=[task.id for task in document.tasks if task.breakpoint and task.id not in fresh[1:]],
    )
    if not run.rehearsal:
        grants.require(document, grants.modes_of(source.graph))
    queue_run(run, document, source.version, user, files)
    if text is not None:
        record(run, user, Deed.CORRECTED, task_id)
    return run
