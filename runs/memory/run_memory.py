"""Long-term memory inside a run: recalling before an agent works, and storing once the run has ended."""

from collections import Counter
from contextlib import nullcontext
from functools import cached_property, partial
from typing import Any
from uuid import UUID

from editor.graph.prompts import Prompter, paragraphs
from editor.graph.schema import MemorySettings
from runs.journal.journal import Journal
from runs.journal.request import StepRequest, digest_of
from runs.memory import store
from runs.memory.lessons import lessons_of, subject_of
from runs.memory.recall import Recall, notes_of, recall
from runs.models import Memory, Run, Shelf, Step, StepKind, StepStatus
from runs.search.brief import Brief
from runs.search.index import Query
from runs.search.run_search import RunSearch, in_thread
from runs.steering.wishes import Steering
from runs.tasks.scope import Scope

ANSWERS_WORTH = 10  # In words, so that a long answer from a parent does not drown what the task asks.
STORED_AT_ONCE = 128
MOST_REDONE_RUNS = 200


class RunMemory:
    def __init__(self, journal: Journal, search: RunSearch, settings: MemorySettings) -> None:
        self._journal, self._search, self._settings = journal, search, settings
        # Whoever starts a run owns what it teaches, so no user's inputs reach another's prompts.
        self._shelf: dict[str, Any] = {
            "owner_id": journal.run.started_by_id,
            "graph_id": journal.run.graph_id,
        }

    async def recalled(self, scope: Scope, brief: Brief) -> str:
        """The notes for this task's prompt. A resume gets the same."""
        details = {"prompt": digest_of(brief.whole), **self._settings.model_dump(exclude={"enabled"})}
        request = StepRequest(scope.account.id, scope.path("recall"), StepKind.RECALL, "", details)
        result = await self._journal.step(request, partial(self._recall, scope, brief), nullcontext())
        return notes_of(Recall.model_validate(result).memories)

    async def _recall(self, scope: Scope, brief: Brief, step: Step) -> dict[str, Any]:
        found = Recall(memories=[], tokens=0)
        if shelf := await in_thread(Shelf.objects.filter(**self._shelf).first):
            # The inputs say what the run is about, even where only a system prompt names them.
            subject = subject_of(scope.graph.prompter.inputs)
            query = Query.of(brief.own, paragraphs(subject, brief.whole), ANSWERS_WORTH)
            async with self._search.embedder(step) as embedder:
                if embedder:
                    await embedder.add_meaning(query, brief.whole)
            found = await in_thread(lambda: recall(shelf, query, self._settings, self._own_runs))
            found.note = self._search.note
        return found.model_dump(mode="json")

    @cached_property
    def _own_runs(self) -> list[UUID]:
        """This run and those that it redoes. If it recalled their answers, it could reuse none of them."""
        ids, source = [self._journal.run.id], self._journal.run.source_id
        while source and len(ids) < MOST_REDONE_RUNS:
            ids.append(source)
            source = Run.objects.filter(id=source).values_list("source", flat=True).first()
        return ids

    async def learn(self, prompter: Prompter) -> None:
        """At the end, because only then is it known which results the checks and approvals let stand."""
        journal, wishes = self._journal, Steering.of(self._journal.run)
        # Pins and given results are made up for debugging, and must not reach real runs by way of memory.
        if journal.run.rehearsal or wishes.pins or wishes.alone or not journal.run.started_by_id:
            return
        if not (lessons := await in_thread(lessons_of, journal.run, prompter, journal.tasks)):
            return
        shelf, _ = await in_thread(Shelf.objects.get_or_create, **self._shelf)
        counts, merged = Counter(lesson.task_id for lesson in lessons), Counter[str]()
        steps = {
            task_id: journal.begin(
                StepRequest(task_id, "remember", StepKind.REMEMBER, "", {}), StepStatus.RUNNING
            )
            for task_id in counts
        }
        for start in range(0, len(lessons), STORED_AT_ONCE):
            batch = lessons[start : start + STORED_AT_ONCE]
            await self._embed(batch, steps[batch[0].task_id])
            merged.update(lesson.task_id for lesson in await in_thread(store.add, shelf, batch))
        for task_id, step in steps.items():
            step.result = {"stored": counts[task_id], "merged": merged[task_id], "note": self._search.note}
            journal.end(step, StepStatus.COMPLETED)
        await in_thread(store.compact, shelf)
        await journal.commit()

    async def _embed(self, lessons: list[Memory], payer: Step) -> None:
        async with self._search.embedder(payer) as embedder:
            if embedder:
                vectors = await embedder.embed([lesson.searched_text for lesson in lessons])
                for lesson, vector in zip(lessons, vectors, strict=True):
                    store.set_vector(lesson, vector, embedder.choice)
