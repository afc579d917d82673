"""What a log line holds. Logging is set up before the models, so this imports none."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db import InterfaceError, OperationalError

from runs.monitoring.identifiers import trace_id_of

current_run: ContextVar[UUID | None] = ContextVar("current_run", default=None)
OWN_LOGGERS = ("runs", "editor", "swarm_site")
# Any other exception may quote the data that caused it, and that can be a prompt.
SAFE_TO_QUOTE = (OSError, ImportError, OperationalError, InterfaceError)


def is_wanted(record: logging.LogRecord) -> bool:
    """At their lower levels, libraries log whole requests."""
    source = record.name.partition(".")[0]
    least = 0 if source in OWN_LOGGERS else logging.WARNING if source == "opentelemetry" else logging.ERROR
    return record.levelno >= least


def run_of(record: logging.LogRecord) -> UUID | None:
    route = getattr(getattr(record, "request", None), "resolver_match", None)
    return getattr(record, "run_id", None) or (route and route.kwargs.get("run_id")) or current_run.get()


def fields_of(record: logging.LogRecord) -> dict[str, Any]:
    run_id = run_of(record)
    ids = {"trace_id": trace_id_of(run_id), "run_id": str(run_id)} if run_id else {}
    return ids | {
        name: value for name, value in getattr(record, "fields", {}).items() if value not in (None, "")
    }


def described(error: BaseException) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    return {
        "type": type(error).__qualname__,
        **({"message": str(error)} if isinstance(error, SAFE_TO_QUOTE) else {}),
        "stack": [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames],
    }


def chain_of(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return chain


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="microseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            # Libraries go on with the objects involved, which can hold prompts.
            "message": record.getMessage().partition("\n")[0],
            "pid": record.process,
            **fields_of(record),
        }
        if errors := chain_of(record.exc_info[1] if record.exc_info else None):
            line["exceptions"] = [described(error) for error in errors]
        return json.dumps(line, default=str)


class TextFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        fields = (
            f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in fields_of(record).items()
        )
        return " ".join([self.formatTime(record), record.levelname, record.message, *fields])
