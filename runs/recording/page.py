"""A run as one HTML file, which runs no script and loads nothing."""

import base64
import posixpath
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from django.template.loader import render_to_string
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from runs.recording.markdown import LONGEST_PARSED
from runs.recording.report import Report, Section
from runs.tools.paths import ROOT

IMAGE_TYPES = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".webp": "webp",
    ".svg": "svg+xml",
}
MOST_INLINE_CHARACTERS = 20 * 2**20  # A text can name one picture any number of times.


def is_image(path: str) -> bool:
    return posixpath.splitext(path)[1].lower() in IMAGE_TYPES


class Page:
    def __init__(self, report: Report) -> None:
        self._report, self._inline_room = report, MOST_INLINE_CHARACTERS
        self._shown: set[str] = set()
        contents = report.recording.contents
        # As an <img>, an SVG can neither run a script nor fetch anything.
        self._images = {
            path: f"data:image/{IMAGE_TYPES[posixpath.splitext(path)[1].lower()]};base64,"
            + base64.b64encode(contents[file.content].decoded()).decode()
            for path, file in report.recording.files.items()
            if is_image(path) and file.content in contents
        }
        self._markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
        self._markdown.add_render_rule("image", lambda _, *found: self._image(*found))

    def _image(self, tokens: Sequence[Token], place: int, *_: Any) -> str:
        address, label = unquote(str(tokens[place].attrs["src"])), tokens[place].content
        path = posixpath.normpath(address.removeprefix(f"{ROOT}/"))
        source = self._images.get(path, "")
        self._inline_room -= len(source)
        if source and self._inline_room >= 0:
            self._shown.add(path)
            return format_html('<img src="{}" alt="{}">', source, label)
        return escape(f"[image: {label or address}]")

    def _prose(self, text: str) -> SafeString:
        if len(text) > LONGEST_PARSED or text.lstrip().startswith(("{", "[\n")):
            return format_html("<pre>{}</pre>", text)
        return SafeString(self._markdown.render(text))

    def _section(self, section: Section) -> dict[str, Any]:
        return {
            "of": section,
            "summary": self._prose(section.task.summary),
            "parts": [(part, self._prose(part.summary)) for part in section.parts],
            "transcript": self._report.transcript(section),
        }

    def html(self) -> str:
        report = self._report
        output = self._prose(report.run.output or "")
        others = [(path, source) for path, source in self._images.items() if path not in self._shown]
        context = {
            "report": report,
            "facts": report.facts.items(),
            "inputs": report.inputs.items(),
            "output": output,
            "sections": [self._section(section) for section in report.sections],
            "images": others,
        }
        return render_to_string("export/run.html", context)
