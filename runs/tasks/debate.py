"""Participants argue in rounds. After each, a judge rules whether they have converged, and ends with a verdict."""

from functools import partial
from typing import Any

from editor.graph.prompts import TaskResult, paragraphs
from editor.graph.task_types import DebateTask
from runs.models import PartKind
from runs.tasks.conversation import Conversation
from runs.tasks.scope import Scope, together
from runs.tasks.shape import TEXT, Shape, record

SPEAKER_BRIEF = "You are {name}, in a debate between {everyone}. Argue from your own role."
OPENING = "State your position."  # Told to answer others before any has spoken, a model invents their points.
REBUTTAL = "Answer the strongest point against you, briefly, and say so if it changes your mind."
JUDGE_BRIEF = "You are the judge of a debate between {everyone}. You take no side."
RULING = (
    "Round {number} of at most {limit} is over. The debate has converged if the speakers agree, or if another "
    "round would bring nothing new. Decide, and give your reason. If it has not, you may put a question to each speaker."
)
VERDICT = (
    "The debate is over. Write your verdict as prose, for someone who has not read the debate: the conclusion, "
    'the arguments that decided it, and then, under "Dissent", any disagreement that remains and who holds it.'
)


class Seat:
    """An agent at the table, which is told of each speech once."""

    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self._unheard: list[str] = []

    @property
    def has_news(self) -> bool:
        return bool(self._unheard)

    def hear(self, text: str) -> None:
        self._unheard.append(text)

    async def speak(self, request: str, scope: Scope, shape: Shape | None = None) -> TaskResult:
        news, self._unheard = paragraphs(*self._unheard), []
        return await self.conversation.ask(scope, news, request, shape)


class Debate:
    def __init__(self, scope: Scope, task: DebateTask) -> None:
        self.scope, self.rules = scope, task.deliberation
        context, everyone = scope.prompt(self.rules.context_template), ", ".join(self.rules.participants)

        def seat(name: str, brief: str) -> Seat:
            opening = paragraphs(brief.format(name=name, everyone=everyone), "# The matter", context)
            return Seat(Conversation(scope, name, opening))

        self.speakers = {name: seat(name, SPEAKER_BRIEF) for name in self.rules.participants}
        self.judge = seat(self.rules.judge, JUDGE_BRIEF)

    async def run(self) -> TaskResult:
        limit = self.rules.max_rounds
        ruling: dict[str, Any] = {}
        for number in range(1, limit + 1):
            self.scope.report(f"round {number} of {limit}")
            await self._round(number, ruling.get("questions") or {})
            ruling = await self._ruling(number)
            if ruling["converged"]:
                break
        self.scope.report("verdict")
        row = self.scope.part_row("verdict", PartKind.VERDICT, "Verdict")
        verdict = await self.scope.part(row, partial(self.judge.speak, VERDICT), replay=True)
        if ruling["converged"]:
            self.scope.explain(f"Converged in round {number}: {ruling['reason']}")
            return verdict
        unsettled = f"The debate reached its limit of {limit} round{'s' * (limit > 1)} without converging."
        self.scope.explain(unsettled)
        return TaskResult(paragraphs(unsettled, verdict.summary))

    async def _round(self, number: int, questions: dict[str, str]) -> None:
        names = self.rules.participants
        first = (number - 1) % len(names) if self.rules.order == "round_robin" else 0
        order = names[first:] + names[:first]
        for group in [order] if self.rules.order == "parallel" else [[name] for name in order]:
            speeches = await together(self._speech(number, name, questions.get(name) or "") for name in group)
            for name, speech in zip(group, speeches, strict=True):
                for seat in (*self.speakers.values(), self.judge):
                    if seat is not self.speakers[name]:
                        seat.hear(f"## {name}, round {number}\n\n{speech.summary}")

    async def _speech(self, number: int, name: str, question: str) -> TaskResult:
        seat_number = self.rules.participants.index(name) + 1
        row = self.scope.part_row(
            f"round-{number}/speaker-{seat_number}", PartKind.SPEECH, name, round=number, question=question
        )
        request = paragraphs(
            f"The judge asks you: {question}" if question.strip() else "",
            f"It is your turn in round {number} of at most {self.rules.max_rounds}. "
            + (REBUTTAL if self.speakers[name].has_news else OPENING),
        )
        return await self.scope.part(row, partial(self.speakers[name].speak, request), replay=True)

    async def _ruling(self, number: int) -> dict[str, Any]:
        questions = record({}, **dict.fromkeys(self.rules.participants, TEXT))
        schema = record({"reason": TEXT, "converged": {"type": "boolean"}}, questions=questions)
        shape = Shape(
            schema, rehearsed={"reason": "A rehearsed debate lasts two rounds.", "converged": number > 1}
        )
        request = RULING.format(number=number, limit=self.rules.max_rounds)
        row = self.scope.part_row(f"round-{number}/ruling", PartKind.RULING, self.rules.judge, round=number)
        result = await self.scope.part(row, partial(self.judge.speak, request, shape=shape), replay=True)
        ruling: dict[str, Any] = result.data
        return ruling


async def run_debate(scope: Scope, task: DebateTask) -> TaskResult:
    return await Debate(scope, task).run()
