import graphlib
import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editor.graph.algorithms import among_ancestors, ancestors, find_cycle, layers

CASES = json.loads(Path(__file__).with_name("cycle_cases.json").read_text(encoding="utf-8"))


@st.composite
def graphs(draw, acyclic=False):
    names = [str(number) for number in range(draw(st.integers(1, 9)))]
    parents = {}
    for index, name in enumerate(names):
        allowed = names[:index] if acyclic else names
        parents[name] = draw(st.lists(st.sampled_from(allowed), unique=True, max_size=3)) if allowed else []
    return {name: parents[name] for name in draw(st.permutations(names))}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases_shared_with_the_browser(case):
    parents = {task["id"]: list(task["depends_on"]) for task in case["tasks"]}
    if old := case.get("replaces"):
        parents[old["target"]].remove(old["source"])
    parents[case["connection"]["target"]].append(case["connection"]["source"])
    assert find_cycle(parents) == case["cycle"]


@given(graphs())
def test_cycles_and_layers_agree_with_graphlib(parents):
    oracle, cycle = graphlib.TopologicalSorter(parents), find_cycle(parents)
    try:
        oracle.prepare()
    except graphlib.CycleError:
        assert all(source in parents[target] for source, target in pairwise(cycle))
        assert cycle[0] == cycle[-1] == next(name for name in parents if name in cycle)
        assert len(set(cycle)) == len(cycle) - 1
    else:
        assert cycle is None
    for layer in layers(parents):
        ready = oracle.get_ready()
        assert layer == [name for name in parents if name in ready]
        oracle.done(*ready)
    assert not oracle.get_ready()


@given(graphs(acyclic=True))
def test_one_sweep_finds_the_same_ancestors_as_a_search_from_each_task(parents):
    expected = {(task, other) for task in parents for other in ancestors(parents, task)}
    assert among_ancestors(parents, dict.fromkeys(parents, tuple(parents))) == expected


def test_a_ring_of_ten_thousand():
    assert len(find_cycle({str(n): [str((n - 1) % 10_000)] for n in range(10_000)})) == 10_001
