"""What any type of task can be wrapped in: `for_each`, `repeat` and `summary_limit`."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from editor.graph.output_schemas import parse_json
from editor.graph.problems import quoted
from editor.graph.prompts import ANYTHING, TaskResult
from editor.graph.routing import is_routed
from editor.graph.templates.values import NOTHING, as_text
from runs.engine.stops import AwaitingPerson, TaskError
from runs.llm.gateway import Allowance
from runs.models import PartKind
from runs.tasks.condensing import condense
from runs.tasks.deciding import holds
from runs.tasks.scope import FAILURES, Scope, together

Work = Callable[[Scope], Awaitable[TaskResult]]

BYTES_PER_TOKEN = 4


async def with_loops(work: Work, scope: Scope) -> TaskResult:
    task = scope.task
    work = partial(repeating, work) if task.repeat else work
    result = await (mapping(work, scope) if task.for_each.strip() else work(scope))
    if task.summary_limit and len(result.summary.encode()) > task.summary_limit * BYTES_PER_TOKEN:
        row = scope.part_row(
            "condensed",
            PartKind.CONDENSED,
            f"Condensed to {task.summary_limit:,} tokens",
            whole=result.summary,
        )
        return TaskResult((await scope.part(row, partial(shorten, result.summary))).summary, result.data)
    return result


async def shorten(text: str, scope: Scope) -> TaskResult:
    agents, task = scope.graph.agents, scope.task
    # A routed task may have had many agents, one for each item.
    spare = scope.graph.document.routing.default_agent or next(iter(agents))
    agent = agents[spare if is_routed(task) else task.agent_ids()[-1]]
    size = f"at most {task.summary_limit} tokens"
    return TaskResult(
        await condense(scope, scope.path("condense"), agent, text, Allowance(task.timeout_seconds), size)
    )


async def repeating(work: Work, scope: Scope) -> TaskResult:
    assert scope.task.repeat
    until, limit, previous = scope.task.repeat.until, scope.task.repeat.max, NOTHING
    for number in range(1, limit + 1):
        scope.report(f"pass {number} of {limit}")
        scope = scope.seeing(previous=previous)
        result = await scope.part(scope.part_row(f"pass-{number}", PartKind.PASS, f"Pass {number}"), work)
        previous = result.as_value()
        try:
            done = holds(scope.seeing(result=previous), until, "repeat.until")
        except FAILURES:
            if not scope.rehearsal:
                raise
            done = True
        if done:
            scope.explain(f"{until} held after pass {number}.")
            return result
    scope.explain(f"Stopped at its limit of {limit} passes, though {until} did not hold.")
    return result


async def mapping(work: Work, scope: Scope) -> TaskResult:
    items, results = items_of(scope), {}
    waiting, failed = False, False
    queue = enumerate(items)
    scope.run.count_items(scope, len(items))

    async def lane() -> None:
        nonlocal waiting, failed
        for index, item in queue:
            await asyncio.sleep(0)  # Items with no model never wait, and would hold up the server's pages.
            if failed:  # With a wrong key, say, the rest would only fail in the same way.
                return
            scope.run.driver.stop_if_pausing()
            row = scope.part_row(
                f"item-{index + 1}", PartKind.ITEM, as_text(item)[:200], index=index, count=len(items)
            )
            try:
                results[index] = await scope.seeing(item=item, index=index).part(row, work)
            except AwaitingPerson:
                waiting = True
            except TaskError as error:
                failed = True
                raise TaskError(f"Item {index + 1:,} of {len(items):,} failed: {error}") from None
            scope.report(f"{len(results):,} of {len(items):,}")

    scope.report(f"0 of {len(items):,}")
    # More lanes than slots, so that items which are in a tool or a backoff leave no slot idle.
    await together(lane() for _ in range(min(len(items), 2 * scope.graph.document.max_concurrency)))
    if waiting:
        raise AwaitingPerson
    ordered = [results[index] for index in range(len(items))]
    data = [result.summary if result.data is None else result.data for result in ordered]
    if ordered and all(result.data is not None for result in ordered):
        return TaskResult(json.dumps(data, ensure_ascii=False, indent=2), data)
    return TaskResult("\n\n".join(result.summary for result in ordered), data)


def items_of(scope: Scope) -> list[Any]:
    try:
        return listed(scope.value(scope.task.for_each, "for_each"), scope.task.for_each)
    except FAILURES as error:
        if not scope.rehearsal:
            raise
        scope.explain(f"The rehearsal made up two items, because on stand-in answers: {error}")
        return [ANYTHING, ANYTHING]


def listed(value: Any, expression: str) -> list[Any]:
    if isinstance(value, str):
        with suppress(ValueError):
            value = parse_json(value) if value.strip() else []
    if not isinstance(value, list):
        raise TaskError(
            f"for_each needs a list, but {quoted(expression)} gave {quoted(as_text(value))}. "
            "Name a list in an output schema, or split text with .splitlines()."
        )
    return value
