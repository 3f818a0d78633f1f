"""Dated entries for the four notepads, which only ever grow."""

import re

from knowlint.engine.workspace import Workspace
from knowlint.errors import RefusedError
from knowlint.formats.knowledge_layer.store import Store
from knowlint.places import HOME
from knowlint.text.source import nfc

_NOTEPADS = ("decisions", "learnings", "issues", "problems")
_LOOK_BACK = 5


def create_notepads(store: Store) -> None:
    """Start each notepad that the project lacks."""
    for notepad in _NOTEPADS:
        if not store.project.workspace.tree.paths.spelled(path := _path(store, notepad)) and path not in store.notes:
            store.notes[path].append(_heading(notepad))


def add_entry(store: Store, notepad: str, entry: str, same: str = "") -> bool:
    """Add a dated line, unless one of the last has the same text or fits the pattern `same`. Return whether it did."""
    path, entry = _path(store, notepad), " ".join(entry.split())
    workspace = store.project.workspace
    document = workspace.document(path)
    if path in workspace.tree.paths and not workspace.facts(path).is_readable:
        at = document.conflicts[0][0] if document.conflicts else len(document.source.text)
        reason = document.encoding_fault.message if document.encoding_fault else "it cannot be read, or has a conflict"
        raise RefusedError(f"{path}:{':'.join(map(str, document.source.position(at)))}: {reason}; nothing was changed")

    lines = store.notes.get(path, [])[-_LOOK_BACK:]
    if len(lines) < _LOOK_BACK:
        lines = workspace.derive(_written_lines, path)[-_LOOK_BACK:] + lines
    if any(re.fullmatch(rf"- \[[^]]*\] {same or re.escape(entry)}", line.strip()) for line in lines[-_LOOK_BACK:]):
        return False
    if not lines:
        store.notes[path] += _heading(notepad), ""
    elif lines == [_heading(notepad)] and not document.text.endswith("\n\n"):
        store.notes[path].append("")
    store.notes[path].append(f"- [{store.today}] {entry}")
    return True


def _path(store: Store, notepad: str) -> str:
    base, _, name = store.project.folder.rpartition(HOME)
    return f"{base}.omc/notepads{name}/{notepad}.md"


def _heading(notepad: str) -> str:
    return f"# {notepad.capitalize()}"


def _written_lines(workspace: Workspace, path: str) -> list[str]:
    return [line for line in nfc(workspace.document(path).text).split("\n") if line.strip()]
