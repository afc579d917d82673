"""A run's tasks and steps, each in full."""

from django.contrib import admin
from django.utils.html import format_html_join

from runs.admin.records import PartOfRun, as_written
from runs.models import Step, TaskRun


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
