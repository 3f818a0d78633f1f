"""All that judging a claim asks of a repository and its history, as inputs of the query engine.

Each question is narrow, so that a note is judged again only when something that it names has changed. A position of
None stands for the tree that is being checked.
"""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import lru_cache, wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

from knowlint.claims.removed_words import RemovedWords, is_indexed
from knowlint.claims.text_search import TextSearch
from knowlint.claims.timeline import UNCOMMITTED, Change, Namesakes, Status, Timeline, is_note
from knowlint.code.files import can_keep_alive
from knowlint.engine.history import Commit
from knowlint.engine.queries import Input, Stored, query
from knowlint.engine.workspace import Workspace
from knowlint.tree.links import follow_links
from knowlint.tree.view import UnreadableError

T = TypeVar("T")
A = TypeVar("A", bound=Hashable)
P = ParamSpec("P")

GONE_NAME, NEW_NAME, FOLDER_WITH_LOSS = "/", "?", "*"
"""Before a file's or folder's name, these make a key for `Repository.screen`."""


class UnknownContentError(Exception):
    """A file's content cannot be had, as in a partial clone. The claim that needs it is not judged."""


class Repository:
    """The tree that is being checked, and the history that led to it. The workspace must have a parent commit."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        sources = _sources(workspace)
        assert sources
        self._sources, self._timeline = sources, sources.timeline

    @property
    def is_complete(self) -> bool:
        """False in a shallow or partial clone."""
        return not self._timeline.history.completeness

    def untracked(self) -> AbstractContextManager[None]:
        """Look for a witness without depending on every place that was tried. Read the witness again afterwards."""
        return self.workspace.engine.untracked()

    def screen(self, keys: Iterable[str]) -> frozenset[str]:
        """Return the keys that are worth a closer look. One input stands for all the claims of a note.

        A key is one of `removed_words.py`, or a name after `GONE_NAME` (something of that name is gone), `NEW_NAME`
        (no file has it) or `FOLDER_WITH_LOSS` (a folder of that name has lost a file).
        """
        paths, words = set[str](), set[str]()
        for key in keys:
            (paths if key[0] in (GONE_NAME, NEW_NAME, FOLDER_WITH_LOSS) else words).add(key)
        return frozenset(_screened(self.workspace, "\n".join(sorted(paths)), "\n".join(sorted(words))))

    # Paths

    def exists(self, path: str) -> bool:
        """Tell whether a file or folder is there now, or may be: behind a link that leads out, or in a submodule."""
        tree = self.workspace.tree
        real = follow_links(tree, path)
        return real is None or tree.paths.spelled(real) is not None

    def is_ignored(self, path: str) -> bool:
        """Tell whether git ignores the path, as a file or as a folder."""
        return not path.startswith("../") and bool(self.workspace.tree.ignored_among([path, f"{path}/"]))

    def namesakes(self, name: str) -> Namesakes:
        return _namesakes(self.workspace, name)

    def paths_named(self, name: str) -> Sequence[str]:
        """List the files and folders that have or had this name. For one with a `*`, only files that are there."""
        if "*" not in name:
            living, gone = self.namesakes(name)
            return living + gone
        start, _, end = name.partition("*")
        return [path for path in self.workspace.tree.paths.ending(end) if path.rpartition("/")[2].startswith(start)]

    def files_under(self, folder: str) -> Sequence[str]:
        """List every file that is or ever was in a folder, at any depth."""
        return _files_under(self.workspace, folder)

    # History

    def changes(self, path: str) -> Sequence[Change]:
        """List what happened to a file or folder, oldest first."""
        _changes.track(self.workspace, path)
        return self._timeline.changes(path)

    def last_change(self, path: str, at: int) -> Change | None:
        changes = self.changes(path)
        index = bisect_right(changes, at, key=lambda change: change.position)
        return changes[index - 1] if index else None

    def existed(self, path: str, at: int | None) -> bool:
        if at is None:
            return self.exists(path)
        change = self.last_change(path, at)
        return not path or (change is not None and change.status is not Status.REMOVED)

    def commit(self, position: int) -> Commit | None:
        """Return the commit of one of `changes`. None if it is yet to be made."""
        return None if position == UNCOMMITTED else self._timeline.index.commit(position)

    def renamed_to(self, path: str, position: int, *, surely: bool = False) -> str:
        """Return where the commit that removed a file moved it. Empty if it did not."""
        if position == UNCOMMITTED:
            _rename.track(self.workspace, path)
        return (self._timeline.surely_renamed_to if surely else self._timeline.renamed_to)(path, position)

    def renamed_from(self, note: str, position: int) -> str:
        if position == UNCOMMITTED:
            _rename.track(self.workspace, note)
        return self._timeline.renamed_from(note, position)

    def notes_changed(self, position: int) -> list[str]:
        """List the notes that one of `changes` modified or removed."""
        if position == UNCOMMITTED:
            return _changed_notes(self.workspace, None)
        return [path for path, before, _ in self._timeline.edits(position) if before and is_note(path)]

    # Content

    def read(self, path: str, at: int | None = None) -> bytes:
        """Return a file's content. Empty if no file is there. A position must be at or before one of any `changes`."""
        if at is None or at == UNCOMMITTED:
            return self.workspace.tree.get(path) or b""
        data = self._sources.read(file_id) if (file_id := self._file_id(path, at)) else b""
        if data is None:
            raise UnknownContentError(path)
        return data

    def parsed(self, parse: Callable[..., T], path: str, at: int | None, *arguments: str) -> T | None:
        """Return `parse(path, content, *arguments)`, which is cached by content. None if no file is there."""
        file_id = ""
        if at is not None and at != UNCOMMITTED:
            file_id = self._file_id(path, at)
        elif self.workspace.tree.version(path):
            with suppress(UnreadableError):
                file_id = self._sources.key(path)
        if not file_id:
            return None
        name = f"{parse.__module__}:{parse.__qualname__} {path} {arguments} {file_id}"
        return self.workspace.setup.cache.remember(name, "", lambda: parse(path, self.read(path, at), *arguments))

    def lost_by(self, key: str) -> Sequence[str]:
        """List the files that have lost a line with a key of `removed_words.py`, and maybe others."""
        return _lost_by(self.workspace, key)

    def search(self, word: str) -> Sequence[str]:
        """List the files that have a word now, among those that can keep a name alive. The first call is slow."""
        return _files_with(self.workspace, word)

    def _file_id(self, path: str, at: int) -> str:
        if at == UNCOMMITTED - 1:
            _changes.track(self.workspace, path)
        return self._timeline.file_id(path, at)


