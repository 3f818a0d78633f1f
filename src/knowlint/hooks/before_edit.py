"""Giving an agent the notes about a file that it is about to edit."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from knowlint.citations.keys import defined_among, file_key
from knowlint.code.files import is_test_or_example
from knowlint.hooks.conversation import Conversation, conversation_of
from knowlint.hooks.edits import Edit, Payload
from knowlint.storage.screen import Screen, git_places, load_screen

if TYPE_CHECKING:
    from knowlint.api.note_text import Note

_MAX_NOTES = 5
_NOTE_CHARACTERS = 500
_CHARACTERS = 2000
"""For all the notes of one tool call: about 500 tokens."""


def describe_files(payload: Payload, edits: Sequence[Edit], project: str) -> list[str]:
    """Return the lines that the agent is told, which are none if there is nothing new to say."""
    lines: list[str] = []
    for edit in edits:
        root, state_folder = git_places(edit.file)
        told, room = conversation_of(payload, state_folder), _CHARACTERS - sum(map(len, lines))
        if edit.file in told or room < _NOTE_CHARACTERS:
            continue
        screen = load_screen(root, state_folder) if root else None
        if not screen or _may_be_cited(screen, edit.file):
            lines += _describe_file(edit, project, told, screen, room)
    return lines


def _may_be_cited(screen: Screen, file: str) -> bool:
    path = screen.path_of(file)
    if file_key(path) in screen.keys:
        return True
    # A name is taken for that of a test only where the note has the test's path too.
    return not is_test_or_example(path) and bool(defined_among(path, screen.read(file), screen.keys))


def _describe_file(edit: Edit, project: str, told: Conversation, screen: Screen | None, room: int) -> list[str]:
    from knowlint.api.agent_edit import OutOfTimeError, notes_before_edit

    try:
        path, notes, has_more = notes_before_edit(edit.file, edit.replaced, project, _MAX_NOTES, told, screen)
    except OutOfTimeError:
        return []
    lines, shown = list[str](), list[str]()
    for note in notes:
        own = list(_describe_note(note))
        if not shown or sum(map(len, lines + own)) <= room:
            lines += own
            shown.append(note.text)
    told.add(edit.file, *shown)
    if has_more or len(shown) < len(notes):
        lines += "", f"There are more, which `knowlint notes {path}` lists."
    return [f"Notes about {path}:", *lines] if shown else []


def _describe_note(note: "Note") -> Iterator[str]:
    from knowlint.text.source import clip

    facts = [f"{note.path}:{note.line}", note.written and f"written {note.written}", f"cites {note.cites}"]
    yield from ("", ", ".join(filter(None, facts)) + note.cited_code_changed * ", which has changed since")
    text = note.text if len(note.text) <= _NOTE_CHARACTERS else note.text[:_NOTE_CHARACTERS] + "…"
    yield from (f"> {line}" for line in text.splitlines() if line.strip())
    yield from (f"Stale: {clip(message, 200)}" for message in note.stale[:2])
