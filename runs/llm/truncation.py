"""Ollama drops what does not fit its context window, and answers as if it had read it all."""

import re
from typing import Any

from runs.llm.answer import Assembly
from runs.llm.errors import ContextOverflowError

SMALLEST_WINDOW_TOKENS = 1000
AT_LEAST_A_TOKEN = re.compile(
    r"[\u3000-\ud7af]{1,3}|[^\s\u3000-\ud7af]+"
)  # Chinese and Japanese have no spaces.


def require_whole_prompt(messages: list[dict[str, Any]], assembly: Assembly, who: str) -> None:
    """Only its count of tokens gives it away. Ours is a lower bound, so a small cut goes unseen."""
    if assembly.fingerprint != "fp_ollama" or not assembly.usage:
        return
    sent = sum(len(AT_LEAST_A_TOKEN.findall(message.get("content") or "")) for message in messages)
    if SMALLEST_WINDOW_TOKENS <= assembly.usage.input < sent:
        raise ContextOverflowError(
            f"{who} read only {assembly.usage.input:,} tokens of a prompt of at least {sent:,}, and dropped the rest. "
            "Start Ollama with a larger OLLAMA_CONTEXT_LENGTH, or send less."
        )
