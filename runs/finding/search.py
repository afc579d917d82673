"""Finds runs by their text, their graph's name or the start of their id."""

import re
from typing import TypeVar
from uuid import UUID

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from editor.models import Graph
from runs.finding.indexing import catch_up
from runs.finding.words import Term, terms_in
from runs.models import Run, RunWords

Runs = TypeVar("Runs", bound=QuerySet[Run])
FEW = 10_000


def holding(terms: list[Term]) -> RawSQL:
    """The ids of the RunWords that have every term. A term holds no quotation mark or backslash."""
    if connection.vendor == "postgresql":
        query = " & ".join(f"'{text}'{':*' * is_start}" for text, is_start in terms)
        sql = (
            "SELECT id FROM runs_runwords WHERE array_to_tsvector(string_to_array(words, ' ')) @@ %s::tsquery"
        )
    else:
        query = " ".join(f'"{text}"{"*" * is_start}' for text, is_start in terms)
        sql = "SELECT rowid FROM runs_wordindex WHERE runs_wordindex MATCH %s"
    return RawSQL(sql, [query])


def with_id_start(text: str) -> QuerySet[Run]:
    digits = text.replace("-", "")
    if not re.fullmatch("[0-9a-fA-F]{4,32}", digits):
        return Run.objects.none()
    return Run.objects.filter(id__range=[UUID(digits.ljust(32, digit)) for digit in "0f"])


def search_runs(runs: Runs, text: str) -> Runs:
    text = text.strip().encode(errors="replace").decode()
    graphs = Graph.objects.filter(Q(name__icontains=text) | Q(title__icontains=text))
    named = list(graphs.values_list("id", flat=True))
    ids = list(with_id_start(text).order_by().values_list("id", flat=True))
    found = Q(graph__in=named)
    if terms := terms_in(text):
        catch_up()
        matches = holding(terms)
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT count(*) FROM ({matches.sql} LIMIT {FEW + 1}) AS found", matches.params)
            [count] = cursor.fetchone()
        # A few are quickest to look up. Of many, walking the newest runs soon fills a page.
        if count > FEW:
            found |= Q(words__id__in=matches)
        elif count:
            found |= Q(id__in=RunWords.objects.filter(id__in=matches).values("run"))
    return runs.filter(found | Q(id__in=ids))
