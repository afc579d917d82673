"""Alert rules, each private to the person who made it. Addresses and secrets go in, and never come out."""

import asyncio
import base64
import re
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from cryptography.fernet import InvalidToken
from django.db import connection, transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, ConfigDict, Field, RootModel
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.api.errors import Error, Refusal, parse_body
from editor.models import Graph
from runs.alerts.checking import keep
from runs.alerts.conditions import Condition
from runs.alerts.messages import trial_for
from runs.api.providers import fault
from runs.models import AlertRule, Delivery, DeliveryStatus
from runs.models.alert import Webhook
from runs.replies import Reply, Time

MOST_RULES = 50
MOST_TESTS_A_MINUTE = 10
WRITE_ONLY: dict[str, Any] = {"writeOnly": True}


class DeliveryAttempt(Reply):
    at: Time
    status: int | None
    text: str


class AlertDelivery(Reply):
    id: str = Field(validation_alias="message_id", description="Its `webhook-id` header.")
    is_test: bool
    text: str
    body: str
    status: DeliveryStatus
    attempts: list[DeliveryAttempt]
    created_at: Time
    due_at: Time | None


class AlertDeliveryList(RootModel[list[AlertDelivery]]):
    pass


class AlertRuleReply(Reply):
    id: int
    name: str
    graph_id: UUID | None
    condition: Condition
    enabled: bool
    host: str
    last_delivery: AlertDelivery | None = None


class AlertRuleList(RootModel[list[AlertRuleReply]]):
    pass


class AlertRuleForm(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, extra="forbid")

    name: str = Field(max_length=100)
    graph_id: UUID | None = Field(default=None, description="Null is every graph that you may see.")
    condition: Condition
    enabled: bool = True
    url: str = Field(default="", max_length=2000, description="Empty keeps it.", json_schema_extra=WRITE_ONLY)
    secret: str = Field(
        default="", max_length=200, description="Empty keeps it.", json_schema_extra=WRITE_ONLY
    )


def host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and url.isprintable()
            and " " not in url
        ):
            return parts.netloc.rpartition("@")[2]
    except ValueError:
        pass
    raise fault("url", "Give a whole address, such as https://hooks.example.com/swarm.")


def check_secret(secret: str) -> None:
    key = re.fullmatch(r"whsec_([A-Za-z0-9+/]+={0,2})", secret)
    if not (key and len(key[1]) % 4 == 0 and 24 <= len(base64.b64decode(key[1])) <= 64):
        raise fault("secret", "A secret is whsec_ followed by 24 to 64 random bytes in base64.")


def webhook_of(rule: AlertRule, form: AlertRuleForm) -> Webhook:
    try:
        saved = rule.webhook() if rule.pk and not (form.url and form.secret) else Webhook("", "")
    except InvalidToken:
        advice = "The installation's secret key has changed, so enter the address and the secret again."
        raise fault("secret" if form.url else "url", advice) from None
    return Webhook(form.url or saved.url, form.secret or saved.secret)


def reply(rule: AlertRule) -> dict[str, object]:
    shown, last = AlertRuleReply.model_validate(rule), rule.deliveries.first()
    shown.last_delivery = AlertDelivery.model_validate(last) if last else None
    return shown.model_dump(mode="json")


def save(rule: AlertRule, form: AlertRuleForm) -> AlertRule:
    if not (form.name and form.name.isprintable()):
        raise fault("name", "Give the rule a name, on one line.")
    if (
        form.graph_id not in (None, rule.graph_id)
        and not Graph.objects.visible_to(rule.owner).filter(id=form.graph_id).exists()
    ):
        raise fault("graph_id", "There is no such graph.")
    if form.enabled or form.url or form.secret or not rule.pk:  # A rule can always be turned off.
        webhook = webhook_of(rule, form)
        rule.host = host_of(webhook.url)
        check_secret(webhook.secret)
        rule.set_webhook(webhook)
    if rule.pk and rule.condition["kind"] != form.condition.kind:
        rule.announced = {}
    rule.name, rule.graph_id, rule.enabled = form.name, form.graph_id, form.enabled
    rule.condition, rule.due_at = form.condition.model_dump(), timezone.now()
    rule.save()
    if not rule.enabled:
        rule.give_up_deliveries()
    return rule


def rules_of(request: Request) -> QuerySet[AlertRule]:
    return AlertRule.objects.filter(owner_id=request.user.pk)


class AlertRulesView(APIView):
    @extend_schema(operation_id="alerts_list", responses=AlertRuleList)
    def get(self, request: Request) -> Response:
        return Response([reply(rule) for rule in rules_of(request)])

    @extend_schema(request=AlertRuleForm, responses={201: AlertRuleReply, 400: Error})
    def post(self, request: Request) -> Response:
        if rules_of(request).count() >= MOST_RULES:
            raise Refusal(f"You have {MOST_RULES} rules, which is the limit. Remove one first.", "too_many")
        return Response(
            reply(save(AlertRule(owner_id=request.user.pk), parse_body(request, AlertRuleForm))), 201
        )


class AlertRuleView(APIView):
    @extend_schema(request=AlertRuleForm, responses={200: AlertRuleReply, 400: Error, 404: Error})
    def put(self, request: Request, rule_id: int) -> Response:
        with transaction.atomic():  # Locked, so that what a check has just announced is not written over.
            rule = get_object_or_404(rules_of(request).select_for_update(), pk=rule_id)
            return Response(reply(save(rule, parse_body(request, AlertRuleForm))))

    @extend_schema(responses={204: None, 404: Error})
    def delete(self, request: Request, rule_id: int) -> Response:
        get_object_or_404(rules_of(request), pk=rule_id).delete()
        return Response(status=204)


@extend_schema(responses={200: AlertDeliveryList, 404: Error})
@api_view(["GET"])
def deliveries(request: Request, rule_id: int) -> Response:
    rows = get_object_or_404(rules_of(request), pk=rule_id).deliveries.all()
    return Response([AlertDelivery.model_validate(row).model_dump(mode="json") for row in rows])


@extend_schema(request=None, responses={200: AlertDelivery, 404: Error, 429: Error})
@api_view(["POST"])
def test(request: Request, rule_id: int) -> Response:
    """Send a test message now, once. The reply says how it went."""
    from runs.alerts.delivering import note_attempt
    from runs.alerts.webhook import post

    rule, now = get_object_or_404(rules_of(request).select_related("owner"), pk=rule_id), timezone.now()
    recent = Delivery.objects.filter(
        rule__owner=rule.owner, is_test=True, created_at__gt=now - timedelta(minutes=1)
    )
    if recent.count() >= MOST_TESTS_A_MINUTE:
        raise Refusal(
            f"You have sent {MOST_TESTS_A_MINUTE} tests in a minute. Wait a little.", "throttled", 429
        )
    delivery = trial_for(rule, now)
    delivery.status, delivery.due_at = DeliveryStatus.FAILED, None
    keep(delivery)  # First, so that tests in flight count towards the limit.
    if not connection.in_atomic_block:
        connection.close()  # Back to the pool, since the receiver may be slow.
    note_attempt(delivery, asyncio.run(post(delivery)))
    rule.deliveries.filter(id=delivery.id).update(status=delivery.status, attempts=delivery.attempts)
    return Response(AlertDelivery.model_validate(delivery).model_dump(mode="json"))
