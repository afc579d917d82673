"""Runs, tasks and steps in the terms of OpenTelemetry's GenAI conventions."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from editor.models import Graph
from runs.models import Run, Standing, Step, StepKind, StepStatus, TaskPart
from runs.monitoring.identifiers import span_id_of
from runs.monitoring.news import News, Row, key_of
from runs.monitoring.span_content import content_of

OPERATION = "gen_ai.operation.name"
# Any other provider goes by the name that it has here.
PROVIDERS_BY_HOST = {
    "api.openai.com": "openai",
    "api.anthropic.com": "anthropic",
    "api.deepseek.com": "deepseek",
    "api.groq.com": "groq",
    "api.mistral.ai": "mistral_ai",
    "api.x.ai": "x_ai",
    "generativelanguage.googleapis.com": "gcp.gemini",
}
MEMORY_OPERATIONS: dict[str, str] = {StepKind.RECALL: "search_memory", StepKind.REMEMBER: "upsert_memory"}


@dataclass
class Span:
    name: str
    id: int
    parent_id: int | None
    start: datetime
    end: datetime
    attributes: dict[str, Any]
    error: str = ""
    is_client: bool = False


def id_in(run: Run, *path: str | int) -> int:
    """A run that is resumed after it has ended gets new spans, since those that it had are sent already."""
    return span_id_of(run.id, str(run.reopened_at or ""), *path)


def common(row: Run | Row) -> dict[str, Any]:
    error_type = "_OTHER" if row.status == "failed" else None
    return {"swarm.status": str(row.status), "swarm.cost_usd": row.cost_usd or None, "error.type": error_type}


def run_span(run: Run) -> Span:
    assert run.finished_at
    name = Graph.objects.values_list("name", flat=True).get(id=run.graph_id)
    attributes = common(run) | {OPERATION: "invoke_workflow", "gen_ai.workflow.name": name}
    attributes["swarm.graph.id"] = str(run.graph_id)
    first = span_id_of(run.id, "") if run.reopened_at else None
    start = run.reopened_at or run.created_at
    return Span(f"invoke_workflow {name}", id_in(run), first, start, run.finished_at, attributes, run.reason)


def task_span(run: Run, row: Standing, start: datetime, end: datetime) -> Span:
    task_id, key, _ = key_of(row)
    attributes = common(row) | {"swarm.task.id": task_id, "swarm.part.key": key}
    if isinstance(row, TaskPart):
        name, parent = str(row.kind), id_in(run, task_id, row.parent)
    else:
        name, parent = f"task {task_id}", id_in(run)
    if row.agent_id:
        name = f"invoke_agent {row.agent_id}"
        attributes |= {OPERATION: "invoke_agent", "gen_ai.agent.name": row.agent_id}
    return Span(name, id_in(run, task_id, key or ""), parent, start, end, attributes, row.error)


def call_attributes(run: Run, step: Step) -> dict[str, Any]:
    request = step.request
    addresses = {pin["provider"]: pin["base_url"] for pin in run.agent_models.values()}
    server = urlsplit(addresses.get(request["provider"], ""))
    attributes = {
        OPERATION: "chat",
        "gen_ai.provider.name": PROVIDERS_BY_HOST.get(server.hostname or "", request["provider"]),
        "gen_ai.request.stream": True,
        **{f"gen_ai.request.{name}": request.get(name) for name in ("model", "temperature", "max_tokens")},
        "gen_ai.output.type": "json" if "response_format" in request else None,
        "gen_ai.usage.input_tokens": step.input_tokens,
        "gen_ai.usage.output_tokens": step.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": step.cached_tokens or None,
    }
    if server.hostname:
        port = server.port or (443 if server.scheme == "https" else 80)
        attributes |= {"server.address": server.hostname, "server.port": port}
    return attributes


def step_span(run: Run, step: Step, start: datetime, end: datetime) -> Span:
    parent = id_in(run, step.task_id, step.part)
    span_id = id_in(run, step.task_id, step.key, step.attempt)
    span = Span(str(step.kind), span_id, parent, start, end, common(step), step.error)
    span.attributes |= {"swarm.task.id": step.task_id, "swarm.step.key": step.key}
    span.attributes |= {"swarm.step.attempt": step.attempt, "gen_ai.agent.name": step.agent_id or None}
    if step.status == StepStatus.FAILED:
        span.attributes["error.type"] = step.error_type or "_OTHER"
    if step.reused:  # Nothing was called, so it must not count as a call.
        span.name = f"reuse {step.kind}"
    elif step.kind == StepKind.MODEL:
        span.name, span.is_client = f"chat {step.request['model']}", not run.rehearsal
        span.attributes |= call_attributes(run, step)
    elif step.kind == StepKind.TOOL:
        tool = step.request["tool"]
        span.name = f"execute_tool {tool}"
        span.attributes |= {
            OPERATION: "execute_tool",
            "gen_ai.tool.name": tool,
            "gen_ai.tool.type": "function",
        }
        if step.result and step.result["failed"]:
            span.attributes["error.type"], span.error = "ToolError", step.result["text"]
    elif step.kind in MEMORY_OPERATIONS:
        span.name = span.attributes[OPERATION] = MEMORY_OPERATIONS[step.kind]
    return span


def spans_of(news: News, *, with_content: bool) -> Iterator[Span]:
    run, spans = news.run, []
    secrets = None
    if with_content and (news.rows or news.run_ended):
        from runs.recording.secrets import Secrets

        secrets = Secrets()
    for row in news.rows:
        if row.started_at and (end := row.finished_at or run.finished_at):
            start = min(end, max(row.started_at, run.reopened_at or row.started_at))
            span = (
                step_span(run, row, start, end) if isinstance(row, Step) else task_span(run, row, start, end)
            )
            if secrets and isinstance(row, Step) and not row.reused:
                content = secrets.masked(content_of(row, news.messages))
                span.attributes |= {
                    name: json.dumps(each, ensure_ascii=False) for name, each in content.items()
                }
            spans.append(span)
    for span in [*spans, *([run_span(run)] if news.run_ended else [])]:
        span.error = secrets.masked(span.error) if secrets else ""  # An error can quote a prompt.
        attributes = span.attributes | {"swarm.run.id": str(run.id), "swarm.run.kind": run.kind}
        span.attributes = {name: value for name, value in attributes.items() if value is not None}
        yield span
