"""The tree interface, and the two trees that need no disk."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from knowlint.tree.paths import Paths

T = TypeVar("T")

MAX_FILE_BYTES = 20 * 1024 * 1024
SNIFF_BYTES = 64 * 1024
LFS_POINTER = b"version https://git-lfs"
GIT_CRYPT_HEADER = b"\0GITCRYPT\0"


class UnreadableError(Exception):
    """A listed file whose content cannot be had. The message says why."""


class OversizedError(UnreadableError):
    def __init__(self, size: int) -> None:
        super().__init__(f"{size:,} bytes; files over 20 MB are not read")
        self.size = size


class FileEdit(NamedTuple):
    """One file's change. None stands for a file that does not exist."""

    path: str
    before: bytes | None
    after: bytes | None
    moved_from: str = ""
    """The file whose permissions a new one takes over."""

    @property
    def action(self) -> str:
        return "removed" if self.after is None else "created" if self.before is None else "updated"


def chain(first: Iterable[FileEdit], second: Iterable[FileEdit]) -> list[FileEdit]:
    """One edit for each file that does what `first` and then `second` do."""
    edits = {edit.path: edit for edit in first}
    for edit in second:
        edits[edit.path] = edits.get(edit.path, edit)._replace(after=edit.after)
    return [edit for edit in edits.values() if edit.before != edit.after]


class Tree:
    """A read-only view of files: the work tree, the index, a commit, or one of these with edits laid over it."""

    paths: Paths
    made_from: "tuple[Tree, Collection[str]] | None" = None
    """Another tree that this one is, except for the given paths."""
    local: Collection[str] = ()
    """The files that are listed although git ignores them, and that no commit therefore holds."""

    def read(self, path: str) -> bytes:
        """The content of a listed file; for a symbolic link, where it leads. Raises `UnreadableError`."""
        raise NotImplementedError

    def key(self, path: str) -> str:
        """A name for the file's content, which changes whenever the content does."""
        return blob_id(self.read(path))

    def version(self, path: str) -> str:
        """Return a value that changes whenever a listed file does, and that is cheap to have without reading it."""
        return blob_id(self.get(path) or b"")

    def content_names(self, paths: Iterable[str]) -> list[str]:
        """Name the content of many listed files, more cheaply than `version` can. It may be as git stores them."""
        return [self.version(path) for path in paths]

    def named_contents(self, paths: Sequence[str]) -> Iterable[tuple[str, bytes | None]]:
        """Read what `content_names` names, in any order. None stands for what cannot be read."""
        return ((path, self.get(path)) for path in paths)

    def is_filtered(self, path: str) -> bool:
        """Whether a clean filter lies between this content and the file that the user edits. It need not exist."""
        return False

    def is_ignored(self, path: str) -> bool:
        return bool(self.ignored_among([path]))

    def ignored_among(self, paths: Collection[str]) -> set[str]:
        """Those that git ignores. They need not exist. Many are quicker asked at once, and are then remembered."""
        return set()

    def ignore_rules(self) -> object:
        """Return a value that differs whenever an answer of `ignored_among` may. None if that is not cheap to tell."""
        return None

    def head(self, path: str) -> bytes:
        """Return the start of a file, at least `SNIFF_BYTES` of it. Empty if it is absent or unreadable."""
        return self.get(path) or b""

    def sniff(self, paths: Iterable[str], pattern: re.Pattern[bytes]) -> list[str]:
        """List the files that have `pattern` near their start."""
        return [path for path in paths if pattern.search(self.head(path), 0, SNIFF_BYTES)]

    def extract(self, path: str, name: str) -> Any:
        """Run the `Extract` of this name on a file."""
        return Extract.declared[name](self.get(path) or b"")

    def get(self, path: str) -> bytes | None:
        """The content, or None if the file is absent or unreadable."""
        try:
            return self.read(path) if path in self.paths else None
        except UnreadableError:
            return None


class Extract(Generic[T]):
    """Declares a function that takes a little plain data from a file's bytes, which are empty if it is absent.

    A query that calls it runs again only when that data changes, so discovery can afford to look into files.
    """

    declared: ClassVar[dict[str, Callable[[bytes], Any]]] = {}

    def __init__(self, read: Callable[[bytes], T]) -> None:
        self._name = f"{read.__module__}:{read.__qualname__}"
        self.declared[self._name] = read

    def __call__(self, tree: Tree, path: str) -> T:
        data: T = tree.extract(path, self._name)
        return data


class EmptyTree(Tree):
    paths = Paths()


class Overlay(Tree):
    """Another tree with some files replaced, added or (None) removed: editor buffers, or edits not yet written."""

    def __init__(self, below: Tree, files: Mapping[str, bytes | None]) -> None:
        self._below, self.made_from = below, (below, files.keys())
        self._files = {path: data for path, data in files.items() if data is not None}
        self._keys = {path: blob_id(data) for path, data in self._files.items()}
        self.paths = below.paths.changed(Paths(self._files), files.keys())

    def read(self, path: str) -> bytes:
        if path not in self._files:
            return self._below.read(path)
        if len(self._files[path]) > MAX_FILE_BYTES:
            raise OversizedError(len(self._files[path]))
        return self._files[path]

    def key(self, path: str) -> str:
        return self._keys[path] if path in self._files else self._below.key(path)

    def ignored_among(self, paths: Collection[str]) -> set[str]:
        return self._below.ignored_among(paths)

    def ignore_rules(self) -> object:
        return self._below.ignore_rules()

    def version(self, path: str) -> str:
        return self._keys[path] if path in self._files else self._below.version(path)

    def head(self, path: str) -> bytes:
        return self._below.head(path) if path in self.paths and path not in self._files else super().head(path)


def differing_paths(one: Tree, other: Tree) -> set[str] | None:
    """Return the only paths in which two trees can differ. None unless both were made from the same tree."""

    def origin(tree: Tree) -> Tree:
        while tree.made_from:
            tree, changed = tree.made_from
            paths.update(changed)
        return tree

    paths: set[str] = set()
    return paths if origin(one) is origin(other) else None


def why_not_content(data: bytes) -> str:
    """Say why these bytes only stand in for a file's content, if they do."""
    if data.startswith(LFS_POINTER):
        return "its content is in Git LFS"
    return "it is encrypted by git-crypt" if data.startswith(GIT_CRYPT_HEADER) else ""


def blob_id(data: bytes, *, sha256: bool = False) -> str:
    """The id that git gives this content, so that the work tree and the index share cached facts."""
    return (hashlib.sha256 if sha256 else hashlib.sha1)(
        b"blob %d\0%b" % (len(data), data), usedforsecurity=False
    ).hexdigest()
