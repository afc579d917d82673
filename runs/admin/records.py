"""The permissions and columns that these pages share."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from editor.access import Access
from runs.cost.wording import describe_cost
from runs.models import Batch, Run, Step, TaskRun
from runs.models.run import Metered


def as_written(text: object) -> str:
    return format_html('<div class="as-written">{}</div>', text) if text else "-"


def list_link(model: str, label: str, **filters: object) -> str:
    return format_html(
        '<a href="{}?{}">{}</a>', reverse(f"admin:runs_{model}_changelist"), urlencode(filters), label
    )


class Record:
    def has_add_permission(self, *_: Any) -> bool:
        return False

    def has_change_permission(self, *_: Any, **__: Any) -> bool:
        return False

    @admin.display(description="Status", ordering="status")
    def coloured_status(self, row: Batch | Run | TaskRun | Step) -> str:
        return format_html('<span class="status status-{}">{}</span>', row.status, row.status.capitalize())

    @admin.display(description="Tokens in / out")
    def tokens(self, row: Metered) -> str:
        if row.input_tokens is None:
            return "unknown" if row.started_at else "-"
        return f"{row.input_tokens:,} / {row.output_tokens:,}"

    @admin.display(description="Cost")
    def cost(self, row: Metered) -> str:
        return describe_cost(row) if row.started_at else "-"

    @admin.display(description="Time")
    def duration(self, row: Metered) -> str:
        return "-" if row.seconds is None else f"{row.seconds:,.1f} s"


class PartOfRun(Record):
    """Deleting one step would make its run pay for it again, so parts go only with their whole run."""

    show_full_result_count = False

    def has_delete_permission(self, *_: Any, **__: Any) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)  # type: ignore[misc]
        return (
            rows
            if request.user.is_superuser
            else rows.filter(run__in=Run.objects.visible_to(request.user, Access.OWN))
        )

    @admin.display(description="Run")
    def run_link(self, row: TaskRun | Step) -> str:
        return format_html(
            '<a href="{}">{}</a>', reverse("admin:runs_run_change", args=[row.run_id]), Run(id=row.run_id)
        )

    @admin.display(description="Steps")
    def steps_link(self, row: TaskRun) -> str:
        return list_link("step", "Steps", run=row.run_id, task_id=row.task_id)
