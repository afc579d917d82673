"""A model's answer, put together from the chunks of a stream."""

import json
import re
from typing import Any, NamedTuple, NotRequired, TypedDict

from runs.llm.errors import ProviderError

MAX_CHARACTERS = 5_000_000
MAX_TOKENS = 10**9
# Providers have words of their own for an answer that is not whole, such as "content_filter: RECITATION".
UNFINISHED = {
    "length": re.compile("length|max_.*tokens|context_window"),
    "content_filter": re.compile("content_filter|refusal|safety|recitation|sensitive"),
    "error": re.compile("error|abort|insufficient|malformed"),
}
# Some chat templates open the tag themselves, so only its end arrives, on a line of its own.
THINKING = re.compile(r"\s*<think>(.*?)(?:</think>|\Z)|((?:(?!<think>).)*?)\n</think>\n", re.DOTALL)


class Answer(TypedDict):
    """As the journal keeps it. Empty parts are left out."""

    text: str
    reasoning: NotRequired[str]
    tool_calls: NotRequired[list[dict[str, Any]]]
    send_back: NotRequired[dict[str, Any]]  # Fields that the provider expects to see again on the next turn.
    notes: NotRequired[list[str]]


class Tokens(NamedTuple):
    input: int
    output: int
    cached: int = 0  # Those of the input that the provider read from its cache.

    @classmethod
    def reported(cls, usage: dict[str, Any]) -> "Tokens":
        sent = max(0, int(usage["prompt_tokens"]))
        # Some providers bill reasoning as output, yet count it only in the total.
        output = max(0, int(usage.get("completion_tokens") or 0), int(usage.get("total_tokens") or 0) - sent)
        details = usage.get("prompt_tokens_details") or {}
        cached = details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or 0
        if max(sent, output) > MAX_TOKENS:
            raise ValueError("No call has that many tokens.")
        return cls(sent, output, min(max(0, int(cached)), sent))


