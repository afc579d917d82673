"""A server on loopback that keeps what is posted to it: webhooks, and spans over OTLP."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from standardwebhooks import Webhook

SECRET = "whsec_" + "c2VjcmV0" * 5


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, headers = self.server.answer
        self.server.posts.append(SimpleNamespace(path=self.path, headers=dict(self.headers), body=body))
        self.send_response(status)
        for name, value in {"Content-Length": 0, **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


def plain(attributes):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in attributes}


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.posts, self.answer = [], (200, {})
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def alerts(self, secret=SECRET):
        """Each is checked by the specification's own library."""
        return [Webhook(secret).verify(post.body, post.headers) for post in self.posts]

    def spans(self):
        return [
            SimpleNamespace(
                name=span.name,
                trace_id=span.trace_id.hex(),
                id=span.span_id,
                parent=span.parent_span_id,
                attributes=plain(span.attributes),
                service=plain(resource.resource.attributes)["service.name"],
                raw=span,
            )
            for post in list(self.posts)
            for resource in ExportTraceServiceRequest.FromString(post.body).resource_spans
            for scope in resource.scope_spans
            for span in scope.spans
        ]
