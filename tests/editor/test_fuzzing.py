"""Every file and template gives a result or a GraphError, within bounds."""

import json
from contextlib import suppress

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from editor.gallery import examples
from editor.graph.formats.reading import read
from editor.graph.formats.writing import WRITERS
from editor.graph.loading import load_data
from editor.graph.problems import GraphError
from editor.graph.prompts import TaskResult
from editor.graph.templates.sandbox import SANDBOX
from editor.graph.validation import find_problems, require_storable
from tests.editor.test_importers import PRESET, export
from tests.editor.test_templates import document, prompter
from tests.fuzzing import bounded, damaged, fuzzing

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")  # As the compiler does, outside pytest.
GROUP = {"judge": "cook", "participants": ["guest"], "leader": "cook", "members": ["guest"], "maxRounds": 2}
SAMPLES = {
    "swarm": [each.as_json() for each in examples()],
    "vibe-trading": [yaml.safe_load(PRESET)],
    "easyai": [
        export(
            promptTemplate="{{ plan-menu }}",
            systemPromptTemplate="Be brief.",
            inputFrom={"shop": "plan-menu"},
        ),
        export(type="DELIBERATION", deliberation=GROUP),
        export(type="TEAM", team=GROUP),
    ],
}
SCRAPS = [
    b"",
    b"\t",
    b"\n",
    b"\0",
    b"\xff",
    b"\xef\xbb\xbf",
    b"\xed\xa0\x80",
    b"\xc2\x85",
    b"\r",
    b'"\\ud800"',
]
SCRAPS += [each.encode() for each in (*"{}[]:,-#|>'\"?!%", "&a ", "*a", "<<: ", "\n---\n", "[" * 99)]


def take_in(content, kind=None):
    with bounded(), suppress(GraphError):
        loaded = load_data(read(content), kind).document
        problems = find_problems(loaded)
        assert all(json.dumps(each.message, ensure_ascii=False).encode() for each in problems)
        require_storable(loaded)
        for write in WRITERS.values():
            write(loaded).encode()
        json.dumps(loaded.as_json(), allow_nan=False)


@pytest.mark.parametrize("kind", SAMPLES)
@fuzzing
@given(st.data())
def test_damaged_graphs(kind, data):
    take_in(json.dumps(data.draw(damaged(SAMPLES[kind]))).encode(), kind)


@fuzzing
@given(st.sampled_from([PRESET, json.dumps(export(), indent=1).encode()]), st.randoms(use_true_random=True))
def test_damaged_bytes(content, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.choice([0, chance.randrange(len(content) + 1), chance.randrange(len(content) + 1)])
        content = content[:at] + chance.choice(SCRAPS) + content[at + chance.choice([0, 0, 1, 9, 9999]) :]
    take_in(content)


ATOMS = [
    "A",
    "A.rows",
    "x",
    "tasks",
    "none",
    "0",
    "-1",
    "2.5",
    "1e308",
    "999999999",
    "'a b'",
    "'%9s'",
    "'{:9}'",
]
ATOMS += ["'\\ud800'", "[]", "{}", "range(99999)", "('ab ' * 99999)", "namespace()", "(9 ** 999)"]
FILTERS = sorted(name for name in SANDBOX.filters if name.isidentifier())
METHODS = sorted({name for kind in (str, list, dict, int, range) for name in dir(kind) if name[0] != "_"})
TESTS = sorted(name for name in SANDBOX.tests if name.isidentifier())
OPERATORS = ["+", "-", "*", "**", "%", "/", "//", "~", "in", "<", "or"]
FRAMES = [
    "{{ @ }}",
    "{% for i in @ %}{{ @ }}{% endfor %}",
    "{% set v = @ %}{{ v ~ v }}",
    "{% macro m(v) %}{{ m(@) }}{% endmacro %}{{ m(1) }}",
    "{% if @ %}{{ @ ",
]


def expression(chance, depth=2):
    if not depth or chance.random() < 0.2:
        return chance.choice(ATOMS)
    left, right = expression(chance, depth - 1), expression(chance, depth - 1)
    arguments = ", ".join(chance.choices(ATOMS, k=chance.randrange(3)))
    forms = [
        *[f"{left} | {chance.choice(FILTERS)}({arguments})"] * 3,
        f"({left}).{chance.choice(METHODS)}({arguments})",
        f"{left} is {chance.choice(TESTS)}({arguments})",
        f"{left} {chance.choice(OPERATORS)} {right}",
        f"{left}[{right}{chance.choice(['', ':'])}]",
    ]
    return f"({chance.choice(forms)})"


@fuzzing
@given(
    st.randoms(use_true_random=True).map(
        lambda chance: chance.choice(FRAMES).replace("@", expression(chance))
    )
)
@example("{{ '%c' % 55296 }}")
def test_any_template(template):
    with bounded(), suppress(GraphError):
        source = document(template)
        filler = prompter(source, A=TaskResult("text", {"rows": [{"a": 1}, {"a": None}]}))
        filler.text(source.tasks[2], template).encode()
