"""Prompts, answers and tools' arguments as the GenAI conventions lay them out. Sent only when asked for."""

from collections.abc import Mapping
from typing import Any

from runs.models import Step, StepKind, StepStatus


def text_parts(kind: str, text: str | None) -> list[dict[str, Any]]:
    return [{"type": kind, "content": text}] if text else []


def call_part(call_id: str | None, function: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "tool_call", "id": call_id, "name": function["name"], "arguments": function["arguments"]}


def input_message(body: Mapping[str, Any]) -> dict[str, Any]:
    if body["role"] == "tool":
        parts = [{"type": "tool_call_response", "id": body["tool_call_id"], "response": body["content"]}]
    else:
        calls = [call_part(call["id"], call["function"]) for call in body.get("tool_calls", ())]
        parts = text_parts("text", body.get("content")) + calls
    return {"role": body["role"], "parts": parts}


def output_message(step: Step) -> dict[str, Any]:
    answer = step.result or {}
    calls = [call_part(call["id"], call) for call in answer.get("tool_calls", ())]
    parts = text_parts("reasoning", answer.get("reasoning")) + text_parts("text", answer.get("text")) + calls
    reason = "error" if step.status != StepStatus.COMPLETED else "tool_call" if calls else "stop"
    return {"role": "assistant", "parts": parts, "finish_reason": reason}


def content_of(step: Step, messages: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    if step.kind == StepKind.TOOL:
        result = {"gen_ai.tool.call.result": step.result["text"]} if step.result else {}
        return {"gen_ai.tool.call.arguments": step.request["arguments"], **result}
    if step.kind != StepKind.MODEL:
        return {}
    sent, digest = [], step.last_message
    while digest:
        sent.append(input_message(messages[digest]["body"]))
        digest = messages[digest]["previous"]
    return {"gen_ai.input.messages": sent[::-1], "gen_ai.output.messages": [output_message(step)]}
