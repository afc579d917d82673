import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editor.graph.loading import parse_document
from editor.graph.problems import GraphError
from editor.graph.prompts import Prompter, TaskResult
from editor.graph.templates.syntax import literal, pieces
from editor.graph.validation import find_problems
from tests.graphs import graph, task


def document(template, **keys):
    tasks = [
        task("A"),
        task("task-1", "A", title="First"),
        task("B", "task-1", prompt_template=template, **keys),
    ]
    return parse_document(graph(*tasks, variables=[{"name": "x"}]))


def prompter(source, **results):
    given_results = {"A": TaskResult("alpha"), "task-1": TaskResult("one")} | results
    return Prompter(source, {"x": "X"}, {name: result for name, result in given_results.items() if result})


def text(template, **results):
    source = document(template)
    return prompter(source, **results).text(source.tasks[2], template)


@pytest.mark.parametrize(
    "template",
    [
        '{"a":{"b":1}}',
        '{{"a": {"b": 1}}}',
        "{{}} and { x } and {x}",
        '{"colour": "{#fff}"} ${#items[@]} {#',
        '{%} {% 50 } {"share": "{%"} printf("{%d}")',
        "line one\r\nline two\n\n",
    ],
)
def test_literal_braces_stay(template):
    assert text(template) == template
    assert text("{{ x | lower }} " + template) == "x " + template.replace("\r\n", "\n")
    assert find_problems(document(template)) == []


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ('{"a":{"b":{{ x }}}}', '{"a":{"b":X}}'),
        ("{{{ x }}}", "{X}"),
        ("{{ {'a': {'b': 1}} }}", '{"a": {"b": 1}}'),
        ("{{ '}} {#' }}a{# gone #}b", "}} {#ab"),
        ("{% raw %}{{ nobody }}{% endraw %}", "{{ nobody }}"),
        ("{{ tasks['task-1'] }} {{ tasks.A | upper }} {{ inputs['x'] }}", "one ALPHA X"),
        ("{% for id, answer in tasks.items() %}{{ id }}={{ answer }};{% endfor %}", "task-1=one;A=alpha;"),
        ("{{ '<é>' | tojson }}{{ '<' ~ 1 }}", '"<é>"<1'),
        ("{{ '%05.1f' % 2 }} {{ '{:>3}'.format(x) }} {{ x * 3 }} {{ 2 ** 10 }}", "002.0   X XXX 1024"),
        ("{% for c in 'ab' %}{{ loop.index }}/{{ loop.length }} {% endfor %}", "1/2 2/2 "),
        (
            "{% set n = namespace(v=0) %}{% for i in range(4) %}{% set n.v = n.v + i %}{% endfor %}{{ n.v }}",
            "6",
        ),
        ("{{ ['b', 'a'] | sort | map('upper') | join(', ') }} {{ '-'.join(A.split('l')) }}", "A, B a-pha"),
    ],
)
def test_fills_in(template, expected):
    assert text(template) == expected
    assert find_problems(document(template)) == []


@given(st.text("{}%#\"' x-\n"))
def test_any_text_can_be_made_literal(source):
    assert "".join(piece.source for piece in pieces(source)) == source
    assert text(literal(source) + "{{ x }}") == source + "X"


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("Hi\n{{ x } and it's fine?", 'line 2: "{{ x } and it\'s fine?" is never closed with }}'),
        ("{% if x %}yes", "endif"),
        ("{% fro i in x %}", "unknown tag 'fro'"),
        ("{% if x %}{{ x | uper }}{% endif %}", 'Did you mean "upper"?'),
        ("{{ task-1 }}", 'write tasks["task-1"]'),
        ("{{ X }}", 'Did you mean "x"?'),
        ("{{ A.price }}", 'the field "price" of an answer that is plain text'),
        ("{{ A.title }}", "To call it, write title()"),
        ("{{ x.__class__ }}", "templates may not"),
        ("{% include 'other' %}", "cannot include"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ " + "(" * 3000 + "1" + ")" * 3000 + " }}", "too deeply nested"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_found_before_a_run(template, cause):
    [problem] = find_problems(document(template))
    assert problem.message.startswith('The prompt of task "B"')
    assert cause in problem.message


def doubled(start, step):
    return f"{{% set a = {start} %}}" + f"{{% set a = {step} %}}" * 40 + "{{ a }}"


