"""A quick proof that no anchor from a log to a file can have drifted. Following one would parse the whole log."""

from contextlib import closing

from knowlint.engine.history import History
from knowlint.engine.kind import Policy
from knowlint.engine.workspace import Workspace


def is_steady(workspace: Workspace, note: str, target: str) -> bool:
    """True only if the log is not committed yet, or the target has had one content for as long as the log has been."""
    history = workspace.setup.history
    if not history or not workspace.sources:
        return True
    if workspace.kind(note).policy is not Policy.APPEND_ONLY or len(workspace.sources) > 1:
        return False
    (base,) = workspace.sources
    if note in base.changed and not history.file_id(base.commit, note):
        return note not in base.renames.values()
    return target not in base.changed and workspace.setup.memo.remember(
        f"steady {note} {target}", base.commit, lambda: _never_changed(history, base.commit, note, target)
    )


def _never_changed(history: History, tip: str, note: str, target: str) -> bool:
    is_created = False
    with closing(history.first_parents(tip, [note, target])) as commits:
        for commit in (each for each in commits if each.touched & {note, target}):
            # What a merge brings in may have been written against another version.
            if len(commit.parents) > 1:
                return False
            parent = commit.parents[0] if commit.parents else None
            if target in commit.touched:
                if is_created or (parent and history.file_id(parent, target)):
                    return False
                is_created = True
            if note in commit.touched and not (parent and history.file_id(parent, note)):
                return not parent or note not in history.changes(parent, commit.id).renames.values()
    return False
