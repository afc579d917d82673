"""How providers fail and differ, through the real server."""

import threading
import time
import uuid
from email.utils import formatdate

import pytest

from runs.llm import client
from runs.llm.answer import Assembly
from runs.llm.diagnosis import retry_after
from runs.llm.endpoint import Endpoint
from tests.graphs import chain, graph, task
from tests.provider import Reply, ScriptedProvider

NOW = {"Retry-After": "0.01"}


def in_turn(*replies):
    remaining = iter(replies)
    return lambda call: next(remaining)


@pytest.mark.parametrize(
    "trouble",
    [
        Reply(status=503, headers=NOW),
        Reply(status=429, headers=NOW),
        Reply("half an answer", finish_reason=None),
        Reply("half", tail=[{"error": {"message": "overloaded"}}]),
        Reply("half", tail=["{not json"]),
        Reply("half", finish_reason="insufficient_system_resource"),
        Reply("half", tail=[{"choices": [{"delta": {"content": 7}, "finish_reason": "stop"}]}]),
        Reply(
            status=429,
            headers=NOW,
            error={"message": "See /error-code#token-limit", "code": "insufficient_quota"},
        ),
        Reply("stalls here", hold=threading.Event()),
    ],
    ids=[
        "503",
        "429",
        "cut",
        "error in stream",
        "garbage",
        "aborted",
        "not text",
        "tokens a minute",
        "stall",
    ],
)
def test_transient_trouble_is_retried_and_never_taken_for_an_answer(site, provider, trouble):
    provider.script = in_turn(trouble, "the whole answer")
    run = site.finish(graph(task("a", timeout_seconds=1.5)))
    assert run["output"] == "the whole answer"
    assert [step["status"] for step in site.steps(run["id"], "a")] == ["failed", "completed"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=429, error={"message": "Pay up", "code": "insufficient_quota"}), "out of credit"),
        (Reply(status=429, headers={"Retry-After": "86400"}), "a wait of 86,400 s"),
        (Reply(status=404), "no such model or address"),
        (Reply(status=400, error={"message": "maximum context length is 8192"}), "too long for the model"),
        (Reply("cut sho", finish_reason="length"), "cut off by the model's token limit"),
        (Reply("  "), "empty answer"),
        (Reply("<think>only thoughts</think>"), "empty answer"),
        (Reply(deltas=[{"refusal": "I will not."}]), "refused to answer: I will not."),
        (Reply("so", finish_reason="content_filter"), "content filter"),
        (Reply("so", finish_reason="content_filter: RECITATION"), "content filter"),
        (Reply("cut sho", finish_reason="model_length"), "cut off by the model's token limit"),
        (Reply(status=429, error={"message": "Request too large for gpt-4o on tokens per min"}), "too long"),
        (
            Reply(status=429, error={"message": "Slow", "details": [{"retryDelay": "1000s"}]}),
            "a wait of 1,000 s",
        ),
        (
            Reply(status=400, error={"message": "?", "metadata": {"raw": '{"error": {"message": "Why"}}'}}),
            ": Why",
        ),
        (Reply(status=400, error={"message": "长" * 600}), "长" * 500),
    ],
)
def test_other_trouble_fails_at_once_with_its_cause(site, provider, reply, cause):
    provider.script = lambda call: reply
    [failed] = site.finish(chain(1))["tasks"]
    assert (failed["status"], len(provider.calls)) == ("failed", 1)
    assert cause in failed["error"]


def test_retries_are_bounded_and_honour_retry_after(site, provider):
    provider.script = lambda call: Reply(status=429, headers={"Retry-After": "1.2"})
    [failed] = site.finish(graph(task("a", max_retries=1)))["tasks"]
    first, second = provider.calls
    assert second.at - first.at >= 1.2
    assert "HTTP 429: scripted failure (tried 2 times)" in failed["error"]


def test_retry_after_is_read_in_each_of_its_forms():
    assert retry_after({"retry-after-ms": "1500", "retry-after": "2"}) == 1.5
    assert 58 < retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    assert retry_after({"retry-after": "soon"}) is None


def test_a_backoff_holds_no_slot(site, provider):
    provider.script = in_turn(Reply(status=429, headers={"Retry-After": "1"}), "b", "a")
    site.finish(graph(task("a"), task("b"), max_concurrency=1))
    assert provider.prompts == ["a", "b", "a"]


def test_a_finished_answer_is_kept_if_the_stream_then_breaks(site, provider):
    finish = {"choices": [{"delta": {}, "finish_reason": "stop"}]}
    provider.script = lambda call: Reply("whole", tail=[finish, {"error": {"message": "gone"}}])
    assert (site.finish(chain(1))["output"], len(provider.calls)) == ("whole", 1)


