"""A repository, opened for one command: the workspaces that it offers, and its writer."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Self

from knowlint.engine.config import load_config
from knowlint.engine.memo import Memo
from knowlint.engine.workspace import Base, Setup, Workspace
from knowlint.errors import KnowlintError
from knowlint.formats import CATALOG
from knowlint.repo.cache import DiskMemo
from knowlint.repo.disk import from_os
from knowlint.repo.git import Git, GitError
from knowlint.repo.git_tree import Difference, EarlierTree, GitTree, commit_entries, difference, staged_entries
from knowlint.repo.location import locate
from knowlint.repo.writer import Writer
from knowlint.text.suggest import did_you_mean
from knowlint.tree.view import EmptyTree, Tree


class Repository:
    def __init__(self, folder: str = ".", *, use_cache: bool = True) -> None:
        self.location = locate(folder)
        self.root = self.location.root
        way = os.path.relpath(os.path.realpath(folder), self.root)
        self.here = "" if way == "." else from_os(way.replace(os.sep, "/"))
        """The folder that it was opened from, as a path from the root."""
        self.has_git = bool(self.location.git_folder)
        self._git = Git(self.root)
        shared = os.path.join(self.location.common_folder, "knowlint")
        self.memo = DiskMemo(shared) if self.has_git and use_cache else Memo()
        # Linked work trees share the lock, so that two of them cannot pick the same id.
        self.writer = Writer(self.root, self.location.state_folder, shared if self.has_git else "")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._git.close()
        if isinstance(self.memo, DiskMemo):
            self.memo.close()

    @property
    def git(self) -> Git:
        if not self.has_git:
            raise KnowlintError(f"this needs git, and {self.root} is not in a git repository")
        return self._git

    @cached_property
    def head(self) -> str | None:
        """None before the first commit."""
        if commit := self.git.commit_id("HEAD"):
            return commit
        self.git.run("symbolic-ref", "HEAD")  # Fails if HEAD is damaged rather than unborn.
        return None

    def on_disk(self, named: Iterable[str] = (), since: str | None = None, *, history: bool = True) -> Workspace:
        """The work tree, with HEAD as its base, or else the commit at which HEAD parted from `since`."""
        from knowlint.repo.work_tree import WorkTree

        self.writer.finish_interrupted()
        named, homes = tuple(named), [home for format_ in CATALOG.formats for home in format_.homes]
        tree = WorkTree(self.root, self._git if self.has_git else None, homes, named)
        bases = []
        if since is not None or (history and self.has_git):
            commit = self.head if since is None else self._merge_base(since)
            changes = difference(self.git, commit) if commit else Difference(dict.fromkeys(tree.tracked), {})
            bases = [self._base(tree, changes._replace(before=dict.fromkeys(tree.untracked) | changes.before))]
        return self.workspace(tree, bases, named)

    def staged(self, named: Iterable[str] = (), since: str | None = None) -> Workspace:
        """The index, with the parents of the coming commit as its bases, or else `since` itself."""
        tree = GitTree(self.git, staged_entries(self.git), self.memo)
        parents = [since] if since else self._parents()
        bases = [self._base(tree, difference(self.git, "--cached", parent)) for parent in parents]
        if len(bases) == 2:
            bases = [self._with_accepted(bases, parents, side) for side in (0, 1)]
        return self.workspace(tree, bases or [Base(EmptyTree(), frozenset(tree.entries))], tuple(named))

    def at(self, commit: str) -> GitTree:
        return GitTree(self.git, commit_entries(self.git, commit), self.memo)

    def workspace(self, tree: Tree, bases: Iterable[Base] = (), named: tuple[str, ...] = ()) -> Workspace:
        setup = Setup(load_config(tree, CATALOG, self.memo), CATALOG, self.memo, named, _skipped_rules())
        return Workspace(tree, setup, bases)

    def _base(self, tree: Tree, changes: Difference) -> Base:
        return Base(EarlierTree(tree, changes, self.git, self.memo), frozenset(changes.before), changes.renames)

    def _parents(self) -> list[str]:
        if not self.head:
            return []
        try:
            with open(os.path.join(self.location.git_folder, "MERGE_HEAD"), encoding="ascii") as file:
                return [self.head, *file.read().split()]
        except FileNotFoundError:
            return [self.head]

    def _with_accepted(self, bases: list[Base], parents: list[str], side: int) -> Base:
        try:
            ours = difference(self.git, self.git.text("merge-base", *parents), parents[side]).before
        except GitError:
            return bases[side]
        return bases[side]._replace(accepted=bases[side].changed - bases[1 - side].changed - ours.keys())

    def _merge_base(self, since: str) -> str:
        commit = self.git.commit_id(since)
        if not commit:
            raise KnowlintError(f"no commit {since}; fetch it first")
        try:
            return self.git.text("merge-base", commit, "HEAD")
        except GitError:
            raise KnowlintError(f"HEAD and {since} have no history in common here; fetch more of it") from None


def _skipped_rules() -> frozenset[str]:
    names = frozenset(os.environ.get("KNOWLINT_SKIP", "").replace(",", " ").split())
    for name in names - CATALOG.rules.keys():
        hint = did_you_mean(name, CATALOG.rules, "`knowlint explain` lists the rules")
        raise KnowlintError(f"KNOWLINT_SKIP names no rule {name}; {hint}")
    return names