def whole_characters(text: str) -> str:
    """Join surrogate pairs that were split between chunks, and drop what a database cannot store."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("Text was expected.")
    return value


def storable(value: Any) -> Any:
    """Python reads NaN as JSON, but no database does."""
    return json.loads(whole_characters(json.dumps(value, ensure_ascii=False, allow_nan=False)))


def usual_finish_reason(reason: str) -> str:
    return next((usual for usual, words in UNFINISHED.items() if words.search(reason.lower())), reason)


class Assembly:
    """A chunk of the wrong shape raises as it is added, so that `answer` always works."""

    def __init__(self) -> None:
        self.fingerprint: object = None
        self.finish_reason: str | None = None
        self.usage: Tokens | None = None
        self.refusal = ""
        self.notes: list[str] = []
        self.characters = 0
        self._content: list[str] = []
        self._reasoning: list[str] = []
        self._reasoning_field = ""
        self._send_back: dict[str, Any] = {}
        self._details: list[dict[str, Any]] = []
        self._calls: list[dict[str, Any]] = []
        self._calls_by_index: dict[int | None, dict[str, Any]] = {}

    def add(self, chunk: dict[str, Any]) -> None:
        if (usage := chunk.get("usage")) and usage.get("prompt_tokens") is not None:
            self.usage, self.fingerprint = Tokens.reported(usage), chunk.get("system_fingerprint")
        if not (choices := chunk.get("choices")):
            return
        for name, value in (choices[0].get("delta") or {}).items():
            if value:
                self._add_field(name, value)
        # Last, or a final chunk that cannot be read would leave a short answer looking whole.
        if (reason := choices[0].get("finish_reason")) and self.finish_reason not in UNFINISHED:
            self.finish_reason = usual_finish_reason(reason)
        if self.characters > MAX_CHARACTERS:
            raise ProviderError(f"The answer passed {MAX_CHARACTERS:,} characters and was stopped.")

    def _add_field(self, name: str, value: Any) -> None:
        if name == "content":
            if isinstance(value, list):
                value = "".join(part.get("text") or "" for part in value)
            self._content.append(as_text(value))
        elif name in ("reasoning_content", "reasoning"):
            self._reasoning_field = self._reasoning_field or name  # Some servers send it under both names.
            if name == self._reasoning_field:
                self._reasoning.append(as_text(value))
        elif name == "tool_calls":
            for piece in value:
                self._add_call(piece)
        elif name == "refusal":
            self.refusal += whole_characters(value)
        elif name == "reasoning_details":
            for piece in value:
                self._add_detail(piece)
        elif name == "extra_content":
            self._send_back[name] = storable(value)
        self.characters += len(value if isinstance(value, str) else str(value))

    def _add_detail(self, piece: dict[str, Any]) -> None:
        """OpenRouter streams a block of reasoning in pieces, and its signature holds only for the whole block."""
        piece = storable({name: value for name, value in piece.items() if value not in (None, "")})
        texts = {name: as_text(piece.pop(name)) for name in ("text", "summary") if name in piece}
        last = self._details[-1] if self._details else None
        if not (
            last
            and piece.get("type") in ("reasoning.text", "reasoning.summary")
            and all(last.get(name) == piece.get(name) for name in ("type", "index"))
            and "signature" not in last
        ):
            self._details.append(last := {})
        last |= piece
        for name, text in texts.items():
            last.setdefault(name, []).append(text)

    def _add_call(self, piece: dict[str, Any]) -> None:
        function = piece.get("function") or {}
        call_id, name = (
            text and whole_characters(str(text)) for text in (piece.get("id"), function.get("name"))
        )
        arguments = function.get("arguments") or ""
        call = self._calls_by_index.get(piece.get("index"))
        # The index can be missing or always 0, and the id can be missing, so neither is trusted alone.
        if call is None or (
            call_id != call["id"] if call_id and call["id"] else name and is_whole(call, name)
        ):
            call = {"id": call_id, "name": "", "arguments": []}
            self._calls.append(call)
            self._calls_by_index[piece.get("index")] = call
        call["id"] = call["id"] or call_id
        call["name"] = name or call["name"]
        if arguments:
            call["arguments"].append(arguments if isinstance(arguments, str) else json.dumps(arguments))
        if piece.get("extra_content"):
            call["extra_content"] = storable(piece["extra_content"])

    def visible_text(self) -> tuple[str, str]:
        """The answer so far, and any reasoning that the model wrote inline before it."""
        text = whole_characters("".join(self._content))
        if "think>" in text and (thinking := THINKING.match(text)):
            return text[thinking.end() :].strip(), (thinking[1] or thinking[2] or "").strip()
        return text.strip(), ""

    def answer(self) -> Answer:
        text, inline_reasoning = self.visible_text()
        answer = Answer(text=text)
        reasoning = whole_characters("".join(self._reasoning))
        if reasoning or inline_reasoning:
            answer["reasoning"] = reasoning or inline_reasoning
        if self._calls:
            answer["tool_calls"] = [
                call | {"arguments": whole_characters("".join(call["arguments"]))} for call in self._calls
            ]
            send_back = self._send_back | ({self._reasoning_field: reasoning} if reasoning else {})
            if self._details:
                send_back["reasoning_details"] = [
                    detail | {name: "".join(detail[name]) for name in ("text", "summary") if name in detail}
                    for detail in self._details
                ]
            if send_back:
                answer["send_back"] = send_back
        if self.notes:
            answer["notes"] = self.notes
        return answer


def is_whole(call: dict[str, Any], next_name: str) -> bool:
    """Whether a piece that carries a name starts another call, rather than repeating this one's name."""
    if call["name"] and call["name"] != next_name:
        return True
    if not (call["arguments"] and call["arguments"][-1].rstrip().endswith("}")):
        return False  # Parsing it all again for each piece would take quadratic time.
    try:
        json.loads("".join(call["arguments"]))
    except ValueError:
        return False
    return True
