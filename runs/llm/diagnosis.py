"""Turns what went wrong with a provider into a sentence, and says whether to try again."""

import re
import textwrap
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import openai

from editor.graph.problems import quoted
from runs.llm.endpoint import Endpoint
from runs.llm.errors import (
    ContextOverflowError,
    ProviderError,
    RateLimitedError,
    RequestRejectedError,
    TransientError,
)

TRANSIENT_STATUSES = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS}
OUT_OF_CREDIT = re.compile(r"insufficient[_ ](quota|balance|credit)|credit balance", re.IGNORECASE)
TOO_LONG = re.compile(
    r"context[_ ](length|size|window)|(prompt|input) is too long|maximum number of tokens|range of input length",
    re.IGNORECASE,
)


def diagnose(error: openai.APIError, endpoint: Endpoint) -> ProviderError:
    who = f"Provider {quoted(endpoint.name)}"
    if isinstance(error, openai.APIConnectionError):
        cause = endpoint.redact(str(error.__cause__ or "")) or error.message
        return TransientError(f"{who} at {endpoint.base_url} could not be reached, or hung up: {cause}")

    said = textwrap.shorten(endpoint.redact(complaint(error.body))[:2000], 500, placeholder="…")
    everything = f"{error.code} {error.type} {said}"
    status = error.status_code if isinstance(error, openai.APIStatusError) else None
    if status == HTTPStatus.PAYMENT_REQUIRED or OUT_OF_CREDIT.search(everything):
        return ProviderError(f"{who} says that the account is out of credit: {said}")
    if status != HTTPStatus.TOO_MANY_REQUESTS and TOO_LONG.search(everything):
        return ContextOverflowError(f"{who} says that the prompt is too long for the model: {said}")
    if not isinstance(error, openai.APIStatusError):
        return TransientError(f"{who} sent an error in the middle of its answer: {said}")
    if status in TRANSIENT_STATUSES or error.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
        kind = RateLimitedError if status == HTTPStatus.TOO_MANY_REQUESTS else TransientError
        return kind(f"{who} answered HTTP {status}: {said}", retry_after(error.response.headers))
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return ProviderError(f"{who} refused the API key (HTTP {status}): {said}")
    if status == HTTPStatus.NOT_FOUND:
        return ProviderError(
            f"{who} has no such model or address (HTTP 404). Check the model's name, and that "
            f"{endpoint.base_url} is its whole base URL, which usually ends in /v1. It said: {said}"
        )
    parameter = f" (parameter {error.param})" if error.param else ""
    return RequestRejectedError(f"{who} refused the request (HTTP {status}): {said}{parameter}")


def complaint(body: object) -> str:
    match body:
        case [first, *_]:  # Gemini wraps its error in a list.
            return complaint(first)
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
