"""What an alert says: names, ids and figures, and never a prompt, an answer or an error's text."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings

from editor.models import Graph
from runs.alerts.conditions import Finding
from runs.models import AlertRule, Delivery
from runs.monitoring.identifiers import trace_id_of

MOST_LISTED = 20


def site_address() -> str:
    last_served = settings.SWARM_HOME / "address"
    return settings.SWARM_PUBLIC_URL or (last_served.read_text() if last_served.exists() else "")


def described(finding: Finding) -> dict[str, Any]:
    name, run_id = Graph.objects.values_list("name", flat=True).get(id=finding.graph_id), finding.run_id
    return {
        "text": f"{name}: {finding.text}",
        "url": site_address() + (finding.path or f"/runs/{run_id}/"),
        "graph_id": str(finding.graph_id),
        **({"run_id": str(run_id), "trace_id": trace_id_of(run_id)} if run_id else {}),
        **finding.details,
    }


def message(rule: AlertRule, kind: str, now: datetime, text: str, **data: Any) -> Delivery:
    data = {"rule": {"id": rule.id, "name": rule.name}, "text": text, **data}
    body = json.dumps({"type": f"alert.{kind}", "timestamp": now.isoformat(), "data": data})
    return Delivery(rule=rule, text=text, body=body, created_at=now, is_test=kind == "test")


def alert_for(rule: AlertRule, findings: Sequence[Finding], now: datetime) -> Delivery:
    listed = [described(finding) for finding in findings[:MOST_LISTED]]
    text = listed[0]["text"] + (f" And {len(findings) - 1:,} more like it." if findings[1:] else "")
    return message(rule, rule.condition["kind"], now, text, count=len(findings), findings=listed)


def trial_for(rule: AlertRule, now: datetime) -> Delivery:
    return message(rule, "test", now, "This is a test from Swarm Canvas.", count=0, findings=[])
