"""The files on disk as a tree."""

import hashlib
import os
import stat
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from knowlint.git.disk import Disk, from_os, to_git
from knowlint.git.ignores import ignores_of, rules_outside_tree
from knowlint.git.process import Git
from knowlint.git.trees import LINK, SUBMODULE, Entries, stored_contents
from knowlint.storage.stamps import settled_stamp
from knowlint.tree.paths import Paths, folder_of, name_of
from knowlint.tree.view import MAX_FILE_BYTES, SNIFF_BYTES, OversizedError, Tree, UnreadableError, blob_id

_FILES_KEPT = 8
_NEVER_WALKED = {".git", ".hg", ".tox", ".venv", "__pycache__", "node_modules", "venv"}
_LIST_IGNORED = "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
_OPEN = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class WorkTree(Tree):
    """What git tracks or would track, and the knowledge that it ignores. Without git, every file."""

    def __init__(self, root: str, git: Git | None, homes: Iterable[str], named: Iterable[str] = ()) -> None:
        """`homes` are the names of the files and folders that count even where git ignores them."""
        self._disk, self._git, self._homes = Disk(root), git, frozenset(homes)
        self._recent: dict[str, bytes] = {}
        self._keys: dict[str, str] = {}
        self.tracked: Entries = {}
        self.untracked: list[str] = []
        """Not those that git ignores."""
        self._modified: set[str] = set()
        self._unsettled: dict[str, str] = {}
        self._sparse: set[str] = set()
        self._ignored: list[str] = []
        self._ignore_rules: bytes | None = None
        self._files: dict[str, None] = {}
        self._links: set[str] = set()
        self._submodules: set[str] = set()
        self.stamps: dict[str, str] = {}
        """For each file that has been read, its stamp from before that. Empty where it proves nothing."""
        if git:
            git.begin(*_LIST_IGNORED)
            self._list_with(git)
            shared = len(self._files)
            self._list_ignored(git)
        else:
            self._add_all(self._walk(""))
        self._add_all(path for path in named if path not in self._files and os.path.isfile(self._disk.path(path)))
        if git:
            self.local = set(islice(self._files, shared, None))
        self.paths = Paths(self._files, self._links, self._submodules)

    def read(self, path: str) -> bytes:
        # What is made from a file's content is cached under its key, so the two must come from one reading.
        if path not in self._recent:
            self._recent[path] = self._read(path, None)
            if len(self._recent) > _FILES_KEPT:
                self._keys.pop(oldest := next(iter(self._recent)), None)
                del self._recent[oldest]
        return self._recent[path]

    def key(self, path: str) -> str:
        if path not in self._keys:
            self._keys[path] = blob_id(self.read(path))
        return self._keys[path]

    def ignored_among(self, paths: Collection[str]) -> set[str]:
        if not self._git or not paths:
            return set()
        self.ignore_rules()  # Read first, so that no answer is kept under rules that are newer than it.
        return ignores_of(self._git).among(paths, self._sparse)

    def ignore_rules(self) -> object:
        """The listings count too, since a rule may match only a folder."""
        if self._git and not self._ignore_rules:
            files = [
                *self.paths.named(".gitignore"),
                *(each for each in self._ignored if name_of(each) == ".gitignore"),
            ]
            found = [self.paths.fingerprint, self._ignored, *map(self._rules_in, files), rules_outside_tree(self._git)]
            self._ignore_rules = hashlib.blake2b(ascii(found).encode()).digest()
        return self._ignore_rules

    def version(self, path: str) -> str:
        """Return the file's stamp. If that is too new to prove anything, return the id of its content."""
        if path not in self.stamps:
            self.stamps[path] = settled_stamp(self._disk.path(path))
        if not self.stamps[path] and path not in self._unsettled:
            self._unsettled[path] = super().version(path)
        return self.stamps[path] or self._unsettled[path]

    def content_names(self, paths: Iterable[str]) -> list[str]:
        """Go by the index where git says that a file is unchanged, which spares looking at each on disk."""
        tracked, modified = self.tracked, self._modified
        return [
            tracked[path] if path in tracked and path not in modified else f"{self.version(path)} {path}"
            for path in paths
        ]

    def named_contents(self, paths: Sequence[str]) -> Iterable[tuple[str, bytes | None]]:
        unchanged = self.tracked.keys() - self._modified
        yield from super().named_contents([path for path in paths if path not in unchanged])
        if self._git:
            yield from stored_contents(self._git, self.tracked, [path for path in paths if path in unchanged])

    def head(self, path: str) -> bytes:
        with suppress(UnreadableError):
            return self._read(path, SNIFF_BYTES) if path in self.paths else b""
        return b""

    def would_list(self, paths: Iterable[str]) -> list[str]:
        """Return those among some files and folders, which need not exist, that are not left out of the listing."""
        if not self._git:
            return [path for path in paths if _NEVER_WALKED.isdisjoint(path.split("/"))]
        paths, kept = [path for path in paths if ".git" not in path.split("/")], {*self._homes, ".gitignore"}
        unlisted = (path for path in paths if path not in self.paths and not self.paths.is_folder(path))
        ignored = self.ignored_among([path for path in unlisted if kept.isdisjoint(path.split("/"))])
        return [path for path in paths if path not in ignored]

    def folders(self) -> Iterator[str]:
        """Walk the folders, empty ones too, in which a new file would be listed."""
        level = [""]
        while level:
            below: list[str] = []
            for folder in level:
                with suppress(OSError), os.scandir(self._disk.path(folder)) as entries:
                    names = [from_os(entry.name) for entry in entries if entry.is_dir(follow_symlinks=False)]
                    below += (f"{folder}/{name}".lstrip("/") for name in names)
                    yield folder
            level = self.would_list(path for path in below if path not in self._submodules)

    def _rules_in(self, path: str) -> bytes | str | None:
        try:
            return read_file(self._disk, path)
        except UnreadableError:  # Git reads one that a sparse checkout leaves out from its index.
            return self.tracked.get(path)

    def _read(self, path: str, limit: int | None) -> bytes:
        if path not in self.stamps:
            self.stamps[path] = settled_stamp(self._disk.path(path))
        if self._git and path in self._sparse and not os.path.lexists(self._disk.path(path)):
            return self._git.blob(self.tracked[path][7:])
        return read_file(self._disk, path, limit, is_link=path in self._links)

    def _list_with(self, git: Git) -> None:
        modified, removed = [], []
        listing = "--stage", "-t", "-z", "--cached", "--modified", "--deleted", "--others", "--exclude-standard"
        for row in git.fields("ls-files", *listing):
            if row[0] == "?":
                self.untracked.append(row[2:])
                continue
            entry, _, path = row.partition("\t")
            self.tracked[path] = entry[2:-2]
            if row[0] == "R":
                removed.append(path)
            elif row[0] == "C":
                modified.append(path)
            elif row[0] == "S":
                self._sparse.add(path)
        self._links = {path for path, entry in self.tracked.items() if entry.startswith(LINK)}
        self._submodules = {path for path, entry in self.tracked.items() if entry.startswith(SUBMODULE)}
        self._files = dict.fromkeys(self.tracked)
        self._modified = set(modified)
        self._add_all(modified + self.untracked)
        for path in (*removed, *self._submodules):
            self._files.pop(path, None)
            self._links.discard(path)

    def _list_ignored(self, git: Git) -> None:
        self._ignored = git.fields(*_LIST_IGNORED)
        for path in self._ignored:
            if not self._homes.isdisjoint(path.split("/")):
                self._add_all(self._walk(path.rstrip("/")) if path.endswith("/") else [path])

    def _add_all(self, paths: Iterable[str]) -> None:
        for path in paths:
            if path.endswith("/"):  # A repository of its own.
                self._submodules.add(path.rstrip("/"))
            elif os.path.islink(self._disk.path(path)):
                self._files[path] = None
                self._links.add(path)
            else:
                self._files[path] = None
                self._links.discard(path)

    def _walk(self, folder: str) -> Iterator[str]:
        pending = [folder]
        while pending:
            folder, entries = pending.pop(), []
            with suppress(OSError):
                entries = list(os.scandir(self._disk.path(folder)))
            if folder and self._git and any(entry.name == ".git" for entry in entries):
                yield folder + "/"
                continue
            for entry in entries:
                path = f"{folder}/{from_os(entry.name)}".lstrip("/")
                if not entry.is_dir(follow_symlinks=False):
                    yield path
                elif name_of(path) not in _NEVER_WALKED:
                    pending.append(path)


def read_file(disk: Disk, path: str, limit: int | None = None, *, is_link: bool = False) -> bytes:
    """Read a regular file, or where a link leads, without following any link. Raises `UnreadableError`."""
    if not disk.is_plain_folder(folder_of(path)):
        raise UnreadableError("it is behind a symbolic link")
    try:
        if is_link and os.path.islink(disk.path(path)):
            return to_git(from_os(os.readlink(disk.path(path))))
        # A file object would double the system calls, which are most of what reading thousands of small files costs.
        descriptor = os.open(disk.path(path), _OPEN)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise UnreadableError("it is not a regular file")
            if status.st_size > MAX_FILE_BYTES:
                raise OversizedError(status.st_size)
            size, data = min(limit or status.st_size, status.st_size), b""
            while len(data) < size and (more := os.read(descriptor, size - len(data))):
                data += more
            return data
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UnreadableError((error.strerror or "it cannot be read").lower()) from None
