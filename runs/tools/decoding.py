from runs.tools.isolation.child import InputError


def decode(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1, prefer_superset=True
    )
    if not found["encoding"]:
        raise InputError("The file holds binary data, not text.")
    return data.decode(found["encoding"], errors="replace")
