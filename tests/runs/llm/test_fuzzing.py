"""Whatever a provider streams, a call gives an answer that can be stored, or a ProviderError."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runs.llm.answer import Assembly
from runs.llm.client import Client
from runs.llm.endpoint import Endpoint
from runs.llm.errors import ProviderError
from tests.fuzzing import bounded, damaged, fuzzing
from tests.provider import Reply

CALL = {"index": 0, "id": "a", "function": {"name": "f", "arguments": "{}"}, "extra_content": {"key": "s"}}
DELTAS = [
    {"content": "<think>Hm", "reasoning": "Hm", "refusal": "No"},
    {
        "content": [{"text": "Yes"}],
        "reasoning_details": [{"type": "reasoning.text", "text": "Hm", "index": 0}],
    },
    {"tool_calls": [CALL], "extra_content": {"key": "s"}},
]
USAGE = {"prompt_tokens": 9, "completion_tokens": 1, "prompt_tokens_details": {"cached_tokens": 2}}
CHUNKS = [{"choices": [{"delta": delta, "finish_reason": "stop"}], "usage": USAGE} for delta in DELTAS]
ERROR = {
    "message": "No",
    "code": 429,
    "param": "model",
    "metadata": {"raw": "{}"},
    "details": [{"retryDelay": "1s"}],
}

chunks = damaged([*CHUNKS, {"error": ERROR}]).map(json.dumps) | st.sampled_from(
    ["", "[", "7", "null", "[" * 9999]
)
replies = st.builds(Reply, st.just("Text"), tail=st.lists(chunks, min_size=1, max_size=3)) | st.builds(
    Reply, status=st.sampled_from([400, 429]), error=damaged([ERROR])
)


@pytest.fixture(scope="module")
def call(shared_provider):
    async def connect():
        return Client(Endpoint("test", shared_provider.url, "key"))

    with asyncio.Runner() as runner:
        client = runner.run(connect())
        yield lambda assembly: runner.run(client.stream({"model": "m", "messages": []}, assembly))
        runner.run(client.close())
    shared_provider.reset()


@fuzzing
@given(replies)
def test_any_reply(shared_provider, call, reply):
    shared_provider.reset()
    shared_provider.script, assembly, said = lambda _: reply, Assembly(), ""
    with bounded():
        try:
            call(assembly)
        except ProviderError as error:
            said = str(error)
    json.dumps([assembly.answer(), assembly.refusal, said], allow_nan=False, ensure_ascii=False).encode()
    assert all(count < 2**31 for count in assembly.usage or ())


def test_a_name_repeated_with_each_piece_of_a_long_call_takes_linear_time():
    assembly = Assembly()
    with bounded():
        for piece in ['{"text": "', *["word " * 80] * 8000, '"}']:
            delta = {"tool_calls": [{"function": {"name": "f", "arguments": piece}}]}
            assembly.add({"choices": [{"delta": delta}]})
    assert len(assembly.answer()["tool_calls"]) == 1
