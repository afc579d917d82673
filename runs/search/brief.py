"""What a task asks for, as something to search with."""

from dataclasses import dataclass
from typing import Any, Self

from editor.graph.files import InputFile
from editor.graph.prompts import Names, Prompter, paragraphs
from editor.graph.task_types import Task
from editor.graph.templates.compiler import compile_template
from editor.graph.templates.syntax import pieces
from editor.graph.templates.values import as_text


def prose_of(template: str) -> str:
    return " ".join(piece.source for piece in pieces(template) if piece.kind == "text").strip()


def searchable(value: Any) -> str:
    return value.text or value.name if isinstance(value, InputFile) else as_text(value)


@dataclass(frozen=True)
class Brief:
    """`own` is the author's words with the inputs and the item. `whole` also has other tasks' answers."""

    task_id: str
    name: str
    own: str
    whole: str

    @classmethod
    def of(cls, prompter: Prompter, task: Task, names: Names) -> Self:
        template = next(task.places(task.PROMPTS)).text
        given = {**prompter.inputs, "item": names.get("item", "")}
        values = (
            searchable(given[name]) for name in sorted(compile_template(template).names) if name in given
        )
        own, whole = paragraphs(*values, prose_of(template)), prompter.prompt(task, template, names)
        return cls(task.id, task.title or task.id, own or whole, whole)

    @property
    def titled(self) -> str:
        return paragraphs(self.name, self.own)
