import json
from collections import Counter
from functools import partial

from editor.graph.problems import quoted
from editor.graph.prompts import TaskResult
from editor.graph.task_types import SingleTask
from runs.engine.status import TaskStatus
from runs.models import PartKind
from runs.tasks.confidence import vouched_for
from runs.tasks.conversation import Conversation
from runs.tasks.scope import Scope, together
from runs.tasks.shape import Shape


async def run_single(scope: Scope, task: SingleTask) -> TaskResult:
    return await (answer(task, task.agent_id, "", scope) if task.votes == 1 else vote(task, scope))


async def answer(task: SingleTask, agent_id: str, news: str, scope: Scope) -> TaskResult:
    shape = None if task.output_schema is None else Shape(task.output_schema)
    conversation = Conversation(scope, agent_id, scope.prompt(task.prompt_template))
    result = await conversation.ask(scope, news, shape=shape)
    if conversation.agent.min_confidence:
        return await vouched_for(scope, conversation, result, shape, partial(answer, task))
    return result


async def vote(task: SingleTask, scope: Scope) -> TaskResult:
    rows = [scope.part_row(f"vote-{n}", PartKind.VOTE, f"Vote {n}") for n in range(1, task.votes + 1)]
    results = await together(scope.part(row, partial(answer, task, task.agent_id, "")) for row in rows)
    ballots = [ballot(result) for result in results]
    tally = Counter(ballots).most_common()
    split = ", ".join(f"{count} for {quoted(choice[:60])}" for choice, count in tally)
    if tally[1:] and tally[0][1] == tally[1][1]:
        message = f"The votes are tied: {split}. Ask for a short answer or use an output schema, and an odd number of votes."
        # One of the tied votes is taken again on a resume, which can then end differently.
        again = rows[ballots.index(tally[1][0])]
        again.error, again.unhandled = "This vote was part of a tie.", True
        scope.run.journal.move(again, TaskStatus.FAILED)
        raise scope.run.journal.reject(scope.account.id, again.key, message)
    scope.explain(f"Votes: {split}.")
    return results[ballots.index(tally[0][0])]


def ballot(result: TaskResult) -> str:
    if result.data is not None:
        return json.dumps(result.data, sort_keys=True, ensure_ascii=False)
    return " ".join(result.summary.casefold().split()).strip("*\"'").rstrip(".!。！*\"'")
