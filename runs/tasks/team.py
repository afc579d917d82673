"""A leader hands out assignments in rounds, reviews the results, and writes the answer."""

import asyncio
import itertools
import re
from functools import partial
from typing import Any

from editor.graph.problems import quoted
from editor.graph.prompts import TaskResult, paragraphs
from editor.graph.task_types import TeamTask
from runs.engine.status import TaskStatus
from runs.engine.stops import TaskError
from runs.models import PartKind, TaskPart
from runs.replies import Question
from runs.tasks.assignments import Assignment, Assignments, stopped_by_limit
from runs.tasks.conversation import Conversation
from runs.tasks.scope import Scope, together
from runs.tasks.shape import TEXT, Shape, list_of, one_of, record

ESCALATION = "ESCALATE:"
# However the model dresses it up, but not a report that merely begins "Escalate refunds to…".
ESCALATED = re.compile(r"[\s*#_]*(ESCALATE\b|(?i:escalate)[*_ ]*[:：\n])")
LEADER_BRIEF = (
    "You lead a team, and reach the goal by giving its members assignments. A member sees the goal, its own "
    "instructions and the results of the assignments that it depends on, and nothing else. Assignments run side "
    "by side unless one depends on another. To hand an assignment on, or have it redone, use its id again; "
    "if it also depends on that id, it sees the earlier try."
)
ACTIONS = {
    "assign": "give assignments",
    "ask_person": "put a question to the person who started this, if only they can answer it",
    "finish": "the results are enough to write the final answer",
    "give_up": "the goal cannot be reached",
}
MEMBER_BRIEF = (
    "You are {name}, a member of a team. Do your assignment, and nothing beyond it. Your reply is all that your "
    "leader will see of your work. If you cannot do it, begin your reply with "
    + ESCALATION
    + " and say what you need."
)
FINAL = "Now write the team's final answer to the goal, as prose, in full. Say so if any part of it was not achieved."


