"""Settings for logs, traces and metrics."""

import os
import re
from importlib.util import find_spec

from django.core.exceptions import ImproperlyConfigured

from runs.monitoring.logs import OWN_LOGGERS, JsonFormatter, TextFormatter, is_wanted
from swarm_site.config.environment import one_of

__all__ = ["LOGGING", "SWARM_METRICS_TOKEN", "SWARM_TRACES", "SWARM_TRACE_CONTENT"]


def given(name: str) -> str:
    return os.environ.get(name, "").strip()


def traces_are_wanted() -> bool:
    exporters = given("OTEL_TRACES_EXPORTER").lower().replace(",", " ").split()
    endpoint = given("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or given("OTEL_EXPORTER_OTLP_ENDPOINT")
    if given("OTEL_SDK_DISABLED").lower() == "true" or not ("otlp" in exporters if exporters else endpoint):
        return False
    way_out = "or set OTEL_TRACES_EXPORTER=none"
    protocol = given("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or given("OTEL_EXPORTER_OTLP_PROTOCOL")
    if protocol not in ("", "http/protobuf"):
        raise ImproperlyConfigured(
            f"Traces cannot be sent as {protocol!r}. Set OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf "
            f"and use the collector's HTTP port, usually 4318, {way_out}."
        )
    if endpoint and not endpoint.lower().startswith(("http://", "https://")):
        raise ImproperlyConfigured(
            f"The OTLP endpoint must be a whole URL, such as http://localhost:4318, {way_out}."
        )
    if not (find_spec("opentelemetry.exporter") and find_spec("opentelemetry.sdk")):
        raise ImproperlyConfigured(
            f"The OTEL_ variables ask for traces. Run: pip install 'swarm-canvas[traces]', {way_out}."
        )
    return True


SWARM_TRACES = traces_are_wanted()
SWARM_TRACE_CONTENT = SWARM_TRACES and given(
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
).lower() in (
    "true",
    "span_only",
    "span_and_event",
)

SWARM_METRICS_TOKEN = given("SWARM_METRICS_TOKEN")
if not re.fullmatch(r"|[!-~]{16,}", SWARM_METRICS_TOKEN):
    raise ImproperlyConfigured("SWARM_METRICS_TOKEN must be 16 or more ASCII characters, with no spaces.")

as_json = one_of("SWARM_LOG_FORMAT", ["text", "json"], "text") == "json"
level = one_of(
    "SWARM_LOG_LEVEL", ["debug", "info", "warning", "error"], "info" if as_json else "error"
).upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": JsonFormatter if as_json else TextFormatter}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line", "filters": [is_wanted]}},
    "loggers": {
        **{name: {"level": level} for name in OWN_LOGGERS},
        "opentelemetry": {"level": "WARNING"},  # That is how it says that spans were dropped.
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # The page that is sent says it.
    },
    "root": {"handlers": ["console"], "level": "ERROR"},
}
