"""PostgreSQL's text cannot hold NUL, so it is escaped on the way in and restored on the way out."""

import re
from functools import cache

from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Loader
from psycopg.types.string import StrDumperUnknown

ESCAPE = "\ufdd0"  # Unicode reserves it for a program's own use.
ESCAPED = re.compile(f"{ESCAPE}([0e])")


class EscapingDumper(StrDumperUnknown):
    def dump(self, text: str) -> bytes:
        return text.replace(ESCAPE, f"{ESCAPE}e").replace("\0", f"{ESCAPE}0").encode()


class RestoringLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return (
            ESCAPED.sub(lambda match: "\0" if match[1] == "0" else ESCAPE, text) if ESCAPE in text else text
        )


@cache
def keeping_nul(template: AdaptersMap) -> AdaptersMap:
    adapters = AdaptersMap(template)
    adapters.register_dumper(str, EscapingDumper)
    for name in ("text", "varchar"):
        adapters.register_loader(name, RestoringLoader)
    return adapters
