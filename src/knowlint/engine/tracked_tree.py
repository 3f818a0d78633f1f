"""A tree that makes each read an input of the running query."""

import re
from collections.abc import Collection, Iterable, Iterator, Set
from contextlib import suppress
from importlib import import_module
from typing import Any, Protocol

from knowlint.engine.queries import Engine, Graph, Input, Stored
from knowlint.tree.paths import Paths
from knowlint.tree.view import SNIFF_BYTES, Tree, UnreadableError


class _Owner(Protocol):
    engine: Engine
    untracked_tree: Tree
    differing_paths: Collection[str] | None


def _content_version(owner: _Owner, path: str) -> str | None:
    tree = owner.untracked_tree
    return tree.version(path) if path in tree.paths else None


def _path_lookup(owner: _Owner, call: tuple[str, ...]) -> Any:
    return getattr(owner.untracked_tree.paths, call[0])(*call[1:])


def _special_paths(owner: _Owner, _: None) -> tuple[list[str], list[str]]:
    paths = owner.untracked_tree.paths
    return sorted(paths.links), sorted(paths.submodules)


def _is_ignored(owner: _Owner, path: str) -> bool:
    return owner.untracked_tree.is_ignored(path)


_CONTENT = Input(_content_version, suspects=lambda owner: owner.differing_paths)
_LOOKUP = Input(_path_lookup, guard=lambda owner: owner.untracked_tree.paths.fingerprint)
_SPECIAL = Input(_special_paths)
_IGNORED = Input(
    _is_ignored,
    guard=lambda owner: owner.untracked_tree.ignore_rules(),
    prefetch=lambda owner, paths: owner.untracked_tree.ignored_among(paths),
)


@Stored
def _starts_with(owner: _Owner, path: str, pattern: bytes) -> bool:
    """Stored, so that an edit to one of thousands of JSON files does not make discovery read them all again."""
    _CONTENT.track(owner, path)
    return bool(re.search(pattern, owner.untracked_tree.head(path)[:SNIFF_BYTES]))


def for_other_tree(graph: Graph, own: Tree, other: Tree) -> Graph:
    """Make a graph of one tree fit another, which has other versions for the same contents."""
    versions = dict(graph.inputs.get(_CONTENT.name, {}))
    for path, version in versions.items():
        with suppress(UnreadableError):
            is_current = path in own.paths and path in other.paths and own.version(path) == version
            if is_current and own.key(path) == other.key(path):
                versions[path] = other.version(path)
    return graph._replace(inputs={**graph.inputs, _CONTENT.name: versions}) if versions else graph


@Stored
def _extracted(owner: _Owner, path: str, name: str) -> Any:
    if name.startswith("knowlint."):  # One that an earlier run used may not be imported yet.
        import_module(name.partition(":")[0])
    _CONTENT.track(owner, path)
    return owner.untracked_tree.extract(path, name)


class TrackedTree(Tree):
    """The tree that rules and queries see."""

    def __init__(self, owner: _Owner) -> None:
        self._owner, self.untracked = owner, owner.untracked_tree
        self.paths = _TrackedPaths(owner)

    def read(self, path: str) -> bytes:
        _CONTENT.track(self._owner, path)
        return self.untracked.read(path)

    def key(self, path: str) -> str:
        _CONTENT.track(self._owner, path)
        return self.untracked.key(path)

    def version(self, path: str) -> str:
        return _CONTENT(self._owner, path) or ""

    def get(self, path: str) -> bytes | None:
        _CONTENT.track(self._owner, path)
        return self.untracked.get(path)

    def is_filtered(self, path: str) -> bool:
        return self.untracked.is_filtered(path)

    def ignored_among(self, paths: Collection[str]) -> set[str]:
        ignored = self.untracked.ignored_among(paths)
        for path in paths:
            _IGNORED.track(self._owner, path)
        return ignored

    def extract(self, path: str, name: str) -> Any:
        return _extracted(self._owner, path, name)

    def sniff(self, paths: Iterable[str], pattern: re.Pattern[bytes]) -> list[str]:
        return [path for path in paths if _starts_with(self._owner, path, pattern.pattern)]


class _TrackedPaths(Paths):
    """Has no state of its own: every look-up goes to the tree's paths, as an input."""

    def __init__(self, owner: _Owner) -> None:
        self._owner = owner

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and bool(_LOOKUP(self._owner, ("__contains__", path)))

    def __iter__(self) -> Iterator[str]:
        return iter(self.under(""))

    @property
    def links(self) -> frozenset[str]:
        return self._special().links

    @property
    def submodules(self) -> frozenset[str]:
        return self._special().submodules

    @property
    def detours(self) -> tuple[str, ...]:
        return self._special().detours

    def changed(self, present: Paths, changed: Set[str]) -> Paths:
        self.under("")
        return self._special().changed(present, changed)

    def under(self, folder: str) -> list[str]:
        return self._listed("under", folder)

    def right_in(self, folder: str, suffix: str = "") -> list[str]:
        return self._listed("right_in", folder, suffix)

    def is_folder(self, path: str) -> bool:
        return bool(_LOOKUP(self._owner, ("is_folder", path)))

    def named(self, name: str) -> list[str]:
        return self._listed("named", name)

    def folders_named(self, name: str) -> list[str]:
        return self._listed("folders_named", name)

    def ending(self, *suffixes: str) -> list[str]:
        return self._listed("ending", *suffixes)

    def containing(self, text: str) -> list[str]:
        return self._listed("containing", text)

    def alike(self, name: str) -> list[str]:
        return self._listed("alike", name)

    def spelled(self, path: str) -> str | None:
        found: str | None = _LOOKUP(self._owner, ("spelled", path))
        return found

    def has_unusual(self, part: str) -> bool:
        return bool(_LOOKUP(self._owner, ("has_unusual", part)))

    def _listed(self, *call: str) -> list[str]:
        found: list[str] = _LOOKUP(self._owner, call)
        return found

    def _special(self) -> Paths:
        _SPECIAL.track(self._owner, None)
        return self._owner.untracked_tree.paths
