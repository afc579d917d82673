"""Reads settings from environment variables."""

import os
import re

from django.core.exceptions import ImproperlyConfigured


def whole_number(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not (text.isdecimal() and len(text) <= 15 and int(text)):
        raise ImproperlyConfigured(
            f"{name} is {text!r}. Set it to a whole number above 0, such as {default}."
        )
    return int(text)


def one_of(name: str, values: list[str], default: str) -> str:
    text = os.environ.get(name, "").strip() or default
    if text.lower() not in values:
        raise ImproperlyConfigured(f"{name} is {text!r}. Set it to one of: {', '.join(values)}.")
    return text.lower()


def limit(name: str) -> int | None:
    return min(whole_number(name, 10), 10**9) if os.environ.get(name, "").strip() else None


def dollar_amount(name: str, default: float) -> float:
    text = os.environ.get(name, "").strip() or str(default)
    if not (re.fullmatch(r"\d{0,9}\.?\d{1,9}", text) and float(text)):
        raise ImproperlyConfigured(f"{name} is {text!r}. Set it to an amount above 0, such as 2.50.")
    return float(text)
