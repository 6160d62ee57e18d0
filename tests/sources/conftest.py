import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save

from ordo.sources import transfers

ROOT = Path(__file__).parents[2]
COMMIT = "c0" * 20


class Server(ThreadingHTTPServer):
    """Serves `files` on loopback. Each request first takes a fault from `faults`, if any is left.

    A fault is a status, ("cut", bytes) or ("stall", bytes).
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.faults, self.requests = {}, [], []
        self.ranges = self.head = True
        self.headers = {}
        self.released = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def add(self, name, content):
        self.files[f"/{name}"] = content
        return f"{self.url}/{name}"

    def add_model(self, name, folder):
        """Answer for a model as the Hugging Face hub does."""
        paths = filter(Path.is_file, folder.rglob("*"))
        files = {file.relative_to(folder).as_posix(): file.read_bytes() for file in paths}
        siblings = [{"rfilename": file} for file in files]
        tree = [
            {"type": "file", "path": file, "size": len(content), "oid": etag(content)}
            for file, content in files.items()
        ]
        self.headers["X-Repo-Commit"] = COMMIT
        about = json.dumps({"id": name, "sha": COMMIT, "siblings": siblings}).encode()
        self.add(f"api/models/{name}", about)
        for revision in ("main", COMMIT):
            self.add(f"api/models/{name}/revision/{revision}", about)
            self.add(f"api/models/{name}/tree/{revision}", json.dumps(tree).encode())
            for file, content in files.items():
                self.add(f"{name}/resolve/{revision}/{file}", content)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


def etag(content):
    return hashlib.sha1(content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, wanted = self.server, self.headers["Range"]
        path = self.path.partition("?")[0]
        server.requests.append((self.command, path, wanted))
        fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, int) or path not in server.files:
            return self.send_error(fault or 404)
        if self.command == "HEAD" and not server.head:
            return self.send_error(405)
        content = server.files[path]
        if isinstance(content, str):
            return self.answer(302, {"Location": content})
        headers = {"ETag": f'"{etag(content)}"', **server.headers}
        if not (wanted and server.ranges and self.headers["If-Range"] in (None, headers["ETag"])):
            return self.answer(200, headers, content, fault)
        start, size = int(wanted.removeprefix("bytes=").rstrip("-")), len(content)
        if start >= size:
            return self.answer(416, {"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{size - 1}/{size}"
        return self.answer(206, headers, content[start:], fault)

    do_HEAD = do_GET

    def answer(self, status, headers, body=b"", fault=None):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: fault[1]] if fault else body)
        if fault and fault[0] == "stall":
            self.server.released.wait(120)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(transfers, "FIRST_WAIT_SECONDS", 0)
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def python(tmp_path, server):
    """Start Python in an empty workspace, where the hub is the test's server."""

    def start(*arguments):
        env = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "ORDO_"))}
        env |= {
            "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "pipeline")]),
            "HF_ENDPOINT": server.url,
            "HF_HOME": str(tmp_path / "hub-cache"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_UPDATE_CHECK": "1",
            "HF_HUB_DISABLE_XET": "1",
        }
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, *arguments], cwd=tmp_path, env=env, **pipes)

    return start


@pytest.fixture
def write_model(write):
    def write_model(folder):
        write(f"{folder}/config.json", '{"model_type": "bart"}')
        write(f"{folder}/vocab.json", '{"a": 0}')
        write(f"{folder}/merges.txt", "")
        write(f"{folder}/README.md", "A model.")
        return write(f"{folder}/model.safetensors", save({"weight": np.arange(6.0)})).parent

    return write_model
