"""A run as a Markdown file."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt

from runs.recording.report import Report

LONGEST_PARSED = 200_000
REMOTE = re.compile(r"[\s/\\]{2}|[^/]*:|%5C", re.IGNORECASE)
PARSER = MarkdownIt("commonmark").enable("table")


def plain(text: str) -> str:
    """On one line, with nothing in it taken as markup."""
    return re.sub(r"([\\`*_\[\]<>|#&!~])", r"\\\1", " ".join(text.split()))


def fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}\n{text}\n{fence}"


def is_inert(text: str) -> bool:
    """It has no HTML and no remote image, and defines no address for another text's image to use."""
    if "<" not in text and "[" not in text:
        return True
    if len(text) > LONGEST_PARSED:
        return False
    definitions: dict[str, Any] = {}
    tokens = [each for token in PARSER.parse(text, definitions) for each in (token, *(token.children or ()))]
    return not definitions.get("references") and not any(
        token.type.startswith("html") or (token.type == "image" and REMOTE.match(str(token.attrs["src"])))
        for token in tokens
    )


def passage(text: str) -> str:
    """Quoted, so that its headings are not the report's, and a fence that it leaves open ends with it."""
    # Tabs would count differently once quoted, and could turn what was checked as code into markup.
    lines = [line.expandtabs(4) for line in re.split(r"\r\n?|\n", text)]
    if text.lstrip().startswith(("{", "[\n")) or not is_inert("\n".join(lines)):
        return fenced(text)
    return "\n".join(f"> {line}" if line else ">" for line in lines)


def blocks(report: Report) -> Iterator[str]:
    yield f"# {plain(report.run.graph_title)}"
    yield report.warning and f"**{report.warning}**"
    yield "\n".join(f"- **{name}:** {plain(value)}" for name, value in report.facts.items())
    yield "## Inputs" * bool(report.inputs)
    for name, value in report.inputs.items():
        yield from (f"**{plain(name)}**", fenced(value))
    if report.run.output:
        yield from ("## Result", passage(report.run.output))
    rows = [[plain(each.title), each.task.status, *each.figures] for each in report.sections]
    yield "## Tasks"
    yield "\n".join(
        f"| {' | '.join(row)} |" for row in [report.COLUMNS, ["---"] * len(report.COLUMNS), *rows]
    )
    for section in report.sections:
        task = section.task
        yield from (f"### {plain(section.title)}", plain(f"{task.status.capitalize()}. {section.remark}"))
        yield from (task.error and fenced(task.error), task.summary and passage(task.summary))
        for part in section.parts:
            yield f"#### {plain(part.title)} ({plain(part.key)}, {part.status})"
            yield from (part.error and fenced(part.error), part.summary and passage(part.summary))
    if report.files:
        yield from ("## Files", fenced("\n".join(report.files)))


def as_markdown(report: Report) -> str:
    return "\n\n".join(filter(None, blocks(report))) + "\n"
