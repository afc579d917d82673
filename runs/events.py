"""Numbered events, and the hints that tell sockets and workers to look at them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from channels.exceptions import ChannelFull
from channels.layers import BaseChannelLayer, channel_layers

from runs.models import Event, Run, TaskRun
from runs.replies import RunState, event_changes

WORK_CHANNEL = "runs"
TASKS_PER_EVENT = 40  # Even with the longest ids and chains, this stays under Daphne's 1 MiB a message.


def split_changes(
    run: dict[str, Any], tasks: Sequence[TaskRun], stepped: Sequence[str] = ()
) -> Iterator[str]:
    for start in range(0, max(len(tasks), len(stepped), 1), TASKS_PER_EVENT):
        part = slice(start, start + TASKS_PER_EVENT)
        yield event_changes(run, tasks[part], stepped[part])


def number_events(run_id: UUID, after: int, changes: Sequence[str]) -> list[Event]:
    return [
        Event(run_id=run_id, number=number, text=f'{{"type":"event","number":{number},{change[1:]}')
        for number, change in enumerate(changes, after + 1)
    ]


def save_with_event(run: Run, tasks: Sequence[TaskRun] = (), stepped: Sequence[str] = ()) -> None:
    """Save a run that the current transaction has locked, with an event that describes it."""
    changes = list(split_changes(RunState.model_validate(run).model_dump(mode="json"), tasks, stepped))
    Event.objects.bulk_create(number_events(run.id, run.last_event, changes))
    run.last_event += len(changes)
    run.indexed = False
    run.save()


def layer() -> BaseChannelLayer:
    return channel_layers["default"]


def watchers_of(run_id: UUID) -> str:
    return f"run.{run_id}"


async def tell_watchers(run_id: UUID, message: dict[str, Any]) -> None:
    await layer().group_send(watchers_of(run_id), message)


async def announce_change(run_id: UUID) -> None:
    await tell_watchers(run_id, {"type": "run.changed"})


async def tell_worker(channel: str, message: dict[str, Any]) -> None:
    with suppress(ChannelFull):  # Workers also poll, so a lost hint costs only a moment.
        await layer().send(channel, message)


async def announce_control(run: Run) -> None:
    await announce_change(run.id)
    await tell_worker(run.holder or WORK_CHANNEL, {"type": "look.for.work"})
