"""Sends answers to the browser as they are written. Only tasks that someone is watching cost anything."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from uuid import UUID

from runs.events import tell_watchers
from runs.llm.answer import Assembly

INTERVAL_SECONDS = 0.05
WATCH_SECONDS = 3  # Sockets renew a watch for as long as they are open.
PIECE_CHARACTERS = 50_000

Streams = Mapping[tuple[str, int], Assembly]


@dataclass
class Watch:
    until: float = 0
    sent: dict[tuple[str, int], str] = field(default_factory=dict)
    characters: dict[tuple[str, int], int] = field(default_factory=dict)


class LiveText:
    def __init__(self, find_streams: Callable[[UUID, str], Streams]) -> None:
        self._find_streams = find_streams
        self._watches: dict[tuple[UUID, str], Watch] = {}
        self._watched = asyncio.Event()

    def watch(self, run_id: UUID, task_id: str, *, from_start: bool) -> None:
        watch = self._watches.setdefault((run_id, task_id), Watch())
        watch.until = time.monotonic() + WATCH_SECONDS
        if from_start:
            watch.sent.clear()
        self._watched.set()

    async def keep_sending(self) -> None:
        while await self._watched.wait():
            for (run_id, task_id), watch in list(self._watches.items()):
                for step, assembly in list(self._find_streams(run_id, task_id).items()):
                    if step not in watch.sent or watch.characters[step] != assembly.characters:
                        watch.characters[step] = assembly.characters
                        await self._send(run_id, task_id, step, assembly.visible_text()[0], watch)
            self._watches = {
                key: watch for key, watch in self._watches.items() if watch.until > time.monotonic()
            }
            if not self._watches:
                self._watched.clear()
            await asyncio.sleep(INTERVAL_SECONDS)

    async def _send(self, run_id: UUID, task_id: str, step: tuple[str, int], text: str, watch: Watch) -> None:
        sent, watch.sent[step] = watch.sent.get(step, ""), text
        for start in range(len(sent) if text.startswith(sent) else 0, len(text), PIECE_CHARACTERS):
            delta = {
                "type": "delta",
                "task_id": task_id,
                "key": step[0],
                "attempt": step[1],
                "offset": len(text[:start].encode("utf-16-le")) // 2,  # As JavaScript counts.
                "text": text[start : start + PIECE_CHARACTERS],
            }
            await tell_watchers(run_id, {"type": "run.delta", "task_id": task_id, "text": json.dumps(delta)})
