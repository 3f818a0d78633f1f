"""The anchors that knowlint has rewritten and that are not committed yet, as after a commit that was given up.

They would pass for the author's own, which mean the lines as they are now, and stay behind when the code moves again.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from knowlint.anchors.reference import Spelling
from knowlint.engine.workspace import Workspace

_COMMITS_KEPT = 8
"""A soft reset makes committed rewrites uncommitted again."""


def read_rewrites(state_folder: str, head: str) -> dict[str, dict[Spelling, Spelling]]:
    try:
        notes = _read(state_folder).get(head, {})
        return {note: {Spelling(*new): Spelling(*old) for new, old in pairs} for note, pairs in notes.items()}
    except (AttributeError, TypeError, ValueError):
        return {}


def record_rewrites(state_folder: str, head: str | None, old: Workspace, new: Workspace, notes: Iterable[str]) -> None:
    """Call it before the notes are written, so that a kill cannot leave a rewrite unrecorded."""
    notes = [note for note in notes if note in old.files and old.facts(note).references]
    if not head or not notes:
        return
    from knowlint.anchors.marks import marks_of

    known = read_rewrites(state_folder, head)
    for note in notes:
        before, after = (marks_of(each.document(note).text, each.facts(note).references) for each in (old, new))
        pairs = [(b.spelling, a.spelling) for a, b in zip(before, after, strict=False)]
        if len(before) == len(after):
            own = known.setdefault(note, {})
            own |= {now: own.get(was, was) for now, was in pairs if now != was}
    others = [entry for entry in _read(state_folder).items() if entry[0] != head][-_COMMITS_KEPT:]
    path = _path(state_folder)
    with suppress(OSError):
        os.makedirs(state_folder, exist_ok=True)
        with open(f"{path}.new", "w", encoding="ascii") as file:
            json.dump(dict(others) | {head: {note: [*own.items()] for note, own in known.items() if own}}, file)
        os.replace(f"{path}.new", path)


def _read(state_folder: str) -> dict[str, Any]:
    with suppress(OSError, ValueError), open(_path(state_folder), "rb") as file:
        return found if isinstance(found := json.load(file), dict) else {}
    return {}


def _path(state_folder: str) -> str:
    return os.path.join(state_folder, "rewrites.json")
