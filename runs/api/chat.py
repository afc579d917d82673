"""Published graphs as models, for any OpenAI client."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Any, Literal

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from editor.api.errors import Refusal, parse_body
from editor.graph.schema import Document
from runs.api.later import EVENT_STREAM, SERVER_EVENT, AlwaysJson, Later, send_events, send_json, server_event
from runs.api.waiting import IDEMPOTENCY_KEY
from runs.models import Publication, Run
from runs.serving.caller import Caller
from runs.serving.calls import Claim, attending
from runs.serving.chat import ChatMessage, Speech, inputs_from, speaking_task
from runs.serving.outcomes import RunOutcome
from runs.serving.publishing import plan_published, publication_named

RUN_STOPPED = 424  # Clients retry 408, 409, 429 and 5xx by themselves, and a retry would not help.
RESTARTED = (
    "The model began its answer again, so the text so far is wrong. "
    "Send the same request for the finished answer, at no cost."
)


class ChatStreamOptions(BaseModel):
    include_usage: bool | None = False


class Chat(BaseModel):
    """Other keys, such as `temperature`, are ignored: the graph's agents have their own."""

    model: str = Field(max_length=200, description="The name that the graph is published under.")
    messages: list[ChatMessage] = Field(min_length=1)
    inputs: dict[str, Any] = Field(default={}, description="Values for the graph's other variables.")
    stream: bool | None = False
    stream_options: ChatStreamOptions | None = None
    n: Literal[1] | None = 1
    tool_choice: Any = None


class ChatUsage(BaseModel):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int
    prompt_tokens_details: dict[str, int]


class ChatChoice(BaseModel):
    index: int
    message: ChatMessage
    finish_reason: Literal["stop"]


class ChatCompletion(BaseModel):
    id: str
    object: Literal["chat.completion"]
    created: int
    model: str
    choices: list[ChatChoice]
    usage: ChatUsage | None = Field(description="Of the whole run. Null if a provider reported none.")


class ChatModel(BaseModel):
    id: str
    object: Literal["model"]
    created: int
    owned_by: str


class ChatModels(BaseModel):
    object: Literal["list"]
    data: list[ChatModel]


class ChatFault(BaseModel):
    message: str
    type: str
    param: str | None
    code: str | None


class ChatError(BaseModel):
    error: ChatFault


def error_body(detail: str, code: str | None, status: int, param: str | None = None) -> dict[str, Any]:
    kinds = {401: "authentication_error", 403: "permission_error", RUN_STOPPED: "run_error"}
    kind = kinds.get(status, "server_error" if status >= 500 else "invalid_request_error")
    return {"error": {"message": detail, "type": kind, "param": param, "code": code}}


class OpenAIView(APIView):
    content_negotiation_class = AlwaysJson

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        refusal, status = response.data, response.status_code
        param = refusal.get("problems", [{}])[0].get("field")
        code = "invalid_api_key" if status == 401 else refusal.get("code")
        advice = " Send an API token of Swarm Canvas as the key." * (status == 401)
        response.data = error_body(refusal["detail"] + advice, code, status, param)
        response["X-Should-Retry"] = str(status >= 500).lower()
        return response


def as_model(publication: Publication) -> dict[str, Any]:
    created = int(publication.published_at.timestamp())
    return {
        "id": publication.name,
        "object": "model",
        "created": created,
        "owned_by": publication.published_by,
    }


class ModelsView(OpenAIView):
    @extend_schema(operation_id="chat_models_list", responses={200: ChatModels, "4XX": ChatError})
    def get(self, request: Request) -> Response:
        """The published graphs that you may run."""
        offered = Publication.objects.callable_by(request.user)
        return Response({"object": "list", "data": [as_model(each) for each in offered]})


class ModelView(OpenAIView):
    @extend_schema(responses={200: ChatModel, "4XX": ChatError})
    def get(self, request: Request, name: str) -> Response:
        return Response(as_model(publication_named(name, request.user)))


