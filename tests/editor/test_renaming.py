import pytest

from editor.graph.field_renaming import rename_field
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


def planned(**keys):
    stop = {"type": "object", "properties": {"city": {}, "days": {}}, "required": ["city"]}
    schema = {"type": "object", "properties": {"stops": {"type": "array", "items": stop}, "city": {}}}
    visit = task("Visit", "Plan", input_from={"trip": "Plan"}, for_each="Plan.stops | reverse", **keys)
    return parse_document(graph(task("Plan", output_schema=schema), visit))


@pytest.mark.parametrize(
    "template",
    [
        "The city {{ Plan.stops[0].@ }} {{ Plan.city }} {{ Other.stops.0.city }} {{ 'item.city' }}",
        '{{ trip.stops[index].@ | upper }} {{ tasks["Plan"]["stops"].1["@"] }} {{ item.get("@", 1) }}',
        "{% for item in Other %}{{ item.city }}{% endfor %}{{ item.@ }}",
        "{% for s in tasks.Plan.stops if s.@ %}{{ s.@ }}{% endfor %}{% set s = Plan %}{{ s.city }}",
        '{{ Plan.stops | selectattr("@", "ne", "city") | map(attribute="@") | join("city") }}',
        '{{ (Plan.stops | sort(attribute="@") | first).@ }} {{ [Plan] | map(attribute="city") }}',
    ],
)
def test_a_renamed_field_is_followed_wherever_it_is_read(template):
    document = planned(prompt_template=template.replace("@", "city"))
    plan, visit = rename_field(document, "Plan", ["stops"], "city", "town").tasks
    assert visit.prompt_template == template.replace("@", "town")
    stop = plan.output_schema["properties"]["stops"]["items"]
    assert (list(stop["properties"]), stop["required"]) == (["town", "days"], ["town"])


def test_a_field_may_take_any_free_name():
    assert rename_field(planned(), "Plan", [], "stops", "a b").tasks[1].for_each == 'Plan["a b"] | reverse'
    for old, new, cause in [
        ("stops", "city", "Another field"),
        ("days", "x", "no field"),
        ("city", " ", "1 and 200"),
    ]:
        with pytest.raises(GraphError, match=cause):
            rename_field(planned(), "Plan", [], old, new)
