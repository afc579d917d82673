"""Sends the alerts that are due. When the next attempt is due is in the database, so it outlives a restart."""

import asyncio
import logging
import random
from datetime import timedelta
from http import HTTPStatus
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from editor.models import Graph
from runs.alerts.webhook import Receipt, post
from runs.clock import database_now
from runs.models import AlertRule, Delivery, DeliveryStatus
from runs.worker.chores import off_the_loop

logger = logging.getLogger(__name__)

RETRY_SECONDS = (5, 60, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 14 * 3600)
HELD_FOR = timedelta(minutes=1)  # If its sender dies, another worker takes it after this long.
SENT_AT_ONCE = 50


def may_be_sent(delivery: Delivery) -> bool:
    """A retry can come a day later, by when its owner may have lost access."""
    owner, graph_ids = delivery.rule.owner, {each["graph_id"] for each in delivery.findings}
    return owner.is_active and Graph.objects.visible_to(owner).filter(id__in=graph_ids).count() == len(
        graph_ids
    )


def claim_due() -> list[Delivery]:
    now, claimed = database_now(), []
    due = Delivery.objects.filter(due_at__lte=now).select_related("rule__owner").order_by("due_at")
    for delivery in list(due[:SENT_AT_ONCE]):
        unclaimed = Delivery.objects.filter(id=delivery.id, due_at=delivery.due_at)
        if not may_be_sent(delivery):
            note = {
                "at": now.isoformat(),
                "status": None,
                "text": "Not sent, since you no longer have access.",
            }
            unclaimed.update(status=DeliveryStatus.FAILED, due_at=None, attempts=[*delivery.attempts, note])
        elif unclaimed.update(due_at=now + HELD_FOR):
            delivery.due_at = now + HELD_FOR
            claimed.append(delivery)
    return claimed


def note_attempt(delivery: Delivery, receipt: Receipt) -> None:
    now, tried = timezone.now(), len(delivery.attempts)
    delivery.attempts.append({"at": now.isoformat(), "status": receipt.status, "text": receipt.text})
    delivery.due_at = None
    if receipt.delivered:
        delivery.status = DeliveryStatus.DELIVERED
    elif delivery.is_test or receipt.status == HTTPStatus.GONE or tried >= len(RETRY_SECONDS):
        delivery.status = DeliveryStatus.FAILED
    else:
        seconds = max(RETRY_SECONDS[tried], min(receipt.retry_after_seconds, RETRY_SECONDS[-1]))
        delivery.due_at = now + timedelta(seconds=seconds * random.uniform(1, 1.1))


@transaction.atomic
def record(delivery: Delivery, receipt: Receipt) -> None:
    held = Delivery.objects.filter(id=delivery.id, due_at=delivery.due_at)
    note_attempt(delivery, receipt)
    gone = receipt.status == HTTPStatus.GONE
    if gone:
        delivery.attempts[-1]["text"] += " That asks for no more, so the rule was turned off."
        AlertRule.objects.filter(id=delivery.rule_id).update(enabled=False)
    held.update(status=delivery.status, attempts=delivery.attempts, due_at=delivery.due_at)
    if gone:
        delivery.rule.give_up_deliveries()
    log_attempt(delivery, receipt)


def log_attempt(delivery: Delivery, receipt: Receipt) -> None:
    level = logging.INFO if receipt.delivered else logging.WARNING if delivery.due_at else logging.ERROR
    fields = {
        "rule_id": delivery.rule_id,
        "webhook_id": delivery.message_id,
        "attempt": len(delivery.attempts),
    }
    # A line for each run, so that a search for its trace id finds the alert.
    for run_id in {each.get("run_id") for each in delivery.findings} or {None}:
        extra = {"run_id": run_id and UUID(run_id), "fields": fields}
        logger.log(level, "Alert %s. %s", delivery.status, receipt.text, extra=extra)


async def deliver(delivery: Delivery) -> None:
    await off_the_loop(record, delivery, await post(delivery))


async def deliver_due() -> None:
    await asyncio.gather(*map(deliver, await off_the_loop(claim_due)))
