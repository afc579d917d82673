"""The stand-in model, which runs any graph with no key and no cost."""

import asyncio

from runs.llm.adaptations import Body
from runs.llm.answer import Assembly

CHUNKS = 20


def placeholder(speaker: str) -> str:
    """It holds no figure, which a check on a report's numbers would take for an invented one."""
    return (
        f"**Rehearsal.** No model was called. This stands in for the answer of {speaker}.\n\n"
        "- The prompt is on record, just as a model would get it.\n"
        "- Tasks further on receive this text, as they would the real answer."
    )


class StandIn:
    """Streams a given answer, slowly enough to be watched."""

    def __init__(self, text: str, seconds: float) -> None:
        self._text, self._seconds = text, seconds

    async def stream(self, request: Body, assembly: Assembly) -> None:
        size = len(self._text) // CHUNKS + 1
        for start in range(0, len(self._text), size):
            assembly.add({"choices": [{"delta": {"content": self._text[start : start + size]}}]})
            if self._seconds:
                await asyncio.sleep(self._seconds / CHUNKS)
        assembly.finish_reason = "stop"
