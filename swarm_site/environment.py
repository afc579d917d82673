"""Reads settings from environment variables."""

import os

from django.core.exceptions import ImproperlyConfigured


def whole_number(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not (text.isdecimal() and len(text) <= 15 and int(text)):
        raise ImproperlyConfigured(
            f"{name} is {text!r}. Set it to a whole number above 0, such as {default}."
        )
    return int(text)