class Teamwork:
    def __init__(self, scope: Scope, task: TeamTask) -> None:
        self.scope, self.team = scope, task.team
        self.assignments = Assignments(self.team)
        self.goal = paragraphs("# The goal", scope.prompt(self.team.context_template))
        roster = "\n".join(map(self._introduce, self.team.members))
        self.leader = Conversation(
            scope, self.team.leader, paragraphs(LEADER_BRIEF, "# Members", roster, self.goal)
        )

    def _introduce(self, name: str) -> str:
        agent = self.scope.graph.agents[name]
        return f"- {name}: {agent.role or 'no role is given'}. Tools: {', '.join(agent.tools) or 'none'}."

    async def run(self) -> TaskResult:
        news = ""
        for number in itertools.count(1):
            decision = await self._decide(number, news)
            if decision["action"] == "finish":
                break
            if decision["action"] == "ask_person":
                news = await self._ask_person(number, decision["question"])
            else:
                news = await self._work(number, self.assignments.review(decision["assignments"]))
        if undone := self.assignments.undone():
            outcomes = ", ".join(f"{quoted(each.id)} ({each.outcome})" for each in undone)
            self.scope.explain(f"The leader finished without: {outcomes}.")
        self.scope.report("writing the answer")
        row = self.scope.part_row("answer", PartKind.ANSWER, self.team.leader)
        return await self.scope.part(row, partial(self.leader.ask, request=FINAL), replay=True)

    async def _decide(self, number: int, news: str) -> dict[str, Any]:
        limit = self.team.max_iterations
        self.scope.report(f"round {number} of {limit}" if number <= limit else "last review")
        # A leader cannot finish before it has delegated anything.
        actions = list(ACTIONS) if self.assignments.given else ["assign", "ask_person"]
        assignment = record(
            {
                "id": TEXT | {"minLength": 1, "maxLength": 80},
                "member": one_of(self.team.members),
                "instructions": TEXT,
            },
            depends_on=list_of(TEXT)
            | {"description": "Ids of assignments whose results it needs.", "default": []},
        )
        schema = record(
            {"reason": TEXT, "action": one_of(actions), "assignments": list_of(assignment)}, question=TEXT
        )
        schema["required"] = schema["required"][: 2 if self.assignments.given else 3]
        request = paragraphs(
            "Decide what happens next:\n" + "\n".join(f"- {action}: {ACTIONS[action]}" for action in actions),
            f"You have {limit - number + 1} rounds and {self.assignments.left} assignments left, and no more.",
        )
        shape = Shape(schema, partial(self._check, number), self._rehearsed())
        row = self.scope.part_row(f"round-{number}/plan", PartKind.PLAN, self.team.leader, round=number)
        result = await self.scope.part(
            row, lambda scope: self.leader.ask(scope, news, request, shape), replay=True
        )
        decision: dict[str, Any] = result.data
        return decision

    def _check(self, number: int, decision: dict[str, Any]) -> None:
        if decision["action"] == "give_up":
            raise TaskError(f"The team's leader gave up: {decision['reason']}")
        if decision["action"] != "finish" and number > self.team.max_iterations:
            limit = f"it used all {self.team.max_iterations} of its rounds (max_iterations)."
            raise stopped_by_limit(f"{limit} Its leader's last word: {decision['reason']}")
        if decision["action"] == "ask_person" and not decision.get("question", "").strip():
            raise ValueError('"ask_person" needs a question')
        if decision["action"] == "assign":
            self.assignments.review(decision.get("assignments", []))

    def _rehearsed(self) -> dict[str, Any]:
        members = list(dict.fromkeys(self.team.members))[: min(2, self.assignments.left)]
        if self.assignments.given:
            return {"reason": "A rehearsed team works for one round.", "action": "finish"}
        given = [
            {"id": f"part {n}", "member": name, "instructions": f"Do part {n}."}
            for n, name in enumerate(members, 1)
        ]
        return {
            "reason": "A rehearsed leader gives out two assignments.",
            "action": "assign",
            "assignments": given,
        }

    async def _ask_person(self, number: int, text: str) -> str:
        async def put(scope: Scope) -> TaskResult:
            scope.row.agent_id = self.leader.agent.id
            return TaskResult(scope.ask_person("question", Question(topic="leader", text=text)).text)

        row = self.scope.part_row(f"round-{number}/person", PartKind.QUESTION, text, round=number)
        return f"The person answered: {(await self.scope.part(row, put)).summary}"

    async def _work(self, number: int, batch: list[Assignment]) -> str:
        self.assignments.give(batch)
        running: dict[Assignment, asyncio.Future[None]] = {}
        for position, assignment in enumerate(batch, 1):
            details = {
                name: getattr(assignment, name)
                for name in ("member", "instructions", "depends_on", "handoffs")
            }
            key = f"round-{number}/assignment-{position}"
            row = self.scope.part_row(key, PartKind.ASSIGNMENT, assignment.id, round=number, **details)
            running[assignment] = asyncio.ensure_future(self._attend(assignment, row, running))
        await together(running.values())
        return paragraphs(
            *(f"## {each.id}, by {each.member}: {each.outcome}\n\n{each.report}" for each in batch)
        )

    async def _attend(
        self, assignment: Assignment, row: TaskPart, running: dict[Assignment, asyncio.Future[None]]
    ) -> None:
        if twin := assignment.repeats:
            why = f"{twin.member} was already given exactly this, as {quoted(twin.id)}."
            self._pass_over(assignment, row, TaskStatus.SKIPPED, "refused", why)
            return
        for earlier in assignment.builds_on:
            if earlier in running:
                await asyncio.shield(running[earlier])
            if earlier.outcome != "done" and earlier.id != assignment.id:
                why = f"It depends on {quoted(earlier.id)}, whose outcome was: {earlier.outcome}."
                self._pass_over(assignment, row, TaskStatus.BLOCKED, "blocked", why)
                return
        try:
            assignment.report = (
                await self.scope.part(row, partial(self._member, assignment), tolerated=True)
            ).summary
        except TaskError as error:
            assignment.outcome, assignment.report = "failed", str(error)
        else:
            assignment.outcome = "escalated" if escalates(assignment.report) else "done"

    def _pass_over(
        self, assignment: Assignment, row: TaskPart, status: TaskStatus, outcome: str, why: str
    ) -> None:
        assignment.outcome, assignment.report = outcome, why
        self.scope.run.journal.move(row, status, why)

    async def _member(self, assignment: Assignment, scope: Scope) -> TaskResult:
        brief = MEMBER_BRIEF.format(name=assignment.member)
        member = Conversation(scope, assignment.member, paragraphs(brief, self.goal))
        results = (f"## The result of {earlier.id}\n\n{earlier.report}" for earlier in assignment.builds_on)
        result = await member.ask(
            scope, paragraphs(*results), paragraphs("# Your assignment", assignment.instructions)
        )
        if escalates(result.summary):
            scope.explain("Escalated to the leader.")
            return TaskResult(result.summary, {"escalated": True})
        return result


def escalates(report: str) -> bool:
    return bool(ESCALATED.match(report))


async def run_team(scope: Scope, task: TeamTask) -> TaskResult:
    return await Teamwork(scope, task).run()
