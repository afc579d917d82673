"""How a person wants one run to differ from a plain one. The run stores it, so that any worker obeys it."""

from pydantic import BaseModel

from runs.models import Run


class Steering(BaseModel):
    fresh: list[str] = []  # Tasks that may reuse nothing.
    faithful: bool = False  # A fork sees what its source recalled and chose, rather than looking again.
    rehearsed: bool = False  # A replay's recording is of a rehearsal.
    pins: dict[str, str] = {}
    corrections: dict[str, str] = {}  # Results that a person wrote for a fork.
    alone: str = ""  # The one task to run. The others were given results, or are left out.
    up_to: str = ""  # The run pauses once this task has ended.
    only: list[str] | None = None  # The run pauses once these have ended.
    passed: list[str] = []  # Breakpoints at which the run has already paused.

    @classmethod
    def of(cls, run: Run) -> "Steering":
        return cls.model_validate(run.steering)


def steer(run: Run, **changes: object) -> None:
    run.steering = Steering.model_validate(run.steering | changes).model_dump(exclude_defaults=True)
