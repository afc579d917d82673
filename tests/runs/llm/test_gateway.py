"""How providers fail and differ, through the real server."""

import threading
import time
import uuid
from email.utils import formatdate

import pytest

from runs.llm.diagnosis import retry_after
from tests.graphs import chain, graph, task
from tests.provider import Reply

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
        Reply("stalls here", hold=threading.Event()),
    ],
    ids=["503", "429", "cut", "error in stream", "garbage", "stall"],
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
