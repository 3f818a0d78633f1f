"""The plugin in the real Claude Code, with a home folder of its own and a scripted model on loopback."""

import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import knowlint
from tests.plugin.payloads import PLUGIN
from tests.scratch import PROJECT, lacking

PREFIX = "mcp__plugin_knowlint_knowlint__"
VAULT_TOOLS = {PREFIX + name for name in ("coffaen_read", "coffaen_move", "coffaen_update", "kg_navigate", "kg_status")}


class _Model(BaseHTTPRequestHandler):
    """Makes the server's `calls` one after another, and then ends each turn."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn"
        if request.get("tools"):
            self.server.requests.append(request)
            if self.server.calls:
                name, arguments = self.server.calls.pop(0)
                block = {"type": "tool_use", "id": f"toolu_{len(self.server.requests)}", "name": name, "input": {}}
                delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use"
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{os.urandom(4).hex()}", "role": "assistant", "model": "m", "content": [], "usage": usage}
        events = {
            "message_start": {"message": message | {"type": "message"}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": stop}, "usage": usage},
            "message_stop": {},
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, fields in events.items():
            self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name} | fields)}\n\n".encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Model) as server:
        server.requests, server.calls = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def claude(example, model, tmp_path):
    program = os.environ.get("CLAUDE_PROGRAM") or lacking("CLAUDE_PROGRAM does not name Claude Code")
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}",
        "ANTHROPIC_API_KEY": "a-key-made-up-for-the-tests",
        # The scripted model answers sooner than the server starts, and cannot search for its tools.
        "MCP_CONNECTION_NONBLOCKING": "0",
        "MCP_CONNECT_TIMEOUT_MS": "60000",
        "ENABLE_TOOL_SEARCH": "false",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
    }

    def run(*arguments):
        command = [program, *map(str, arguments)]
        options = {"cwd": example.root, "env": environment, "stdin": subprocess.DEVNULL, "timeout": 120}
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_plugin_has_the_version_of_the_package():
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"] == knowlint.__version__


def test_the_example_batch_of_the_record_skill_is_accepted(example):
    batch = re.search(r"```json(.*?)```", (PLUGIN / "skills/record/SKILL.md").read_text(), re.DOTALL)[1]
    assert "Signed for one year" in example.knowlint("record", "-", stdin=batch).out


@pytest.mark.parametrize("path", [PROJECT, PLUGIN], ids=["marketplace", "plugin"])
def test_the_validator_passes(claude, path):
    assert "Validation passed" in claude("plugin", "validate", "--strict", path)


def test_installed_from_this_repository_it_informs_a_whole_conversation(claude, model, example):
    claude("plugin", "marketplace", "add", PROJECT)
    claude("plugin", "install", "knowlint@knowlint")
    note = str(example.root / "memory-bank/a.md")
    model.calls += [
        ("Write", {"file_path": note, "content": "First\n[t](old.md)\n"}),
        ("Edit", {"file_path": note, "old_string": "First", "new_string": "[t](new.md)"}),
        (f"{PREFIX}read_anchor", {"anchor": "memory-bank/a.md#L1"}),
    ]
    claude("--print", "Hello", "--permission-mode", "acceptEdits", "--allowedTools", f"{PREFIX}read_anchor")
    first, written, edited, read = (json.dumps(request["messages"]) for request in model.requests)
    assert "These are stored notes" in first
    assert "> # Project shop" in first
    assert all(f"knowlint:{name}" in json.dumps(model.requests[0]) for name in ("record", "recall", "organize"))
    assert (written.count("error[missing-target]"), edited.count("error[missing-target]")) == (1, 2)
    assert r"\"moved\":false" in read
    named = {name for file in PLUGIN.rglob("*.md") for name in re.findall(rf"{PREFIX}\w+", file.read_text())}
    assert named <= {tool["name"] for tool in model.requests[-1]["tools"]}


def test_the_organizer_has_the_vault_tools_and_no_others(claude, model):
    claude("--plugin-dir", PLUGIN, "--agent", "knowlint:organizer", "--print", "Reflect")
    assert {tool["name"] for tool in model.requests[-1]["tools"]} == VAULT_TOOLS
