"""A workspace's changes since the run began, as a patch for `git apply`."""

import base64
import difflib
import hashlib
import io
import string
import zlib
from collections.abc import Iterator

from runs.models import Artifact, Form, Run
from runs.tools.blobs import read_blob
from runs.tools.paths import LONG_OUTPUTS

MODES: dict[str, str] = {Form.FILE: "100644", Form.PROGRAM: "100755", Form.LINK: "120000"}
MAX_COMPARED_LINES = 5000  # Comparing can take quadratic time, so a longer changed stretch is replaced whole.
CONTEXT_LINES = 3
BINARY_LINE_BYTES = 52


def changes(run: Run) -> Iterator[tuple[str, Artifact | None, Artifact | None]]:
    """Each path that differs, with its first and its last version. Removals come first, to make room."""
    first, last = {}, {}
    for artifact in run.artifacts.order_by("version"):
        last[artifact.path] = artifact if artifact.has_content else None
        if not artifact.task_id:
            first[artifact.path] = artifact
    for path in sorted(last, key=lambda path: (last[path] is not None, path)):
        old, new = first.get(path), last[path]
        same = (old.form, old.digest) == (new.form, new.digest) if old and new else old is new
        if not same and {".git", LONG_OUTPUTS}.isdisjoint(path.lower().split("/")):
            yield path, old, new


def patch(path: str, old: Artifact | None, new: Artifact | None) -> bytes:
    if old and new and (old.form == Form.LINK) != (new.form == Form.LINK):
        return patch(path, old, None) + patch(path, None, new)
    a, b = git_quoted(f"a/{path}"), git_quoted(f"b/{path}")
    lines = [f"diff --git {a} {b}"]
    if old and new and old.form != new.form:
        lines += [f"old mode {MODES[old.form]}", f"new mode {MODES[new.form]}"]
    elif only := (old or new) if not (old and new) else None:
        lines.append(f"{'new' if new else 'deleted'} file mode {MODES[only.form]}")
    before, after = (read_blob(each.blob) if each else b"" for each in (old, new))
    body = b""
    if before != after:
        mode = f" {MODES[new.form]}" if old and new and old.form == new.form else ""
        lines.append(f"index {git_id(old, before)}..{git_id(new, after)}{mode}")
        if b"\0" in before or b"\0" in after:
            body = b"".join(binary(after))
        else:
            lines += [f"--- {a if old else '/dev/null'}", f"+++ {b if new else '/dev/null'}"]
            body = b"".join(hunks(io.BytesIO(before).readlines(), io.BytesIO(after).readlines()))
    return "".join(f"{line}\n" for line in lines).encode() + body


def git_quoted(name: str) -> str:
    escaped = name.replace("\\", "\\\\").replace('"', '\\"')
    return name if escaped == name and " " not in name else f'"{escaped}"'


def git_id(artifact: Artifact | None, data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest() if artifact else "0" * 40


def binary(data: bytes) -> Iterator[bytes]:
    yield b"GIT binary patch\nliteral %d\n" % len(data)
    packed = zlib.compress(data)
    for start in range(0, len(packed), BINARY_LINE_BYTES):
        piece = packed[start : start + BINARY_LINE_BYTES]
        length = (string.ascii_uppercase + string.ascii_lowercase)[len(piece) - 1]
        yield length.encode() + base64.b85encode(piece, pad=True) + b"\n"
    yield b"\n"


def shared_length(first: list[bytes], second: list[bytes]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


class Matcher(difflib.SequenceMatcher[bytes]):
    """Compares only what lies between the lines with which both files start and end."""

    def __init__(self, old: list[bytes], new: list[bytes]) -> None:
        start = shared_length(old, new)
        end = shared_length(old[start:][::-1], new[start:][::-1])
        middles = old[start : len(old) - end], new[start : len(new) - end]
        compared = max(map(len, middles)) <= MAX_COMPARED_LINES
        inner = difflib.SequenceMatcher(None, *middles).get_matching_blocks()[:-1] if compared else []
        blocks = [(0, 0, start), *((a + start, b + start, size) for a, b, size in inner)]
        blocks.append((len(old) - end, len(new) - end, end))
        self._blocks = [difflib.Match(*block) for block in blocks if block[2]]
        self._blocks.append(difflib.Match(len(old), len(new), 0))
        super().__init__(None, [], [])

    def get_matching_blocks(self) -> list[difflib.Match]:
        return self._blocks


def hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    for group in Matcher(old, new).get_grouped_opcodes(CONTEXT_LINES):
        ranges = [(group[0][1], group[-1][2]), (group[0][3], group[-1][4])]
        yield b"@@ -%s +%s @@\n" % tuple(b"%d,%d" % (low + (high > low), high - low) for low, high in ranges)
        for change, a, a_end, b, b_end in group:
            kept = [(b" ", old[a:a_end])]
            for sign, lines in kept if change == "equal" else [(b"-", old[a:a_end]), (b"+", new[b:b_end])]:
                for line in lines:
                    yield sign + line + b"\n\\ No newline at end of file\n" * (not line.endswith(b"\n"))