class CompletionsView(OpenAIView):
    @extend_schema(
        request=Chat,
        parameters=[IDEMPOTENCY_KEY],
        responses={
            (200, "application/json"): ChatCompletion,
            (200, EVENT_STREAM): SERVER_EVENT,
            "4XX": ChatError,
        },
    )
    def post(self, request: Request) -> Later:
        """Run a published graph on a conversation, and give its output as the assistant's message."""
        chat, user = parse_body(request, Chat), request.user
        if chat.tool_choice not in (None, "none", "auto"):
            raise Refusal(
                "A graph uses its own tools and cannot call yours. Leave tool_choice out.", "no_tools"
            )
        publication = publication_named(chat.model, user)
        inputs = inputs_from(chat.messages, publication.inputs, chat.inputs)
        claim = Claim(
            user,
            ["chat", chat.model_dump(mode="json", include={"model", "messages", "inputs"})],
            request.headers.get("Idempotency-Key"),
            waits_on=publication,
            is_retry=request.headers.get("X-Stainless-Retry-Count", "0") != "0",
        )
        run, _ = claim.start(lambda: plan_published(publication, inputs, user))
        answer = Answer(Caller(request), run, chat)
        if chat.stream:
            speaker = speaking_task(Document.model_validate(run.version.document))
            response = Later(lambda _, send: send_events(send, answer.chunks(speaker)), error_body)
        else:
            response = Later(answer.send_whole, error_body)
        response["X-Request-Id"] = str(run.id)
        return response


@dataclass
class Answer:
    caller: Caller
    run: Run
    chat: Chat

    async def send_whole(self, _: Any, send: Any) -> None:
        async with attending(self.run) as visit:
            async for _ in self.caller.follow(self.run).until_stopped():
                pass
            self.run, outcome = await self.caller.outcome(self.run)
            visit.answered = bool(self.run.finished_at)
        if outcome.code != "completed":
            return await send_json(send, self.stopped(outcome), RUN_STOPPED)
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": self.run.output},
            "finish_reason": "stop",
        }
        return await send_json(send, self.reply("chat.completion", [choice]) | {"usage": self.usage()})

    async def chunks(self, speaker: str | None) -> AsyncGenerator[str]:
        speech = Speech()
        async with attending(self.run) as visit:
            yield self.chunk({"role": "assistant", "content": ""})
            async for news in self.caller.follow(self.run, watched=speaker).until_stopped():
                text = speech.hear(news.text) if news.kind == "delta" else ""
                yield text and self.chunk({"content": text})
            self.run, outcome = await self.caller.outcome(self.run)
            rest = speech.rest_of(self.run.output or "")
            restarted = outcome.code == "completed" and rest is None
            visit.answered = bool(self.run.finished_at) and not restarted
        if restarted:
            yield server_event(error_body(RESTARTED, "answer_restarted", RUN_STOPPED))
        elif outcome.code != "completed":
            yield server_event(self.stopped(outcome))
        else:
            yield self.chunk({"content": rest}) if rest else ""
            yield self.chunk({}, "stop")
            if self.chat.stream_options and self.chat.stream_options.include_usage:
                yield server_event(self.reply("chat.completion.chunk", []) | {"usage": self.usage()})
            yield server_event("[DONE]")

    def stopped(self, outcome: RunOutcome) -> dict[str, Any]:
        advice = "\nOnce it has gone on, the same request gives its result." * (not self.run.finished_at)
        body = error_body(outcome.message + advice, outcome.code, RUN_STOPPED)
        return {"error": body["error"] | {"run_id": str(self.run.id)}}

    def chunk(self, delta: dict[str, Any], finish_reason: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return server_event(self.reply("chat.completion.chunk", [choice]))

    def reply(self, kind: str, choices: list[dict[str, Any]]) -> dict[str, Any]:
        created, model = int(self.run.created_at.timestamp()), self.chat.model
        return {
            "id": f"chatcmpl-{self.run.id}",
            "object": kind,
            "created": created,
            "model": model,
            "choices": choices,
        }

    def usage(self) -> dict[str, Any] | None:
        if self.run.unmetered_calls and self.run.input_tokens is None:
            return None
        read, written = self.run.input_tokens or 0, self.run.output_tokens or 0
        return {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
            "prompt_tokens_details": {"cached_tokens": self.run.cached_tokens},
        }
