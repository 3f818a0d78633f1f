"""What an agent is told around an edit of code: the notes about a file, and those that the edit has made stale.

Both work to a deadline. What is done by then is saved, so a large repository is indexed over the first few edits.
"""

import os
import time
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from knowlint.api.note_text import Note
from knowlint.api.notes import GOES_STALE, LookUp, looking_up
from knowlint.api.one_edit import Undo, content_before, start_folder
from knowlint.citations.index import all_notes, index, notes_with, work_on_index
from knowlint.citations.keys import keys_at_risk, may_break_any_note, words_removed
from knowlint.citations.lookup import work_on_file
from knowlint.code.files import language_of, words_in
from knowlint.engine.check import checks_of, file_findings, findings_of, in_order
from knowlint.engine.queries import Key
from knowlint.engine.workspace import Workspace
from knowlint.git.disk import Disk
from knowlint.model.problem import Finding
from knowlint.model.rule import Trait
from knowlint.storage.screen import Screen, save_screen
from knowlint.storage.work_tree import WorkTree
from knowlint.tree.paths import leaves_root
from knowlint.tree.view import FileEdit

SECONDS = 4


class OutOfTimeError(Exception):
    """The deadline has passed."""


def notes_before_edit(
    file: str, replaced: str, project: str, limit: int, known: Container[str], screen: Screen | None
) -> tuple[str, list[Note], bool]:
    """Give a file's path from the root, the notes nearest to the `replaced` text, and whether there are more.

    Notes whose text is `known` are left out.
    """
    with _within_deadline(file, project, screen) as work:
        if work and (path := work.path_of(file)):
            work.run(work_on_file(work.workspace, path))
            lines = (
                _lines_of(replaced, work.workspace.document(path).text) if path in work.workspace.tree.paths else None
            )
            quotes = (each for each in work.look_up.about_file(path, lines) if each.text not in known)
            shown = [work.look_up.reader.note(quote) for quote in islice(quotes, limit)]
            return path, shown, any(quotes)
    return "", [], False


def made_stale(
    edits: Sequence[tuple[str, Undo]], project: str, screen: Screen | None
) -> tuple[list[str], list[Finding]]:
    """Give the paths of some edited files of one repository, and the findings that the edits have caused in notes."""
    with _within_deadline(edits[0][0], project, screen) as work:
        if not work:
            return [], []
        now, current = work.workspace, work.look_up.current
        undoing = [
            FileEdit(path, now.tree.get(path), content_before(current.repository, now, path, undo))
            for file, undo in edits
            if (path := work.path_of(file))
        ]
        notes = [note for note in _notes_at_risk(now, undoing) if current.may("read", note)]
        found = work.findings(now, notes)
        old = work.findings(now.edited(undoing), sorted({each.path for each in found}))
        had = {(each.rule, each.path, each.line, each.identity) for each in old}
        new = [each for each in found if (each.rule, each.path, each.line, each.identity) not in had]
        return [edit.path for edit in undoing], [each._replace(message=current.redacted(each.message)) for each in new]


class _Work:
    """A look-up with a deadline."""

    def __init__(self, look_up: LookUp, deadline: float) -> None:
        self.look_up, self.workspace, self._deadline = look_up, look_up.workspace, deadline

    def run(self, work: Iterable[list[Key]], workspace: Workspace | None = None) -> None:
        for key in (key for keys in work for key in keys):
            if time.monotonic() > self._deadline:
                raise OutOfTimeError
            (workspace or self.workspace).engine.serialized(key)

    def path_of(self, file: str) -> str:
        """Empty for a knowledge file, and for one that is elsewhere."""
        path = self.look_up.current.repository.location.from_root(file)
        return "" if leaves_root(path) or path in self.workspace.files else path

    def findings(self, workspace: Workspace, notes: Sequence[str]) -> list[Finding]:
        """Find what no longer holds in some notes. An anchor whose lines only moved is mended by the commit."""
        checks = [file_findings.key(note) for note in notes if note in workspace.files]
        if len(checks) < len(notes):  # Linked notes are checked together, by rules of the whole workspace.
            checks += checks_of(workspace, ())
        self.run([checks], workspace)
        found = [each for each in findings_of(workspace, checks) if each.path in notes]
        traits = ((each, workspace.setup.catalog.rules[each.rule].traits) for each in found)
        return in_order(each for each, own in traits if own & GOES_STALE and Trait.REWRITES_REFERENCES not in own)


@contextmanager
def _within_deadline(file: str, project: str, screen: Screen | None) -> Iterator[_Work | None]:
    """Open the repository that a file is in, and bring its index and screen up to date. None if it is in none."""
    if not (start := start_folder(os.path.dirname(file), os.path.realpath(project))):
        yield None
        return
    began, deadline, is_late = time.time_ns(), time.monotonic() + SECONDS, False
    with looking_up(start) as look_up:
        try:
            work = _Work(look_up, deadline)
            work.run(work_on_index(work.workspace))
            if not screen or screen.keys != index(work.workspace).keys():
                _save_screen(look_up, began)
            yield work
        except OutOfTimeError:  # Caught inside the transaction, which saves nothing after an error.
            is_late = True
    if is_late:
        raise OutOfTimeError


def _save_screen(look_up: LookUp, began: int) -> None:
    workspace, location = look_up.workspace, look_up.current.repository.location
    tree, disk = workspace.untracked_tree, Disk(location.root)
    if isinstance(tree, WorkTree) and location.git_folder:
        notes = set(all_notes(workspace))
        for note in notes:
            tree.version(note)
        # Source files were read for other queries. No key comes from one, and they are what the agent changes.
        read = ((path, was) for path, was in tree.stamps.items() if path in notes or not language_of(path))
        stamps = {os.path.normpath(disk.path(path)): was for path, was in read}
        folders = map(disk.path, tree.folders())
        save_screen(location.root, location.state_folder, index(workspace), stamps, folders, began)


def _lines_of(part: str, text: str) -> tuple[int, int] | None:
    part = part.replace("\r\n", "\n").strip("\n")
    if not part or (start := text.find(part)) < 0:
        return None
    first = text.count("\n", 0, start) + 1
    return first, first + part.count("\n")


def _notes_at_risk(workspace: Workspace, undoing: Iterable[FileEdit]) -> list[str]:
    notes = set[str]()
    for undo in undoing:
        path, before, after = undo.path, undo.after or b"", undo.before or b""
        notes.update(notes_with(workspace, keys_at_risk(path, before, after, index(workspace).keys())))
        if may_break_any_note(path, before, after):
            words = words_removed(before.lower(), after.lower())
            texts = ((note, (workspace.tree.get(note) or b"").lower()) for note in all_notes(workspace))
            notes.update(note for note, text in texts if not words.isdisjoint(words_in(text)))
    return sorted(notes)
