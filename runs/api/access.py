"""How a route gets a run or a batch: by naming the access to its graph that it needs."""

from typing import TypeVar
from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from editor.access import Access
from editor.api.access import require
from runs.models import Batch, Run

OfGraph = TypeVar("OfGraph", Run, Batch)


def run_for(request: Request, run_id: UUID, access: Access) -> Run:
    return _checked(request, Run.objects.visible_to(request.user).with_names(), run_id, access)


def batch_for(request: Request, batch_id: UUID, access: Access) -> Batch:
    return _checked(request, Batch.objects.visible_to(request.user).with_names(), batch_id, access)


def _checked(request: Request, visible: QuerySet[OfGraph], row_id: UUID, access: Access) -> OfGraph:
    row = get_object_or_404(visible, id=row_id)
    if access != Access.VIEW:
        require(row.graph, request.user, access)
    return row
