"""Has a model shorten a text, in pieces if the text is more than it can read at once."""

from typing import Any

from editor.graph.prompts import paragraphs
from editor.graph.schema import Agent
from runs.llm.errors import ContextOverflowError
from runs.llm.gateway import Allowance, ModelCall
from runs.tasks.scope import Scope

SMALLEST_PIECE_CHARACTERS = 1000
A_FIFTH = "a fifth of its length or less"
INSTRUCTION = (
    "Condense the text below to {size}. Keep every decision, figure, name and open question, and who said or "
    "found it. Add nothing, and reply with the condensed text alone."
)


def transcript(messages: list[dict[str, Any]]) -> str:
    lines = []
    for message in messages:
        speaker = {"user": "You were told", "assistant": "You said", "tool": "A tool returned"}[
            message["role"]
        ]
        if message["content"].strip():
            lines.append(f"{speaker}: {message['content'].strip()}")
        for use in message.get("tool_calls", ()):
            lines.append(f"You called {use['function']['name']} with {use['function']['arguments']}")
    return paragraphs(*lines)


async def condense(
    scope: Scope,
    key: str,
    agent: Agent,
    text: str,
    allowance: Allowance,
    size: str = A_FIFTH,
) -> str:
    if not scope.run.journal.has_step(scope.account.id, f"{key}/1"):
        messages = [{"role": "user", "content": paragraphs(INSTRUCTION.format(size=size), text)}]
        try:
            return (await scope.run.gateway.call(ModelCall(scope.account, key, agent, messages, allowance)))[
                "text"
            ]
        except ContextOverflowError:
            if len(text) < SMALLEST_PIECE_CHARACTERS:
                raise
    middle = len(text) // 2
    middle = text.rfind("\n", middle // 2, middle) + 1 or middle
    first = await condense(scope, f"{key}/1", agent, text[:middle], allowance)
    joined = paragraphs(first, await condense(scope, f"{key}/2", agent, text[middle:], allowance))
    if size == A_FIFTH or len(joined) >= len(text):
        return joined
    return await condense(scope, f"{key}/3", agent, joined, allowance, size)
