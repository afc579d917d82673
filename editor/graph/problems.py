"""What is wrong with a graph, in words for a person and fields for the editor."""

from collections.abc import Collection
from difflib import get_close_matches

from pydantic import BaseModel, Field

MAX_PROBLEMS = 1000


class Connection(BaseModel):
    source: str
    target: str


class Problem(BaseModel):
    message: str = Field(description="Names the task and the cause by itself.")
    code: str
    task_id: str | None = None
    agent_id: str | None = None
    variable: str | None = None
    field: str | None = None
    line: int | None = Field(default=None, description="In the template, or in the file for a syntax error.")
    name: str | None = Field(default=None, description="The name that a template cannot see.")
    connect: Connection | None = Field(default=None, description="The connection that would mend it.")
    cycle: list[str] | None = None


class UserError(Exception):
    """Something that a person can mend. Its message is all that they are shown."""


class GraphError(UserError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(problem.message for problem in problems))
        self.problems = problems

    @classmethod
    def because(cls, message: str, code: str, line: int | None = None) -> "GraphError":
        return cls([Problem(message=message, code=code, line=line)])


def quoted(text: object) -> str:
    """A user's text inside a message, kept to one short line."""
    line = " ".join(str(text)[:300].splitlines()).encode(errors="replace").decode()
    return f'"{line[:200]}…"' if len(line) > 200 else f'"{line}"'


class Suggestions:
    """Finds nearest names, until it has compared so many that a large broken graph would check slowly."""

    def __init__(self) -> None:
        self.comparisons_left = 20_000

    def __bool__(self) -> bool:
        return self.comparisons_left > 0

    def nearest(self, wrong: str, names: Collection[str]) -> str:
        """A sentence to append to a message, or nothing."""
        if not self:
            return ""
        self.comparisons_left -= len(names)
        folded = {name.casefold(): name for name in names}
        typed = wrong[:200].casefold()
        # The start of a name beats a loose likeness: "promt" is "prompt_template", not "priority".
        matches = (
            get_close_matches(typed, folded, n=1, cutoff=0.7)
            or [name for name in folded if len(typed) > 3 and name.startswith(typed[:4])]
            or get_close_matches(typed, folded, n=1)
        )
        return f" Did you mean {quoted(folded[matches[0]])}?" if matches else ""
