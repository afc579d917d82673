"""Advances one run in this process, with progress on standard error and Ctrl-C as pause."""

import asyncio
import importlib
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction

from editor.api.errors import Refusal
from editor.graph.prompts import paragraphs
from editor.graph.schema import Document
from editor.models import GraphVersion
from runs import controls
from runs.cost.prices import tariffs_for
from runs.engine.status import RunStatus, TaskStatus
from runs.inbox import described, waiting_steps
from runs.models import Request, Run, TaskRun
from runs.replies import OpenQuestion, PersonReply
from runs.starting import plan_run, queue_run
from runs.steering import forking, starting, stopped
from runs.steering.starting import Departure
from runs.tools.grants import allow_for_file
from runs.tools.inputs import InputFiles
from runs.worker import leases
from runs.worker.worker import BUSY_POLL_SECONDS, Worker, new_channel
from swarm_site.bootstrap import installation_owner
from swarm_site.cli.interrupts import PAUSING, catch_interrupts, release_interrupts
from swarm_site.cli.terminal import remark

if TYPE_CHECKING:
    from runs.recording.format import Recording

WAYS_ON = {
    "budget_spent": "Use --budget for tokens, or --budget-usd for money.",
    "models_changed": "Restore it, or use --use-current-models.",
}


def start(
    document: Document,
    inputs: dict[str, str],
    owner: User,
    *,
    rehearsal: bool,
    token_budget: int | None,
    usd_budget: float | None,
    allow: list[str],
    departure: Departure,
) -> Run:
    files = InputFiles.gather(document, with_paths(document, inputs), owner)
    run = plan_run(
        document, inputs, rehearsal=rehearsal, token_budget=token_budget, usd_budget=usd_budget, files=files
    )
    starting.prepare(run, document, departure, owner, pins={})
    if not rehearsal:
        importlib.import_module("runs.llm.client")  # Before the lease and the run's clock start.
        tariffs_for(run.agent_models.values())  # So is the price list.
    channel = new_channel()
    with transaction.atomic():  # So that a server on the same folder never sees it unheld.
        version = GraphVersion.objects.file(owner, document)
        if not rehearsal:
            allow_for_file(version, document, allow, owner)
        queue_run(run, document, version, owner, files)
        starting.depart(run, document, departure, owner)
        claimed = leases.claim(run.id, channel)
    remark(f"Run {run.id} has started.")
    asyncio.run(advance(run.id, channel, claimed))
    return run


def with_paths(document: Document, inputs: dict[str, str]) -> dict[str, str | Path]:
    """Only a file variable reads a file, so that text which happens to start with @ can send none to a model."""
    files = document.file_variables()
    paths = {name: os.path.expanduser(value[1:]) for name, value in inputs.items() if value.startswith("@")}  # noqa: PTH111
    for name in paths.keys() - files:
        if os.path.isfile(paths[name]):  # noqa: PTH113 - Path raises for text that is too long to be a name
            remark(f"The input {name!r} is not a file variable, so {inputs[name]} is taken as text.")
    return {**inputs, **{name: Path(os.path.abspath(paths[name])) for name in files & paths.keys()}}  # noqa: PTH100


def fork(source: Run, task_id: str, text: str | None, **budgets: Any) -> Run:
    channel = new_channel()
    with transaction.atomic():
        run = forking.fork(source, task_id, text, installation_owner(), keep_pins=False, **budgets)
        claimed = leases.claim(run.id, channel)
    remark(f"Run {run.id} has started.")
    asyncio.run(advance(run.id, channel, claimed))
    return run


def replay(recording: "Recording", document: Document | None, owner: User) -> Run:
    from runs.replay.starting import queue_replay

    channel = new_channel()
    with transaction.atomic():
        run = queue_replay(recording, document, owner)
        claimed = leases.claim(run.id, channel)
    remark(f"Run {run.id} has started, as a replay of run {recording.run.id}.")
    if recording.contents_left_out:
        remark(
            f"Files that were too large for the recording will be missing: {len(recording.contents_left_out):,}."
        )
    asyncio.run(advance(run.id, channel, claimed))
    return run


def resume(run_id: UUID, **options: Any) -> None:
    channel = new_channel()
    with transaction.atomic():
        run = controls.lock(run_id)
        if run.status == RunStatus.COMPLETED:
            return
        if run.status in controls.RESUMABLE or run.request == Request.PAUSE:
            try:
                stopped.resume(run_id, installation_owner(), **options)
            except Refusal as refusal:
                raise Refusal(f"{refusal} {WAYS_ON.get(refusal.body['code'], '')}") from None
        claimed = leases.claim(run_id, channel)
    if not claimed and run.status == RunStatus.RUNNING:
        remark("Another process holds this run. Waiting for it to finish, or for its lease to lapse.")
    asyncio.run(advance(run_id, channel, claimed))


def answer(step_id: int, reply: PersonReply, owner: User, *, go_on: bool) -> Run:
    channel = new_channel()
    with transaction.atomic():
        step = waiting_steps(Run.objects.all()).filter(id=step_id).first()
        if step is None:
            raise Refusal(f"No question number {step_id} is waiting. See `swarm inbox`.")
        run = controls.answer(step.run_id, step_id, reply, owner)
        claimed = leases.claim(run.id, channel) if go_on else None
    if go_on:
        asyncio.run(advance(run.id, channel, claimed))
    return run


def question_text(question: OpenQuestion) -> str:
    form = "|".join(question.options) or "--text TEXT"
    heading = f"{question.step_id}. {question.graph_title}, task {question.task_id}: {question.text}"
    return paragraphs(heading, question.detail, f"To answer: swarm answer {question.step_id} {form}")


def report_questions(run: Run) -> None:
    for step in waiting_steps(Run.objects.filter(id=run.id)):
        remark(f"\n{question_text(described(step))}")


def task_line(task: TaskRun) -> str:
    why = f"by {' → '.join(task.blocked_by)}" if task.blocked_by else task.error or task.reason
    why = why or task.by_hand or "reused" * task.reused
    return f"{task.status:>9}  {task.task_id}  {why}".rstrip()


def report(task: TaskRun) -> None:
    if task.status != TaskStatus.PENDING:
        remark(task_line(task))


def pause_if_going(run_id: UUID) -> None:
    with suppress(Refusal):
        controls.pause(run_id, installation_owner())


def is_going(run_id: UUID) -> bool:
    return Run.objects.filter(id=run_id, status__in=[RunStatus.QUEUED, RunStatus.RUNNING]).exists()


async def advance(run_id: UUID, channel: str, claimed: Run | None) -> None:
    """Return once the run has stopped. While another process holds it, wait for it to finish or to die."""
    worker = Worker(channel, background=False, on_move=report)
    interrupts: list[asyncio.Task[None]] = []

    async def interrupt(*, at_once: bool) -> None:
        if not at_once:
            remark(PAUSING)
        await worker.writer.call(partial(pause_if_going, run_id))
        worker.stop_runs(at_once=at_once)

    def on_signal() -> None:
        interrupts.append(asyncio.create_task(interrupt(at_once=bool(interrupts))))

    catch_interrupts(on_signal)
    try:
        while claimed or (len(interrupts) < 2 and await worker.writer.call(partial(is_going, run_id))):
            claimed = claimed or await worker.writer.call(partial(leases.claim, run_id, channel))
            await (worker.hold(claimed) if claimed else asyncio.sleep(BUSY_POLL_SECONDS))
            claimed = None
        await asyncio.gather(*interrupts)
    finally:
        release_interrupts()
        await worker.close()
