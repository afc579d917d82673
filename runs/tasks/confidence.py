"""An agent rates its own answer. Below its threshold, the task passes to a stronger agent or to a person."""

import json
from collections.abc import Awaitable, Callable
from functools import partial

from editor.graph.prompts import TaskResult, paragraphs
from runs.models import PartKind
from runs.replies import Question
from runs.tasks.conversation import Conversation
from runs.tasks.scope import Scope
from runs.tasks.shape import TEXT, Shape, record

RATE = (
    "Rate the answer that you have just given. In `reason`, say briefly what in it you are unsure of. "
    "In `confidence`, give the chance, from 0 to 1, that it is right and complete."
)
RATING = Shape(
    record({"reason": TEXT, "confidence": {"type": "number", "minimum": 0, "maximum": 1}}),
    rehearsed={"reason": "A rehearsed agent is always sure.", "confidence": 1},
)

Answering = Callable[[str, str, Scope], Awaitable[TaskResult]]  # Takes an agent's id, and news for it.


async def vouched_for(
    scope: Scope, conversation: Conversation, draft: TaskResult, shape: Shape | None, answer: Answering
) -> TaskResult:
    """Validation has bounded the chain of hand-offs."""
    agent = conversation.agent
    row = scope.part_row("confidence", PartKind.CONFIDENCE, f"Confidence of {agent.id}")
    rating = (await scope.part(row, partial(conversation.ask, request=RATE, shape=RATING))).data
    verdict = f"{agent.id} rated its answer {rating['confidence']:g}"
    if rating["confidence"] >= agent.min_confidence:
        scope.explain(f"{verdict}, and needs {agent.min_confidence:g}.")
        return draft
    taker = agent.hand_off_to or "a person"
    verdict += f", below {agent.min_confidence:g}, so the task passed to {taker}."
    scope.explain(verdict)
    row = scope.part_row("hand-off", PartKind.HANDOFF, f"Handed to {taker}")
    if agent.hand_off_to:
        news = paragraphs(
            f"## A draft whose author was unsure\n\n{draft.summary}", f"The doubt: {rating['reason']}"
        )
        result = await scope.part(row, partial(answer, agent.hand_off_to, news))
        scope.row.agent_id = row.agent_id
    else:
        result = await scope.part(row, partial(ask_person, f"{verdict} {rating['reason']}", draft, shape))
    scope.explain(f"{verdict} {row.reason}".strip())
    return result


async def ask_person(doubt: str, draft: TaskResult, shape: Shape | None, scope: Scope) -> TaskResult:
    text, offered, tries = doubt, draft.summary, 1
    while True:
        question = Question(
            topic="approval", text=text, detail=offered, options=["approve", "edit", "reject"]
        )
        reply = scope.ask_person(name := f"question-{tries}", question)
        if reply.option == "reject":
            message = f"A person rejected an unsure answer. {reply.text}".strip()
            raise scope.run.journal.reject(scope.account.id, scope.path(name), message)
        offered = reply.text if reply.option == "edit" else offered
        try:
            data = shape.read(offered) if shape else None
        except ValueError as fault:
            text, tries = f"That answer does not fit the task's output schema: {fault}.", tries + 1
            continue
        scope.explain("They approved it." if offered == draft.summary else "They wrote the answer.")
        return TaskResult(json.dumps(data, ensure_ascii=False, indent=2) if shape else offered, data)
