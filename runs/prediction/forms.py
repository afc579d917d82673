"""How each type of task arranges its model calls, as far as its settings tell."""

from functools import lru_cache
from itertools import cycle
from typing import NamedTuple

from editor.graph.task_types import Task


class Form(NamedTuple):
    pattern: tuple[
        int, ...
    ]  # How many calls go side by side in each stage. It repeats for as long as needed.
    usual_calls: int


ONE_CALL = Form((1,), 1)


def form_of(task: Task) -> Form:
    if task.type == "SINGLE" and task.votes > 1:
        return Form((task.votes,), task.votes)
    if task.type == "DELIBERATION":
        rules, speakers = task.deliberation, max(1, len(task.deliberation.participants))
        return Form(
            (speakers, 1) if rules.order == "parallel" else (1,), rules.max_rounds * (speakers + 1) + 1
        )
    if task.type == "TEAM":  # The leader's plan, one assignment for each member, the review and the answer.
        members = max(1, len(task.team.members))
        return Form((1, members), members + 3)
    return ONE_CALL


@lru_cache(maxsize=1024)
def stages_of(pattern: tuple[int, ...], calls: int) -> tuple[int, ...]:
    stages, widths = [], cycle(pattern)
    while calls > 0:
        stages.append(min(next(widths), calls))
        calls -= stages[-1]
    return tuple(stages)
