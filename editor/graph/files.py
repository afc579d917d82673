"""File variables, as a document and its templates know them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined

from editor.graph.problems import quoted
from editor.graph.templates.errors import Forbidden
from editor.graph.templates.values import Answer

SAMPLE = "sample:"
SAMPLES = Path(__file__).parents[1] / "examples" / "samples"
MAX_INLINE_CHARACTERS = 200_000
KINDS = {"document": "a text or PDF document", "table": "a table", "archive": "an archive"}


def samples() -> dict[str, Path]:
    """The files that come with the app. A document can name these and no others, so it can reach no private file."""
    return {SAMPLE + path.name: path for path in sorted(SAMPLES.glob("[!._]*"))}


@dataclass(frozen=True)
class InputFile:
    name: str
    path: str
    kind: str
    text: str  # What a prompt gets. Empty for a document that is too long for one.

    def in_template(self, *, readable: bool) -> Any:
        """`readable` says that whoever gets the prompt can read files."""
        fields = {"path": self.path, "name": self.name}
        if self.text:
            return Answer(self.text, fields)
        too_long = f"{quoted(self.name)}, which has more than {MAX_INLINE_CHARACTERS:,} characters"
        if readable:
            return Answer(
                f"[The document {too_long}, is not included. Read {self.path} with read_file.]", fields
            )
        mend = "Give a shorter file, or give the agent the tool read_file."
        withheld = Withheld(f"cannot hold the text of {too_long}. {mend}", exc=Forbidden)  # type: ignore[arg-type]
        vars(withheld).update(fields)
        return withheld


class Withheld(StrictUndefined):
    """Its path can be used, but any use of its text is an error."""

    def __bool__(self) -> bool:  # type: ignore[override]
        return True
