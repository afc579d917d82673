"""A run's shared board. One worker holds a run, so comparing versions in its memory settles every race."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from editor.graph.problems import quoted
from runs.journal.journal import Journal
from runs.models import BoardEntry, Step
from runs.tools.registry import ToolError

MAX_CHARACTERS = 20_000
MAX_WRITES = 10_000


def signed(entry: BoardEntry) -> str:
    author = f"agent {entry.agent_id} in " if entry.agent_id else ""
    return f"{quoted(entry.name)}, version {entry.version}, by {author}task {entry.task_id}"


class Board:
    def __init__(self, journal: Journal, query: Callable[[Callable[[], Any]], Awaitable[Any]]) -> None:
        self._journal, self._query = journal, query
        self._loading, self._loaded = asyncio.Lock(), False
        self._latest: dict[str, BoardEntry] = {}
        self._by_step: dict[tuple[str, str], BoardEntry] = {}

    async def entries(self) -> dict[str, BoardEntry]:
        async with self._loading:
            if not self._loaded:
                for entry in await self._query(lambda: list(self._journal.run.board.order_by("version"))):
                    self._keep(entry)
                self._loaded = True
        return self._latest

    async def write(self, step: Step, name: str, text: str, *, replaces: int | None) -> BoardEntry:
        """`replaces` is the version that the writer saw: 0 for a new entry, and None to append."""
        old = (await self.entries()).get(name)
        # A crash can come between the write and the end of its step, which is then made again.
        if (
            (own := self._by_step.get((step.task_id, step.key)))
            and own.name == name
            and own.text.endswith(text)
        ):
            return own
        version = old.version if old else 0
        if replaces not in (None, version):
            now = (
                f"It is now {signed(old)}:\n\n{old.text}\n\nKeep what matters of that" if old else "It is new"
            )
            raise ToolError(f"Nothing was written. {now}, so write again with replaces={version}.")
        text = f"{old.text}\n{text}" if old and replaces is None else text
        if len(text) > MAX_CHARACTERS:
            raise ToolError(f"An entry holds {MAX_CHARACTERS:,} characters at most. Start another.")
        if len(self._by_step) >= MAX_WRITES:
            raise ToolError(f"The board takes {MAX_WRITES:,} writes in a run, and is full.")
        entry = BoardEntry(run_id=step.run_id, name=name, version=version + 1, text=text)
        entry.task_id, entry.step_key, entry.agent_id = step.task_id, step.key, step.agent_id
        self._keep(entry)
        self._journal.attach(entry)
        return entry

    def _keep(self, entry: BoardEntry) -> None:
        self._latest[entry.name] = self._by_step[entry.task_id, entry.step_key] = entry
