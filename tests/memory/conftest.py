import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.memory.store import Store


@pytest.fixture
def store(repo, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OTEL_", "PII_STRICT")):
            monkeypatch.delenv(name)
    return Store(repo)


@pytest.fixture
def serve(monkeypatch):
    """Starts a server on loopback that gives each request to a function, and returns its URL."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(answer):
        methods = {"do_GET": answer, "do_POST": answer, "log_message": lambda *arguments: None}
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (BaseHTTPRequestHandler,), methods)))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
