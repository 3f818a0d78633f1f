"""Regenerating the files that are derived from others."""

from collections.abc import Sequence
from typing import NamedTuple

from knowlint.api.transaction import Folder, transaction
from knowlint.engine.fixes import generate
from knowlint.results import FileChange


class Synced(NamedTuple):
    changes: list[FileChange]
    problems: list[str]
    """Why something could not be generated."""
    warnings: Sequence[str] = ()
    """The files that an index takes over a limit."""


def sync(root: Folder = ".", *, dry_run: bool = False) -> Synced:
    with transaction(root, writes=not dry_run, ignores_role=True) as current:
        generated = generate(current.workspace)
        edits = generated.overdue if dry_run else generated.edits
        current.write(edits)
    return Synced([FileChange(edit.path, edit.action) for edit in edits], generated.obstacles, generated.warnings)
