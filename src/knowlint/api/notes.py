"""The notes about some code. Every front end asks here, so all of them give the same ones."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from knowlint.api.checking import from_root
from knowlint.api.note_text import Note, NoteReader, Quote
from knowlint.api.transaction import Folder, Transaction, transaction
from knowlint.citations.definitions import work_on_definers
from knowlint.citations.index import damaged_notes
from knowlint.citations.lookup import (
    citations_of_change,
    citations_of_file,
    citations_of_lost_names,
    citations_of_name,
    distance,
    work_on_file,
)
from knowlint.citations.model import By, Citation
from knowlint.code.files import language_of
from knowlint.engine.parents import parents_of
from knowlint.engine.queries import Key
from knowlint.engine.unreadable import unreadable_files
from knowlint.engine.workspace import Workspace
from knowlint.errors import KnowlintError, RefusedError
from knowlint.model.rule import Trait
from knowlint.notices import notify
from knowlint.storage.repository import Repository
from knowlint.text.suggest import did_you_mean
from knowlint.tree.paths import ancestors, folder_of, is_within, name_of

GOES_STALE = Trait.STALE_CLAIM | Trait.BREAKS_REFERENCE | Trait.FOLLOWS_ANCHORS
"""A rule with any of these traits may fire because the code has changed."""

_VERSIONS_READ = 10
_LINES = re.compile(r"(?s)(.+?)(?::|#L)(\d{1,9})(?:[-–]L?(\d{1,9})|:\d+)?")
_NAME = re.compile(r"[^\W\d]\w*(?:(?:\.|::|#|->)[^\W\d]\w*)*[?!]?(?:\(\))?")


def notes(
    subject: str | os.PathLike[str] | None = None,
    *,
    since: str | None = None,
    diff: bool = False,
    limit: int | None = None,
    root: Folder = ".",
) -> list[Note]:
    """List the passages that cite a file, `FILE:LINE`, a folder or a name, nearest first.

    A path is absolute or from the repository's root. With `since`, list those about what has changed since HEAD parted
    from that ref: in all the code, or in the file or folder that `subject` names.
    """
    if not subject and since is None:
        raise KnowlintError("name a file or a name, or give --since")
    if limit is not None and limit < 1:
        raise KnowlintError(f"the limit must be 1 or more, not {limit}")
    with looking_up(root, since=since) as look_up:
        notify(unreadable_files(look_up.workspace, damaged_notes(look_up.workspace)))
        asked = os.fspath(subject or "")
        quotes = look_up.about(asked) if since is None else look_up.about_change([look_up.known_path(asked)])
        return [look_up.reader.note(quote, diff=diff) for quote in islice(quotes, limit)]


def notes_of_change(root: Folder, scope: Sequence[str], since: str | None, staged: bool, limit: int) -> list[Note]:
    """List the notes about the change that a check is of. Without `since` or `staged`, it is what is not committed."""
    with looking_up(root, since=since, staged=staged) as look_up:
        return [look_up.reader.note(quote) for quote in islice(look_up.about_change(scope or [""]), limit)]


@contextmanager
def looking_up(root: Folder, *, since: str | None = None, staged: bool = False) -> Iterator["LookUp"]:
    """Open a transaction on the work tree or the index. Its graph is not the one that a check or a commit loads."""

    def read(repository: Repository) -> Workspace:
        if staged:
            return repository.with_own_graph("citations in the index", repository.staged())
        return repository.with_own_graph("citations", repository.on_disk(since=since))

    with transaction(root, read=read) as current:
        yield LookUp(current)


class LookUp:
    """Finds the passages about code in one transaction, among the notes that its role may read."""

    def __init__(self, current: Transaction) -> None:
        self.current, self.workspace = current, current.workspace
        self.reader = NoteReader(current)

    def about(self, subject: str) -> Iterator[Quote]:
        """Find the passages about a file, some of its lines, a folder or a name."""
        path, lines = self._place(subject)
        paths, (file, _, member) = self.workspace.tree.paths, path.partition("::")
        if path in paths:
            return self.quotes([*self.citations(path), *self._of_lost_names(path)], lines)
        if not path or paths.is_folder(path):
            return self.quotes(each for file in (path, *paths.under(path)) for each in self.citations(file))
        if member and file in paths:
            return self.quotes(each for each in self._of_name(member) if each.path in (file, ""))
        citations = [*self.citations(path), *self._of_lost_names(path)]
        if (moved_to := self._moved_to(path)) is not None:
            return self.quotes([*citations, *(self.citations(moved_to) if moved_to else ())])
        if not citations and _NAME.fullmatch(subject):
            citations = self._of_name(subject)
        if not citations and (not _NAME.fullmatch(subject) or _has_extension(subject)):
            raise self._no_file(path, "give a path in the repository, or a name")
        return self.quotes(citations)

    def about_file(self, path: str, lines: tuple[int, int] | None = None) -> Iterator[Quote]:
        return self.quotes(self.citations(path), lines)

    def about_change(self, folders: Sequence[str]) -> Iterator[Quote]:
        """Find the passages about the code that differs from the base, in these files and folders."""
        workspace, citations = self.workspace, list[Citation]()
        for base in workspace.bases[:1]:
            for path in sorted(base.changed):
                if path not in workspace.files and any(is_within(path, folder) for folder in folders):
                    self._run(work_on_file(workspace, path))
                    citations += citations_of_change(workspace, base, path)
        return self.quotes(self._readable(citations))

    def known_path(self, subject: str) -> str:
        """Give the path from the root of a file or folder that is in the tree, or that the change has removed."""
        path, changed = self._place(subject)[0], (each for base in self.workspace.bases for each in base.changed)
        if path and not self.workspace.tree.paths.spelled(path) and not any(is_within(each, path) for each in changed):
            raise self._no_file(path, "with --since, give a file or a folder")
        return path

    def citations(self, path: str) -> list[Citation]:
        """List the citations of a file, in no order."""
        self._run(work_on_file(self.workspace, path))
        return self._readable(citations_of_file(self.workspace, path))

    def quotes(self, citations: Iterable[Citation], lines: tuple[int, int] | None = None) -> Iterator[Quote]:
        """Give the passages that have these citations, nearest first."""
        return self.reader.quotes(sorted(citations, key=partial(_rank, lines)))

    def _of_name(self, name: str) -> list[Citation]:
        self._run(work_on_definers(self.workspace))
        return self._readable(citations_of_name(self.workspace, name))

    def _of_lost_names(self, path: str) -> list[Citation]:
        """List the citations of what a file's last versions defined, and nothing does now."""
        from knowlint.claims import repository as past

        if not language_of(path) or not parents_of(self.workspace):
            return []
        history, versions = past.Repository(self.workspace), []
        with suppress(past.UnknownContentError):
            versions = [history.read(path, change.position) for change in history.changes(path)[-_VERSIONS_READ:]]
        return self._readable(citations_of_lost_names(self.workspace, path, versions))

    def _moved_to(self, path: str) -> str | None:
        """Give where a file that is gone is now. Empty if it was removed, and None if there never was one."""
        from knowlint.claims import repository as past
        from knowlint.claims.history import path_now

        history = past.Repository(self.workspace) if parents_of(self.workspace) else None
        if not history or not (changes := history.changes(path)):
            return None
        now = path_now(history, path, changes[-1].position - 1)
        return now if now in self.workspace.tree.paths else ""

    def _run(self, work: Iterable[list[Key]]) -> None:
        for keys in work:
            if keys and self.workspace.setup.run_in_parallel:
                self.workspace.setup.run_in_parallel(self.workspace, keys)
            for key in keys:
                self.workspace.engine.serialized(key)

    def _readable(self, citations: Iterable[Citation]) -> list[Citation]:
        return [each for each in citations if self.current.may("read", each.note)]

    def _no_file(self, path: str, advice: str) -> RefusedError:
        paths = self.workspace.tree.paths
        namesakes = paths.named(name_of(path))
        hint = f"did you mean {namesakes[0]}?" if namesakes else did_you_mean(path, paths, advice)
        return RefusedError(f"no file {path}; {hint}")

    def _place(self, subject: str) -> tuple[str, tuple[int, int] | None]:
        """Split a subject into a path from the root and its lines. A file's own name may look like both."""
        repository, found = self.current.repository, _LINES.fullmatch(subject)
        if not found or os.path.lexists(os.path.join(repository.root, subject)):
            return from_root(repository, subject), None
        first, last = sorted((int(found[2]), int(found[3] or found[2])))
        return from_root(repository, found[1]), (first, last)


def _rank(lines: tuple[int, int] | None, citation: Citation) -> tuple[object, ...]:
    """Order by distance from the lines, then the present before the past, and the exact before the general."""
    size = citation.lines[1] - citation.lines[0] if citation.lines else 0
    by_lines = (distance(citation, *lines), size) if lines else ()
    shared = next(folder for folder in ancestors(citation.note) if is_within(citation.path, folder))
    steps_away = folder_of(citation.note)[len(shared) :].count("/") + (not shared and "/" in citation.note)
    nearness = -len(shared), steps_away
    return *by_lines, citation.is_past, [*By].index(citation.by), nearness, citation.note, citation.start


def _has_extension(subject: str) -> bool:
    from knowlint.claims.tokens import FILE_EXTENSIONS

    return "." in subject and subject.rpartition(".")[2] in FILE_EXTENSIONS
