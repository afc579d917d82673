"""What commands print. Results go to standard output, and everything else to standard error."""

import json
import re
import sys
from typing import Any, TextIO

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write(text: str, stream: TextIO) -> None:
    # A model's text could otherwise move the cursor, retitle the window or write to the clipboard.
    print(CONTROL_CHARACTERS.sub("", text) if stream.isatty() else text, file=stream, flush=True)


def result(text: str) -> None:
    write(text, sys.stdout)


def result_as_json(value: Any) -> None:
    result(json.dumps(value, indent=2, ensure_ascii=False))


def remark(text: str) -> None:
    write(text, sys.stderr)
