"""Keeps a request that is sent twice from being paid for twice."""

import asyncio
import hashlib
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from channels.db import database_sync_to_async
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from editor.api.errors import Refusal
from runs import controls
from runs.engine.status import RunStatus
from runs.events import announce_control
from runs.following import ADVANCING
from runs.models import Call, Deed, Publication, Run
from runs.models.action import record
from runs.serving.publishing import Launch

RETRY_WINDOW = timedelta(minutes=15)  # OpenAI's SDKs give up on a request after ten.
UNANSWERED_WINDOW = timedelta(hours=1)
SERVING_SINCE = timezone.now()


@dataclass
class Claim:
    """A request's claim to a run. With a key, the key alone says which run is its own.

    Clients of a model or a tool send no key. One that `waits_on` a publication gets the run of an identical
    request if that was never answered, or if the client says that it `is_retry`.
    """

    user: Any
    content: Any
    key: str | None = None
    waits_on: Publication | None = None
    is_retry: bool = False

    def __post_init__(self) -> None:
        if self.key is not None and not re.fullmatch(r"[ -~]{1,255}", self.key):
            raise Refusal("An Idempotency-Key must be 1 to 255 ASCII characters, such as a UUID.", "bad_key")
        self.digest = hashlib.sha256(json.dumps(self.content, sort_keys=True).encode()).hexdigest()

    def start(self, plan: Callable[[], Launch]) -> tuple[Run, bool]:
        """The run, and whether an earlier request started it."""
        if self.key is None and not self.waits_on:
            launch = plan()
            with transaction.atomic():
                return launch(), False
        launch_if_first = None if self._earlier() else plan()  # Planning can be slow, so it holds no lock.
        with transaction.atomic():
            # Of two twins that arrive at once, the second waits here and then finds the first.
            User.objects.select_for_update(no_key=True).values("pk").get(pk=self.user.pk)
            if earlier := self._earlier():
                return self._join(earlier), True
            run = (launch_if_first or plan())()
            listeners = int(bool(self.waits_on))
            Call.objects.create(
                run=run, user=self.user, key=self.key, digest=self.digest, listeners=listeners
            )
            return run, False

    def _earlier(self) -> Call | None:
        calls = Call.objects.filter(user=self.user, key=self.key)
        if self.key is not None:
            call = calls.first()
            if call and call.digest != self.digest:
                message = "This Idempotency-Key was used for a different request. Use a new key for each."
                raise Refusal(message, "key_reused", 422)
            return call
        assert self.waits_on
        calls = calls.filter(digest=self.digest).order_by("answered", "listeners", "-seen_at")
        # A server that was killed never counted its connections out.
        calls.filter(listeners__gt=0, seen_at__lt=SERVING_SINCE).update(listeners=0)
        if self.is_retry and (call := calls.filter(within(RETRY_WINDOW)).first()):
            return call
        unanswered = calls.filter(answered=False, listeners=0, run__version=self.waits_on.version_id)
        hopeless = Q(run__status__in=[RunStatus.FAILED, RunStatus.CANCELLED])
        return unanswered.filter(within(UNANSWERED_WINDOW), ~hopeless).first()

    def _join(self, call: Call) -> Run:
        if self.waits_on:
            run, this = controls.lock(call.run_id), Call.objects.filter(pk=call.pk)
            if this.filter(hung_up=True).exists() and not run.finished_at:
                with suppress(Refusal):  # The caller is then told why it stands still.
                    controls.resume(run.id, self.user)
            this.update(listeners=F("listeners") + 1, hung_up=False, seen_at=timezone.now())
        return Run.objects.with_names().get(id=call.run_id)


def within(window: timedelta) -> Q:
    since = timezone.now() - window
    alive = Q(run__status__in=[*ADVANCING, RunStatus.WAITING])
    return alive | Q(seen_at__gt=since) | Q(run__finished_at__gt=since)


@dataclass
class Visit:
    answered: bool = False


@asynccontextmanager
async def attending(run: Run) -> AsyncIterator[Visit]:
    """For the connection of a claim that waits. If the last one leaves early, the run stops spending."""
    visit = Visit()

    async def end_visit() -> None:
        if paused := await leave(run, visit):
            await announce_control(paused)

    try:
        await announce_control(run)
        yield visit
    finally:
        await asyncio.shield(end_visit())


@database_sync_to_async
@transaction.atomic
def leave(started: Run, visit: Visit) -> Run | None:
    run = Run.objects.select_for_update().filter(id=started.id).first()
    call = Call.objects.filter(run=started.id).first()
    if not run or not call:
        return None
    call.listeners, call.seen_at = max(0, call.listeners - 1), timezone.now()
    call.answered |= visit.answered
    # Whoever sends a key means to come back.
    call.hung_up = not (call.listeners or call.key or run.request) and run.status in ADVANCING
    call.save()
    if not call.hung_up:
        return None
    record(run, call.user, Deed.PAUSED, note="by hanging up before the answer came")
    return controls.pause(run.id)
