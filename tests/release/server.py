"""An OpenAI-compatible server on loopback, for the releases' endpoint generators."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

ENVIRONMENT = {"TEST_KEY": "not-a-real-key", "NO_PROXY": "127.0.0.1", "ORDO_MIRROR": "own/mirror"}
"""What the calls of a release expect."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        known = self.headers["Authorization"] == f"Bearer {ENVIRONMENT['TEST_KEY']}"
        self.send_response(200 if known else 401)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        choice = {"message": {"content": "A dog runs."}, "finish_reason": "stop"}
        self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def chat_server():
    """Yield its URL."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
