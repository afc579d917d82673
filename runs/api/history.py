"""The list of past runs."""

import django_filters
from django.db.models import Q, QuerySet
from django_filters.rest_framework import DjangoFilterBackend, FilterSet
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from editor.models import Graph
from runs.models import Run
from runs.replies import RunListing


class RunPage(BaseModel):
    next: str | None
    previous: str | None
    results: list[RunListing]


class RunFilter(FilterSet):
    graph = django_filters.UUIDFilter("graph_id")
    search = django_filters.CharFilter(
        method="by_name", help_text="Part of a graph's name, or the start of an id."
    )
    created_after = django_filters.IsoDateTimeFilter("created_at", "gte")
    created_before = django_filters.IsoDateTimeFilter("created_at", "lt")

    class Meta:
        model = Run
        fields = ["status", "rehearsal"]

    def by_name(self, runs: QuerySet[Run], _: str, text: str) -> QuerySet[Run]:
        graphs = Graph.objects.filter(Q(name__icontains=text) | Q(title__icontains=text))
        return runs.filter(Q(graph__in=graphs) | Q(id__startswith=text))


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
        page = [
            RunListing.model_validate(run).model_dump(mode="json")
            for run in self.paginate_queryset(runs) or ()
        ]
        return self.get_paginated_response(page)
