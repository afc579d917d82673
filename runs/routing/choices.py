"""A routing choice, as its step records it and the pages show it."""

from typing import Literal

from pydantic import Field

from runs.replies import Reply


class Candidate(Reply):
    agent_id: str
    score: float = Field(description="Its match times its weight.")
    match: float = Field(description="1 for the agent that fits best.")
    meaning: float | None
    words: list[str] = Field(description="What the task shares with its role and prompt.")
    weight: float
    outcomes: dict[str, int] = Field(description="The past outcomes behind its weight, by kind.")
    obstacle: str


class Choice(Reply):
    agent_id: str
    basis: Literal["rule", "match", "learning", "default"]
    reason: str
    candidates: list[Candidate]
    note: str = ""
