"""TEMPLATE and TOOL: the tasks that work on data with no model."""

import json
from contextlib import suppress
from typing import Any

from editor.graph.output_schemas import parse_json
from editor.graph.problems import quoted
from editor.graph.prompts import TaskResult
from editor.graph.schema import Agent
from editor.graph.task_types import TemplateTask, ToolTask
from editor.graph.templates.syntax import bare_expression
from editor.graph.templates.values import Nothing
from runs.llm.gateway import Allowance
from runs.tasks.scope import Scope


def with_data(text: str) -> TaskResult:
    """A text that is a JSON list or object has fields, as a structured answer does."""
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError):
            return TaskResult(text, parse_json(text))
    return TaskResult(text)


def of_any_shape(text: str, scope: Scope) -> TaskResult:
    """No schema says what fields it has, so in a rehearsal it stands in for a result with any."""
    result = with_data(text)
    return TaskResult(Nothing(text)) if scope.rehearsal and result.data is None else result


async def run_template(scope: Scope, task: TemplateTask) -> TaskResult:
    return of_any_shape(scope.text(task.template, "template"), scope)


async def run_tool(scope: Scope, task: ToolTask) -> TaskResult:
    toolbox, key = scope.run.toolbox, scope.path("tool")
    caller = Agent.model_construct(id="", tools=[task.tool])
    declared = await toolbox.definitions(caller)
    fields = declared[0]["function"]["parameters"].get("properties", {}) if declared else {}
    arguments = {name: filled(scope, value, fields.get(name, {})) for name, value in task.arguments.items()}
    allowance = Allowance(task.timeout_seconds)
    result = await toolbox.use(scope.account, key, caller, task.tool, json.dumps(arguments), allowance)
    if result["failed"] and not scope.rehearsal:
        raise scope.run.journal.reject(
            scope.account.id, key, f"The tool {quoted(task.tool)} failed: {result['text']}"
        )
    return of_any_shape(result["text"], scope)


def filled(scope: Scope, value: Any, declared: dict[str, Any]) -> Any:
    """An argument that is one `{{ … }}` keeps its type, unless the tool takes text there."""
    if isinstance(value, dict):
        return {name: filled(scope, item, {}) for name, item in value.items()}
    if isinstance(value, list):
        return [filled(scope, item, {}) for item in value]
    takes_text = any(option.get("type") == "string" for option in declared.get("anyOf", [declared]))
    if not isinstance(value, str):
        return json.dumps(value) if takes_text and value is not None else value
    if takes_text or bare_expression(value) == value:
        return scope.text(value, "arguments")
    return scope.value(value, "arguments")
