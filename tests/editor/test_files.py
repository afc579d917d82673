import json
import subprocess
import sys

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from editor.gallery import examples
from editor.graph.formats.reading import read
from editor.graph.formats.writing import json_schema, to_json, to_mermaid, to_yaml
from editor.graph.loading import parse_document
from editor.graph.problems import GraphError
from editor.graph.schema import MAX_BYTES, Document
from tests.graphs import chain, graph, task
from tests.installation import Installation


def load(content):
    return parse_document(read(content.encode() if isinstance(content, str) else content))


def test_yaml_is_read_by_the_schema_and_names_are_never_respelled():
    document = load("""
        name: 2024-01-01
        maxConcurrency: 010
        variables: [{name: zip, type: LONG_TEXT, required: yes, defaultValue: 01234}, {name: v, default_value: 1.10}]
        tasks:
          - &first {id: no, type: single, title: , max_retries: 5}
          - {<<: *first, id: 010, dependsOn: [no], inputFrom: {myAlias: no}, promptTemplate: 12:30}
    """)
    assert document.as_json() == {
        "format_version": 1,
        "name": "2024-01-01",
        "max_concurrency": 10,
        "variables": [
            {"name": "zip", "type": "long_text", "required": True, "default_value": "01234"},
            {"name": "v", "default_value": "1.10"},
        ],
        "tasks": [
            {"id": "no", "max_retries": 5},
            {
                "id": "010",
                "depends_on": ["no"],
                "input_from": {"myAlias": "no"},
                "max_retries": 5,
                "prompt_template": "12:30",
            },
        ],
    }


@pytest.mark.parametrize("write", [to_yaml, to_json])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings_and_line_ends_change_nothing(write, encoding):
    document = parse_document(graph(task("市场", prompt_template="é 🙂\nnext\n")))
    assert load(write(document).replace("\n", "\r\n").encode(encoding)) == document


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("- a", "holds a list"),
        ("name: a\ntasks:\n\t- id: b", "line 3: it is indented with a tab"),
        ("```yaml\nname: a\n```", "Remove the fence"),
        ('// mine\n{\n"name": "a"}', "JSON has no comments"),
        ("name:\xa0a\ntasks: []", "line 1: it has a no-break space"),
        ("name: a\noutput: Note: this", "holds a colon needs quotes"),
        ("name: a", 'needs the key "tasks"'),
        ("name: a\ntasks:\n  - id: b\n   title: c", "line 4"),
        ('{"name": "a",\n"tasks": [,]}', "line 2"),
        ("name: a\ntasks: []\nname: b", 'line 3: the key "name" appears twice'),
        ('{"name": "a", "name": "b"}', '"name" appears twice'),
        ("name: a\noutput: {{ x }}", "line 2: a value that starts with {{ needs quotes"),
        ("name: a\ntasks: []\n---\nname: b", "one graph"),
        ("name: !!python/name:os.getcwd", "is not allowed"),
        ("name: a\ntitle: café".encode("cp1252"), "line 2: it is not UTF-8"),
        ("name: a\ntitle: \x07", "line 2: control characters"),
        ('{"name": "\\ud83d", "tasks": []}', "half of a Unicode character"),
        ("name: a\ntasks: [{id: b, promt: c}]", 'unknown key "promt". Did you mean "prompt_template"?'),
        ("name: a\ntasks: [{id: b, position: {x: 1, y: 1, X: 2}}]", 'Did you mean "x"?'),
        ("name: a\ntasks: [{id: b, agentId: c, agent_id: d}]", "the same key"),
        ("name: a\ntasks: [{id: b, depends_on: c}]", 'Task "b": "depends_on" must be a list, not "c"'),
        ("name: a\ntasks: [{id: b, max_retries: 99}]", "must be less than or equal to 20"),
        ("name: a\ntasks: [{title: b}]", 'Task number 1 needs the key "id"'),
        ("name: a\ntasks: &t [*t]", "no finished anchor"),
        (BOMB, "too large"),
        ("a: " + "[" * 100, "nested"),
        ('{"a": ' + "[" * 100_000, "nested"),
        (b" " * (MAX_BYTES + 1), "20 MB"),
        (json.dumps(chain(10_001)), "the limit is 10,000"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_bad_files(content, message):
    with pytest.raises(GraphError) as refusal:
        load(content)
    assert message in str(refusal.value)


TRAPS = [
    "no",
    "null",
    "~",
    "010",
    "1e3",
    "1.0",
    "true",
    "<<",
    "=",
    "- a",
    "a: b",
    " a\n",
    "a \n\n",
    "\x85",
    "\u2028",
]
texts = (
    st.sampled_from(TRAPS) | st.text(min_size=1, max_size=20) | st.text(" \n\ta#:", min_size=1, max_size=8)
)
numbers = st.floats(allow_nan=False, allow_infinity=False)


@given(texts, texts, texts | numbers | st.integers() | st.booleans(), numbers)
def test_exports_round_trip_exactly(name, text, default, x):
    keys = {"input_from": {name: text}, "prompt_template": text, "position": {"x": x or 0, "y": 1}}
    variables = [{"name": name, "default_value": default, "choices": [text]}]
    document = Document.model_validate(graph(task(name, text, **keys), variables=variables))
    for write in (to_yaml, to_json):
        assert json.dumps(load(write(document)).as_json()) == json.dumps(document.as_json())


def test_an_edit_to_one_line_of_a_prompt_changes_one_line():
    before, after = (
        to_yaml(parse_document(graph(task("A", prompt_template=f"one\n{word}\nthree")))).splitlines()
        for word in ("two", "2")
    )
    assert [new.strip() for old, new in zip(before, after, strict=True) if old != new] == ["2"]


def test_mermaid_keeps_names_as_text():
    document = parse_document(graph(task("end"), task("b", "end", title='<b>"x"')))
    assert to_mermaid(document) == 'flowchart LR\n  t1["end"]\n  t2["#60;b#62;#34;x#34;"]\n  t1 --> t2\n'


def test_the_published_schema_accepts_exports_and_refuses_unknown_keys():
    validator = jsonschema.Draft202012Validator(json_schema())
    for document in examples():
        validator.validate(yaml.safe_load(to_yaml(document)))
    assert not validator.is_valid(graph(task("A", promt="x")))


def test_check_and_convert(tmp_path):
    installation = Installation(tmp_path)
    file = installation.write(graph(task("A"), task("B", "A"), task("C", "A")))
    assert installation.swarm("check", file).stdout == "Layer 1: A\nLayer 2: B, C\n"
    assert load(installation.swarm("convert", file).stdout) == load(file.read_bytes())
    assert json.loads(installation.swarm("convert", file, "--json").stdout)["name"] == "sample"
    assert not (installation.folder / "home").exists()


@pytest.mark.parametrize("command", ["check", "convert"])
def test_commands_refuse_bad_input(installation, command):
    cyclic = installation.write(graph(task("A", "B"), task("B", "A")))
    for arguments, message in [
        ([cyclic], "A → B → A"),
        (["no.yaml"], "Cannot read"),
        ([cyclic, "--format=x"], "easyai"),
    ]:
        result = installation.swarm(command, *arguments)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert message in result.stderr


def test_check_does_not_import_django(installation):
    command = [
        sys.executable,
        "-X",
        "importtime",
        installation.command,
        "check",
        installation.write(chain(2)),
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pydantic" in imports
    assert "django" not in imports
