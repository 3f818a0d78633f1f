"""A server on loopback that speaks enough of the Messages API for the real SDK, and fixtures that point at it."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.scratch import Scratch

KEY = "a-key-made-up-for-the-tests"
SECRET = "ghp_" + "Zq7Lm2Xc9Vb4Nd8Kf3Hs6Jw1Rt5Yp0GaUe2O"


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.responses = [], []
        self.closing = threading.Event()

    def answers(self, answer, stop_reason="end_turn"):
        text = answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "stop_reason": stop_reason}
        self.responds(200, json.dumps(message | {"content": [{"type": "text", "text": text}]}))

    def fails(self, status, message="no"):
        self.responds(status, json.dumps({"type": "error", "error": {"type": "api_error", "message": message}}))

    def responds(self, status, body, missing_bytes=0):
        """Responses are given in order, and the last is repeated. With none, the server never answers."""
        self.responses.append((status, body.encode(), missing_bytes))

    @property
    def prompt(self):
        return self.requests[-1]["messages"][0]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request | {"headers": self.headers, "path": self.path})
        if not server.responses:
            server.closing.wait()
            return
        status, body, missing_bytes = server.responses[min(len(server.requests), len(server.responses)) - 1]
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body) + missing_bytes))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def settings_folder(monkeypatch, tmp_path):
    """No test sees the developer's own key, address or settings."""
    for name in list(os.environ):
        if name.startswith("ANTHROPIC_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return Scratch(tmp_path / "config" / "knowlint")


@pytest.fixture
def model(monkeypatch, settings_folder):
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.address)
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        yield server
        server.closing.set()
        server.shutdown()