@pytest.mark.parametrize(
    "template",
    [
        "{{ 9 ** (9 ** 9) }}",
        "{{ 'a' * 10 ** 9 }}",
        "{{ 10 ** 9 * [A] }}",
        "{% for i in range(10 ** 9) %}{% endfor %}",
        "{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}",
        "{% set a %}{% for i in range(99999) %}" + "a" * 9000 + "{% endfor %}{% endset %}",
        "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
        "{% for i in [1] recursive %}{{ loop([1]) }}{% endfor %}",
        "{{ A | center(10 ** 9) }}",
        "{{ ('\n' * 9999) | indent(width=99999, blank=true) }}",
        "{{ A.ljust(10 ** 9) }}",
        "{{ '\t'.expandtabs(10 ** 9) }}",
        "{{ '%999999999d' % 1 }}",
        "{{ '%.999999999f' | format(1) }}",
        "{{ '%*d' % (999999999, 1) }}",
        "{{ '%999999999d' is odd }}",
        "{{ '{:999999999}'.format(1) }}",
        "{{ '{:{}}'.format(1, 999999999) }}",
        "{{ ('a' * 99999) | replace('a', 'b' * 9999) }}",
        "{{ ('a' * 99999).replace('', 'b' * 9999) }}",
        "{{ range(99999) | join('b' * 9999) }}",
        "{{ ('b' * 9999).join('a' * 99999) }}",
        "{{ ('a ' * 99999) | wordwrap(1, wrapstring='b' * 9999) }}",
        "{{ [1] | batch(10 ** 9, 0) }}",
        "{{ [1] | slice(10 ** 9) }}",
        "{{ 1 | round(-(10 ** 9)) }}",
        "{{ [[1]] | tojson(10 ** 9) }}",
        "{{ ([A] * 999) | map('center', 999999) }}",
        doubled("'a'", "a ~ a"),
        doubled("'a'", "a + a"),
        doubled("[1]", "[a, a]"),
        doubled("1", "dict(b=a, c=a)"),
        doubled("3", "a * a"),
    ],
    ids=lambda template: template[:50],
)
def test_runaways_stop_before_a_run_and_before_they_fill_the_memory(template):
    tracemalloc.start()
    try:
        problems = find_problems(document(template))
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [(problem.code, problem.task_id) for problem in problems] == [("template_runaway", "B")]
    assert peak_bytes < 50_000_000


def test_a_runaway_that_only_a_real_answer_sets_off_stops_in_the_run():
    assert find_problems(document("{{ 'a' * (A | int) }}")) == []
    with pytest.raises(GraphError, match='task "B" grows past'):
        text("{{ 'a' * (A | int) }}", A=TaskResult("999999999"))


def test_answers_are_never_templates():
    assert text("{{ A }} {{ A | trim }}", A=TaskResult("{{ x }}{%")) == "{{ x }}{% {{ x }}{%"


def test_fields_win_over_attributes():
    result = TaskResult("whole", {"title": "T", "rows": {"items": [1, None]}})
    assert (
        text("{{ A }} {{ A.title }} {{ A['title'] }} {{ A.rows.items }}", A=result) == "whole T T [1, null]"
    )


def test_a_skipped_task_and_its_fields_are_empty():
    assert text("<{{ A }}{{ A.price.low }}{{ A[0] }}{{ A.strip() }}>", A=None) == "<>"


@pytest.mark.parametrize(
    ("template", "keys", "expected"),
    [
        ("Go.\n", {}, "Go.\n\n## First\n\none"),
        ("", {}, "## First\n\none"),
        ("{{ A }}", {}, "alpha\n\n## First\n\none"),
        ("Go.", {"include_upstream": False}, "Go."),
        ("{{ tasks['task-1'] | length }}", {}, "3"),
        ("{{ it }}", {"input_from": {"it": "task-1"}}, "one"),
        ("Go.", {"input_from": {"it": "task-1"}}, "Go.\n\n## First\n\none"),
        ("{{ upstream_context }}", {"input_from": {"it": "task-1"}}, "## it\n\none"),
    ],
)
def test_unmentioned_parents_are_appended(template, keys, expected):
    source = document(template, **keys)
    assert prompter(source).prompt(source.tasks[2], template) == expected


def test_a_system_prompt_sees_what_its_task_sees():
    source = document("Go.", input_from={"it": "A"})
    source.agents[0].system_prompt = "{{ it }} {{ x }}"
    assert prompter(source).system(source.tasks[2], source.agents[0]) == "Your role: Writer\n\nalpha X"


def test_output():
    source = parse_document(graph(task("A"), task("B", "A"), task("C", "A", title="See")))
    results = {"A": TaskResult("a"), "B": TaskResult("b")}
    outputs = Prompter(source, {}, results)
    assert outputs.output() == "b"
    results["C"] = TaskResult("c")
    assert outputs.output() == "## B\n\nb\n\n## See\n\nc"
    source.output = "{{ A }}!"
    assert outputs.output() == "a!"


@pytest.mark.parametrize("name", ["市场", "self", "tasks", "range", "loop", "__proto__", "class"])
def test_any_identifier_names_a_task(name):
    template = f"{{{{ {name} | upper }}}} {{{{ {name} }}}} {{{{ tasks['{name}'] }}}}"
    source = parse_document(graph(task(name), task("B", name, prompt_template=template)))
    assert find_problems(source) == []
    assert Prompter(source, {}, {name: TaskResult("a")}).prompt(source.tasks[1], template) == "A a a"
