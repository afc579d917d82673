"""The one scripted model for all tests: a real OpenAI-compatible server on loopback."""

import json
import select
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """What to do for one call. With `hold`, half the answer is sent and the rest waits for that event."""

    text: str = ""
    hold: threading.Event | None = None
    status: int = 200
    error: dict = field(default_factory=lambda: {"message": "scripted failure"})
    headers: dict = field(default_factory=dict)
    finish_reason: str | None = "stop"
    usage: bool | dict = True
    deltas: list | None = None  # Sent in place of the words of `text`.
    tail: list = field(default_factory=list)  # Whole chunks, sent after the deltas.
    pace: float = 0


@dataclass
class Call:
    body: dict
    headers: dict
    at: float = field(default_factory=time.monotonic)
    finished: bool = False
    dropped: bool = False

    @property
    def prompt(self):
        return next(m["content"] for m in reversed(self.body["messages"]) if m["role"] == "user")

    @property
    def system(self):
        return "".join(m["content"] for m in self.body["messages"] if m["role"] == "system")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def send_json(self, status, body, headers=None):
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", len(data))
        self.end_headers()
        self.wfile.write(data)

    def refuse_wrong_key(self):
        sent = self.headers.get("Authorization", "").removeprefix("Bearer ")
        wrong = self.server.key is not None and sent != self.server.key
        if wrong:
            self.send_json(401, {"error": {"message": f"Incorrect API key provided: {sent}"}})
        return wrong

    def do_GET(self):
        self.server.model_lists += 1
        self.server.listed_at = self.path
        if not self.refuse_wrong_key():
            self.send_json(200, {"data": [{"id": "scripted"}, {"id": "scripted-large"}]})

    def do_POST(self):
        call = Call(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), dict(self.headers))
        if self.refuse_wrong_key():
            return
        if self.path.endswith("/embeddings"):
            self.send_embeddings(call.body["input"])
            return
        with self.server.lock:
            self.server.calls.append(call)
            self.server.most_at_once = max(self.server.most_at_once, len(self.server.in_flight))
            reply = self.server.script(call)
        reply = Reply(reply) if isinstance(reply, str) else reply
        if reply.status != 200:
            call.finished = True
            self.send_json(reply.status, {"error": reply.error}, reply.headers)
            return
        try:
            self.stream(call, reply)
        except ConnectionError:
            call.dropped = self.close_connection = True

    def send_embeddings(self, texts):
        if len(texts) > self.server.largest_batch:
            self.send_json(400, {"error": {"message": "batch size is invalid"}})
            return
        self.server.embedded += texts
        if not self.server.embed:
            self.send_json(404, {"error": {"message": "no such model"}})
            return
        data = [{"index": index, "embedding": self.server.embed(text)} for index, text in enumerate(texts)]
        self.send_json(200, {"data": data[::-1], "usage": {"prompt_tokens": 3 * len(texts)}})

    def stream(self, call, reply):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        first, *rest = reply.text.split(" ")
        deltas = reply.deltas or [{"content": word} for word in [first, *(f" {word}" for word in rest)]]
        for index, delta in enumerate(deltas):
            if reply.hold and index == len(deltas) // 2:
                self.wait_for(reply.hold)
            time.sleep(reply.pace)
            self.send_event({"choices": [{"index": 0, "delta": delta}]})
        call.finished = True
        for chunk in reply.tail:
            self.send_event(chunk)
        if reply.finish_reason:
            self.send_event({"choices": [{"index": 0, "delta": {}, "finish_reason": reply.finish_reason}]})
            if reply.usage:
                usual = {"prompt_tokens": 12, "completion_tokens": 8}
                self.send_event({"choices": [], "usage": usual if reply.usage is True else reply.usage})
            self.send_event("[DONE]")
        self.wfile.write(b"0\r\n\r\n")

    def wait_for(self, event):
        while not event.wait(0.01):
            if select.select([self.connection], [], [], 0)[0]:  # Readable in mid-reply means closed.
                raise ConnectionResetError

    def send_event(self, chunk):
        data = (
            f"data: {chunk if isinstance(chunk, str) else json.dumps(chunk, ensure_ascii=False)}\n\n".encode()
        )
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


class ScriptedProvider(ThreadingHTTPServer):
    """Set `script` to a function from a Call to a Reply or a string."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.lock = threading.Lock()
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def reset(self):
        self.script = lambda call: f"Answer to {call.prompt.splitlines()[0]}"
        self.calls = []
        self.embed, self.embedded = None, []  # A function from a text to its vector, and the texts sent.
        self.key, self.largest_batch = None, 2048
        self.model_lists = self.most_at_once = 0

    def handle_error(self, request, client_address):
        pass  # Tests kill clients on purpose.

    @property
    def environment(self):
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "sk-scripted-key", "SWARM_MODEL": "scripted"}

    @property
    def in_flight(self):
        return [call for call in self.calls if not (call.finished or call.dropped)]

    @property
    def prompts(self):
        """The first line of each prompt received, in order."""
        return [call.prompt.splitlines()[0] for call in self.calls]
