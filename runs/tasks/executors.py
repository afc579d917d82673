"""The function that runs each type of task. Each works over journal steps, so it is safe to run again."""

from collections.abc import Awaitable, Callable
from typing import Any

from editor.graph.prompts import TaskResult
from runs.tasks.debate import run_debate
from runs.tasks.deciding import run_approval, run_check, run_condition
from runs.tasks.planner import run_planner
from runs.tasks.reshaping import run_template, run_tool
from runs.tasks.scope import Scope
from runs.tasks.single import run_single
from runs.tasks.subgraph import run_subgraph
from runs.tasks.team import run_team

EXECUTORS: dict[str, Callable[[Scope, Any], Awaitable[TaskResult]]] = {
    "SINGLE": run_single,
    "DELIBERATION": run_debate,
    "TEAM": run_team,
    "TEMPLATE": run_template,
    "TOOL": run_tool,
    "CONDITION": run_condition,
    "CHECK": run_check,
    "APPROVAL": run_approval,
    "SUBGRAPH": run_subgraph,
    "PLANNER": run_planner,
}


async def execute(scope: Scope) -> TaskResult:
    experience = scope.run.experience
    return await (experience.execute(scope, by_type) if experience else by_type(scope))


async def by_type(scope: Scope) -> TaskResult:
    return await EXECUTORS[scope.task.type](scope, scope.task)
