import json
import threading

import pytest

from tests.agents import answer, parts, questions, resumed, script_agents
from tests.graphs import graph, task
from tests.installation import task_of, wait_until
from tests.provider import Reply


def template(task_id, text, *parents, **keys):
    return {"id": task_id, "type": "TEMPLATE", "template": text, "depends_on": parents, **keys}


def test_a_map_shows_progress_and_keeps_its_order_however_items_finish(site, provider):
    release = threading.Event()
    provider.script = lambda call: Reply(
        f"Seen {call.prompt}", hold=release if call.prompt == "0 Oslo" else None
    )
    cities = template("Cities", '["Oslo", "北京", "{{ \'{{ 7 * 7 }}\' }}"]')
    each = task("Each", "Cities", for_each="Cities", prompt_template="{{ index }} {{ item }}")
    run_id = site.start_run(graph(cities, each, template("All", "{{ Each | join(', ') }}", "Each")))
    wait_until(lambda: task_of(site.run(run_id), "Each")["progress"] == "2 of 3")
    release.set()
    run = site.wait_for_run(run_id, "completed")
    assert run["output"] == "Seen 0 Oslo, Seen 1 北京, Seen 2 {{ 7 * 7 }}"
    assert task_of(run, "Each")["agent_id"] == "writer"


def test_a_failed_item_stops_the_map_and_a_resume_does_only_what_is_unfinished(site, provider):
    provider.script = lambda call: Reply(status=400) if len(provider.calls) == 5 else call.prompt
    run = site.finish(
        graph(task("a", for_each="range(20) | list", prompt_template="{{ item }}"), max_concurrency=1)
    )
    assert "Item 5 of 20 failed" in run["reason"]
    assert len(provider.calls) < 8
    assert resumed(site, run)["output"].split() == [str(n) for n in range(20)]
    assert (len(provider.calls), provider.most_at_once) == (21, 1)


@pytest.mark.parametrize(
    ("source", "expression", "output"),
    [
        ('{"rows": [{"n": 1}, {"n": 2}]}', "Source.rows | map(attribute='n')", "2: 1 2"),
        ("a\nb\nc", "Source.splitlines()", "3: a b c"),
        ('```json\n["a"]\n```', "Source", "1: a"),
        ("x", "range(2)", "2: 0 1"),
        ("[]", "Source", "0: "),
    ],
)
def test_what_a_map_takes_for_a_list(site, source, expression, output):
    each = template("Each", "{{ item }}", "Source", for_each=expression)
    run = site.finish(
        graph(template("Source", source), each, output="{{ Each | length }}: {{ Each | join(' ') }}")
    )
    assert run["output"] == output, run["reason"]


def test_a_map_over_prose_says_what_to_do(site):
    run = site.finish(graph(task("a"), task("b", "a", for_each="a")))
    assert 'for_each needs a list, but "a" gave "Answer to a"' in run["reason"]


def test_each_item_of_an_approval_waits_by_itself(site):
    ask = {"id": "Ask", "type": "APPROVAL", "for_each": "['a', 'b']", "prompt_template": "Send {{ item }}"}
    run = site.finish(graph(ask, max_concurrency=1))
    first, second = questions(site, run)
    answer(site, second, option="edit", text="Hold b")
    assert site.wait_for_run(run["id"], "waiting")["tasks"][0]["progress"] == "1 of 2"
    answer(site, first, option="approve")
    assert site.wait_for_run(run["id"], "completed")["output"] == "Send a\n\nHold b"


@pytest.mark.parametrize(
    ("limit", "score", "reason"), [(5, 9, "held after pass 3"), (2, 6, "limit of 2 passes")]
)
def test_repeat_sees_its_previous_result_and_is_bounded(site, provider, limit, score, reason):
    script_agents(provider, Writer=[{"score": 3}, {"score": 6}, {"score": 9}])
    schema = {"type": "object", "properties": {"score": {"type": "integer"}}}
    repeat = {"until": "result.score > 8", "max": limit}
    run = site.finish(
        graph(task("a", prompt_template="Beat {{ previous.score }}", output_schema=schema, repeat=repeat))
    )
    assert provider.prompts == ["Beat", "Beat 3", "Beat 6"][:limit]
    assert json.loads(run["output"]) == {"score": score}
    assert reason in run["tasks"][0]["reason"]
    assert len(parts(site, run, "a")) == len(provider.calls)
