"""Fits what a tool gives into a model's context, without losing any of it."""

import hashlib

from runs.tools.context import MAX_OUTPUT_CHARACTERS, ToolContext
from runs.tools.paths import LONG_OUTPUTS, MAX_FILE_BYTES, megabytes


def bounded_text(output: str, context: ToolContext) -> str:
    data = output.replace("\0", "␀").encode(errors="replace")  # PostgreSQL stores no NUL.
    text = data.decode()
    if len(text) <= MAX_OUTPUT_CHARACTERS:
        return text or "(no output)"
    path = context.write(f"{LONG_OUTPUTS}/{hashlib.sha256(data).hexdigest()[:12]}.txt", data[:MAX_FILE_BYTES])
    kept = "The whole output" if len(data) <= MAX_FILE_BYTES else f"The first {megabytes(MAX_FILE_BYTES)}"
    end = MAX_OUTPUT_CHARACTERS // 2 - 100  # Both ends, since a command's verdict usually comes last.
    notice = f"[{len(text) - 2 * end:,} characters are left out here. {kept} is in the file {path}.]"
    return f"{text[:end]}\n\n{notice}\n\n{text[-end:]}"
