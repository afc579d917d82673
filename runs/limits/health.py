"""What a provider's answers say about how hard it may be pressed."""

import math
import time

from runs.limits.quota import Obstacle

FAILURES_TO_AIL = 5
FIRST_PROBE_SECONDS = 0.25
LONGEST_PROBE_SECONDS = 4
HOLD_SECONDS = 1  # After a 429 that names no wait.
LONGEST_HOLD_SECONDS = 60  # A longer wait is about one model's daily quota, not about every caller.
DOUBLING_SECONDS = 10
FORGET_SECONDS = 120


class Health:
    """A 429 halves the calls in flight, which then grow back. A run of failures lets calls through one by one."""

    def __init__(self) -> None:
        self.successes = 0
        self._cap, self._failures = math.inf, 0
        self._not_before = self._cut_at = self._troubled_at = -math.inf

    @property
    def is_good(self) -> bool:
        if time.monotonic() - self._troubled_at > FORGET_SECONDS:
            self._cap, self._failures = math.inf, 0
        return self._cap == math.inf and self._failures < FAILURES_TO_AIL

    def obstacle(self, in_flight: int) -> Obstacle | None:
        if self.is_good:
            return None
        why = "which is failing, so it is tried sparingly" if self._is_ailing else "which asked to slow down"
        if (seconds := self._not_before - time.monotonic()) > 0:
            return Obstacle(why, seconds)
        return Obstacle(why, DOUBLING_SECONDS / 10) if in_flight + 1 > self._cap_now() else None

    def started(self) -> None:
        if self._is_ailing:
            doublings = min(self._failures - FAILURES_TO_AIL, 10)
            probe_at = time.monotonic() + min(FIRST_PROBE_SECONDS * 2**doublings, LONGEST_PROBE_SECONDS)
            self._not_before = max(self._not_before, probe_at)  # A Retry-After may ask for longer.

    def succeeded(self) -> None:
        if self._is_ailing and self._cap == math.inf:
            self._not_before = -math.inf
        self.successes += 1
        self._failures = 0
        self._cap += 1 / self._cap

    def idle(self) -> None:
        """With no call in flight or waiting, the crowd that was refused has gone."""
        if time.monotonic() >= self._not_before:
            self._cap = math.inf

    def failed(self) -> None:
        self._failures += 1
        self._troubled_at = time.monotonic()
        self.started()

    def refused(self, started_at: float, in_flight: int, asked_seconds: float | None) -> None:
        now = self._troubled_at = time.monotonic()
        if started_at >= self._cut_at:  # Calls that were refused together count as one refusal.
            self._cap, self._cut_at = max(1, min(self._cap_now(), in_flight) / 2), now
        hold = (
            HOLD_SECONDS if asked_seconds is None or asked_seconds > LONGEST_HOLD_SECONDS else asked_seconds
        )
        self._not_before = max(self._not_before, now + hold)

    @property
    def _is_ailing(self) -> bool:
        return self._failures >= FAILURES_TO_AIL

    def _cap_now(self) -> float:
        """It also grows with time, since a few long calls would take minutes to raise it."""
        quiet = min(time.monotonic() - self._cut_at, FORGET_SECONDS)
        return self._cap * math.pow(2, quiet // DOUBLING_SECONDS)
