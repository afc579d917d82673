"""Reading, searching and changing the workspace's files."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

import re2
from pydantic import Field

from editor.graph.problems import quoted
from runs.models import Form
from runs.tools.blobs import read_blob
from runs.tools.context import MAX_OUTPUT_CHARACTERS, ToolContext
from runs.tools.documents import decode_text
from runs.tools.paths import LONG_OUTPUTS, MAX_FILE_BYTES, confine, megabytes
from runs.tools.registry import Arguments, Permission, ToolError, tool
from runs.tools.text import is_binary, text_of

PAGE_CHARACTERS = MAX_OUTPUT_CHARACTERS - 300  # Leaves room to say how to go on.
MATCH_CHARACTERS = 300
UNASKED_FOLDERS = {".git", LONG_OUTPUTS}


class OneFile(Arguments):
    path: str = Field(description="Relative to the workspace.")


class Read(OneFile):
    line: int = Field(default=1, ge=1, description="The line to start at.")
    column: int = Field(default=1, ge=1, description="The character to start at, in a very long line.")


class Write(OneFile):
    content: str


class Edit(OneFile):
    old_text: str = Field(
        min_length=1, description="Exactly as in the file, with enough around it to be unique."
    )
    new_text: str
    replace_all: bool = False


class Selection(Arguments):
    path: str = Field(default=".", description="A folder or a file. By default, the whole workspace.")
    glob: str = Field(default="*", max_length=200, description="Only files that match, such as *.py.")


class Search(Selection):
    pattern: str = Field(
        description="A regular expression, in RE2's syntax. Start it with (?i) to ignore case."
    )


@tool(Permission.READ)
def read_file(arguments: Read, context: ToolContext) -> str:
    """Read a text file, or the text of a PDF. A long one comes a page at a time."""
    text = text_of(context.read(arguments.path))
    *skipped, rest = text.split("\n", min(arguments.line - 1, len(text)))
    if len(skipped) < arguments.line - 1:
        raise ToolError(f"The file ends at line {len(skipped) + bool(rest):,}.")
    rest = rest[arguments.column - 1 :]
    if len(rest) <= PAGE_CHARACTERS:
        return rest or ("(nothing follows)" if text else "(the file is empty)")
    page = rest[: rest.rfind("\n", 0, PAGE_CHARACTERS) + 1 or PAGE_CHARACTERS]
    onward = f"line={arguments.line + page.count(chr(10))}"
    if not page.endswith("\n"):
        onward += f" and column={arguments.column + len(page)}"
    return f"{page}\n[{len(rest) - len(page):,} more characters follow. To go on, read from {onward}.]"


@tool(Permission.READ)
def list_files(arguments: Selection, context: ToolContext) -> str:
    """List the files in the workspace, or below one folder, with their sizes."""
    files = (context.files[path] for path in selected(arguments, context))
    lines = (
        f"{each.path} ({'a link' if each.form == Form.LINK else f'{each.size:,} bytes'})" for each in files
    )
    return one_page(lines, "files") or "There are no such files."


@tool(Permission.READ)
def grep(arguments: Search, context: ToolContext) -> str:
    """Search text files for a regular expression. Gives each matching line as path:number:text."""
    options = re2.Options()
    options.log_errors = False
    try:  # RE2, because its time is linear whatever the pattern.
        pattern = re2.compile(f"(?m){arguments.pattern}".encode(), options)
    except re2.error as error:
        raise ToolError(f"The pattern is not valid: {error.args[0].decode(errors='replace')}.") from None

    def matches() -> Iterator[str]:
        for path in selected(arguments, context):
            if context.files[path].form == Form.LINK or is_binary(
                data := read_blob(context.files[path].blob)
            ):
                continue
            with suppress(ToolError):  # What is in no known encoding is searched as it is.
                data = data if data.isascii() else decode_text(data).encode()
            data = data.replace(b"\r\n", b"\n")
            position, number = 0, 1
            while position < len(data) and (match := pattern.search(data, position)):
                start = data.rfind(b"\n", 0, match.start()) + 1
                if start == len(data):
                    break
                end = data.find(b"\n", start) % (len(data) + 1)
                number += data.count(b"\n", position, start)
                context.read_paths.add(path)
                yield f"{path}:{number}:{excerpt(data[start:end], match.start() - start)}"
                position, number = end + 1, number + 1

    return one_page(matches(), "matches") or "Nothing matches."


@tool(Permission.WRITE)
def write_file(arguments: Write, context: ToolContext) -> str:
    """Create a text file, or replace all that it holds. Its folders are made as needed."""
    data = arguments.content.encode()
    return f"Wrote {len(data):,} bytes to {context.write(arguments.path, data)}."


@tool(Permission.WRITE)
def edit_file(arguments: Edit, context: ToolContext) -> str:
    """Replace one piece of text in a file, and leave the rest as it is."""
    artifact = context.find(arguments.path)
    context.read_paths.add(artifact.path)
    try:
        text = read_blob(artifact.blob).decode()
    except UnicodeDecodeError:
        raise ToolError(
            f"{quoted(artifact.path)} is not UTF-8 text. Use write_file to replace it whole."
        ) from None
    old, new = arguments.old_text, arguments.new_text
    if text.count("\r\n") * 2 > text.count("\n"):  # Models write "\n", whatever the file has.
        new = re.sub(r"\r?\n", "\r\n", new)
        old = re.sub(r"\r?\n", "\r\n", old) if old not in text or old.startswith("\n") else old
    count = text.count(old)
    if not count:
        raise ToolError(
            f"old_text is not in {quoted(artifact.path)}. Read the file, and copy the text exactly."
        )
    if count > 1 and not arguments.replace_all:
        raise ToolError(
            f"old_text occurs {count:,} times. Include more of what is around it, or set replace_all."
        )
    if len(text) + count * (len(new) - len(old)) > MAX_FILE_BYTES:
        raise ToolError(f"That would make the file larger than {megabytes(MAX_FILE_BYTES)}.")
    context.write(artifact.path, text.replace(old, new).encode())
    return f"Replaced {count:,} occurrence{'s' * (count > 1)} in {artifact.path}."


def selected(selection: Selection, context: ToolContext) -> Iterator[str]:
    top = confine(selection.path)
    prefix = "" if top == "." else f"{top}/"
    below = [path for path in context.paths() if path == top or path.startswith(prefix)]
    if not below and top != "." and top not in context.files:
        raise ToolError(f"There is no file or folder {quoted(top)}.")
    globs = {selection.glob, selection.glob.replace("**/", "")}
    for path in below:
        rest = path.removeprefix(prefix)
        spellings = (path, rest, path.rpartition("/")[2])
        wanted = any(fnmatchcase(spelling, glob) for spelling in spellings for glob in globs)
        if path == top or (wanted and UNASKED_FOLDERS.isdisjoint(rest.split("/"))):
            yield path


def excerpt(line: bytes, match_at: int) -> str:
    start = max(0, min(match_at - MATCH_CHARACTERS // 3, len(line) - MATCH_CHARACTERS))
    end = start + MATCH_CHARACTERS
    return "…" * (start > 0) + line[start:end].decode(errors="ignore") + "…" * (end < len(line))


def one_page(lines: Iterator[str], noun: str) -> str:
    page, room = list[str](), PAGE_CHARACTERS
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            page.append(f"[There are more {noun} than these {len(page):,}. Narrow the path or the glob.]")
            break
        page.append(line)
    return "\n".join(page)
