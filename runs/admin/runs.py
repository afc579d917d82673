"""The list of runs, and a run's page with its first tasks."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.db.models.functions import Left
from django.http import HttpRequest
from django.utils.html import format_html

from editor.access import Access
from runs.admin.records import PartOfRun, Record, as_written, list_link
from runs.cost.breakdown import breakdown
from runs.cost.wording import describe_cost
from runs.finding.search import search_runs
from runs.models import Run, TaskRun
from runs.models.action import actions_on

INLINE_TASKS = 200
PREVIEW_CHARACTERS = 1000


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
