"""Has the default model turn a request into a graph, or into changes to one."""

import asyncio
import itertools
import json
from collections.abc import AsyncGenerator, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.utils.text import slugify

from editor.graph.output_schemas import parse_json
from editor.graph.problems import GraphError, UserError, quoted
from editor.graph.prompts import paragraphs
from editor.graph.revisions import Revised, revise, revision_schema
from editor.graph.schema import Agent, Document
from editor.graph.validation import require_storable
from editor.tools import known_tools
from runs.llm.answer import Assembly
from runs.llm.endpoint import Endpoint, ProviderSetupError
from runs.llm.errors import ProviderError, TransientError
from runs.llm.gateway import require_whole_answer, retry_delay
from runs.llm.pinning import NoProviderError, endpoints_for, pin
from runs.models import Provider
from runs.tasks.shape import Shape

if TYPE_CHECKING:
    from runs.llm.client import Client

MAX_REQUEST_CHARACTERS = 20_000
MAX_GRAPH_CHARACTERS = 200_000
MAX_TRIES = 3
MAX_RETRIES = 2
MAX_FAULTS = 10
CALL_SECONDS = 600
PROGRESS_SECONDS = 0.5
DESIGNER = Agent(id="designer")
REVISING = (
    "Change this graph as the request asks, and in no other way. Send only what changes: for a task, agent or "
    "variable that exists, its id or name and the keys that change. A list that you send replaces the old one. "
    '"unset" lists keys to clear. "rename" comes first and updates every reference. When you "remove" a task, '
    "reconnect the tasks that depended on it."
)


class Proposal(Revised):
    model: str
    calls: int
    tokens: int | None  # None where the provider did not count them.


class Designer:
    """Making one reads the database, and refuses what is bound to fail before any model is paid."""

    def __init__(self, request: str, document: Document | None, model: str = "") -> None:
        if not request.strip():
            raise GraphError.because("Say what the graph should do.", "invalid")
        if len(request) > MAX_REQUEST_CHARACTERS:
            raise GraphError.because(
                f"A request may have {MAX_REQUEST_CHARACTERS:,} characters at most.", "too_large"
            )
        self._request, self._named = request, document is not None
        self._document = document or Document(name="untitled", tasks=[])
        require_storable(self._document)
        self._tools: Collection[str] = list(known_tools())
        first = not (self._document.tasks or self._document.agents or self._document.variables)
        self._shape = Shape(revision_schema(first=first))
        tools = f"Tools that exist: {', '.join(self._tools)}."
        brief = paragraphs(
            Path(__file__).with_name("brief.md").read_text("utf-8"), tools, self._shape.instruction
        )
        graph = "" if first else paragraphs("# The graph", as_shown(self._document), REVISING)
        self._messages = [
            {"role": "system", "content": brief},
            {"role": "user", "content": paragraphs(graph, "# The request", request)},
        ]
        try:
            pinned = pin(DESIGNER, model, {provider.name: provider for provider in Provider.available()})
            self._endpoint = endpoints_for({DESIGNER.id: pinned})[pinned["provider"]]
        except NoProviderError:
            raise GraphError.because(
                "Describing a graph needs a model, and none is set up. Add one on the Providers page, or set "
                "OPENAI_BASE_URL, OPENAI_API_KEY and SWARM_MODEL.",
                "no_provider",
            ) from None
        except ProviderSetupError as error:
            raise GraphError.because(str(error), "no_provider") from None
        self._model, self._stage = pinned["model"], "Designing"
        self._assemblies: list[Assembly] = []

    async def work(self) -> AsyncGenerator[str | Proposal]:
        """Tells of progress, and ends with the proposal or raises UserError. Closing it closes the provider's connection."""
        designing, told = asyncio.create_task(self._design()), ""
        try:
            while not designing.done():
                written = self._assemblies[-1].characters if self._assemblies else 0
                progress = self._stage + (f": {written:,} characters so far" if written else "…")
                if progress != told:
                    yield (told := progress)
                await asyncio.wait([designing], timeout=PROGRESS_SECONDS)
            yield designing.result()
        finally:
            designing.cancel()

    async def _design(self) -> Proposal:
        client = await asyncio.to_thread(connect, self._endpoint)
        try:
            for attempt in range(1, MAX_TRIES + 1):
                text = await self._ask(client)
                try:
                    return await asyncio.to_thread(self._proposal, text)
                except GraphError as error:
                    faults = "\n".join(f"- {problem.message}" for problem in error.problems[:MAX_FAULTS])
                self._stage = f"Mending its mistakes, try {attempt + 1} of {MAX_TRIES}"
                mend = f"Nothing was applied, because:\n{faults}\n\nSend your whole reply again, corrected."
                self._messages += [{"role": "assistant", "content": text}, {"role": "user", "content": mend}]
        except ProviderError as error:
            raise UserError(str(error)) from None
        finally:
            await client.close()
        raise UserError(
            f"The model {quoted(self._model)} gave no sound graph in {MAX_TRIES} tries. Ask for less at once, "
            f"or use a stronger model. In the last try:\n{faults}"
        )

    async def _ask(self, client: "Client") -> str:
        body = {
            "model": self._model,
            "messages": self._messages,
            "response_format": self._shape.response_format,
        }
        stage = self._stage
        for retry in itertools.count():
            self._assemblies.append(assembly := Assembly())
            try:
                await asyncio.wait_for(client.stream(body, assembly), CALL_SECONDS)
                break
            except TimeoutError:
                raise UserError(f"The model did not finish within {CALL_SECONDS} s.") from None
            except TransientError as error:
                self._stage = f"Retry {retry + 1} of {MAX_RETRIES}"
                await asyncio.sleep(retry_delay(error, retry, MAX_RETRIES))
                self._stage = stage
        if assembly.finish_reason == "length":
            raise UserError(
                f"The model {quoted(self._model)} reached its token limit before it had finished. "
                "Ask for less at once, or use a model that can write more."
            )
        answer = assembly.answer()
        require_whole_answer(answer, assembly, DESIGNER)
        return answer["text"]

    def _proposal(self, text: str) -> Proposal:
        try:
            reply = parse_json(text)
        except ValueError as error:
            raise GraphError.because(f"The reply is not valid JSON ({error}).", "syntax") from None
        revised = revise(self._document, reply, self._request, self._tools)
        if not self._named:
            revised.document.name = slugify(revised.document.title, allow_unicode=True)[:60] or "untitled"
        counts = [assembly.usage for assembly in self._assemblies if assembly.characters]
        tokens = sum(map(sum, filter(None, counts))) if all(counts) else None
        return Proposal(**dict(revised), model=self._model, calls=len(counts), tokens=tokens)


def connect(endpoint: Endpoint) -> "Client":
    from runs.llm.client import Client  # Slow to import, so it is kept from start-up and off the event loop.

    return Client(endpoint)


def as_shown(document: Document) -> str:
    """What the model needs, and none of what it cannot change."""
    data: dict[str, Any] = document.as_json()
    data.pop("notes", None)
    for task in data["tasks"]:
        task.pop("position", None)
    if document.subgraphs:
        outline = ("name", "description", "variables", "output")
        data["subgraphs"] = [
            {key: value for key, value in each["document"].items() if key in outline}
            for each in data["subgraphs"]
        ]
    shown = json.dumps(data, ensure_ascii=False)
    if len(shown) > MAX_GRAPH_CHARACTERS:
        raise GraphError.because(
            f"This graph is too large to revise in words: it has {len(shown):,} characters, and the limit is "
            f"{MAX_GRAPH_CHARACTERS:,}.",
            "too_large",
        )
    return shown
