"""From code to its notes, and from the names, commands and plain paths of a note to the code."""

import pyromark
import pytest
from lsprotocol import types

from knowlint.editor.hover import hover_on_code_link
from knowlint.editor.navigation import definitions_in_code
from tests.citations.shop import CODE, NOTES, write_shop
from tests.editor.conftest import Desk


@pytest.fixture
async def session(repo, connect):
    opened = await connect(write_shop(repo).root.as_uri())
    opened.refreshes = []
    opened.client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(lambda params: opened.refreshes.append(params))
    return opened


async def lenses(session, path="src/cart.py"):
    found = await session.client.text_document_code_lens_async(types.CodeLensParams(session.document(path)))
    return {lens.range.start.line + 1: lens.command for lens in found}


async def test_lenses_stand_over_cited_code_and_follow_unsaved_text(session):
    assert {line: command.title for line, command in (await lenses(session)).items()} == {
        1: "2 notes: `LIMIT` is `3`.",
        5: "1 note: Shipping is free above the limit (src/cart.py#L5-L6).",
        11: "1 note: Only `Cart.add_item()` may change a cart.",
    }
    assert await lenses(session, "src/other.py") == await lenses(session, "AGENTS.md") == {}
    session.type("src/cart.py", "import os\n\n" + CODE)
    assert list(await lenses(session)) == [1, 3, 7, 13]
    session.refreshes.clear()
    session.type("AGENTS.md", NOTES + "\n`fee()` is simple.\n")
    await session.until(lambda: bool(session.refreshes), True)
    assert list(await lenses(session)) == [1, 3, 6, 7, 13]


async def test_lenses_that_have_not_changed_are_not_refreshed(session):
    session.type("src/cart.py", CODE)
    await lenses(session)
    session.type("CLAUDE.md", "[a](gone.md)\n")
    await session.shows("CLAUDE.md", ["missing-target"])
    session.close("CLAUDE.md")
    await session.shows("CLAUDE.md", [])
    assert session.refreshes == []


async def test_the_command_of_a_lens_opens_its_note_or_asks_which(session):
    async def run(*arguments):
        return await session.client.workspace_execute_command_async(types.ExecuteCommandParams(name, arguments))

    found, shown = await lenses(session), session.client.shown_documents
    name = found[5].command
    await run(*found[5].arguments)
    await session.until(lambda: len(shown), 1)
    assert len(await run(*found[1].arguments)) == 2
    await session.until(lambda: len(shown), 2)
    assert [(each.uri, each.selection.start.line + 1) for each in shown] == [
        (session.uri("AGENTS.md"), n) for n in (4, 6)
    ]
    for wrong in ((), (7, "x"), (session.uri("gone.py"), -5)):
        assert await run(*wrong) == []


async def test_cited_code_shows_its_notes_on_hover_as_text(session):
    session.type("CLAUDE.md", "src/cart.py#L6 <img src=x> [a](http://a.example) **b**\n")
    html = pyromark.html((await session.hover("src/cart.py", CODE.replace("return 0", "ret‸urn 0"))).contents.value)
    assert html == (
        "<p><strong>2 stored notes</strong></p>\n<ul>\n"
        "<li>CLAUDE.md:1: src/cart.py#L6 &lt;img src=x&gt; [a](http://a.example) **b**</li>\n"
        "<li>AGENTS.md:4: Shipping is free above the limit (src/cart.py#L5-L6).</li>\n</ul>\n"
    )
    assert await session.hover("src/cart.py", CODE.replace("return 5", "ret‸urn 5")) is None


async def test_a_hover_says_that_the_cited_code_has_changed(session):
    hover = await session.hover("src/cart.py", CODE.replace("return 0", "ret‸urn 1"))
    assert "AGENTS.md:4 (the code has changed since): Shipping" in hover.contents.value


async def test_a_name_in_a_note_has_a_hover_and_a_definition(session):
    [location] = await session.definition("AGENTS.md", "Use `Cart.add_‸item()`.")
    assert (location.uri, location.range.start.line) == (session.uri("src/cart.py"), 10)
    assert "```python\ndef add_item" in (await session.hover("AGENTS.md", "Use `add_‸item`.")).contents.value
    assert await session.definition("AGENTS.md", "Use `Bag.add_‸item()`.") is None


async def test_a_role_gets_no_lens_for_a_note_that_it_may_not_read(repo, connect, monkeypatch):
    write_shop(repo).write(".knowlint.toml", "[roles.guest]\n")
    monkeypatch.setenv("KNOWLINT_ROLE", "guest")
    assert await lenses(await connect(repo.root.as_uri(), editor=None)) == {}


@pytest.mark.parametrize(
    ("marked", "path", "text"),
    [
        ("See src/ot‸her.py.", "src/other.py", ""),
        ("See `ot‸her.py`.", "src/other.py", ""),
        (
            "`src/cart.py::f‸ee`",
            "src/cart.py",
            "def fee(total):\n    if total > LIMIT:\n        return 0\n    return 5",
        ),
        ("`LIM‸IT` is `3`", "src/cart.py", "LIMIT = 3"),
        ("Run `ma‸ke test`.", "Makefile", "test: lint\n\tpytest\n\techo done"),
        ("```sh\nmake li‸nt\n```", "Makefile", "lint:\n\truff"),
        ("Run npm run te‸st now.", "package.json", '    "test": "jest"'),
        ("`cd web && npm run te‸st`", "web/package.json", '    "test": "vitest"'),
        ("Run `make dep‸loy`.", None, None),
        ("Either cli‸ent/server", None, None),
        ("See src/go‸ne.py.", None, None),
    ],
)
def test_where_the_words_of_a_note_lead(repo, marked, path, text):
    write_shop(repo).write("package.json", {"dependencies": {"test": "1"}, "scripts": {"test": "jest"}})
    repo.write("web/package.json", {"scripts": {"test": "vitest"}})
    desk = Desk(repo)
    try:
        cursor = desk.type("AGENTS.md", marked)
        assert [(each.path, desk.text(each)) for each in definitions_in_code(cursor)] == [(path, text)] * bool(path)
        found = hover_on_code_link(cursor)
        assert (found and found.card.title) == path
    finally:
        desk.editing.close()
