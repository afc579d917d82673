from editor.graph.inputs import sample_inputs, typed_inputs
from editor.graph.nesting import agent_prefix
from editor.graph.problems import GraphError
from editor.graph.prompts import TaskResult
from editor.graph.task_types import SubgraphTask
from editor.graph.templates.syntax import bare_expression
from editor.graph.templates.values import as_text
from runs.engine.status import RunStatus
from runs.engine.stops import AwaitingPerson, Suspended, TaskError
from runs.tasks.reshaping import of_any_shape
from runs.tasks.scope import Scope


async def run_subgraph(scope: Scope, task: SubgraphTask) -> TaskResult:
    document = scope.graph.document.subgraph(task.graph)
    assert document, "Validation has checked that the document carries it."
    files = document.file_variables()
    given = {
        name: scope.graph.prompter.inputs[bare_expression(value).strip()]
        if name in files
        else scope.text(value, "inputs")
        for name, value in zip(task.inputs, map(as_text, task.inputs.values()), strict=True)
        if value
    }
    try:
        inputs = typed_inputs(document, given)
    except GraphError:
        if not scope.rehearsal:
            raise
        inputs = sample_inputs(document, given) | {name: given[name] for name in files & given.keys()}
    inner = scope.graph.nested(scope, document, inputs, agent_prefix(scope.graph.prefix, document))
    match await inner.driver.run():
        case RunStatus.PAUSED:
            raise Suspended
        case RunStatus.WAITING:
            raise AwaitingPerson
        case RunStatus.FAILED:
            raise TaskError(f"In {document.name}: {inner.failure()}")
    return of_any_shape(inner.prompter.output(), scope)
