"""One call of a tool: its arguments, running it, and its result for the record."""

import json
import logging
from dataclasses import dataclass
from typing import Any, TypedDict

from pydantic_core import from_json

from editor.graph.task_types import BaseTask
from runs.disk import is_disk_full
from runs.journal.request import StepRequest
from runs.llm.gateway import Allowance
from runs.tools.context import ToolContext
from runs.tools.registry import Tool, ToolError

logger = logging.getLogger(__name__)


class ToolResult(TypedDict):
    tool: str
    arguments: Any
    text: str
    failed: bool
    read: list[dict[str, Any]]
    wrote: list[dict[str, Any]]


@dataclass
class Call:
    task: BaseTask
    request: StepRequest
    tool: Tool
    arguments: Any
    allowance: Allowance


def result_of(request: StepRequest, text: str, *, failed: bool) -> ToolResult:
    tool, arguments = request.details["tool"], request.details["arguments"]
    return ToolResult(tool=tool, arguments=arguments, text=text, failed=failed, read=[], wrote=[])


def read_json(text: str) -> tuple[Any, str]:
    """The arguments for the record, and what is wrong with them."""
    try:
        arguments = from_json(text.encode(errors="replace").strip() or b"{}", allow_inf_nan=False)
    except ValueError as error:
        return text, f"The arguments are not valid JSON: {error}."
    return arguments, "" if isinstance(arguments, dict) else "The arguments must be a JSON object."


async def output_of(call: Call, context: ToolContext) -> tuple[str, bool]:
    """The text for the model, and whether the call failed."""
    try:
        output = await call.tool.run(call.arguments, context)
        return output if isinstance(output, str) else json.dumps(
            output, ensure_ascii=False, default=str
        ), False
    except Exception as error:
        if is_disk_full(error):  # The model could not mend that, and would go on without its file.
            raise
        if isinstance(error, ToolError):
            return str(error), True
        logger.exception("The tool %r met an unexpected error", call.tool.name)
        return (
            f"The tool met an unexpected error ({type(error).__name__}). The server's log has more.",
            True,
        )