def shared(compute: Callable[Concatenate[Repository, P], T]) -> Callable[Concatenate[Repository, P], T]:
    """Declare a stored query about the repository. The notes that ask it run again only if its result changes."""

    @wraps(compute)
    def run(workspace: Workspace, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        return compute(Repository(workspace), *arguments, **keywords)

    stored = Stored(run)

    def ask(repository: Repository, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        return stored(repository.workspace, *arguments, **keywords)

    return ask


class _Sources:
    """Where the answers for one workspace come from."""

    def __init__(self, workspace: Workspace) -> None:
        self.timeline = Timeline(workspace)
        self.removed_words, self.text_search = RemovedWords(self.timeline), TextSearch(self.timeline)
        self.read = lru_cache(maxsize=256)(self.timeline.history.read)
        self.key = lru_cache(maxsize=None)(workspace.untracked_tree.key)


@query
def _sources(workspace: Workspace) -> _Sources | None:
    return _Sources(workspace) if workspace.setup.history and workspace.untracked_parents else None


def _input(
    guard: Callable[[Timeline], object],
) -> Callable[[Callable[[_Sources, A], T]], Input[Workspace, A, T]]:
    """Declare an input. It is asked again only if HEAD or the value of `guard` has changed."""

    def state(workspace: Workspace) -> object:
        sources = _sources(workspace)
        return sources and (sources.timeline.head.commit, guard(sources.timeline))

    def declare(read: Callable[[_Sources, A], T]) -> Input[Workspace, A, T]:
        @wraps(read)
        def answer(workspace: Workspace, argument: A) -> T:
            # Without a commit, it is only asked whether an earlier answer still holds.
            return read(sources, argument) if (sources := _sources(workspace)) else cast(T, None)

        return Input(answer, guard=state)

    return declare


def _listing(timeline: Timeline) -> object:
    return timeline.tree.paths.fingerprint


def _listing_and_changes(timeline: Timeline) -> object:
    return timeline.tree.paths.fingerprint, sorted(timeline.head.changed)


def _contents(is_read: Callable[[str], bool]) -> Callable[[Timeline], object]:
    def versions(timeline: Timeline) -> object:
        tree, changed = timeline.tree, sorted(filter(is_read, timeline.head.changed))
        return [(path, path in tree.paths and tree.version(path)) for path in changed]

    return versions


@Stored
def _screened(workspace: Workspace, paths: str, words: str) -> list[str]:
    """Stored, so that an edit which leaves a note's claims as they are loads neither index."""
    asked = (_screened_paths, paths), (_screened_words, words)
    return [key for ask, keys in asked if keys for key in ask(workspace, keys)]


@_input(_listing)
def _screened_paths(sources: _Sources, keys: str) -> list[str]:
    timeline = sources.timeline

    def is_suspect(sign: str, name: str) -> bool:
        if sign == NEW_NAME:
            return name not in timeline.file_names
        return name in (timeline.gone_names if sign == GONE_NAME else timeline.names_of_folders_with_losses)

    return [key for key in keys.split("\n") if is_suspect(key[0], key[1:])]


@_input(_listing)
def _namesakes(sources: _Sources, name: str) -> Namesakes:
    return sources.timeline.namesakes(name)


@_input(_listing)
def _files_under(sources: _Sources, folder: str) -> list[str]:
    return sources.timeline.files_under(folder)


@_input(_listing_and_changes)
def _changes(sources: _Sources, path: str) -> str:
    """A commit's id stands for all that came before it."""
    changes = sources.timeline.changes(path)[-2:]
    return " ".join(f"{sources.timeline.commit_id(change.position)}{change.status}" for change in changes)


@_input(_listing_and_changes)
def _changed_notes(sources: _Sources, _: None) -> list[str]:
    return sorted(filter(is_note, sources.timeline.head.changed))


@_input(lambda timeline: (_contents(lambda path: True)(timeline), sorted(timeline.head.renames.items())))
def _rename(sources: _Sources, path: str) -> tuple[str, str, str]:
    """Git sees a move only once the new file is staged, which changes no content."""
    timeline = sources.timeline
    new, old = timeline.renamed_to(path, UNCOMMITTED), timeline.renamed_from(path, UNCOMMITTED)
    return old, new, timeline.surely_renamed_to(path, UNCOMMITTED)


@_input(_contents(is_indexed))
def _screened_words(sources: _Sources, keys: str) -> list[str]:
    return sorted(sources.removed_words.known(keys.split("\n")))


@_input(_contents(is_indexed))
def _lost_by(sources: _Sources, key: str) -> list[str]:
    return sources.removed_words.files(key)


@_input(_contents(can_keep_alive))
def _files_with(sources: _Sources, word: str) -> list[str]:
    return sources.text_search.files_with(word)
