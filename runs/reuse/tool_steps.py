"""Reuses a tool call, with the files that it wrote, if the workspace looks to it as it did before."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

from runs.journal.request import digest_of
from runs.models import Step, StepKind
from runs.tools.blobs import Content
from runs.tools.context import ToolContext
from runs.tools.workspace import Files, content_of

PATIENCE_SECONDS = 0.1


def view_of(files: Files, paths: Iterable[str] | None) -> str:
    seen = sorted(files if paths is None else paths)
    return digest_of([(path, *content_of(files.get(path))[:2]) for path in seen])


def footprint_of(context: ToolContext) -> dict[str, Any]:
    paths = None if context.saw_every_path else sorted({*context.read_paths, *context.changes})
    return {
        "paths": paths,
        "view": view_of(context.snapshot, paths),
        "read": sorted(context.read_paths),
        "changes": {path: list(content) for path, content in context.changes.items()},
    }


def touches_files(step: Step) -> bool:
    return step.kind == StepKind.TOOL and (step.footprint or {}).get("paths") != []


class StepOrder:
    """Lets steps pass the moments of an earlier run in order, waiting only briefly for one that never comes."""

    def __init__(self, moments: Iterable[datetime]) -> None:
        self._due = sorted(moments, reverse=True)
        self._waiting: dict[datetime, asyncio.Event] = {}

    async def reach(self, moment: datetime | None) -> None:
        if moment is None:
            return
        turn = self._waiting.setdefault(moment, asyncio.Event())
        while self._due and self._due[-1] < moment:
            left = len(self._due)
            with suppress(TimeoutError):
                await asyncio.wait_for(turn.wait(), PATIENCE_SECONDS)
            if len(self._due) == left and moment == min(self._waiting):
                break  # Nothing has moved, so the calls before it are not coming.
        self._waiting.pop(moment, None)
        while self._due and self._due[-1] <= moment:
            self._due.pop()
        if self._due and (following := self._waiting.get(self._due[-1])):
            following.set()


class FileOrder(StepOrder):
    """Lets calls on the workspace begin and end in the order that they did before.

    Reused work takes no time, so parallel tasks would otherwise overtake each other and find other files.
    The order only makes reuse likelier: whatever it is, each call's view is checked.
    """

    def __init__(self, steps: Iterable[Step]) -> None:
        touching = [step for step in steps if touches_files(step)]
        super().__init__(
            {moment for step in touching for moment in (step.started_at, step.finished_at) if moment}
        )


async def restore(
    earlier: Step, new_context: Callable[[], ToolContext], order: FileOrder
) -> ToolContext | None:
    """A context that holds what the earlier call read and wrote, or None if the call must be made again."""
    footprint: Any = earlier.footprint
    reach = order.reach if touches_files(earlier) else partial(asyncio.sleep, 0)
    await reach(earlier.started_at)
    context = new_context()
    if view_of(context.snapshot, footprint["paths"]) != footprint["view"]:
        return None
    context.saw_every_path, context.read_paths = footprint["paths"] is None, set(footprint["read"])
    if footprint["changes"]:
        try:
            changes = {path: Content(*content) for path, content in footprint["changes"].items()}
            await asyncio.to_thread(context.adopt, changes)
        except FileNotFoundError:  # The earlier run has just been deleted.
            return None
    await reach(earlier.finished_at)
    return context
