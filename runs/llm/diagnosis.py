"""Turns what went wrong with a provider into a sentence, and says whether to try again."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import openai

from editor.graph.problems import quoted
from runs.llm.answer import whole_characters
from runs.llm.endpoint import Endpoint
from runs.llm.errors import (
    ContextOverflowError,
    ProviderError,
    RateLimitedError,
    RequestRejectedError,
    TransientError,
)

MAX_QUOTED = 500
TRANSIENT_STATUSES = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS}
OUT_OF_CREDIT = re.compile(r"insufficient[_ ](quota|balance|credit)|credit balance", re.IGNORECASE)
TOKENS_A_MINUTE = (
    "#token-limit"  # Qwen calls this an insufficient quota too, and only its link tells them apart.
)
TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|(prompt|input) is too long|maximum (number of tokens|model length)"
    r"|range of input length",
    re.IGNORECASE,
)
NEVER_FITS = re.compile(
    r"request[_ ]too[_ ]large", re.IGNORECASE
)  # OpenAI's 429 for more than a minute's tokens.
RETRY_DELAY = re.compile(r"retryDelay\W+(\d{1,9}(?:\.\d+)?)s")  # Gemini sends this in place of Retry-After.


def diagnose(error: openai.APIError, endpoint: Endpoint) -> ProviderError:
    who = f"Provider {quoted(endpoint.name)}"
    if isinstance(error, openai.APIConnectionError):
        cause = endpoint.redact(str(error.__cause__ or "")) or error.message
        return TransientError(f"{who} at {endpoint.base_url} could not be reached, or hung up: {cause}")

    said = " ".join(whole_characters(endpoint.redact(complaint(error.body))[:2000]).split())
    said = said[:MAX_QUOTED] + "…" * (len(said) > MAX_QUOTED)
    everything = f"{error.code} {error.type} {said}"
    status = error.status_code if isinstance(error, openai.APIStatusError) else None
    if status == HTTPStatus.PAYMENT_REQUIRED or (
        OUT_OF_CREDIT.search(everything) and TOKENS_A_MINUTE not in said
    ):
        return ProviderError(f"{who} says that the account is out of credit: {said}")
    if NEVER_FITS.search(everything) or (
        status != HTTPStatus.TOO_MANY_REQUESTS and TOO_LONG.search(everything)
    ):
        return ContextOverflowError(f"{who} says that the prompt is too long for the model: {said}")
    if not isinstance(error, openai.APIStatusError):
        return TransientError(f"{who} sent an error in the middle of its answer: {said}")
    if status in TRANSIENT_STATUSES or error.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
        kind = RateLimitedError if status == HTTPStatus.TOO_MANY_REQUESTS else TransientError
        seconds = retry_after(error.response.headers)
        if seconds is None or not math.isfinite(seconds):
            seconds = float(delay[1]) if (delay := RETRY_DELAY.search(str(error.body))) else None
        return kind(f"{who} answered HTTP {status}: {said}", seconds)
    if status == HTTPStatus.UNAUTHORIZED:
        return ProviderError(f"{who} refused the API key (HTTP {status}): {said}")
    if status == HTTPStatus.FORBIDDEN:  # Also for a region, a model or a flagged prompt.
        return ProviderError(f"{who} does not allow this call with this API key (HTTP {status}): {said}")
    if status == HTTPStatus.NOT_FOUND:
        return ProviderError(
            f"{who} has no such model or address (HTTP 404). Check the model's name, and that "
            f"{endpoint.base_url} is its whole base URL, which usually ends in /v1. It said: {said}"
        )
    parameter = (
        f" (parameter {whole_characters(endpoint.redact(str(error.param)))[:100]})" if error.param else ""
    )
    return RequestRejectedError(f"{who} refused the request (HTTP {status}): {said}{parameter}")


def complaint(body: object) -> str:
    match body:
        case [first, *_]:  # Gemini wraps its error in a list.
            return complaint(first)
        case {"metadata": {"raw": str(raw)}} if (
            raw
        ):  # OpenRouter's own message is only "Provider returned error".
            with suppress(ValueError, RecursionError):
                return complaint(json.loads(raw))
            return raw
        case {"message": inner} | {"error": inner} | {"detail": inner}:
            return complaint(inner)
    return str(body or "it gave no reason")


def retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
