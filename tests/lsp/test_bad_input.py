import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.scratch import ENTITIES, Scratch

NOTEPAD = ".omc/notepads/shop/decisions.md"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
async def test_positions_after_awkward_characters(example, connect, encoding):
    session = await connect(example.root.as_uri(), encoding=encoding)
    for before in ("\ufeff🙂 ", "a\u2028b\x85c\x0c\r\n🙂 한\u2028 ", "a\rb\r", "a\r\nb\rc\n👩‍👩‍👧 "):
        expected = types.Range(session.position(before), session.position(before + "ent_northwind"))
        assert (await session.hover(NOTEPAD, before + "ent_north‸wind의")).range == expected

        wind = types.Range(session.position(before + "ent_"), expected.end)
        session.change(NOTEPAD, types.TextDocumentContentChangePartial(wind, "host_move"))
        found = await session.client.text_document_hover_async(types.HoverParams(session.document(NOTEPAD), wind.start))
        assert "Host move" in found.contents.value.partition("\n")[0]


async def test_several_folders_one_without_git(example, tmp_path, connect):
    plain = Scratch(tmp_path / "plain folder")
    plain.copy_example()
    plain.replace(ENTITIES, '"Northwind"', '"Plainwind"')
    plain.write("AGENTS.md", "[x](gone.md)")
    folder = types.WorkspaceFolder(plain.root.as_uri(), "plain")
    session = await connect(tmp_path.as_uri(), [example.root.as_uri(), folder.uri])
    assert "**Northwind**" in (await session.hover("work/src/a.py", "# ent_north‸wind")).contents.value
    assert "**Plainwind**" in (await session.hover("plain%20folder/src/a.py", "# ent_north‸wind")).contents.value
    await session.shows("plain%20folder/AGENTS.md", ["missing-target"])
    session.close("plain%20folder/src/a.py")
    removal = types.WorkspaceFoldersChangeEvent([], [folder])
    session.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(removal))
    await session.shows("plain%20folder/AGENTS.md", [])


async def test_no_folder_and_a_path_through_a_link(example, tmp_path, connect):
    (tmp_path / "link").symlink_to(example.root)
    session = await connect((tmp_path / "link").as_uri(), [])
    [location] = await session.definition(NOTEPAD, "North‸wind")
    assert location.uri == session.uri(ENTITIES)


async def test_a_drive_letter_keeps_the_clients_spelling(connect):
    session = await connect("file:///c%3A/knowlint-test/shop")
    session.type("src/a.py", "one\ntwo\n")
    [location] = await session.definition("CLAUDE.md", "src/a.py#L‸2 [x](gone.md)")
    assert (location.uri, location.range.start.line) == ("file:///c%3A/knowlint-test/shop/src/a.py", 1)
    await session.shows("CLAUDE.md", ["missing-target"])


async def test_a_file_that_is_not_utf_8_is_reported_though_the_editor_converts_it(example, session):
    example.write("AGENTS.md", "한글 메모".encode("cp949"))
    session.type("AGENTS.md", "한글 메모")
    await session.shows("AGENTS.md", [each["rule"] for each in example.findings("AGENTS.md")])
    assert session.client.diagnostics[session.uri("AGENTS.md")]


async def test_no_request_kills_the_server(session, example):
    client, far = session.client, types.Position(10**6, 10**6)
    example.write("logo.png", b"\x89PNG\0\xff")
    session.type(ENTITIES, '{"entities": {"ent_a": 1, "ent_b": {"name": [], "aliases": 3}, "": null}}')
    session.type("CLAUDE.md", "\ud83d\0 " + "[[(" * 3000)
    session.type(".git/COMMIT_EDITMSG", "x")
    paths = (ENTITIES, "CLAUDE.md", "logo.png", "absent.md", "src", ".git/COMMIT_EDITMSG", "a%00b")
    for uri in (*map(session.uri, paths), "untitled:Untitled-1", "nonsense"):
        document = types.TextDocumentIdentifier(uri)
        assert not await client.text_document_hover_async(types.HoverParams(document, far))
        assert not await client.text_document_definition_async(types.DefinitionParams(document, far))
        assert not await client.text_document_document_link_async(types.DocumentLinkParams(document))
        await client.text_document_completion_async(types.CompletionParams(document, far))
        await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))

    answer = client.protocol.send_request_async("knowlint/none", {})
    with pytest.raises(JsonRpcException, match="Not Found"):
        await answer
    client.protocol._request_futures["bad"] = answer = asyncio.get_running_loop().create_future()
    client.protocol._send_data({"jsonrpc": "2.0", "id": "bad", "method": "textDocument/hover", "params": {}})
    with pytest.raises(JsonRpcException, match="Invalid Params"):
        await answer
    client.protocol.writer.write(b"Content-Length: 3\r\n\r\n{{{")
    for name in ("ent_a", "ent_b"):
        assert name in (await session.hover(NOTEPAD, f"‸{name}")).contents.value
