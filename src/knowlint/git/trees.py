"""The index and commits as trees."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from io import BytesIO
from typing import NamedTuple

from knowlint.engine.renames import DetectedRenames
from knowlint.git.disk import from_git
from knowlint.git.filters import Filters
from knowlint.git.ignores import Ignores, ignores_of
from knowlint.git.location import Location
from knowlint.git.process import LIST_INDEX, Git, GitError
from knowlint.tree.paths import Paths, name_of
from knowlint.tree.view import Tree, UnreadableError

LINK, SUBMODULE, FILE = "120000", "160000", "100644"
_EMPTY_FILES = {f"{FILE} {hashlib.new(name, b'blob 0' + bytes(1)).hexdigest()}" for name in ("sha1", "sha256")}
_DIFF = "diff", "--raw", "-z", "--no-abbrev", "--no-relative", "--no-ext-diff", "--ignore-submodules=dirty"
_FILES_WORTH_A_PROCESS, _BATCH = 30, 1000

Entries = dict[str, str]
"""For each path, its mode, a space and its object id. One string each keeps 100,000 of them cheap."""


class Difference(NamedTuple):
    before: dict[str, str | None]
    """The entry that each changed path had, or None if it is new."""
    renames: dict[str, str]
    file_ids: Mapping[str, str | None] = {}
    """Of what each path is afterwards, if that is a regular file."""


class GitTree(Tree):
    def __init__(self, git: Git, entries: Entries, location: Location) -> None:
        self._git, self.entries = git, entries
        self.filters = Filters(git, location, lambda: self.paths.named(".gitattributes"))

    @cached_property
    def paths(self) -> Paths:  # type: ignore[override]
        special = [(path, entry[:6]) for path, entry in self.entries.items() if entry[1] != "0"]
        submodules = {path for path, mode in special if mode == SUBMODULE}
        files = [path for path in self.entries if path not in submodules] if submodules else self.entries
        return Paths(files, [path for path, mode in special if mode == LINK], submodules)

    def read(self, path: str) -> bytes:
        return self._git.blob(self.key(path))

    def key(self, path: str) -> str:
        object_id = self.entries[path][7:]
        if self.is_filtered(path) and not self.filters.is_legible(path, self._git.blob(object_id)):
            raise UnreadableError("git stores it through a filter, such as git-crypt")
        return object_id

    def content_names(self, paths: Iterable[str]) -> list[str]:
        return [self.entries[path] for path in paths]

    def named_contents(self, paths: Sequence[str]) -> Iterable[tuple[str, bytes | None]]:
        return stored_contents(self._git, self.entries, paths)

    def is_filtered(self, path: str) -> bool:
        return self.filters.applies_to(path)

    def ignored_among(self, paths: Collection[str]) -> set[str]:
        return ignores_of(self._git).among(paths, self.entries)

    def version(self, path: str) -> str:
        # Whether a filtered file is legible depends on its copy on disk.
        return self.entries[path] + (self.filters.stamp(path) if self.is_filtered(path) else "")


class EarlierTree(Tree):
    """The tree from which a difference leads to another. What did not change is read from that one."""

    def __init__(self, later: Tree, difference: Difference, git: Git, location: Location) -> None:
        self._later, self._changed, self._git = later, difference.before.keys(), git
        self.made_from = later, self._changed
        self._own = GitTree(git, {path: entry for path, entry in difference.before.items() if entry}, location)
        self._own.filters = Filters(git, location, lambda: later.paths.named(".gitattributes"))
        self.paths = later.paths.changed(self._own.paths, self._changed)

    def read(self, path: str) -> bytes:
        return (self._own if path in self._changed else self._later).read(path)

    def key(self, path: str) -> str:
        return (self._own if path in self._changed else self._later).key(path)

    def version(self, path: str) -> str:
        return (self._own if path in self._changed else self._later).version(path)

    def head(self, path: str) -> bytes:
        return (self._own if path in self._changed else self._later).head(path)

    def ignored_among(self, paths: Collection[str]) -> set[str]:
        return self._own_ignores.among(paths) if self._own_ignores else self._later.ignored_among(paths)

    def ignore_rules(self) -> object:
        return None if self._own_ignores else self._later.ignore_rules()

    @cached_property
    def _own_ignores(self) -> Ignores | None:
        """Git's ignore rules as they were, if the difference changes any."""
        if all(name_of(path) != ".gitignore" for path in self._changed):
            return None
        return Ignores.with_rules(self._git, {path: self.get(path) or b"" for path in self.paths.named(".gitignore")})


