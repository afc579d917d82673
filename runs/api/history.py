"""The list of past runs."""

import django_filters
from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend, FilterSet
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from runs.finding.excerpts import FoundRun, listed
from runs.finding.search import search_runs
from runs.models import Run


class RunPage(BaseModel):
    next: str | None
    previous: str | None
    results: list[FoundRun]


class RunFilter(FilterSet):
    graph = django_filters.UUIDFilter("graph_id")
    search = django_filters.CharFilter(
        method="by_text", help_text="Words of its text, part of its graph's name, or the start of its id."
    )
    created_after = django_filters.IsoDateTimeFilter("created_at", "gte")
    created_before = django_filters.IsoDateTimeFilter("created_at", "lt")

    class Meta:
        model = Run
        fields = ["status", "rehearsal", "replay"]

    def by_text(self, runs: QuerySet[Run], _: str, text: str) -> QuerySet[Run]:
        return search_runs(runs, text)


class NewestFirst(CursorPagination):
    ordering = "-created_at"
    page_size = 50


class HistoryView(GenericAPIView[Run]):
    queryset = Run.objects.with_names().defer("inputs", "output", "agent_models")
    filter_backends = [DjangoFilterBackend]
    filterset_class = RunFilter
    pagination_class = NewestFirst

    @extend_schema(operation_id="runs_list", responses=RunPage, filters=True)
    def get(self, request: Request) -> Response:
        runs = self.filter_queryset(self.queryset.visible_to(request.user))
        page = listed(self.paginate_queryset(runs) or (), request.query_params.get("search", ""))
        return self.get_paginated_response([run.model_dump(mode="json") for run in page])
