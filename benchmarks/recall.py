"""Search: how fast memory recalls, and how often routing picks the agent that an author chose.

python -m benchmarks.recall speed [--memories N] [--dimensions N]
python -m benchmarks.recall routing FOLDER [--local MODEL]
"""

import argparse
import asyncio
import itertools
import os
import statistics
import tempfile
import time
from pathlib import Path

import django
import numpy as np

VOCABULARY, WORDS_IN_A_MEMORY, WORDS_IN_A_QUERY, QUERIES = 50_000, 100, 40, 100


def speed(count: int, dimensions: int) -> None:
    """Made-up words with Zipf's frequencies, and random vectors. Each query is a blurred copy of one memory."""
    from django.contrib.auth.models import User
    from django.core.management import call_command

    from editor.graph.schema import Document, MemorySettings
    from editor.models import GraphVersion
    from runs.memory import store
    from runs.memory.finding import index_of
    from runs.memory.recall import recall
    from runs.models import EmbeddingModel, Memory, Run, Shelf
    from runs.search.index import Query
    from runs.search.keywords import packed_terms

    call_command("migrate", verbosity=0)
    owner = User.objects.create(username="owner")
    version = GraphVersion.objects.file(owner, Document(name="bench", tasks=[]))
    run = Run.objects.create(graph=version.graph, version=version, token_budget=1)
    shelf, model = Shelf.objects.create(owner=owner, graph=version.graph, revision=1), EmbeddingModel(id=1)
    random = np.random.default_rng(0)
    frequencies = np.cumsum(1 / np.arange(1, VOCABULARY + 1))
    asked = []

    def words(length: int) -> list[str]:
        return [f"w{n}" for n in frequencies.searchsorted(random.uniform(0, frequencies[-1], length))]

    def direction() -> np.ndarray:
        vector = random.standard_normal(dimensions, np.float32)
        return vector / np.linalg.norm(vector)

    def memory_of(number: int) -> Memory:
        text, vector = words(WORDS_IN_A_MEMORY), direction()
        memory = Memory(
            shelf=shelf, run=run, task_id=str(number), title="Note", text=" ".join(text), revision=1
        )
        memory.terms = packed_terms(memory.searched_text)
        store.set_vector(memory, vector, model)
        if number % max(1, count // QUERIES) == 0:
            blurred, half = vector + 1.7 * direction(), WORDS_IN_A_QUERY // 2
            asked.append(
                (memory.task_id, " ".join(text[:half] + words(half)), blurred / np.linalg.norm(blurred))
            )
        return memory

    memories = map(memory_of, range(count))
    while batch := list(itertools.islice(memories, 5000)):
        Memory.objects.bulk_create(batch)

    print(f"{count:,} memories of {WORDS_IN_A_MEMORY} words, {dimensions} dimensions, {len(asked)} queries")
    for name, keywords, meaning in (("keywords", 1, 0), ("meaning", 0, 1), ("both", 1, 1)):
        index_of.cache_clear()
        times, work, found = [], [], 0
        for task_id, text, vector in asked:
            started, worked = time.perf_counter(), time.process_time()
            query = Query.of(text * keywords)
            query.vector, query.model_id = (vector, model.id) if meaning else (None, 0)
            recalled = recall(Shelf.objects.get(id=shelf.id), query, MemorySettings())
            times.append(1000 * (time.perf_counter() - started))
            work.append(1000 * (time.process_time() - worked))
            found += [memory.task_id for memory in recalled.memories[:1]] == [task_id]
        first, *rest = times
        print(
            f"{name:9} median {statistics.median(rest):5.1f} ms, 95th percentile {np.percentile(rest, 95):5.1f} ms, "
            f"processor {statistics.median(work):4.1f} ms; first, which loads the index, {first:,.0f} ms "
            f"(processor {work[0]:,.0f}); the right memory came first in {found} of {len(asked)}"
        )


async def routing(files: list[Path], embedder) -> None:  # noqa: ANN001 - its module needs Django to be set up
    """Every `agent_id` becomes `auto`. There are no rules and no history, and inputs are stand-ins.

    Tasks lose their names, since an id such as task-drawdown would give the answer away.
    """
    from editor.graph.inputs import sample_inputs
    from editor.graph.loading import load_file
    from editor.graph.prompts import Prompter, TaskResult
    from editor.graph.task_types import SingleTask
    from editor.graph.trial import sample_results
    from runs.routing.router import Router
    from runs.routing.weights import History
    from runs.search.brief import Brief, prose_of

    for name in ("parents' answers empty", "each parent answers with its own system prompt"):
        right = total = 0
        for path in files:
            document = load_file(path).document
            agents = {agent.id: prose_of(agent.system_prompt) for agent in document.agents}
            authors = {task.id: task.agent_id for task in document.tasks if isinstance(task, SingleTask)}
            answers = {
                task: TaskResult(agents[agent] * name.startswith("each")) for task, agent in authors.items()
            }
            prompter = Prompter(document, sample_inputs(document, {}), sample_results(document) | answers)
            router = Router(prompter, History())
            if embedder:
                await router.read_profiles(embedder)
            for task_id, author in authors.items():
                task = prompter.tasks[task_id].model_copy(update={"agent_id": "auto", "title": "-"})
                query = router.query(brief := Brief.of(prompter, task, {}))
                if embedder:
                    await embedder.add_meaning(query, brief.titled)
                chosen = router.choose(brief, query, router.obstacles(prompter, task, {})).agent_id
                right, total = right + (chosen == author), total + 1
                if chosen != author:
                    print(f"  {path.name}, {task_id}: chose {chosen}, not {author}")
        print(f"{len(files)} graphs, {name}: {right} of {total} ({right / total:.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["speed", "routing"], nargs="?", default="speed")
    parser.add_argument("folder", type=Path, nargs="?", help="Graph files whose tasks name their agents.")
    parser.add_argument("--local", help="A local embedding model, such as Xenova/all-MiniLM-L6-v2.")
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--dimensions", type=int, default=384)
    options = parser.parse_args()
    if options.what == "routing" and not options.folder:
        parser.error("routing needs a folder of graph files")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SWARM_HOME=home, DJANGO_SETTINGS_MODULE="swarm_site.settings")
        os.environ.pop("SWARM_DATABASE_URL", None)
        django.setup()
        if options.what == "speed":
            return speed(options.memories, options.dimensions)
        from django.core.management import call_command

        from runs.memory.indexing import choose
        from runs.search.embedder import Embedder

        call_command("migrate", verbosity=0)
        files = sorted(path for path in options.folder.iterdir() if path.suffix in (".yaml", ".yml", ".json"))
        return asyncio.run(routing(files, options.local and Embedder(choose("", options.local))))


if __name__ == "__main__":
    main()
