"""One module for each task type. Each is a plain function over journal steps, safe to run again."""

from collections.abc import Awaitable, Callable
from typing import Any

from editor.graph.prompts import TaskResult
from runs.tasks.context import RunContext
from runs.tasks.single import run_single

EXECUTORS: dict[str, Callable[[RunContext, Any], Awaitable[TaskResult]]] = {"SINGLE": run_single}
