"""Batches. Deleting one keeps its runs."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from editor.access import Access
from runs.admin.records import Record
from runs.models import Batch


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
