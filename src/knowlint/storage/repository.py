"""A repository, opened for one command: the workspaces that it offers, and its writer."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self

from knowlint.engine.cache import Cache
from knowlint.engine.discovery import load_config
from knowlint.engine.queries import Graph, Key, without_stale
from knowlint.engine.tracked_tree import for_other_tree
from knowlint.engine.workspace import Base, Setup, Workspace
from knowlint.errors import KnowlintError
from knowlint.formats.registry import CATALOG
from knowlint.git import copied_commits
from knowlint.git.branch import GitBranch
from knowlint.git.history import GitHistory
from knowlint.git.location import Location, locate
from knowlint.git.process import Git, GitError
from knowlint.git.trees import (
    Difference,
    EarlierTree,
    GitTree,
    begin_difference,
    commit_entries,
    difference,
    index_entries,
    staged_entries,
)
from knowlint.references.finding import references_of
from knowlint.storage.binding_store import BindingStore
from knowlint.storage.cache import DiskCache
from knowlint.storage.writer import Writer
from knowlint.text.suggest import did_you_mean
from knowlint.tree.view import EmptyTree, Tree

if TYPE_CHECKING:
    from knowlint.references.history.note_versions import Sighting
    from knowlint.storage.parallel import Progress
    from knowlint.storage.work_tree import WorkTree

_QUERIES_WORTH_A_TRIAL = 40


class Repository:
    """A work tree, with or without git. Use it in a `with` block, at whose end what has been worked out is saved."""

    def __init__(self, folder: str = ".", *, use_cache: bool = True, begun: tuple[Location, Git] | None = None) -> None:
        """`begun` is for a caller that has found the repository already, and has set git to work."""
        self.location = begun[0] if begun else locate(folder)
        self.root = self.location.root
        self.here = self.location.from_root(folder)
        """The folder that it was opened from, as a path from the root."""
        self.has_git = bool(self.location.git_folder)
        self._git = begun[1] if begun else Git(self.root)
        shared = self.location.shared_folder
        self._use_cache = use_cache
        self.cache = DiskCache(shared) if self.has_git and use_cache else Cache()
        self.progress: Progress[list[Key]] | None = None
        """If this is set, a long check runs on several cores, and shows through it how far it has got."""
        self._to_save: dict[str, Workspace] = {}
        # Linked work trees share the lock, so that two of them cannot pick the same id.
        self.writer = Writer(self.root, self.location.state_folder, shared)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        try:
            if self._use_cache and not any(error):
                self.save()
        finally:
            self._git.close()
            if isinstance(self.cache, DiskCache):
                self.cache.close()

    def save(self) -> None:
        """Put the graph of each view's last workspace in the cache, for the next workspace of that view."""
        for view, workspace in self._to_save.items():
            if workspace.engine.is_worth_saving:
                self.cache.put(view, workspace.setup.fingerprint, without_stale(workspace.engine.graph()))
                workspace.engine.unsaved_work = 0

    def continue_from(self, staged: Workspace) -> None:
        """Have the next look at the index start from this workspace, which has the edits that join the commit."""
        staged.engine.unsaved_work += self._to_save[self._view("index")].engine.unsaved_work
        self._to_save[self._view("index")] = staged

    @property
    def git(self) -> Git:
        if not self.has_git:
            import shutil

            reason = f"{self.root} is not in a git repository" if shutil.which("git") else "it is not on PATH"
            raise KnowlintError(f"this needs git, and {reason}")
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
        self.writer.finish_interrupted()
        named = tuple(named)
        if history and self.has_git and self.head:
            begin_difference(self.git, self.head)
            copied_commits.begin_reflog(self.git)
        tree = self._work_tree(named)
        if since is None and not (history and self.has_git):
            return self._saved("files", self.workspace(tree, named=named))

        def base(commit: str | None) -> Base:
            changes = difference(self.git, commit) if commit else Difference(dict.fromkeys(tree.tracked), {})
            return self._base(tree, commit, changes._replace(before=dict.fromkeys(tree.untracked) | changes.before))

        bases = [base(self.head if since is None else self._merge_base(since))]
        parents = [each for each in bases if each.commit == self.head] or [base(self.head)]
        parents = [*parents, *map(base, self._incoming())] if self.head else []
        branch = GitBranch(self.git, bases[0].commit) if since is not None else None
        workspace = self.with_copied_commits(self.workspace(tree, bases, named, parents, branch))
        return self._saved("disk", workspace, partial(_reopen, self.root, self._use_cache, named, since))

    def with_base(self, files: Workspace, base: Base) -> Workspace:
        """Return the work tree, as `on_disk` gives it without history, with a base to judge it against."""
        self.save()
        return self._saved("files", Workspace(files.untracked_tree, files.setup, [base]))

    def with_own_graph(self, name: str, workspace: Workspace) -> Workspace:
        """Return the workspace with a graph that is saved apart, for queries that a check should not have to load."""
        return self._saved(name, workspace)

    def staged(self, named: Iterable[str] = ()) -> Workspace:
        """The index, with the parents of the coming commit as its bases."""
        if self.head:
            begin_difference(self.git, "--cached", self.head)
            copied_commits.begin_reflog(self.git)
        tree = GitTree(self.git, staged_entries(self.git, self.head), self.location)
        if not self.head:
            return self._saved("index", self.workspace(tree, [Base(EmptyTree(), frozenset(tree.entries))], (*named,)))
        parents = [self._staged_base(tree, commit) for commit in (self.head, *self._incoming())]
        bases = parents[: 1 + len(self._named_in("MERGE_HEAD"))]
        if len(bases) == 2:
            bases = [self._with_accepted(*bases), self._with_accepted(*reversed(bases))]
        return self._saved("index", self.with_copied_commits(self.workspace(tree, bases, tuple(named), parents)))

    def staged_after(self, before: str, rebased: Iterable[str] = ()) -> Workspace:
        """The index after a merge or a rebase, with the commit from `before` it as its base.

        `rebased` are the commits that the rebase has replaced.
        """
        tree = GitTree(self.git, staged_entries(self.git, self.head), self.location)
        parents = [self._staged_base(tree, commit) for commit in (self.head or before, *self._incoming())]
        branch = GitBranch(self.git, after_merge=True)
        workspace = self.workspace(tree, [self._staged_base(tree, before)], (), parents, branch)
        return self._saved("index", self.with_copied_commits(workspace, rebased))

    def committed(self, name: str, since: str | None) -> Workspace:
        """A commit, with the one at which it parted from `since` as its base. With no `since`, all of it is new."""
        commit = self._existing_commit(name)
        tree = self.at(commit)
        base = Base(EmptyTree(), frozenset(tree.entries))
        if since:
            start = self._existing_commit(since)
            with suppress(GitError):  # A forced push may share no history with what it replaces.
                start = self.git.text("merge-base", start, commit)
            base = self._base(tree, start, difference(self.git, start, commit))
        parents, branch = [Base(tree, frozenset(), commit=commit)], GitBranch(self.git, base.commit)
        return self._saved("index", self.with_copied_commits(self.workspace(tree, [base], (), parents, branch)))

    def at(self, commit: str) -> GitTree:
        return GitTree(self.git, commit_entries(self.git, commit), self.location)

    def workspace(
        self,
        tree: Tree,
        bases: Sequence[Base] = (),
        named: tuple[str, ...] = (),
        parents: Iterable[Base] | None = None,
        branch: GitBranch | None = None,
    ) -> Workspace:
        """See any tree as knowledge, under the configuration that it holds."""
        config = load_config(tree, lambda: CATALOG.rules, CATALOG.kinds, self.cache)
        branch = branch or (GitBranch(self._git) if self.has_git else None)
        bindings = self.bindings if bases else None
        setup = Setup(config, CATALOG, self.cache, named, _skipped_rules(), self.history, bindings, branch)
        return Workspace(tree, setup, bases, parents)

    @cached_property
    def history(self) -> GitHistory | None:
        return GitHistory(self._git, self.location.common_folder, self.cache) if self.has_git else None

    @cached_property
    def bindings(self) -> BindingStore | None:
        """The record of what anchors were meant for. None without a commit."""
        return BindingStore(self.location, self.history, self.head) if self.history and self.head else None

    @property
    def is_picking(self) -> bool:
        """Whether a cherry-pick is making a commit. A rebase, which picks too, has a hook of its own."""
        is_rebasing = os.path.isdir(os.path.join(self.location.git_folder, "rebase-merge"))
        return not is_rebasing and bool(copied_commits.pseudo_ref(self.git, self.location, "CHERRY_PICK_HEAD"))

    @property
    def has_stash(self) -> bool:
        return bool(copied_commits.stashes(self.git, self.location))

    def record(self, sightings: Iterable["Sighting"]) -> None:
        """Add versions of notes to the record of bindings."""
        if self.bindings:
            self.bindings.add(list(sightings))

    def record_edit(
        self, old: Workspace, new: Workspace, notes: Iterable[str], renames: Mapping[str, str] = {}
    ) -> None:
        """Record what the anchors that an edit respells mean. Call it before the notes are written."""
        notes = [note for note in notes if note in old.files and any(each.ranges for each in references_of(old, note))]
        if notes and old.parents:
            from knowlint.references.history.note_versions import across_edit

            self.record(sighting for note in notes for sighting in across_edit(old, new, note, renames))

    def with_copied_commits(self, workspace: Workspace, rebased: Iterable[str] = ()) -> Workspace:
        """Record the notes of the stashed, picked and undone commits that have appeared since knowlint last ran."""
        if not self.bindings:
            return workspace
        sources, seen = copied_commits.new_sources(self.git, self.location, set(self.bindings.seen_commits))
        for source in dict.fromkeys([*map(copied_commits.Source, rebased), *sources]):
            from knowlint.storage.sightings import in_commit

            with suppress(GitError):  # A partial clone may lack what the commit holds.
                self.record(in_commit(self.git, self.location, workspace, source))
        if seen:
            self.bindings.add_seen_commits(seen)
        return workspace

    def _saved(self, name: str, workspace: Workspace, reopen: Callable[[], Workspace] | None = None) -> Workspace:
        """Return the workspace, set to start from the graph that was saved for this view of the repository."""
        view, setup = self._view(name), workspace.setup

        def in_parallel(checked: Workspace, keys: list[Key]) -> None:
            if self.progress and len(keys) >= _QUERIES_WORTH_A_TRIAL:
                from knowlint.storage.parallel import run_in_parallel

                run_in_parallel(checked, keys, reopen if checked is saved else None, self.progress)

        def earlier() -> Graph:
            graph: Graph | None = self.cache.get(view, setup.fingerprint)
            return graph or self._graph_of_other_view(name, workspace)

        setup = setup._replace(run_in_parallel=in_parallel)
        saved = self._to_save[view] = Workspace(workspace.tree, setup, workspace.bases, workspace.parents, earlier)
        return saved

    def _graph_of_other_view(self, name: str, workspace: Workspace) -> Graph:
        """Spare the first commit what `check` has done already, and the other way round."""
        other = {"index": "disk", "disk": "index"}.get(name)
        graph: Graph | None = self.cache.get(self._view(other), workspace.setup.fingerprint) if other else None
        if not graph:
            return Graph()
        tree = self._work_tree() if other == "disk" else GitTree(self.git, index_entries(self.git), self.location)
        self._to_save[self._view(name)].engine.unsaved_work += len(graph.results)
        return for_other_tree(graph, tree, workspace.untracked_tree)

    def _work_tree(self, named: Iterable[str] = ()) -> "WorkTree":
        from knowlint.storage.work_tree import WorkTree

        homes = [home for format_ in CATALOG.formats for home in format_.homes]
        return WorkTree(self.root, self._git if self.has_git else None, homes, named)

    def _view(self, name: str) -> str:
        """The index and the disk name a file's content in different ways, so each has a graph of its own."""
        return f"graph of the {name} {self.root}"

    def _staged_base(self, tree: Tree, commit: str) -> Base:
        return self._base(tree, commit, difference(self.git, "--cached", commit))

    def _base(self, tree: Tree, commit: str | None, changes: Difference) -> Base:
        earlier = EarlierTree(tree, changes, self.git, self.location)
        return Base(earlier, frozenset(changes.before), changes.renames, commit=commit or "")

    def _incoming(self) -> list[str]:
        """The commits that are being merged, squashed or picked."""
        if merged := self._named_in("MERGE_HEAD"):
            return merged
        squashed = [commit for commit in self._named_in("SQUASH_MSG")[:1] if self.git.commit_id(commit)]
        return squashed + copied_commits.pseudo_ref(self.git, self.location, "CHERRY_PICK_HEAD")

    def _named_in(self, name: str) -> list[str]:
        try:
            with open(os.path.join(self.location.git_folder, name), encoding="ascii", errors="replace") as file:
                return re.findall(r"^(?:commit )?([0-9a-f]{40,64})$", file.read(), re.MULTILINE)
        except FileNotFoundError:
            return []

    def _with_accepted(self, side: Base, other: Base) -> Base:
        try:
            own = difference(self.git, self.git.text("merge-base", side.commit, other.commit), side.commit).before
        except GitError:
            return side
        return side._replace(accepted=side.changed - other.changed - own.keys())

    def _existing_commit(self, name: str) -> str:
        commit = self.git.commit_id(name)
        if not commit:
            raise KnowlintError(f"no commit {name}; {'fetch it first' if self.head else 'nothing is committed yet'}")
        return commit

    def _merge_base(self, since: str) -> str:
        commit = self._existing_commit(since)
        try:
            return self.git.text("merge-base", commit, "HEAD")
        except GitError:
            raise KnowlintError(f"HEAD and {since} have no history in common here; fetch more of it") from None


def _reopen(root: str, use_cache: bool, named: tuple[str, ...], since: str | None) -> Workspace:
    """Open the work tree in a worker that could not be forked. It has no graph, so it hands over all that it uses."""
    workspace = Repository(root, use_cache=use_cache).on_disk(named, since)
    return Workspace(workspace.tree, workspace.setup, workspace.bases, workspace.parents)


def _skipped_rules() -> frozenset[str]:
    names = frozenset(os.environ.get("KNOWLINT_SKIP", "").replace(",", " ").split())
    if names:
        for name in names - CATALOG.rules.keys():
            hint = did_you_mean(name, CATALOG.rules, "`knowlint explain` lists the rules")
            raise KnowlintError(f"KNOWLINT_SKIP names no rule {name}; {hint}")
    return names
