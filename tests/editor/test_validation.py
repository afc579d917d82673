import pytest

from editor.gallery import examples
from editor.graph.inputs import resolve_inputs
from editor.graph.loading import parse_document
from editor.graph.problems import MAX_PROBLEMS, GraphError
from editor.graph.validation import find_problems
from runs.tools.registry import installed
from tests.graphs import chain, graph, task


def problems(data, **options):
    return find_problems(parse_document(data), **options)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (graph(), "The graph has no tasks."),
        (graph(task("A"), task("A")), '2 tasks are called "A".'),
        (graph(task("Market"), task("B", "Markt")), '"Markt", which is not a task. Did you mean "Market"?'),
        (graph(task("A", "C"), task("B", "A"), task("C", "B")), "A → B → C → A"),
        (graph(task("A", agent_id="")), 'Task "A" has no agent.'),
        (graph(task("A", agent_id="writter")), 'unknown agent "writter". Did you mean "writer"?'),
        (graph(task("A", prompt_template=" ")), 'Task "A" has no prompt.'),
        (graph(task("A"), variables=[{"name": "A"}]), "same name as a variable"),
        (graph(task("A"), task("B", "A", input_from={"B": "A"})), 'alias "B" of task "B" has the same name'),
        (graph(task("A"), task("B", input_from={"a": "A"})), '"A", which is not an ancestor'),
        (graph(task("A", input_from={"a": "Z"})), 'names "Z", which is not a task'),
        (graph(task("A", prompt_template="{{ A }}")), "own answer"),
        (graph(task("A", prompt_template="{{ B }}"), task("B", "A")), '"B", which runs after it'),
        (graph(task("A"), output="{{ nobody }}"), 'The graph\'s output uses the unknown name "nobody"'),
        (graph(task("A"), variables=[{"name": "v", "type": "choice"}]), "nothing to choose from"),
        (graph(task("A"), variables=[{"name": "v", "type": "number", "default_value": "x"}]), "be a number"),
        (graph(task("A"), task("B"), agents=[{"id": "writer", "system_prompt": "{{ x"}]), 'agent "writer"'),
    ],
)
def test_each_problem_names_its_cause_once(data, message):
    [problem] = problems(data)
    assert message in problem.message


def test_a_non_ancestor_comes_with_the_connection_that_mends_it():
    [problem] = problems(graph(task("A"), task("B", prompt_template="{{ A }}")))
    assert problem.connect.model_dump() == {"source": "A", "target": "B"}


def test_a_system_prompt_is_checked_for_each_task_that_uses_it():
    agents = [{"id": "writer", "system_prompt": "{{ A }}"}, {"id": "other"}]
    [problem] = problems(graph(task("A", agent_id="other"), task("B", "A"), task("C"), agents=agents))
    assert (problem.task_id, problem.agent_id, problem.code) == ("C", "writer", "not_ancestor")


def test_tools_must_be_known():
    data = graph(task("A"), agents=[{"id": "writer", "tools": ["search", "serach"]}])
    [problem] = problems(data, known_tools=["search"])
    assert 'unknown tool "serach". Did you mean "search"?' in problem.message


def test_a_chain_of_ten_thousand_that_names_far_ancestors():
    data = chain(10_000)
    for number, entry in enumerate(data["tasks"][1:], 1):
        entry["prompt_template"] = f"{{{{ t{number // 2} }}}}"
    assert problems(data) == []
    data["tasks"][0]["prompt_template"] = "{{ t9999 }}"
    assert [problem.task_id for problem in problems(data)] == ["t0"]


def test_a_flood_of_problems_is_cut_short_and_says_so():
    found = problems(chain(2000, agents=[]))
    assert (len(found), found[-1].code) == (MAX_PROBLEMS + 1, "more")


def test_the_examples_run_with_no_input():
    assert len(examples()) >= 3
    for document in examples():
        assert find_problems(document, installed()) == []
        assert all(resolve_inputs(document, {}).values())
        assert all(each.position for each in document.tasks)


VARIABLES = [
    {"name": "topic", "required": True},
    {"name": "count", "type": "number", "default_value": 2},
    {"name": "brief", "type": "boolean"},
    {"name": "tone", "type": "choice", "choices": ["dry", "warm"]},
]
WITH_INPUTS = parse_document(graph(task("A", prompt_template="{{ topic * count }}"), variables=VARIABLES))


def test_inputs_are_typed_and_defaulted():
    assert resolve_inputs(WITH_INPUTS, {"topic": "007"}) == {
        "topic": "007",
        "count": 2,
        "brief": False,
        "tone": "",
    }
    given = {"topic": 7, "count": " 0 ", "brief": "Yes", "tone": "dry"}
    assert resolve_inputs(WITH_INPUTS, given) == {"topic": "7", "count": 0, "brief": True, "tone": "dry"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"topic": " "}, '"topic" is required'),
        ({"topic": ["a"]}, "single value"),
        ({"tpoic": "a"}, 'Did you mean "topic"?'),
        ({"count": "1,5"}, "must be a number"),
        ({"count": "nan"}, "must be a number"),
        ({"brief": "maybe"}, "yes or no"),
        ({"tone": "wet"}, 'one of "dry", "warm"'),
        ({"count": 10**9}, 'task "A" grows past'),
        ({"count": 1.5}, 'task "A" cannot be filled in'),
    ],
)
def test_bad_inputs(given, message):
    with pytest.raises(GraphError) as refusal:
        resolve_inputs(WITH_INPUTS, {"topic": "a"} | given)
    assert message in str(refusal.value)
