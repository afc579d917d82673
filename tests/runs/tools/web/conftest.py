"""Every address that these tests give to a tool is that of a server of their own, on loopback."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from runs.tools.web import guard
from tests.tool_folder import ToolFolder


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, body = self.server.answer(self.path)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://site.test:{self.server_port}"
        self.requests = []
        self.serve(b"private")
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def serve(self, body=b"", media_type="text/plain", status=200, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        self.answer = lambda _: (status, {"Content-Type": media_type, **headers}, body)

    def handle_error(self, request, client_address):
        pass  # A client that has had enough hangs up.


@pytest.fixture(autouse=True)
def every_name_is_loopback(monkeypatch):
    def resolve(host, port, *_, **__):
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", ("127.0.0.1", port))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)


@pytest.fixture
def private():
    with Site() as site:
        yield site
        site.shutdown()


@pytest.fixture
def public(monkeypatch):
    """The one server that the guard is told to take for a public one."""
    check = guard.check
    with Site() as site:
        monkeypatch.setattr(guard, "check", lambda address: address == site.server_address or check(address))
        yield site
        site.shutdown()


@pytest.fixture
def folder(tmp_path):
    return ToolFolder(tmp_path)
