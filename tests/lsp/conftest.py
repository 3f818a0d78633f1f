import asyncio
import time

import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client

from tests.scratch import BIN

MARK = "‸"
PATIENCE = 120


class Session:
    """A client of the real server. A text's ‸ is the cursor."""

    def __init__(self, base):
        self.client, self.base, self.codec = make_test_lsp_client(), base, "utf-16"
        self.applied, self._versions = [], {}
        self.client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda params: None)
        self.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: params.actions[0])
        self.client.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: self._apply(params.edit))

    def _apply(self, edit):
        self.applied.append(edit)
        return types.ApplyWorkspaceEditResult(True)

    def uri(self, path):
        return f"{self.base}/{path}"

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def position(self, before):
        lines = before.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        width = len(lines[-1].encode()) if self.codec == "utf-8" else len(lines[-1].encode("utf-16-le", "replace")) // 2
        return types.Position(len(lines) - 1, width)

    def type(self, path, marked):
        """Open the file or replace its text. Gives what a request at the cursor needs."""
        text = marked.replace(MARK, "")
        if path in self._versions:
            self.change(path, types.TextDocumentContentChangeWholeDocument(text))
        else:
            self._versions[path] = 1
            item = types.TextDocumentItem(self.uri(path), "markdown", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return {"text_document": self.document(path), "position": self.position(marked.partition(MARK)[0])}

    def change(self, path, *changes):
        self._versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(self._versions[path], self.uri(path))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def close(self, path):
        del self._versions[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(path)))

    async def hover(self, path, marked):
        return await self.client.text_document_hover_async(types.HoverParams(**self.type(path, marked)))

    async def definition(self, path, marked):
        return await self.client.text_document_definition_async(types.DefinitionParams(**self.type(path, marked)))

    async def actions(self, path, line=0):
        where = types.Range(types.Position(line, 0), types.Position(line, 0))
        params = types.CodeActionParams(self.document(path), where, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def until(self, read, expected):
        deadline = time.monotonic() + PATIENCE
        while read() != expected and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        assert read() == expected

    async def shows(self, path, rules):
        def read():
            found = self.client.diagnostics.get(self.uri(path))
            return None if found is None else [each.code for each in found]

        await self.until(read, rules)

    def edited(self, text, edits):
        """What an editor makes of a text."""
        offsets = {
            (at.line, at.character): end for end in range(len(text), -1, -1) if (at := self.position(text[:end]))
        }
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = (offsets[at.line, at.character] for at in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text


@pytest.fixture
async def connect(monkeypatch):
    monkeypatch.setenv("KNOWLINT_NOW", "2026-04-12T09:00:00Z")
    sessions = []

    async def start(base, folders=None, editor="visual-studio-code", encoding="utf-16"):
        sessions.append(session := Session(base))
        capabilities = client_capabilities(editor) if editor else types.ClientCapabilities()
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        opened = [types.WorkspaceFolder(uri, "folder") for uri in ([base] if folders is None else folders)]
        session.codec = encoding
        await session.client.start_io(str(BIN / "knowlint"), "lsp", "--stdio")
        await session.client.initialize_session(types.InitializeParams(capabilities, workspace_folders=opened))
        return session

    yield start
    for session in sessions:
        await asyncio.wait_for(session.client.shutdown_session(), PATIENCE)
        await session.client.stop()
        assert session.client._server.returncode == 0


@pytest.fixture
async def session(example, connect):
    return await connect(example.root.as_uri())
