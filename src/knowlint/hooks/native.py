"""The hooks that `knowlint init` installs."""

import sys
from collections.abc import Sequence

from knowlint.engine.baseline import brought_in
from knowlint.hooks.gate import additions, describe, judge
from knowlint.output.console import Console, printable
from knowlint.repo.repository import Repository
from knowlint.repo.staging import carry_to_work_tree, stage
from knowlint.tree.view import FileEdit


def pre_commit(repository: Repository, console: Console, arguments: list[str]) -> int:
    """Judge the commit as it would be with its generated files, and only then add them."""
    staged = repository.staged()
    edits = additions(console, staged)
    final = staged.edited(edits)
    if not judge(console, final, brought_in(final)):
        return 1
    repository.will_write(staged, final, edits)
    _join(repository, console, edits)
    return 0


def post_merge(repository: Repository, console: Console, arguments: list[str]) -> int:
    return _catch_up(repository, console, "HEAD" if arguments[:1] == ["1"] else "ORIG_HEAD")


def post_rewrite(repository: Repository, console: Console, arguments: list[str]) -> int:
    """After an amend there is nothing to do: that ran the pre-commit hook."""
    pairs = [line.split() for line in sys.stdin.read().splitlines() if line] if arguments[:1] == ["rebase"] else []
    return _catch_up(repository, console, pairs[-1][0], [pair[1] for pair in pairs]) if pairs else 0


def _catch_up(repository: Repository, console: Console, before: str, rebased: Sequence[str] = ()) -> int:
    """A merge or a rebase makes commits without the pre-commit hook. Making another is left to the user."""
    commit = repository.git.commit_id(before)
    if commit and (edits := additions(console, staged := repository.staged_after(commit, rebased))):
        if not rebased:  # A rebase has changed what HEAD's anchors mean, so they must not be followed from there.
            repository.will_write(staged, staged.edited(edits), edits)
        _join(repository, console, edits)
        console.print('knowlint: these are staged. Run: git commit -m "Bring knowledge files up to date"')
    return 0


def _join(repository: Repository, console: Console, edits: list[FileEdit]) -> None:
    if not edits:
        return
    left = carry_to_work_tree(repository, edits)
    sparse = stage(repository, edits)
    for edit in edits:
        console.print(f"knowlint: {describe(edit)}")
    for path in (path for path in left if path not in sparse):
        console.print(f"knowlint: {printable(path)} has unstaged edits, so its copy on disk was left as it is")
