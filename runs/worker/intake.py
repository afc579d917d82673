"""Which of the waiting runs a worker takes: its share of them, oldest first."""

import math
import os
import socket
import time
from collections.abc import Iterator, Mapping
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from runs.clock import database_now
from runs.engine.status import RunStatus
from runs.models import Presence, Run
from runs.worker import apart, leases

MOST_AT_A_LOOK = 20  # The runs that it holds commit nothing meanwhile.
PRESENCE_SECONDS = 2
PASSED_OVER_SECONDS = 3  # Then a run is anybody's, since the worker whose turn it is may be stuck.


class Intake:
    """Used on the writer's thread."""

    def __init__(self, channel: str) -> None:
        self._channel, self._shared = channel, bool(settings.SWARM_REDIS_URL)
        self.workers = 1
        self._seen_at = -math.inf
        self._passed_over: dict[UUID, float] = {}

    def take(self, held: Mapping[UUID, Run], *, take_over: bool) -> list[Run]:
        """With `take_over`, also runs whose lease has lapsed."""
        if self._shared and time.monotonic() - self._seen_at > PRESENCE_SECONDS:
            self._show_presence()
        return leases.claim_all(self._channel, list(held), partial(self._choose, held, take_over))

    def leave(self) -> None:
        if self._shared:
            Presence.objects.filter(channel=self._channel).delete()

    def _show_presence(self) -> None:
        now = database_now()
        if not Presence.objects.filter(channel=self._channel).update(seen_at=now):
            Presence.objects.filter(seen_at__lt=now - timedelta(hours=1)).delete()
            Presence(
                self._channel, socket.gethostname(), os.getpid(), settings.SWARM_KEY_FINGERPRINT, now
            ).save()
        self._seen_at, self.workers = time.monotonic(), max(1, Presence.objects.alive().count())

    def _choose(self, held: Mapping[UUID, Run], take_over: bool, unheld: QuerySet[Run]) -> Iterator[UUID]:
        places = apart.PLACES - sum(apart.places_for(run.crashes) for run in held.values())
        if not take_over:
            unheld = unheld.filter(status=RunStatus.QUEUED)
        room = min(MOST_AT_A_LOOK, settings.SWARM_WORKER_RUNS - len(held))
        rows = apart.that_fit(unheld, places).values_list("id", "crashes", "status")[: max(0, room)]
        waiting = [(run_id, crashes + (status == RunStatus.RUNNING)) for run_id, crashes, status in rows]
        now = time.monotonic()
        self._passed_over = {run_id: self._passed_over.get(run_id, now) for run_id, _ in waiting}
        share = self._share() - len(held) if waiting and self._shared else room
        for run_id, crashes in waiting:
            is_due = share > 0 or now - self._passed_over[run_id] > PASSED_OVER_SECONDS
            if is_due and apart.places_for(crashes) <= places:
                share, places = share - 1, places - apart.places_for(crashes)
                yield run_id

    def _share(self) -> int:
        self.workers = max(1, Presence.objects.alive().count())
        going = Run.objects.filter(status__in=[RunStatus.QUEUED, RunStatus.RUNNING])
        return math.ceil(going[: self.workers * settings.SWARM_WORKER_RUNS].count() / self.workers)
