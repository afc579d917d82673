"""Pushes a run's events to the browser, in order and with no gaps."""

import asyncio
import itertools
import json
from contextlib import suppress
from typing import Any, ClassVar
from urllib.parse import parse_qs
from uuid import UUID

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import InterfaceError, OperationalError
from django.db.models import Exists
from django.utils import timezone

from runs.events import tell_worker, watchers_of
from runs.models import Event, Run

NO_ACCESS = 4403
TRY_LATER = 4503
RECONCILE_SECONDS = 0.5
TICKS_BETWEEN_RESENDS = 6
TICKS_BETWEEN_SESSION_CHECKS = 2
PAGE_SIZE = 200


class RunSocket(AsyncWebsocketConsumer):
    last_event = 0
    holder = ""
    watched: str | None = None
    ticker: asyncio.Task[None] | None = None
    tickers: ClassVar[set[asyncio.Task[None]]] = (
        set()
    )  # The more sockets there are, the less often each asks.

    async def connect(self) -> None:
        self.run_id: UUID = self.scope["url_route"]["kwargs"]["run_id"]
        self.sending = asyncio.Lock()
        after = parse_qs(self.scope["query_string"].decode(errors="replace")).get("after", [""])[0]
        self.last_event = int(after) if after.isdecimal() and len(after) < 18 else 0
        await self.accept()  # First, because a browser is told no close code for a refused handshake.
        if await self.catch_up():
            self.groups = [watchers_of(self.run_id)]  # Channels leaves these on disconnect.
            await self.channel_layer.group_add(self.groups[0], self.channel_name)
            self.ticker = asyncio.create_task(self.reconcile())
            self.tickers.add(self.ticker)
            self.ticker.add_done_callback(self.tickers.discard)

    async def disconnect(self, code: int) -> None:
        if self.ticker:
            self.ticker.cancel()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            watched = json.loads(text_data or "")["watch"]
        except (ValueError, LookupError, TypeError, RecursionError):
            return
        self.watched = watched if isinstance(watched, str) else None
        await self.renew_watch(from_start=True)

    async def run_event(self, message: dict[str, Any]) -> None:
        async with self.sending:
            if message["number"] == self.last_event + 1:
                self.last_event += 1
                await self.send(message["text"])
        if message["number"] > self.last_event:
            await self.catch_up()

    async def run_changed(self, _: dict[str, Any]) -> None:
        await self.catch_up()

    async def run_delta(self, message: dict[str, Any]) -> None:
        if message["task_id"] == self.watched:
            await self.send(message["text"])

    async def reconcile(self) -> None:
        """A full layer drops the newest messages, and `swarm run` sends none, so neither leaves a gap to notice."""
        for tick in itertools.count():
            with suppress(
                InterfaceError, OperationalError
            ):  # Catching up meets the same, and closes the socket.
                if tick % TICKS_BETWEEN_SESSION_CHECKS == 0 and not await self.is_still_signed_in():
                    await self.close(NO_ACCESS)
                    return
            if not await self.catch_up():
                return
            if tick % TICKS_BETWEEN_RESENDS == 1:  # Redis may have been down when the socket opened.
                await self.channel_layer.group_add(self.groups[0], self.channel_name)
            await self.renew_watch(from_start=tick % TICKS_BETWEEN_RESENDS == 0)
            await asyncio.sleep(RECONCILE_SECONDS * min(1 + len(self.tickers) / 15, 4))

    async def renew_watch(self, *, from_start: bool) -> None:
        if self.holder and self.watched is not None:
            watch = {"run_id": str(self.run_id), "task_id": self.watched, "from_start": from_start}
            await tell_worker(self.holder, {"type": "watch.task", **watch})

    async def catch_up(self) -> bool:
        """Send all that the database has. Closes the socket, and returns False, if it may not or cannot."""
        async with self.sending:
            try:
                while page := await self.read_page():
                    for self.last_event, text in page:
                        await self.send(text)
                    if len(page) < PAGE_SIZE:
                        break
            except (InterfaceError, OperationalError):
                await self.close(TRY_LATER)  # The page connects again, and catches up from its last event.
                return False
        if page is None:
            await self.close(NO_ACCESS)
        return page is not None

    @database_sync_to_async
    def is_still_signed_in(self) -> bool:
        """The scope holds the user as they were when the socket opened."""
        user, key = self.scope["user"], self.scope["session"].session_key
        session = Session.objects.filter(session_key=key, expire_date__gt=timezone.now())
        same = {name: getattr(user, name) for name in ("pk", "password", "is_superuser")}
        return User.objects.filter(Exists(session), is_active=True, **same).exists()

    @database_sync_to_async
    def read_page(self) -> list[tuple[int, str]] | None:
        runs = Run.objects.visible_to(self.scope["user"])
        if (row := runs.filter(id=self.run_id).values_list("holder", "last_event").first()) is None:
            return None
        self.holder, newest = row
        if newest <= self.last_event:
            return []
        events = Event.objects.filter(run_id=self.run_id, number__gt=self.last_event).order_by("number")
        return list(events.values_list("number", "text")[:PAGE_SIZE])
