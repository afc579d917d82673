"""Exports. YAML and JSON keep the schema's key order, so an edit changes only its own lines."""

import json
import re
from typing import Any

import yaml

from editor.graph.schema import Document

# YAML would read these back as line breaks, or drop them, anywhere but in double quotes.
_NEEDS_ESCAPES = re.compile("[\r\x85\u2028\u2029\ufeff]")
_ONE_LINE = ("position", "depends_on", "tools", "choices")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = '"' if _NEEDS_ESCAPES.search(text) else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def represent_entry(self, entry: dict[str, Any]) -> yaml.MappingNode:
        node = self.represent_dict(entry)
        for key, value in node.value:
            if key.value in _ONE_LINE and isinstance(value, yaml.CollectionNode):
                value.flow_style = True
        return node


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(dict, _Dumper.represent_entry)


def _tidied(value: Any) -> Any:
    """Writes 600.0 as 600 wherever the schema will make it a float again."""
    if isinstance(value, dict):
        return {key: item if key == "default_value" else _tidied(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidied(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def to_yaml(document: Document) -> str:
    data = _tidied(document.as_json())
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**30)


def to_json(document: Document) -> str:
    return json.dumps(_tidied(document.as_json()), ensure_ascii=False, indent=2) + "\n"


def to_mermaid(document: Document) -> str:
    """Ids may be anything, so Mermaid gets numbered nodes and the names go in labels."""
    nodes = {task.id: f"t{number}" for number, task in enumerate(document.tasks, 1)}
    lines = ["flowchart LR"]
    for task in document.tasks:
        label = re.sub(r"""["#&<>`%\\\x00-\x1f]""", lambda match: f"#{ord(match[0])};", task.title or task.id)
        lines.append(f'  {nodes[task.id]}["{label}"]')
    for task in document.tasks:
        lines += (f"  {nodes[parent]} --> {nodes[task.id]}" for parent in task.depends_on if parent in nodes)
    return "\n".join(lines) + "\n"


def json_schema() -> dict[str, Any]:
    schema = Document.model_json_schema()
    schema["$defs"]["Document"]["properties"]["$schema"] = {"type": "string"}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": "Swarm Canvas graph",
    }


WRITERS = {"yaml": to_yaml, "json": to_json, "mermaid": to_mermaid}
