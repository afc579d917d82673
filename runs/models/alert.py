import json
import uuid
from enum import StrEnum
from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.utils import timezone

from editor.models import Graph
from runs.models.provider import cipher
from runs.models.run import choices


class DeliveryStatus(StrEnum):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Webhook(NamedTuple):
    url: str
    secret: str


class AlertRule(models.Model):
    """Watches the runs that its owner may see."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    graph = models.ForeignKey(Graph, models.CASCADE, null=True, blank=True, related_name="+")
    condition = models.JSONField()
    enabled = models.BooleanField(default=True)
    host = models.TextField(help_text="All that is shown of its address, whose path is often a secret.")
    encrypted_webhook = models.TextField(editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now, db_index=True, help_text="Its next check.")
    announced = models.JSONField(default=dict, help_text="What it has sent an alert for, and still finds.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def set_webhook(self, webhook: Webhook) -> None:
        self.encrypted_webhook = cipher().encrypt(json.dumps(webhook).encode()).decode()

    def webhook(self) -> Webhook:
        """Raises InvalidToken if the installation's secret key has changed."""
        return Webhook(*json.loads(cipher().decrypt(self.encrypted_webhook)))

    def give_up_deliveries(self) -> None:
        self.deliveries.filter(status=DeliveryStatus.PENDING).update(
            status=DeliveryStatus.FAILED, due_at=None
        )


class Delivery(models.Model):
    """One alert, and each attempt to send it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    rule = models.ForeignKey(AlertRule, models.CASCADE, related_name="deliveries")
    is_test = models.BooleanField(default=False)
    text = models.TextField()
    body = models.TextField(help_text="The very text that is signed and sent.")
    status = models.CharField(
        max_length=10, choices=choices(DeliveryStatus), default=DeliveryStatus.PENDING.value
    )
    attempts = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(
        null=True, default=timezone.now, db_index=True, help_text="Its next attempt."
    )

    class Meta:
        ordering = ["-created_at"]
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return self.text

    @property
    def findings(self) -> list[dict[str, Any]]:
        return list(json.loads(self.body)["data"]["findings"])

    @property
    def message_id(self) -> str:
        return f"msg_{self.id.hex}"
