"""The hooks for pre-commit and prek. They never stage: that would cost a user their unstaged work there."""

import os

from knowlint.engine.check import check
from knowlint.engine.fixes import generate
from knowlint.engine.new_findings import new_findings
from knowlint.engine.workspace import Workspace
from knowlint.git.disk import from_os
from knowlint.hooks.gate import additions, describe, judge
from knowlint.output.console import Console, printable
from knowlint.storage.repository import Repository
from knowlint.storage.staging import carry_to_work_tree


def check_files(repository: Repository, console: Console, arguments: list[str]) -> int:
    # For a push that includes the first commit, the framework names only the branch.
    if pushed := os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH"):
        since = os.environ.get("PRE_COMMIT_FROM_REF")
        workspace = repository.committed(pushed, since)
        passes = judge(console, workspace, new_findings(workspace), ["--since", since] if since else [])
    elif staged := _commit_in_progress(repository, arguments):
        passes = judge(console, staged, new_findings(staged), ["--staged"])
    else:
        workspace, files = repository.on_disk(), set(map(from_os, arguments))
        findings = [
            each for each in check(workspace, files) if each.path in files or each.path not in workspace.tree.paths
        ]
        passes = judge(console, workspace, findings, paths=files)
    return 0 if passes else 1


def sync_files(repository: Repository, console: Console, arguments: list[str]) -> int:
    left: list[str] = []
    if staged := _commit_in_progress(repository, arguments):
        edits = additions(console, staged)
        repository.record_edit(staged, staged.edited(edits), [edit.path for edit in edits])
        left = carry_to_work_tree(repository, edits) if edits else []
    else:
        with repository.writer.locked():
            workspace = repository.on_disk(history=False)
            edits = [edit for edit in generate(workspace).overdue if not workspace.tree.is_ignored(edit.path)]
            repository.writer.apply(edits)
    for edit in edits:
        console.print(
            f"{printable(edit.path)} is out of date, and has other edits" if edit.path in left else describe(edit)
        )
    if edits:
        console.print("Add these files with `git add`, and commit again.")
    return 1 if edits else 0


def _commit_in_progress(repository: Repository, files: list[str]) -> Workspace | None:
    """The framework does not say whether this is a commit or `--all-files`; only the latter names unstaged files."""
    staged = repository.staged()
    changed = {path for base in staged.bases for path in base.changed}
    return staged if len(staged.bases) > 1 or changed.issuperset(map(from_os, files)) else None
