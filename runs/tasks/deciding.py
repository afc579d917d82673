"""CONDITION, CHECK and APPROVAL: the tasks that decide whether others go on."""

from typing import Any

from editor.graph.problems import quoted
from editor.graph.prompts import TaskResult, paragraphs
from editor.graph.task_types import ApprovalTask, CheckTask, ConditionTask, outcome_text
from runs.engine.stops import TaskError
from runs.replies import Question
from runs.tasks.conversation import Conversation
from runs.tasks.reshaping import with_data
from runs.tasks.scope import FAILURES, Scope
from runs.tasks.shape import TEXT, Shape, one_of, record

TRUTH_WORDS = {"true": True, "yes": True, "false": False, "no": False, "": False}


def plain(value: Any) -> str:
    return outcome_text(value).strip().rstrip(".").casefold()


def holds(scope: Scope, expression: str, field: str) -> bool:
    """Any text would count as true in Jinja, even a model's "No", so text has to say which it means."""
    value = scope.value(expression, field)
    if not isinstance(value, str):
        return bool(value)
    if plain(value) not in TRUTH_WORDS:
        raise TaskError(
            f"The expression {quoted(expression)} gave the text {quoted(value)}, not true or false. "
            "Compare it with something, as in: 'buy' in Debate | lower"
        )
    return TRUTH_WORDS[plain(value)]


async def run_condition(scope: Scope, task: ConditionTask) -> TaskResult:
    if task.agent_id:
        shape = Shape(record({"reason": TEXT, "choice": one_of(task.outcomes())}))
        conversation = Conversation(scope, task.agent_id, scope.prompt(task.prompt_template))
        decision = (await conversation.ask(scope, shape=shape)).data
        scope.explain(decision["reason"])
        outcome = decision["choice"]
    else:
        try:
            outcome = evaluate(scope, task)
        except FAILURES as error:
            if not scope.rehearsal:
                raise
            scope.explain(f"The rehearsal took the first outcome, because on stand-in answers: {error}")
            outcome = task.outcomes()[0]
    return TaskResult(outcome, None if task.choices else outcome == "true")


def evaluate(scope: Scope, task: ConditionTask) -> str:
    if not task.choices:
        return outcome_text(holds(scope, task.expression, "expression"))
    value = scope.value(task.expression, "expression")
    matches = (
        [value] if value in task.choices else [each for each in task.choices if plain(each) == plain(value)]
    )
    if len(matches) != 1:
        raise TaskError(
            f"The expression gave {quoted(value)}, which is not one of: {', '.join(task.choices)}."
        )
    return str(matches[0])


async def run_check(scope: Scope, task: CheckTask) -> TaskResult:
    try:
        if not holds(scope, task.expression, "expression"):
            message = scope.text(task.message, "message").strip()
            raise TaskError(message or f"The check {quoted(task.expression)} does not hold.")
    except FAILURES as error:
        if not scope.rehearsal:
            raise
        scope.explain(f"On stand-in answers this check would fail: {error}")
        return TaskResult("Not checked in a rehearsal.", False)
    return TaskResult("The check passed.", True)


async def run_approval(scope: Scope, task: ApprovalTask) -> TaskResult:
    """What is approved is the parents' results, or the prompt itself where that quotes them."""
    prompter, prompt = scope.graph.prompter, scope.text(task.prompt_template, "prompt_template")
    parents = [
        name for name in prompter.unmentioned_parents(task, task.prompt_template) if name in prompter.results
    ]
    if parents and not prompter.quotes_results(task, task.prompt_template):
        heading = prompt
        subject = (
            prompter.results[parents[0]] if len(parents) == 1 else TaskResult(prompter.sections(parents))
        )
    else:
        heading, subject = "", TaskResult(paragraphs(prompt, prompter.sections(parents)))
    if scope.rehearsal:
        scope.explain("Approvals pass by themselves in a rehearsal.")
        return subject
    text = heading.strip() or task.title or task.id
    question = Question(
        topic="approval", text=text, detail=subject.summary, options=["approve", "edit", "reject"]
    )
    reply = scope.ask_person("approval", question)
    if reply.option == "reject":
        message = f"A person rejected this: {reply.text}" if reply.text.strip() else "A person rejected this."
        raise scope.run.journal.reject(scope.account.id, scope.path("approval"), message)
    scope.explain(
        "A person edited and approved this." if reply.option == "edit" else "A person approved this."
    )
    return with_data(reply.text) if reply.option == "edit" else subject
