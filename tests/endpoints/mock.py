"""An OpenAI-compatible server on loopback, which answers as a test tells it to."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

KEY = "not-a-real-key"


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


@dataclass
class Request:
    path: str
    headers: dict
    body: dict


def completion(content, finish="stop"):
    choice = {"text": content, "message": {"content": content}, "finish_reason": finish}
    return Response({"choices": [choice]})


def error(status, message="no", **fields):
    return Response({"error": {"message": message, **fields}}, status)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append(Request(self.path, dict(self.headers), body))
        queued = self.server.responses
        response = queued.pop(0) if queued else self.server.respond(body)
        self.send_response(response.status)
        for header, value in response.headers.items():
            self.send_header(header, value)
        self.end_headers()
        text = response.body if isinstance(response.body, str) else json.dumps(response.body)
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """It sends its `responses` in turn, and then what `respond` makes of each request's body."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("TEST_KEY", KEY)
    with HTTPServer(("127.0.0.1", 0), _Handler) as running:
        running.url = f"http://127.0.0.1:{running.server_port}/v1"
        running.seen = []
        running.responses = []
        running.respond = lambda _: completion("A dog runs.")
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()
