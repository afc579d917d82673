import pytest

from editor.graph.loading import parse_document
from editor.graph.problems import GraphError
from editor.graph.renaming import rename, rewrite_name
from editor.graph.validation import find_problems
from tests.graphs import graph, task


@pytest.mark.parametrize(
    ("source", "new", "expected"),
    [
        ("The title is {{title}}, {title}", "B", "The title is {{B}}, {title}"),
        (
            "{{ title | title }} {{ x.title }} {{ 'title' }}",
            "B",
            "{{ B | title }} {{ x.title }} {{ 'title' }}",
        ),
        ("{{ titles }} {{ dict(title=title) }}", "B", "{{ titles }} {{ dict(title=B) }}"),
        ("{% if title == 1 %}title{% endif %}", "市场", "{% if 市场 == 1 %}title{% endif %}"),
        ("{{ tasks['title'] }} {{ tasks.title }}", "B", '{{ tasks["B"] }} {{ tasks.B }}'),
        ("{{ title.x }} {{ tasks.title }}", 'a "b"', r'{{ tasks["a \"b\""].x }} {{ tasks["a \"b\""] }}'),
        ("{{ title }}", "if", '{{ tasks["if"] }}'),
        ("{% raw %}{{ title }}{% endraw %}{# title #}", "B", None),
        ("{% for title in x %}{{ title }}{% endfor %}", "B", None),
        ("{% for B in x %}{{ title }}{% endfor %}", "B", '{% for B in x %}{{ tasks["B"] }}{% endfor %}'),
        ("{{ title }} {% if", "B", "{{ B }} {% if"),
    ],
)
def test_only_references_change(source, new, expected):
    assert rewrite_name(source, "title", new) == (expected or source)


DOCUMENT = parse_document(
    graph(
        task("A", prompt_template="A on {{ topic }}"),
        task("B", "A", input_from={"it": "A"}, prompt_template="{{ A }} it {{ it }}"),
        agents=[{"id": "writer", "system_prompt": "{{ topic }}"}],
        variables=[{"name": "topic"}],
        output="{{ A }}",
    )
)


@pytest.mark.parametrize("new", ["Z", "new name"])
@pytest.mark.parametrize(
    ("kind", "old"), [("task", "A"), ("agent", "writer"), ("variable", "topic"), ("alias", "it")]
)
def test_a_renamed_graph_still_validates(kind, old, new):
    renamed = rename(DOCUMENT, kind, old, new, task_id="B")
    assert renamed != DOCUMENT
    assert find_problems(renamed) == []
    if new == "Z":
        assert rename(renamed, kind, new, old, task_id="B") == DOCUMENT


@pytest.mark.parametrize(
    ("new", "cause"), [("B", "task"), ("topic", "variable"), ("it", "alias"), ("", "1 and 200")]
)
def test_a_taken_or_empty_name_is_refused(new, cause):
    with pytest.raises(GraphError, match=cause):
        rename(DOCUMENT, "task", "A", new)
