import pytest

from runs.llm.answer import MAX_CHARACTERS, Assembly
from runs.llm.errors import ProviderError


def assemble(*deltas):
    assembly = Assembly()
    assembly.add({"choices": []})
    for delta in deltas:
        assembly.add({"choices": [{"delta": delta}], "usage": None})
    return assembly.answer()


def piece(name=None, arguments="", **keys):
    return {"tool_calls": [{**keys, "function": {"name": name, "arguments": arguments}}]}


@pytest.mark.parametrize(
    "deltas",
    [
        [{"reasoning_content": "hm"}, {"content": "Buy."}],
        [{"reasoning": "hm"}, {"content": "Buy."}],
        [{"reasoning": "hm", "reasoning_content": "hm"}, {"content": "Buy."}],
        [{"content": "<thi"}, {"content": "nk>hm</th"}, {"content": "ink>\n\nBuy."}],
        [{"content": "hm\n</think>\n\nBuy."}],
    ],
)
def test_reasoning_is_no_part_of_the_answer(deltas):
    assert assemble(*deltas) == {"text": "Buy.", "reasoning": "hm"}


def test_an_answer_about_think_tags_is_left_whole():
    text = "Models write\n<think>\nthoughts\n</think>\nfirst, and end with </think>."
    assert assemble({"content": text}) == {"text": text}


@pytest.mark.parametrize(
    "pieces",
    [
        [
            piece("f", index=0, id="a"),
            piece("f", '{"n": 2}', index=1, id="b"),
            piece(None, '{"n": 1}', index=0),
        ],
        [piece("f", '{"n"', id="a"), piece(None, ": 1}"), piece("f", '{"n": 2}', id="b")],
        [piece("f", '{"n": 1}', index=0, id="a"), piece("f", '{"n": 2}', index=0, id="b")],
        [piece("f", '{"n": 1}', index=0), piece("f", '{"n": 2}', index=0)],
        [piece("f", '{"n"', index=0), piece("f", ": 1}", index=0), piece("f", '{"n": 2}', index=1)],
        [piece("f", {"n": 1}), piece("f", {"n": 2})],
    ],
    ids=["interleaved", "no index", "always 0", "no id", "repeated name", "objects"],
)
def test_tool_calls_come_apart_however_they_are_streamed(pieces):
    calls = assemble(*pieces)["tool_calls"]
    assert [(call["name"], call["arguments"]) for call in calls] == [("f", '{"n": 1}'), ("f", '{"n": 2}')]


def test_an_endless_answer_is_stopped():
    with pytest.raises(ProviderError, match="was stopped"):
        assemble(*[{"content": "x" * (MAX_CHARACTERS // 4)}] * 5)


def test_pieces_of_signed_reasoning_go_back_as_whole_blocks():
    text, sealed = (
        {"type": "reasoning.text", "index": 0},
        {"type": "reasoning.encrypted", "index": 0, "data": "x"},
    )
    details = [
        text | {"text": "Let", "signature": ""},
        text | {"text": " me"},
        text | {"signature": "s"},
        sealed,
        sealed,
    ]
    answer = assemble(*({"reasoning_details": [each]} for each in details), piece("f", "{}"))
    assert answer["send_back"]["reasoning_details"] == [
        text | {"text": "Let me", "signature": "s"},
        sealed,
        sealed,
    ]
