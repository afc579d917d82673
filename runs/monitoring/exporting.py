"""Hands finished spans to OpenTelemetry's SDK, which reads the OTEL_ variables and sends in the background."""

import os
from contextvars import ContextVar
from datetime import datetime
from importlib.metadata import version

from django.conf import settings
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import IdGenerator

from runs.monitoring.identifiers import trace_id_of
from runs.monitoring.news import News
from runs.monitoring.spans import Span, spans_of

QUEUE_SIZE = 65_536  # The SDK's 2,048 would drop most of a large graph, whose tasks can end in one commit.
next_ids: ContextVar[tuple[int, int]] = ContextVar("next_ids")


class GivenIds(IdGenerator):
    def generate_trace_id(self) -> int:
        return next_ids.get()[0]

    def generate_span_id(self) -> int:
        return next_ids.get()[1]


def new_provider() -> TracerProvider:
    """Not the global one: libraries that trace would then send spans of their own, with whatever they hold."""
    own = Resource.create({"service.name": "swarm-canvas", "service.version": version("swarm-canvas")})
    provider = TracerProvider(resource=own.merge(OTELResourceDetector().detect()), id_generator=GivenIds())
    size = None if os.environ.get("OTEL_BSP_MAX_QUEUE_SIZE") else QUEUE_SIZE
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(), max_queue_size=size))
    return provider


provider = new_provider()
tracer = provider.get_tracer("swarm-canvas")


def nanoseconds(time: datetime) -> int:
    return round(time.timestamp() * 10**6) * 1000


def send(trace_id: int, span: Span) -> None:
    context = Context()
    if span.parent_id:
        sampled = trace.TraceFlags(trace.TraceFlags.SAMPLED)
        parent = trace.SpanContext(trace_id, span.parent_id, is_remote=False, trace_flags=sampled)
        context = trace.set_span_in_context(trace.NonRecordingSpan(parent), context)
    next_ids.set((trace_id, span.id))
    kind = trace.SpanKind.CLIENT if span.is_client else trace.SpanKind.INTERNAL
    started = tracer.start_span(span.name, context, kind, span.attributes, start_time=nanoseconds(span.start))
    if "error.type" in span.attributes:
        started.set_status(trace.StatusCode.ERROR, span.error or None)
    started.end(nanoseconds(span.end))


def export(news: News) -> None:
    trace_id = int(trace_id_of(news.run.id), 16)
    # Children end before their root, so its fate is worked out for them. By ratio, it depends on the id alone.
    if provider.sampler.should_sample(Context(), trace_id, "invoke_workflow").decision.is_sampled():
        for span in spans_of(news, with_content=settings.SWARM_TRACE_CONTENT):
            send(trace_id, span)
