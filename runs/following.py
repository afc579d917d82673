"""Gives one reader a run's events, in order and with no gaps. Between reads it holds no thread or connection."""

import asyncio
import itertools
import math
import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any, ClassVar, Literal, NamedTuple
from uuid import UUID

from channels.db import database_sync_to_async
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models import Exists, QuerySet
from django.db.models.functions import Now
from knox.models import AuthToken

from runs.engine.status import RunStatus
from runs.events import layer, tell_worker, watchers_of
from runs.models import Event, Run
from runs.models.run import RunQuerySet

RECONCILE_SECONDS = 0.5
LONGEST_TICK_SECONDS = 2  # A watch lapses unless it is renewed.
LONGEST_RECONCILE_SECONDS = 10
TICKS_BETWEEN_RESENDS = 6
PAGE_SIZE = 200
ADVANCING = (RunStatus.QUEUED, RunStatus.RUNNING)


class NoAccess(Exception):
    """The reader may not see the run, or may no longer."""


class News(NamedTuple):
    """A `tick` holds nothing, and comes at least every few seconds."""

    kind: Literal["event", "delta", "tick"]
    text: str = ""
    number: int = 0


class Follower:
    """`readable` is asked anew at every read. With `after` as None, the reader wants no events."""

    count: ClassVar[int] = 0  # The more followers there are, the less often each asks.

    def __init__(
        self, run_id: UUID, readable: QuerySet[Run], after: int | None, watched: str | None = None
    ) -> None:
        self.run_id, self.readable, self.last_event, self.watched = run_id, readable, after, watched
        self._holder, self._stopped, self._read_at, self._until = "", False, 0.0, math.inf

    async def watch(self, task_id: str | None) -> None:
        """Choose the task whose answer comes as deltas."""
        self.watched = task_id
        await self._renew_watch(from_start=True)

    async def until_stopped(self, seconds: float = math.inf) -> AsyncGenerator[News]:
        """Ends once the run has ended, or cannot advance without a person, or the time is up."""
        self._until = time.monotonic() + seconds
        async with aclosing(self.news()) as stream:
            async for news in stream:
                if news.kind == "tick" and (self._stopped or time.monotonic() >= self._until):
                    return
                yield news

    async def news(self) -> AsyncGenerator[News]:
        """A full layer drops the newest hints, and `swarm run` sends none, so the database is asked on a timer too."""
        channel, hints = await layer().new_channel(), asyncio.Queue[dict[str, Any]]()
        receiving = asyncio.create_task(self._receive(channel, hints))
        Follower.count += 1
        try:
            for tick in itertools.count():
                afresh = tick % TICKS_BETWEEN_RESENDS == 0
                if afresh:  # Redis may have been down before.
                    await layer().group_add(watchers_of(self.run_id), channel)
                if time.monotonic() >= self._read_at:
                    async for news in self._catch_up():
                        yield news
                yield News("tick")
                await self._renew_watch(from_start=afresh)
                async for news in self._hinted(hints):
                    yield news
        finally:
            Follower.count -= 1
            receiving.cancel()

    async def _receive(self, channel: str, hints: asyncio.Queue[dict[str, Any]]) -> None:
        """A task of its own, since the Redis layer closes a channel whose `receive` times out."""
        try:
            while True:
                hints.put_nowait(await layer().receive(channel))
        finally:
            await layer().group_discard(watchers_of(self.run_id), channel)

    async def _hinted(self, hints: asyncio.Queue[dict[str, Any]]) -> AsyncIterator[News]:
        """Ends at the next tick, or as soon as the database must be asked."""
        deadline = min(self._read_at, self._until, time.monotonic() + LONGEST_TICK_SECONDS)
        while True:
            try:
                async with asyncio.timeout(deadline - time.monotonic()):
                    hint = await hints.get()
            except TimeoutError:
                return
            if hint["type"] == "run.changed":
                break
            if hint["type"] == "run.delta":
                if hint["task_id"] == self.watched:
                    yield News("delta", hint["text"])
            elif self.last_event is not None and hint["number"] > self.last_event:
                if hint["number"] > self.last_event + 1:
                    break
                self.last_event += 1
                yield News("event", hint["text"], self.last_event)
        self._read_at = 0

    async def _renew_watch(self, *, from_start: bool) -> None:
        if self._holder and self.watched is not None:
            watch = {"run_id": str(self.run_id), "task_id": self.watched, "from_start": from_start}
            await tell_worker(self._holder, {"type": "watch.task", **watch})

    async def _catch_up(self) -> AsyncIterator[News]:
        while True:
            page = await self._read_page()
            for self.last_event, text in page:
                yield News("event", text, self.last_event)
            if len(page) < PAGE_SIZE:
                break
        pause = min(RECONCILE_SECONDS * (1 + Follower.count / 15), LONGEST_RECONCILE_SECONDS)
        self._read_at = time.monotonic() + pause

    @database_sync_to_async
    def _read_page(self) -> list[tuple[int, str]]:
        row = self.readable.filter(id=self.run_id).values_list("holder", "last_event", "status").first()
        if row is None:
            raise NoAccess
        self._holder, newest, status = row
        self._stopped = status not in ADVANCING
        if self.last_event is None or newest <= self.last_event:
            return []
        events = Event.objects.filter(run_id=self.run_id, number__gt=self.last_event).order_by("number")
        return list(events.values_list("number", "text")[:PAGE_SIZE])


def readable_runs(user: Any, *, session_key: str | None = None, token: Any = None) -> RunQuerySet:
    """What the user may see, for as long as the account is unchanged and the session or token holds."""
    if not user.is_authenticated:
        return Run.objects.none()
    same = User.objects.filter(pk=user.pk, is_active=True, is_superuser=user.is_superuser)
    if token:
        same = same.filter(Exists(AuthToken.objects.filter(pk=token.pk).exclude(expiry__lte=Now())))
    else:
        session = Session.objects.filter(session_key=session_key, expire_date__gt=Now())
        same = same.filter(Exists(session), password=user.password)
    return Run.objects.visible_to(user).filter(Exists(same))


def event_number(text: str) -> int:
    """What a reader says that it last got. Anything else means the start."""
    return int(text) if text.isdecimal() and len(text) < 18 else 0
