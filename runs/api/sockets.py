"""Pushes a run's events to the browser."""

import asyncio
import json
from contextlib import aclosing
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db import InterfaceError, OperationalError

from runs.following import Follower, NoAccess, event_number, readable_runs

NO_ACCESS = 4403
TRY_LATER = 4503


class RunSocket(AsyncWebsocketConsumer):
    channel_layer_alias = "none"  # The follower has the channel.
    relaying: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        after = parse_qs(self.scope["query_string"].decode(errors="replace")).get("after", [""])[0]
        readable = readable_runs(self.scope["user"], session_key=self.scope["session"].session_key)
        self.follower = Follower(self.scope["url_route"]["kwargs"]["run_id"], readable, event_number(after))
        await self.accept()  # First, because a browser is told no close code for a refused handshake.
        self.relaying = asyncio.create_task(self.relay())

    async def disconnect(self, code: int) -> None:
        if self.relaying:
            self.relaying.cancel()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            watched = json.loads(text_data or "")["watch"]
        except (ValueError, LookupError, TypeError, RecursionError):
            return
        await self.follower.watch(watched if isinstance(watched, str) else None)

    async def relay(self) -> None:
        try:
            async with aclosing(self.follower.news()) as stream:
                async for news in stream:
                    if news.text:
                        await self.send(news.text)
        except NoAccess:
            await self.close(NO_ACCESS)
        except (InterfaceError, OperationalError):
            await self.close(TRY_LATER)  # The page connects again, and catches up from its last event.
