"""The one agent loop. Every role uses it: a lone agent, a speaker, a judge, a leader, a member, a planner."""

import itertools
import json
from typing import Any

from editor.graph.output_schemas import parse_json
from editor.graph.problems import quoted
from editor.graph.prompts import TaskResult, paragraphs
from runs.engine.stops import TaskError
from runs.llm.answer import Answer
from runs.llm.errors import ContextOverflowError
from runs.llm.gateway import Allowance, ModelCall
from runs.tasks.condensing import condense, transcript
from runs.tasks.scope import Scope, together
from runs.tasks.shape import Shape

DEFAULT_TURNS = 20
MAX_REPAIRS = 2
CONDENSED_NOTE = "The conversation outgrew the model's context window, so its earlier turns were condensed."


class Conversation:
    """One agent's private context. `opening` is what it is there for, and is never condensed."""

    def __init__(self, scope: Scope, agent_id: str, opening: str) -> None:
        self.agent, self._opening = scope.graph.agents[agent_id], paragraphs(opening, scope.recalled)
        system = scope.graph.prompter.system(scope.task, self.agent, scope.names)
        self._system = [{"role": "system", "content": system}] if system else []
        self._history: list[dict[str, Any]] = []

    async def ask(
        self, scope: Scope, news: str = "", request: str = "", shape: Shape | None = None
    ) -> TaskResult:
        """Tell it the news, make the request, and work through its tool calls to an answer."""
        scope.row.agent_id = self.agent.id
        request = paragraphs(request, shape.instruction if shape else "")
        self._tell(paragraphs("" if self._history else self._opening, news, request))
        tools = await scope.run.toolbox.definitions(self.agent)
        allowance, repairs = Allowance(scope.task.timeout_seconds), 0
        for turn in itertools.count(1):
            call = ModelCall(scope.account, scope.path(f"turn-{turn}"), self.agent, [], allowance)
            call.parameters = parameters(tools, shape, repairing=bool(repairs))
            call.rehearsal_text = shape.rehearsal_text() if shape and scope.rehearsal else None
            answer = await self._call(scope, call, request)
            if "tool_calls" in answer:
                self._require_another_turn(scope, call.key, turn - repairs)
                await self._use_tools(scope, call, answer)
                continue
            self._note_answer(answer)
            if not shape:
                return TaskResult(answer["text"])
            try:
                data = parse_json(answer["text"]) if scope.rehearsal else shape.read(answer["text"])
            except ValueError as fault:
                repairs += 1
                if repairs > MAX_REPAIRS:
                    raise scope.run.journal.reject(
                        scope.account.id, call.key, self._unusable(fault)
                    ) from None
                self._tell(f"That reply cannot be used: {fault}. Reply again, with the corrected JSON alone.")
            except TaskError as error:
                raise scope.run.journal.reject(scope.account.id, call.key, str(error)) from None
            else:
                return TaskResult(json.dumps(data, ensure_ascii=False, indent=2), data)
        raise AssertionError("unreachable")

    def _tell(self, text: str) -> None:
        self._history.append({"role": "user", "content": text})

    def _note_answer(self, answer: Answer) -> None:
        message = {"role": "assistant", "content": answer["text"]}
        # Once DeepSeek has called a tool, it refuses a conversation that lacks the reasoning of a later answer.
        if any("reasoning_content" in earlier for earlier in self._history):
            message["reasoning_content"] = answer.get("reasoning", "")
        self._history.append(message)

    def _require_another_turn(self, scope: Scope, key: str, turn: int) -> None:
        limit = self.agent.max_iterations or DEFAULT_TURNS
        if turn >= limit:
            raise scope.run.journal.reject(
                scope.account.id,
                key,
                f"Agent {quoted(self.agent.id)} was still calling tools after {limit} turns. "
                "Raise its max_iterations, or give it less to do.",
            )

    def _unusable(self, fault: ValueError) -> str:
        return f"Agent {quoted(self.agent.id)} gave no usable answer in {MAX_REPAIRS + 1} tries. In the last, {fault}."

    async def _call(self, scope: Scope, call: ModelCall, request: str) -> Answer:
        key = f"{call.key}/condense"
        # Once condensed, always condensed, or a resume could take another path and pay for it again.
        if not scope.run.journal.has_step(scope.account.id, key):
            try:
                call.messages = self._system + self._history
                return await scope.run.gateway.call(call)
            except ContextOverflowError:
                if not self._so_far(request):
                    raise
        notes = await condense(scope, key, self.agent, self._so_far(request), call.allowance)
        self._history = []
        self._tell(paragraphs(self._opening, f"## Notes on what has happened so far\n\n{notes}", request))
        call.messages, call.note = self._system + self._history, CONDENSED_NOTE
        return await scope.run.gateway.call(call)

    def _so_far(self, request: str) -> str:
        first, *rest = self._history
        told = first["content"].removeprefix(self._opening.rstrip())
        return transcript([{**first, "content": told if rest else told.removesuffix(request)}, *rest])

    async def _use_tools(self, scope: Scope, call: ModelCall, answer: Answer) -> None:
        uses = answer["tool_calls"]
        # Ids are the provider's where it gave distinct ones. Nine letters and digits suit the strictest.
        ids = [use["id"] for use in uses]
        if not all(ids) or len(set(ids)) < len(ids):
            ids = [f"c{len(self._history):04}n{number:03}" for number in range(len(uses))]
        asked = [as_sent_back(use, use_id) for use, use_id in zip(uses, ids, strict=True)]
        self._history.append(
            {
                "role": "assistant",
                "content": answer["text"],
                "tool_calls": asked,
                **answer.get("send_back", {}),
            }
        )
        results = await together(
            scope.run.toolbox.call(
                scope.account,
                f"{call.key}/tool-{number}",
                self.agent,
                use["name"],
                use["arguments"],
                call.allowance,
            )
            for number, use in enumerate(uses, 1)
        )
        self._history += [
            {"role": "tool", "tool_call_id": use_id, "content": text}
            for use_id, text in zip(ids, results, strict=True)
        ]


def parameters(tools: list[dict[str, Any]], shape: Shape | None, *, repairing: bool) -> dict[str, Any]:
    if not shape:
        return {"tools": tools} if tools else {}
    if not tools:
        return {"response_format": shape.response_format}
    # Servers that enforce a schema with a grammar leave no way to call a tool, so the two take turns.
    closing = {"tool_choice": "none", "response_format": shape.response_format}
    return {"tools": tools, **(closing if repairing else {})}


def as_sent_back(use: dict[str, Any], use_id: str) -> dict[str, Any]:
    try:
        arguments = use["arguments"] if isinstance(json.loads(use["arguments"]), dict) else "{}"
    except (ValueError, RecursionError):  # Some servers refuse a whole conversation that holds broken JSON.
        arguments = "{}"
    signature = {"extra_content": use["extra_content"]} if "extra_content" in use else {}
    return {
        "id": use_id,
        "type": "function",
        "function": {"name": use["name"], "arguments": arguments},
        **signature,
    }
