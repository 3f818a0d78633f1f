"""The official client, talking to `knowlint mcp` in a process of its own."""

import contextlib
import json
import os
import shutil

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.scratch import BIN, Scratch

NOW = "2026-04-11T09:00:00Z"


class Agent(Scratch):
    """A repository, and a client of the server that runs in it."""

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, /, **arguments):
        """The client itself checks the result against the tool's output schema."""
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        before = self.contents()
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error, result.structured_content
        assert self.contents() == before
        assert "internal error" not in result.content[0].text
        return result.content[0].text

    def start_afresh(self):
        for entry in self.root.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        self.git("init", "--initial-branch=main")
        self.copy_example()
        self.commit()
        return self

    @contextlib.contextmanager
    def serving(self, *arguments, cwd=None, **options):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "KNOWLINT_"))}
        server = StdioServerParameters(
            command=str(BIN / "knowlint"),
            args=["mcp", *map(str, arguments)],
            cwd=cwd or self.root,
            env=inherited | {"KNOWLINT_NOW": NOW, "GIT_CONFIG_GLOBAL": os.devnull},
        )
        with (
            start_blocking_portal() as self.portal,
            self.portal.wrap_async_context_manager(Client(server, read_timeout_seconds=60, **options)) as self.client,
        ):
            yield self


@pytest.fixture(scope="session")
def _running(tmp_path_factory):
    with Agent(tmp_path_factory.mktemp("served")).serving() as agent:
        yield agent


@pytest.fixture
def agent(_running):
    """The example repository. The SDK is slow to load, so one server stays up while the files are replaced under it."""
    return _running.start_afresh()


@pytest.fixture
def unserved(tmp_path):
    """The same, for a test that starts a server of its own."""
    return Agent(tmp_path / "work").start_afresh()
