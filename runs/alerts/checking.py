"""Checks the rules that are due, and queues one alert for whatever each newly finds."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from editor.models import Graph
from runs.alerts.conditions import Sight, read_condition
from runs.alerts.messages import alert_for
from runs.models import AlertRule, Delivery, DeliveryStatus

logger = logging.getLogger(__name__)

MOST_ALERTS, MOST_ALERTS_IN = 5, timedelta(minutes=5)
LOOK_BACK = 2 * MOST_ALERTS_IN  # So that a run which ends while its rule holds back is still found.
KEPT_DELIVERIES = 100


def check_due_rules() -> None:
    for rule in list(
        AlertRule.objects.filter(enabled=True, due_at__lte=timezone.now()).select_related("owner")
    ):
        try:
            check(rule, timezone.now())
        except Exception:
            logger.exception("Alert rule %s could not be checked, and will be tried again", rule.id)


def check(rule: AlertRule, now: datetime) -> None:
    condition = read_condition(rule.condition)
    due_at = now + timedelta(seconds=condition.check_seconds)
    # Of the workers that saw it due, one gets it. The new time also fences that one off, should it stall.
    if not AlertRule.objects.filter(id=rule.id, due_at=rule.due_at).update(due_at=due_at):
        return
    graphs = Graph.objects.visible_to(rule.owner) if rule.owner.is_active else Graph.objects.none()
    graphs = graphs.filter(id=rule.graph_id) if rule.graph_id else graphs
    sight = Sight(graphs, now, max(rule.created_at, rule.due_at - LOOK_BACK), rule.announced)
    found = list(condition.findings(sight))
    new = [finding for finding in found if finding.mark > rule.announced.get(finding.subject, 0)]
    if (
        new
        and rule.deliveries.filter(is_test=False, created_at__gt=now - MOST_ALERTS_IN).count() >= MOST_ALERTS
    ):
        return  # They go together in a later alert.
    announced = {each.subject: max(each.mark, rule.announced.get(each.subject, 0)) for each in found}
    if announced != rule.announced:
        with transaction.atomic():
            if AlertRule.objects.filter(id=rule.id, due_at=due_at).update(announced=announced) and new:
                keep(alert_for(rule, new, now))


def keep(delivery: Delivery) -> None:
    delivery.save()
    ended = delivery.rule.deliveries.exclude(status=DeliveryStatus.PENDING)
    Delivery.objects.filter(id__in=list(ended.values_list("id", flat=True)[KEPT_DELIVERIES:])).delete()
