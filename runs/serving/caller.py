"""Who waits for a run. It outlives the request's turn in Django."""

from channels.db import database_sync_to_async
from django.conf import settings
from rest_framework.request import Request

from runs.following import Follower, NoAccess, readable_runs
from runs.models import Run
from runs.serving.outcomes import RunOutcome, outcome_of


class Caller:
    def __init__(self, request: Request) -> None:
        self.user = request.user
        self.origin: str = settings.SWARM_PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
        self._readable = readable_runs(self.user, session_key=request.session.session_key, token=request.auth)

    def follow(self, run: Run, after: int | None = None, watched: str | None = None) -> Follower:
        return Follower(run.id, self._readable, after, watched)

    @database_sync_to_async
    def outcome(self, started: Run) -> tuple[Run, RunOutcome]:
        if run := self._readable.with_names().filter(id=started.id).first():
            return run, outcome_of(run, self.origin)
        raise NoAccess
