from editor.graph.freezing import frozen
from editor.graph.growth import Change
from editor.graph.schema import Document
from editor.graph.validation import find_problems
from tests.graphs import graph, task


def test_a_dropped_task_takes_along_only_what_cannot_run_without_it():
    document = graph(
        task("Plan", type="PLANNER"),
        {
            "id": "Gate",
            "type": "CONDITION",
            "expression": "true",
            "depends_on": ["Plan"],
            "fallback": "Spare",
        },
        task("Spare"),
        task("Only", "Gate"),
        task("Guarded", "Gate", "Plan", when={"Gate": True}),
        task("Both", "Only", "Plan", join="all"),
        task("Either", "Only", "Plan"),
    )
    final = frozen(Document.model_validate(document), {"Plan": Change(dropped=["Gate"])}, {"Plan": "{{ why"})
    assert [(each.id, each.type, each.depends_on) for each in final.tasks] == [
        ("Plan", "TEMPLATE", []),
        ("Either", "SINGLE", ["Plan"]),
    ]
    assert not find_problems(final)
