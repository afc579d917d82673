import re
from itertools import islice

from runs.tools.isolation.child import InputError

# Half of the bytes in GB18030's long characters, such as ¥, look like digits. Cut apart, they rule it out.
LONG = rb"[\x81-\xfe][0-9][\x81-\xfe][0-9]"
WORD_BEYOND_ASCII = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+(?:%b|[\x80-\xff])(?:%b|[@-\xff])*+" % (LONG, LONG))


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        telling_part(data), encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
    )
    if not found["encoding"]:
        raise InputError("The file holds binary data, not text.")
    return data.decode(found["encoding"], errors="replace")


def telling_part(data: bytes) -> bytes:
    """The detector knows prose. Among a table's figures and repeats, it takes a lone Muñoz or 北京 for Thai."""
    if data.isascii() or b"\0" in data[:1000] or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data
    return b" ".join(dict.fromkeys(word[0] for word in islice(WORD_BEYOND_ASCII.finditer(data), 20_000)))
