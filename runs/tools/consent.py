"""When a tool needs a person's word before it runs."""

import json

from editor.graph.problems import quoted
from runs.journal.journal import Journal
from runs.journal.questions import ask
from runs.journal.request import StepRequest
from runs.models import Grant
from runs.replies import Question
from runs.tools.registry import Tool, ToolError

ALLOW, REFUSE = "Allow", "Refuse"
REPEAT, SKIP = "Run it again", "Do not repeat it"


def require_consent(
    journal: Journal, request: StepRequest, tool: Tool, grant: Grant | None, caution: str
) -> None:
    """Returns if the call may go ahead. Raises ToolError if it may not, and AwaitingPerson if nobody has said."""
    if tool.needs_grant and not grant:
        raise ToolError(
            f"This graph is not allowed to use {tool.name}. Go on without it, or say that you need it."
        )
    name, detail = quoted(tool.name), json.dumps(request.details["arguments"], indent=2, ensure_ascii=False)
    cut_off = journal.recall(request)
    if cut_off and tool.side_effects:
        text = (
            f"A call to {name} was cut off, and may or may not have had its effect. Run it again? {caution}"
        )
        question = Question(topic="repeat", text=text.strip(), detail=detail, options=[REPEAT, SKIP])
        key, refusal = (
            f"repeat-{cut_off.attempt}",
            "The call was cut off, and a person chose not to repeat it.",
        )
    elif caution or (grant and grant.ask):
        caller = f"Agent {quoted(request.agent_id)}" if request.agent_id else "This task"
        text = f"{caller} wants to use {name}. {caution}"
        question = Question(topic="tool", text=text.strip(), detail=detail, options=[ALLOW, REFUSE])
        key, refusal = "approve", "A person refused this call."
    else:
        return
    question.staff_only = bool(caution)  # Or any account could approve its own way to the server's files.
    reply = ask(journal, request.task_id, f"{request.key}/{key}", request.agent_id, question)
    if reply.option not in (ALLOW, REPEAT):
        raise ToolError(f"{refusal} They said: {reply.text}" if reply.text.strip() else refusal)
