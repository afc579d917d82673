"""Past runs in the Django admin. They are a record, so nothing here can be added or changed."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.db.models import QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from editor.access import Access
from runs.cost.breakdown import breakdown
from runs.cost.wording import describe_cost
from runs.finding.search import search_runs
from runs.models import Batch, Run, Step, TaskRun
from runs.models.action import actions_on
from runs.models.run import Metered

INLINE_TASKS = 200
PREVIEW_CHARACTERS = 1000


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


class TaskInline(PartOfRun, admin.TabularInline[TaskRun, Run]):
    model = TaskRun
    fields = readonly_fields = (
        "task_id",
        "coloured_status",
        "agent_id",
        "result",
        "tokens",
        "cost",
        "duration",
        "steps_link",
    )
    show_change_link = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[TaskRun]:
        assert request.resolver_match
        rows: QuerySet[TaskRun] = super().get_queryset(request)
        first = rows.filter(run=request.resolver_match.kwargs["object_id"]).values("id")[:INLINE_TASKS]
        return (
            rows.filter(id__in=first)
            .defer("summary", "data")
            .annotate(start=Left("summary", PREVIEW_CHARACTERS + 1))
        )

    @admin.display(description="Summary")
    def result(self, row: Any) -> str:
        if row.blocked_by:
            return f"Blocked by {' → '.join(row.blocked_by)}"
        preview = row.start[:PREVIEW_CHARACTERS] + "…" * (len(row.start) > PREVIEW_CHARACTERS)
        return as_written(row.error or preview or row.reason)


@admin.register(Run)
class RunAdmin(Record, admin.ModelAdmin[Run]):
    list_display = [
        "__str__",
        "graph_name",
        "coloured_status",
        "kind",
        "created_at",
        "duration",
        "tokens",
        "cost",
        "canvas",
    ]
    list_filter = ["status", "rehearsal", "created_at"]
    search_fields = ["id"]  # Shows the box. The search itself is the history page's.
    search_help_text = "Searches graph names, ids, inputs, results, task summaries and errors."
    show_full_result_count = False
    view_on_site = False
    inlines = [TaskInline]
    fields = [
        *("graph_name", "version_number", "canvas", "coloured_status", "kind"),
        *("started_by", "created_at", "duration", "tokens", "cost", "cost_by_agent"),
        *("reason", "inputs", "agent_models", "result", "who_did_what", "details"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return Run.objects.visible_to(request.user, Access.OWN).with_names()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Run], search_term: str
    ) -> tuple[Any, bool]:
        return search_runs(queryset, search_term) if search_term.strip() else queryset, False

    def has_delete_permission(self, request: HttpRequest, obj: Run | None = None) -> bool:
        return not (obj and obj.holder) and super().has_delete_permission(request, obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django's own would list every step, and refuse because steps cannot be deleted one by one.
        held = [f"{run} is running. Cancel it first." for run in objs if run.holder]
        return [f"{run}, with its tasks and steps" for run in objs], {"runs": len(objs)}, set(), held

    @admin.display(description="Graph", ordering="graph__name")
    def graph_name(self, run: Run) -> str:
        return run.graph_title

    @admin.display(ordering="rehearsal")
    def kind(self, run: Run) -> str:
        return run.kind.capitalize()

    @admin.display(description="Version")
    def version_number(self, run: Run) -> int:
        return run.version.number

    @admin.display(description="Canvas")
    def canvas(self, run: Run) -> str:
        return format_html('<a href="{}">Open on the canvas</a>', run.get_absolute_url())

    def cost_by_agent(self, run: Run) -> str:
        return as_written(
            "\n".join(f"{share.name}: {describe_cost(share)}" for share in breakdown(run).agents)
        )

    def result(self, run: Run) -> str:
        return as_written(run.output)

    def who_did_what(self, run: Run) -> str:
        return as_written("\n".join(f"{each.at:%Y-%m-%d %H:%M:%S} UTC  {each}" for each in actions_on(run)))

    def details(self, run: Run) -> str:
        count = run.tasks.count()
        label = f"All {count:,} tasks" + f" (the first {INLINE_TASKS} are below)" * (count > INLINE_TASKS)
        return format_html(
            "{} · {}", list_link("taskrun", label, run=run.id), list_link("step", "All steps", run=run.id)
        )


@admin.register(Batch)
class BatchAdmin(Record, admin.ModelAdmin[Batch]):
    list_display = ["__str__", "name", "graph_title", "coloured_status", "row_count", "created_at"]
    fields = [
        "name",
        "graph_title",
        "coloured_status",
        "row_count",
        "created_at",
        "rehearsal",
        "started_by",
        "reason",
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        return Batch.objects.visible_to(request.user, Access.OWN).with_names()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        going = [f"{batch} is running. Cancel it first." for batch in objs if batch.status == "running"]
        return (
            [f"{batch}, with its table. Its runs are kept" for batch in objs],
            {"batches": len(objs)},
            set(),
            going,
        )


@admin.register(TaskRun)
class TaskAdmin(PartOfRun, admin.ModelAdmin[TaskRun]):
    columns = [
        "task_id",
        "run_link",
        "coloured_status",
        "agent_id",
        "duration",
        "tokens",
        "cost",
        "steps_link",
    ]
    list_display = [*columns]
    list_filter = ["status"]
    search_fields = ["task_id", "agent_id", "summary", "error"]
    fields = [*columns, "whole_summary", "data", "error", "blocked_by"]

    @admin.display(description="Summary")
    def whole_summary(self, row: TaskRun) -> str:
        return as_written(row.summary)


@admin.register(Step)
class StepAdmin(PartOfRun, admin.ModelAdmin[Step]):
    columns = [
        "task_id",
        "key",
        "attempt",
        "run_link",
        "kind",
        "coloured_status",
        "agent_id",
        "duration",
        "tokens",
        "cost",
    ]
    list_display = [*columns]
    list_filter = ["status", "kind"]
    search_fields = ["task_id", "agent_id", "error"]
    fields = [*columns, "request", "prompt", "answer", "error"]

    def prompt(self, step: Step) -> str:
        messages = [(message["role"], as_written(message.get("content"))) for message in step.conversation()]
        return format_html_join("", "<b>{}</b>{}", messages)

    def answer(self, step: Step) -> str:
        return format_html_join(
            "", "<b>{}</b>{}", [(name, as_written(part)) for name, part in (step.result or {}).items()]
        )
