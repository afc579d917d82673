"""The page that Prometheus scrapes. Its token opens nothing else, and no other token opens it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe

PLAIN = "text/plain; charset=utf-8"


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.SWARM_METRICS_TOKEN:
        return HttpResponse("Metrics are off. Set SWARM_METRICS_TOKEN to turn them on.\n", PLAIN, 404)
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token.strip(), settings.SWARM_METRICS_TOKEN):
        advice = "Send the value of SWARM_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(advice, PLAIN, 401, headers={"WWW-Authenticate": "Bearer"})
    from prometheus_client.exposition import choose_encoder

    from runs.monitoring.exposition import Installation

    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return HttpResponse(encode(Installation()), content_type)
