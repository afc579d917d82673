"""Logs, spans and metrics."""

import json
import logging
import uuid
from collections import Counter
from types import SimpleNamespace

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families

from runs.journal.batch import Batch, LeaseLostError
from runs.models import Step, Tally
from runs.monitoring import counting
from runs.monitoring.identifiers import trace_id_of
from runs.monitoring.logs import JsonFormatter, current_run, is_wanted
from runs.monitoring.news import News
from tests.graphs import graph, task
from tests.installation import wait_until
from tests.provider import Reply
from tests.receiver import SECRET
from tests.tool_use import script_tools, tool_graph, use

TOKEN = "a-token-for-the-metrics"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def samples(text):
    families = text_string_to_metric_families(text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_one_run_is_followed_through_three_processes_a_failure_and_a_kill(
    installation, provider, collector, receiver
):
    site = installation
    site.environment |= {
        "SWARM_LOG_FORMAT": "JSON",
        "SWARM_LOG_LEVEL": "debug",
        "SWARM_METRICS_TOKEN": TOKEN,
        "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url,
        "OTEL_BSP_SCHEDULE_DELAY": "20",
    }
    document = graph(
        task("Each", for_each="[1, 2]", prompt_template="Each PRIVATE {{ item }}"),
        task("Shaky", "Each"),
        {"id": "Ok", "type": "APPROVAL", "depends_on": ["Shaky"], "prompt_template": "PRIVATE?"},
    )
    refusal = Reply(status=400, error={"message": "Not PRIVATE with sk-scripted-key"})
    provider.script = lambda call: refusal if call.prompt.startswith("Shaky") else "PRIVATE answer"
    first = site.swarm("run", site.write(document), "--json")
    run = json.loads(first.stdout)
    assert run["status"] == "failed"

    provider.script, receiver.answer = lambda _: "PRIVATE answer", (500, {})
    site.serve()
    rule = {"name": "Waits", "condition": {"kind": "waiting_approval"}, "url": receiver.url, "secret": SECRET}
    log = f"alerts/{site.api.post('alerts/', json=rule).json()['id']}/deliveries/"
    site.steer(run["id"], "resume")
    wait_until(lambda: any(each["attempts"] for each in site.api.get(log).json()))
    wait_until(lambda: sum(span.name == "invoke_agent writer" for span in collector.spans()) == 5)
    site.kill()
    receiver.answer = 204, {}
    site.serve()
    [delivery] = wait_until(
        lambda: [each for each in site.api.get(log).json() if each["status"] == "delivered"], 90
    )
    assert {post.headers["webhook-id"] for post in receiver.posts} == {delivery["id"]}
    assert (delivery["attempts"][0]["status"], delivery["attempts"][-1]["status"]) == (500, 204)
    [finding] = receiver.alerts()[-1]["data"]["findings"]
    assert (finding["trace_id"], finding["url"]) == (run["trace_id"], f"{site.url}/runs/{run['id']}/")

    [question] = site.api.get("inbox/").json()["questions"]
    site.steer(run["id"], f"steps/{question['step_id']}/answer", option="approve")
    site.wait_for_run(run["id"], "completed")
    wait_until(lambda: sum(span.name == "invoke_workflow sample" for span in collector.spans()) == 2)
    spans = {span.id: span for span in collector.spans()}
    assert len(spans) == len(collector.spans())
    assert {(span.trace_id, span.service) for span in spans.values()} == {(run["trace_id"], "swarm-canvas")}

    def path(span):
        return [*(path(spans[span.parent]) if span.parent else []), span.name.split()[0]]

    assert Counter("/".join(path(span)[1:]) for span in spans.values()) == {
        "": 1,
        "invoke_agent": 2,
        "invoke_agent/chat": 1,
        "invoke_agent/invoke_agent": 2,
        "invoke_agent/invoke_agent/chat": 2,
        "invoke_workflow": 1,
        "invoke_workflow/invoke_agent": 1,
        "invoke_workflow/invoke_agent/chat": 1,
        "invoke_workflow/task": 1,
        "invoke_workflow/task/question": 1,
    }
    refused, answered = (
        s for s in spans.values() if s.name == "chat scripted" and s.attributes["swarm.task.id"] == "Shaky"
    )
    assert (refused.attributes["error.type"], refused.raw.status.code) == ("RequestRejectedError", 2)
    assert answered.raw.kind == answered.raw.SPAN_KIND_CLIENT
    assert answered.attributes.items() >= {
        ("gen_ai.operation.name", "chat"),
        ("gen_ai.provider.name", "environment"),
        ("gen_ai.request.model", "scripted"),
        ("gen_ai.usage.input_tokens", 12),
        ("gen_ai.usage.output_tokens", 8),
        ("server.port", provider.server_port),
    }

    site.finish(graph(task("Rehearsed")), rehearsal=True)
    with httpx2.Client(base_url=site.url, trust_env=False) as client:
        assert client.get("/metrics", headers=site.api.headers).status_code == 401
        found = samples(client.get("/metrics", headers=BEARER).text)
    assert found.items() >= {
        (("swarm_runs_ended_total", "failed"), 1),
        (("swarm_runs_ended_total", "completed"), 1),
        (("swarm_tasks_ended_total", "completed"), 3),
        (("swarm_tasks_ended_total", "blocked"), 1),
        (("swarm_model_calls_total", "scripted", "environment", "completed"), 3),
        (("swarm_model_calls_total", "scripted", "environment", "failed"), 1),
        (("swarm_model_tokens_total", "scripted", "environment", "input"), 36),
        (("swarm_model_call_duration_seconds_count", "scripted", "environment"), 4),
        (("swarm_runs", "waiting"), 0),
    }

    texts = [line for line in (first.stderr + site.log).splitlines() if line.startswith("{")]
    ours = [line for line in map(json.loads, texts) if line["run_id"] == run["id"]]
    assert ({line["trace_id"] for line in ours}, len({line["pid"] for line in ours})) == (
        {run["trace_id"]},
        3,
    )
    assert {line["message"] for line in ours} >= {"Run failed", "Run waiting", "Task blocked", "Step failed"}
    sent = (
        site.log.encode()
        + "".join(texts).encode()
        + b"".join(post.body for post in collector.posts + receiver.posts)
    )
    assert b"PRIVATE" not in sent
    assert b"sk-scripted-key" not in sent


def test_spans_hold_prompts_when_asked_but_never_a_key(installation, provider, collector):
    installation.environment |= {
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{collector.url}/spans",
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY",
        "OTEL_SERVICE_NAME": "ours",
    }
    script_tools(provider, work=[use("read_file", path="none.txt")])
    document = tool_graph(task("work", prompt_template="work with sk-scripted-key"), tools=["read_file"])
    assert installation.swarm("run", installation.write(document)).returncode == 0
    _, tool, call, *_ = collector.spans()
    assert (tool.name, tool.service, tool.attributes["error.type"]) == (
        "execute_tool read_file",
        "ours",
        "ToolError",
    )
    assert json.loads(tool.attributes["gen_ai.tool.call.arguments"]) == {"path": "none.txt"}
    parts = [message["parts"][0] for message in json.loads(call.attributes["gen_ai.input.messages"])][-3:]
    assert [part["type"] for part in parts] == ["text", "tool_call", "tool_call_response"]
    assert parts[0]["content"] == "work with [secret]"
    assert json.loads(call.attributes["gen_ai.output.messages"]) == [
        {"role": "assistant", "parts": [{"type": "text", "content": "Done"}], "finish_reason": "stop"}
    ]


def test_metrics_need_their_token_stay_bounded_and_ignore_a_fenced_worker(
    client, settings, queue, monkeypatch
):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.SWARM_METRICS_TOKEN = TOKEN
    assert [
        client.get("/metrics", headers={"Authorization": each}).status_code for each in ("", "Bearer é")
    ] == [401] * 2
    monkeypatch.setattr(counting, "FOLDED_AT_ONCE", 7)
    run = queue()
    run.rehearsal = False

    def call(model):
        return News(run, [Step(kind="model", status="completed", request={"provider": "p", "model": model})])

    with pytest.raises(LeaseLostError):
        Batch(run.id, -1, [0] * 8, [], [], [], [], [], [], call("fenced")).write()
    for _ in range(2):
        for number in range(60):
            call(f'"model\n{number}').report()
        found = samples(client.get("/metrics", headers=BEARER).text)
    calls = {key[1]: value for key, value in found.items() if key[0] == "swarm_model_calls_total"}
    assert calls == {f'"model\n{number}': 2 for number in range(50)} | {"other": 20}
    assert not Tally.objects.exists()


def test_an_error_is_logged_with_its_trace_id_and_without_the_data_that_caused_it():
    run_id, error = uuid.uuid4(), KeyError("PRIVATE")
    error.__cause__ = OSError("No space left")
    record = logging.makeLogRecord(
        {"msg": "It broke\nPRIVATE", "levelname": "ERROR", "exc_info": (KeyError, error, None)}
    )
    reset = current_run.set(run_id)
    text = JsonFormatter().format(record)
    current_run.reset(reset)
    assert "PRIVATE" not in text
    assert json.loads(text)["trace_id"] == trace_id_of(run_id)
    assert [each.get("message") for each in json.loads(text)["exceptions"]] == [None, "No space left"]
    record.request = SimpleNamespace(resolver_match=SimpleNamespace(kwargs={"run_id": run_id}))
    assert json.loads(JsonFormatter().format(record))["trace_id"] == trace_id_of(run_id)
    assert not is_wanted(logging.makeLogRecord({"name": "openai._base_client", "levelno": logging.DEBUG}))
