"""Shows where in each run a search found its words."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from uuid import UUID

from django.db.models import OuterRef, Q, Subquery, TextField, Value
from django.db.models.functions import Coalesce, Concat

from runs.finding.indexing import input_texts
from runs.finding.words import terms_in
from runs.models import Run, TaskPart, TaskRun
from runs.replies import Reply, RunListing

BEFORE, AFTER = 40, 120
BREAK = "\x1f"


class Excerpt(Reply):
    place: str
    before: str
    found: str
    after: str

    def __str__(self) -> str:
        return f"{self.place}: {self.before}{self.found}{self.after}"


class FoundRun(RunListing):
    excerpt: Excerpt | None = None


def excerpt(pattern: re.Pattern[str], place: str, text: str) -> Excerpt | None:
    if not (match := pattern.search(text)):
        return None
    start, end = match.span()
    before = "…" * (start > BEFORE) + text[max(0, start - BEFORE) : start]
    after = text[end : end + AFTER] + "…" * (len(text) > end + AFTER)
    before, found, after = (re.sub(r"\s+", " ", piece) for piece in (before, match[0], after))
    return Excerpt(place=place, before=before, found=found, after=after)


def excerpts(run_ids: Iterable[UUID], search: str) -> dict[UUID, Excerpt]:
    """A run has none if it matched by its graph or id, or only once accents were set aside."""
    if not (terms := terms_in(search)):
        return {}
    word = max((term.text for term in terms), key=len)
    patterns = [re.compile(re.escape(text), re.IGNORECASE) for text in (search.strip(), word)]
    mentions = Q(summary__icontains=word) | Q(error__icontains=word)
    joined = Concat("task_id", Value(BREAK), "error", Value(" "), "summary", output_field=TextField())
    firsts = (
        Subquery(model.objects.filter(mentions, run=OuterRef("id")).order_by().values(text=joined)[:1])
        for model in (TaskRun, TaskPart)
    )
    runs = Run.objects.filter(id__in=run_ids).only("inputs", "output", "reason")
    found = {}
    for run in runs.annotate(in_task=Coalesce(*firsts)):
        task_id, _, task_text = (run.in_task or "").partition(BREAK)
        places = [
            *input_texts(run),
            ("Result", run.output or ""),
            (task_id, task_text.strip()),
            ("Run", run.reason),
        ]
        candidates = (excerpt(pattern, *place) for pattern in patterns for place in places)
        if best := next(filter(None, candidates), None):
            found[run.id] = best
    return found


def listed(runs: Iterable[Run], search: str) -> Iterator[FoundRun]:
    rest = iter(runs)
    while page := [FoundRun.model_validate(run) for run in islice(rest, 500)]:
        found = excerpts([run.id for run in page], search)
        for run in page:
            run.excerpt = found.get(run.id)
        yield from page
