"""The notes about code: a lens over what they cite, the command that opens them, and their text on hover."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types

from knowlint.api.note_text import Quote
from knowlint.editor.answers import Card
from knowlint.lsp.diagnostics import work_off
from knowlint.lsp.roots import Root
from knowlint.lsp.server import Server
from knowlint.model.problem import Place
from knowlint.text.controls import printable
from knowlint.text.source import clip

OPEN_NOTES = "knowlint.openNotes"

_TITLE_CHARACTERS = 60
_MAX_CHOICES = 8


def register(server: Server) -> None:
    server.feature(types.TEXT_DOCUMENT_CODE_LENS)(_lenses)
    server.command(OPEN_NOTES)(_open_notes)


async def card_of_notes(root: Root, path: str, line: int) -> Card | None:
    """Show the notes about one line of code, which counts from 1."""
    await work_off(root, lambda: root.editing.prepare_notes(path))
    quotes = root.editing.notes_at(path, line)
    items = [f"{quote.path}:{quote.line}: {_without_bullet(quote.text)}" for quote in quotes]
    for rank, note in enumerate(map(root.editing.judged, quotes[:_MAX_CHOICES])):
        if note.stale or note.cited_code_changed:
            mark = f"stale: {note.stale[0]}" if note.stale else "the code has changed since"
            items[rank] = f"{note.path}:{note.line} ({mark}): {_without_bullet(note.text)}"
    return Card(_count(quotes), lists={"": items}) if quotes else None


async def _lenses(ls: Server, params: types.CodeLensParams) -> list[types.CodeLens] | None:
    if not (found := ls.find(params.text_document.uri)):
        return None
    root, path = found
    await work_off(root, lambda: root.editing.prepare_notes(path))
    ls.shown_lenses[params.text_document.uri] = by_line = root.editing.lenses(path)
    lenses = []
    for line, (count, first) in by_line.items():
        # VS Code would draw `$(name)` as an icon.
        text = clip(printable(_without_bullet(first)), _TITLE_CHARACTERS).replace("$(", "$\u200b(")
        title, at = f"{count:,} note{'s' * (count > 1)}: {text}", types.Position(line - 1, 0)
        lenses.append(
            types.CodeLens(
                types.Range(at, at), types.Command(title, OPEN_NOTES, arguments=[root.uri_of(path), line - 1])
            )
        )
    return lenses


async def _open_notes(ls: Server, *arguments: Any) -> list[types.Location]:
    """Open the notes of the lens at a URI and a line. With a third argument, only return where they are."""
    uri, line, is_only_asked = [*arguments, None, None, None][:3]
    if not isinstance(uri, str) or not isinstance(line, int) or not (found := ls.find(uri)):
        return []
    root, path = found
    await work_off(root, lambda: root.editing.prepare_notes(path))
    quotes = root.editing.notes_of_lens(path, line + 1)
    locations = [root.location(Place(quote.path, *quote.extent)) for quote in quotes]
    if locations and not is_only_asked and ls.capability("window.show_document.support"):
        _choose(ls, {f"{quote.path}:{quote.line}": at for quote, at in zip(quotes, locations, strict=True)})
    return locations


def _choose(ls: Server, locations: dict[str, types.Location]) -> None:
    def show(choice: types.MessageActionItem | None) -> None:
        if choice and (at := locations.get(choice.title)):
            ls.window_show_document(types.ShowDocumentParams(at.uri, take_focus=True, selection=at.range))

    choices = [types.MessageActionItem(title) for title in locations][:_MAX_CHOICES]
    if len(choices) == 1:
        show(choices[0])
    else:
        ls.window_show_message_request(
            types.ShowMessageRequestParams(types.MessageType.Info, "Open a note", choices), show
        )


def _count(quotes: Sequence[Quote]) -> str:
    return f"{len(quotes):,} stored note{'s' * (len(quotes) > 1)}"


def _without_bullet(text: str) -> str:
    return text.removeprefix("- ").removeprefix("* ")