def index_entries(git: Git, environment: Mapping[str, str] = {}) -> Entries:
    listing = from_git(git.run(*LIST_INDEX, environment=environment))
    fields = (split := listing.replace(" 0\t", "\0")).split("\0")
    # With no conflict and no tab in a name, entries and paths now take turns, and need no loop in Python.
    if "\t" not in split and len(fields) == 2 * listing.count("\0") + 1:
        return dict(zip(fields[1::2], fields[::2], strict=False))
    rows = (row.partition("\t") for row in listing.split("\0")[:-1])
    return {path: entry[:-2] for entry, _, path in rows}


def staged_entries(git: Git, head: str | None) -> Entries:
    """The index without the files that are only meant to be added (`git add -N`), which it lists as empty."""
    changed = "diff-index", "--cached", "--name-only", "-z", head or "", "--"
    if head:
        git.begin(*changed)
    entries = index_entries(git)
    # Asking for them outright has git look at every file on disk.
    if not _EMPTY_FILES.isdisjoint(map(entries.get, git.fields(*changed)) if head else entries.values()):
        for path in git.fields("diff-files", "--name-only", "-z", "--diff-filter=A"):
            entries.pop(path, None)
    return entries


def commit_entries(git: Git, commit: str) -> Entries:
    rows = (row.partition("\t") for row in git.fields("ls-tree", "-r", "-z", "--full-tree", commit))
    return {path: entry[:7] + entry.rpartition(" ")[2] for entry, _, path in rows}


def begin_difference(git: Git, *what: str) -> None:
    git.begin(*_DIFF, "--find-renames", *what, "--")


def with_renames(git: Git, command: Iterable[str], *what: str) -> list[str]:
    try:
        return git.fields(*command, "--find-renames", *what)
    except GitError:  # Comparing files needs their content, which a partial clone may lack.
        return git.fields(*command, "--find-renames=100%", *what)


def difference(git: Git, *what: str) -> Difference:
    """What `git diff` says of `what`, whatever the user has configured for it."""
    fields = with_renames(git, _DIFF, *what, "--")
    before: dict[str, str | None] = {}
    renames, file_ids, rest = {}, dict[str, str | None](), iter(fields)
    removed, added = {}, {}
    for header in rest:
        mode, new_mode, object_id, new_id, status = header[1:].split()
        path = next(rest)
        before[path] = None if mode == "000000" else f"{mode} {object_id}"
        if status[0] in "RD":
            removed[path] = object_id
        if status.startswith("R"):
            renames[path] = path = next(rest)
            before.setdefault(path, None)
        file_ids[path] = new_id if new_mode.startswith("100") else None
        if status[0] in "RA":
            # Git has no id for a file that is changed on disk. Its path keeps it apart from the others.
            added[path] = new_id if new_id.strip("0") else f"{new_id} {path}"
    return Difference(before, DetectedRenames(renames, removed, added, partial(_content, git)), file_ids)


def stored_contents(git: Git, entries: Entries, paths: Sequence[str]) -> Iterator[tuple[str, bytes | None]]:
    """Read many files. Asking for a batch at once is several times quicker than waiting for each answer."""
    for start in range(0, len(paths), _BATCH):
        batch = paths[start : start + _BATCH]
        ids, output = [entries[path][7:] for path in batch], BytesIO()
        if len(batch) >= _FILES_WORTH_A_PROCESS:
            with suppress(GitError):  # A partial clone may give up at the first that it lacks.
                output = BytesIO(git.run("cat-file", "--batch", "--buffer", stdin="\n".join([*ids, ""]).encode()))
        for path, object_id in zip(batch, ids, strict=True):
            header = output.readline().split()
            yield path, output.read(int(header[2]) + 1)[:-1] if len(header) == 3 else _content(git, object_id)


def _content(git: Git, object_id: str) -> bytes | None:
    try:
        return git.blob(object_id) if object_id.isalnum() else None
    except UnreadableError:
        return None
