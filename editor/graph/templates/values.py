"""What names stand for inside a template."""

import json
from collections.abc import Iterator
from typing import Any, Self

from jinja2 import Undefined

from editor.graph.templates.errors import Forbidden


class Answer(str):
    """A task's summary, whose fields are those of its structured output."""

    data: Any

    def __new__(cls, summary: str, data: Any = None) -> Self:
        answer = super().__new__(cls, summary)
        answer.data = data
        return answer

    def __iter__(self) -> Iterator[Any]:
        return iter(self.data) if isinstance(self.data, list | dict) else super().__iter__()

    def __bool__(self) -> bool:
        return bool(len(self) if self.data is None else self.data)


class Nothing(str):
    """A skipped task, or any field of one. With text in it, it stands in for an answer of any shape."""

    def __call__(self, *_: object) -> Self:
        return self


NOTHING = Nothing()


def as_text(value: Any) -> str:
    """How a value reads in a prompt: nothing for none, and JSON for lists and objects."""
    if isinstance(value, str | Undefined):
        return str(value)
    if value is None:
        return ""
    if isinstance(value, list | tuple | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=as_text)
    if callable(value):
        name = getattr(value, "__name__", "")
        raise Forbidden(f'prints the function "{name}", which is not a field. To call it, write {name}().')
    return str(value)
