import threading

import httpx2
import openai
import pytest

from editor.graph.schema import Variable
from runs.serving.chat import ChatMessage, inputs_from
from tests.graphs import graph, task
from tests.installation import wait_until
from tests.provider import Reply
from tests.serving import QUESTION, asking, publish, runs_of, token_of

TEA = [{"role": "user", "content": "Tea?"}]
TWO_STEPS = graph(
    task("think", prompt_template="{{ question }}"), task("reply", "think"), variables=[QUESTION]
)


@pytest.fixture
def client(site):
    with openai.OpenAI(
        base_url=f"{site.url}/v1", api_key=token_of(site), http_client=httpx2.Client(trust_env=False)
    ) as client:
        yield client


def text_of(chunks):
    return "".join(choice.delta.content or "" for chunk in chunks for choice in chunk.choices)


def test_a_published_graph_is_a_model(site, client, provider):
    graph_id, name = publish(site, TWO_STEPS)
    assert name in [model.id for model in client.models.list()]
    assert client.models.retrieve(name).owned_by == "owner"
    for _ in range(2):  # Asking again on purpose is a new run.
        reply = client.chat.completions.create(model=name, messages=TEA, temperature=0.2)
    assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == ("Answer to reply", "stop")
    assert (reply.usage.prompt_tokens, reply.usage.completion_tokens, reply.usage.total_tokens) == (
        24,
        16,
        40,
    )
    assert provider.prompts == ["Tea?", "reply"] * 2

    with pytest.raises(openai.BadRequestError, match="no input") as refused:
        client.chat.completions.create(model=name, messages=TEA, extra_body={"inputs": {"tone": "dry"}})
    assert refused.value.param == "tone"
    picture = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]
    with pytest.raises(openai.BadRequestError, match="image_url"):
        client.chat.completions.create(model=name, messages=picture)
    with pytest.raises(openai.AuthenticationError, match="API token"):
        client.with_options(api_key="wrong").models.list()
    site.api.delete(f"graphs/{graph_id}/")
    with pytest.raises(openai.NotFoundError) as refused:
        client.chat.completions.create(model=name, messages=TEA)
    assert refused.value.code == "model_not_found"


def test_messages_fill_variables_and_none_is_lost():
    said = [("system", "Be brief."), ("user", "Tea?"), ("assistant", "Yes."), ("user", "Why?")]
    messages = [ChatMessage(role=role, content=text) for role, text in said]

    def filled(*variables, **given):
        return inputs_from(messages, [Variable(**each) for each in variables], given)

    everything = "System: Be brief.\n\nUser: Tea?\n\nAssistant: Yes.\n\nUser: Why?"
    assert filled({"name": "tone"}, QUESTION) == {"question": everything}
    assert filled(QUESTION, {"name": "topic"}, question="Given") == {"question": "Given", "topic": everything}
    assert filled({"name": "system"}, {"name": "history"}, {"name": "tone"}, {"name": "message"}) == {
        "system": "Be brief.",
        "history": "User: Tea?\n\nAssistant: Yes.",
        "message": "Why?",
    }


def test_the_last_answer_streams_as_it_is_written(site, client, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("🍵 is very good", hold=release) if "reply" in call.prompt else "Hm"
    request = {"messages": TEA, "stream": True, "stream_options": {"include_usage": True}}
    chunks = []
    for chunk in client.chat.completions.create(model=publish(site, TWO_STEPS)[1], **request):
        chunks.append(chunk)
        if text_of(chunks) == "🍵 is":
            release.set()
    assert text_of(chunks) == "🍵 is very good"
    assert (chunks[-2].choices[0].finish_reason, chunks[-1].usage.total_tokens) == ("stop", 40)
    _, framed = publish(site, asking(output="[{{ reply }}]"))
    assert text_of(client.chat.completions.create(model=framed, **request)) == "[Hm]"


def test_a_stream_whose_model_starts_over_says_so_and_the_answer_is_then_free(site, client, provider):
    release = threading.Event()
    replies = [Reply("A second try"), Reply("First try cut short", hold=release, finish_reason=None)]
    provider.script = lambda _: replies.pop()
    request = {"model": publish(site, asking())[1], "messages": TEA, "stream": True}
    stream = client.chat.completions.create(**request)
    assert text_of([next(stream), next(stream)]).startswith("First")
    release.set()
    with pytest.raises(openai.APIError, match="began its answer again"):
        list(stream)
    assert text_of(client.chat.completions.create(**request)) == "A second try"
    assert len(provider.calls) == 2


def test_the_sdks_own_retry_pays_nothing(site, provider):
    class LosesTheFirstReply(httpx2.HTTPTransport):
        def handle_request(self, request):
            response = super().handle_request(request)
            if request.headers["X-Stainless-Retry-Count"] == "0":
                response.close()
                raise httpx2.ReadTimeout("lost")
            return response

    http_client = httpx2.Client(transport=LosesTheFirstReply(), trust_env=False)
    with openai.OpenAI(base_url=f"{site.url}/v1", api_key=token_of(site), http_client=http_client) as client:
        reply = client.chat.completions.create(model=publish(site, asking())[1], messages=TEA)
    assert (reply.choices[0].message.content, len(provider.calls)) == ("Answer to Tea?", 1)


def test_hanging_up_pauses_the_run_and_asking_again_picks_it_up(site, client, provider):
    release = threading.Event()
    provider.script = lambda call: Reply("Slowly now", hold=release)
    graph_id, name = publish(site, TWO_STEPS)
    with client.chat.completions.create(model=name, messages=TEA, stream=True):
        wait_until(lambda: provider.calls)
    [run] = runs_of(site, graph_id)
    wait_until(lambda: site.run(run["id"])["request"] == "pause")
    release.set()
    site.wait_for_run(run["id"], "paused")
    assert "hanging up" in site.api.get(f"runs/{run['id']}/actions/").json()[-1]["note"]
    reply = client.chat.completions.create(model=name, messages=TEA)
    assert (reply.id, provider.prompts) == (f"chatcmpl-{run['id']}", ["Tea?", "reply"])


def test_a_run_that_stops_is_an_error_that_is_not_retried(site, client, provider):
    def stop_of(name, **options):
        with pytest.raises(openai.APIError) as stopped:
            list(client.chat.completions.create(model=name, messages=TEA, **options))
        return stopped.value.body

    provider.script = lambda _: Reply(status=400)
    graph_id, name = publish(site, asking())
    assert [stop_of(name)["code"], stop_of(name, stream=True)["code"]] == ["failed", "failed"]
    assert len(runs_of(site, graph_id)) == 2
    provider.script = lambda _: Reply("Long", usage={"prompt_tokens": 10**7, "completion_tokens": 1})
    assert stop_of(publish(site, TWO_STEPS)[1])["code"] == "budget_spent"

    graph_id, name = publish(site, graph({"id": "ask", "type": "APPROVAL", "prompt_template": "Go?"}))
    stop = stop_of(name)
    assert (stop["code"], stop_of(name, stream=True)["run_id"]) == ("waiting", stop["run_id"])
    [step] = site.steps(stop["run_id"], "ask")
    site.steer(stop["run_id"], f"steps/{step['id']}/answer", option="edit", text="Go!").raise_for_status()
    assert client.chat.completions.create(model=name, messages=TEA).choices[0].message.content == "Go!"
    assert len(runs_of(site, graph_id)) == 1