def test_a_wrong_key_is_named_and_never_repeated_back(site, provider):
    provider.key = "another"
    run = site.finish(chain(1))
    assert "refused the API key (HTTP 401): Incorrect API key provided: [key]" in run["reason"]
    assert "sk-scripted-key" not in str([run, site.steps(run["id"], "t0"), site.log])


def test_refused_parameters_are_adapted_remembered_and_shown(site, provider):
    def strict_model(call):
        for name, complaint in [
            ("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
            ("temperature", "'temperature' does not support 0.2 with this model."),
            ("stream_options", "Unrecognized request argument supplied: stream_options"),
        ]:
            if name in call.body:
                return Reply(status=400, error={"message": complaint})
        return "fine"

    provider.script = strict_model
    agent = {"id": "writer", "model": f"strict-{uuid.uuid4()}", "max_tokens": 9, "temperature": 0.2}
    run = site.finish(chain(2, agents=[agent]))
    assert provider.prompts == ["t0"] * 4 + ["t1"]
    assert provider.calls[-1].body["max_completion_tokens"] == 9
    [step] = site.steps(run["id"], "t1")
    assert step["result"]["notes"] == ["The model refused the temperature, so it used its own."]


def test_awkward_characters_arrive_whole(site, provider):
    halves = [
        '{"choices":[{"delta":{"content":"\\ud83d"}}]}',
        '{"choices":[{"delta":{"content":"\\ude00"}}]}',
    ]
    provider.script = lambda call: Reply("行情\u2028line ", tail=halves)
    assert site.finish(chain(1))["output"] == "行情\u2028line 😀"


async def ask(provider, *bodies):
    caller = client.Client(Endpoint("test", provider.url, "key"))
    try:
        for body in bodies:
            await caller.stream(
                {"model": "m", "messages": [{"role": "user", "content": "Hi"}], **body}, Assembly()
            )
    finally:
        await caller.close()


async def test_a_refused_value_says_nothing_of_other_values(provider):
    refusal = Reply(status=400, error={"message": "'reasoning_effort' does not support 'minimal'."})
    provider.script = lambda call: refusal if call.body.get("reasoning_effort") == "minimal" else "fine"
    await ask(provider, *({"reasoning_effort": effort} for effort in ("minimal", "high", "minimal")))
    assert [call.body.get("reasoning_effort") for call in provider.calls] == ["minimal", None, "high", None]


async def test_a_format_refused_in_geminis_words_is_dropped(provider):
    refusal = Reply(
        status=400, error={"message": "Function calling with a response mime type is unsupported"}
    )
    provider.script = lambda call: refusal if "response_format" in call.body else "fine"
    await ask(provider, {"response_format": {"type": "json_schema"}})
    assert "response_format" not in provider.calls[-1].body


async def test_a_server_on_this_machine_is_never_called_through_a_proxy(provider, monkeypatch):
    with ScriptedProvider() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        await ask(provider, {})
        proxy.shutdown()
    assert (len(provider.calls), len(proxy.calls)) == (1, 0)


async def test_anthropics_models_are_asked_for_past_its_first_page(provider, monkeypatch):
    monkeypatch.setattr(client, "ANTHROPIC", "127.0.0.1")
    caller = client.Client(Endpoint("test", provider.url, "key"))
    await caller.model_names()
    await caller.close()
    assert provider.listed_at == "/v1/models?limit=1000"


@pytest.mark.parametrize(
    ("prompt", "cut"),
    [("word " * 3000, True), ("行情" * 4000, True), ("word " * 2000, False)],
    ids=["English", "Chinese", "whole"],
)
def test_an_answer_to_a_prompt_that_ollama_cut_short_is_no_success(site, provider, prompt, cut):
    counted = {"system_fingerprint": "fp_ollama", "choices": [], "usage": {"prompt_tokens": 2050}}
    provider.script = lambda call: Reply("Sure", tail=[counted], usage=False)
    [done] = site.finish(graph(task("a", prompt_template=prompt)))["tasks"]
    assert (done["status"], "read only 2,050 tokens" in str(done["error"])) == (
        "failed" if cut else "completed",
        cut,
    )


def test_deepseeks_reasoning_goes_back_with_every_answer_after_a_tool_call(site, provider):
    use = {"tool_calls": [{"id": "a", "function": {"name": "list_files", "arguments": "{}"}}]}
    turns = [use, {"content": "not JSON"}, {"content": "{}"}]
    provider.script = in_turn(
        *(Reply(deltas=[{"reasoning_content": str(n)}, turn]) for n, turn in enumerate(turns))
    )
    agents = [{"id": "writer", "tools": ["list_files"]}]
    assert (
        site.finish(graph(task("a", output_schema={"type": "object"}), agents=agents))["status"]
        == "completed"
    )
    said = [message for message in provider.calls[-1].body["messages"] if message["role"] == "assistant"]
    assert [message["reasoning_content"] for message in said] == ["0", "1"]
