"""Applying edits that were made to the index: to the index itself, and separately to the work tree."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress

from knowlint.errors import RefusedError
from knowlint.repo.disk import to_git
from knowlint.repo.git import Git, GitError
from knowlint.repo.git_tree import FILE, index_entries
from knowlint.repo.repository import Repository
from knowlint.tree.view import FileEdit


def stage(repository: Repository, edits: Collection[FileEdit]) -> list[str]:
    """Put the edits into the commit that is being made. Returns the paths that a sparse checkout leaves out."""
    git = repository.git
    sparse = _update_index(git, edits, {})
    # `git commit PATH` builds the commit in an index of its own. The real one waits in index.lock, which git renames
    # if the commit goes through and deletes if not. Without the same edits there, the files would show as changed.
    waiting = os.path.join(repository.location.git_folder, "index.lock")
    if os.path.basename(os.environ.get("GIT_INDEX_FILE", "")).startswith("next-index-") and os.path.exists(waiting):
        environment = {"GIT_INDEX_FILE": waiting}
        entries = index_entries(git, environment)
        staged = {edit.path: git.blob(entries[edit.path][7:]) if edit.path in entries else None for edit in edits}
        _update_index(
            git, [found for edit in edits if (found := _rebased(repository, edit, staged[edit.path]))], environment
        )
    return sparse


def carry_to_work_tree(repository: Repository, edits: Collection[FileEdit]) -> list[str]:
    """Make the same edits on disk, keeping what is unstaged. Returns the paths at which the two could not be joined."""
    carried, left = [], []
    with repository.writer.locked():
        for edit in edits:
            rebased = None
            with suppress(RefusedError):
                rebased = _rebased(repository, edit, repository.writer.read(edit.path))
            if not rebased:
                left.append(edit.path)
            elif rebased.before != rebased.after:
                carried.append(rebased)
        repository.writer.apply(carried)
    return left


def _update_index(git: Git, edits: Collection[FileEdit], environment: Mapping[str, str]) -> list[str]:
    if not edits:
        return []
    listed = git.fields(
        "--literal-pathspecs",
        "ls-files",
        "--stage",
        "-t",
        "-z",
        "--",
        *(edit.path for edit in edits),
        environment=environment,
    )
    old = {path: entry.split() for entry, _, path in (row[2:].partition("\t") for row in listed)}
    ids = {
        data: git.run("hash-object", "-w", "--stdin", stdin=data).decode().strip()
        for data in {edit.after for edit in edits}
        if data is not None
    }
    rows = []
    for path, _, after, _ in edits:
        if after is not None:
            rows.append(f"{old[path][0] if path in old else FILE} {ids[after]}\t{path}\0")
        elif path in old:
            rows.append(f"0 {old[path][1]}\t{path}\0")
    git.run("update-index", "-z", "--index-info", stdin=to_git("".join(rows)), environment=environment)
    # A new entry has lost this mark, without which git takes a file that is not checked out for a deleted one.
    marked = {row.partition("\t")[2] for row in listed if row[0] == "S"}
    if sparse := [edit.path for edit in edits if edit.path in marked and edit.after is not None]:
        git.run("update-index", "--skip-worktree", "--", *sparse, environment=environment)
    return sparse


def _rebased(repository: Repository, edit: FileEdit, current: bytes | None) -> FileEdit | None:
    """The same edit, made to `current`. None if `current` has changes that stand in its way."""
    path, before, after, _ = edit
    if current in (before, after):
        return FileEdit(path, current, after)
    if current is None or before is None:
        return None
    # A checkout may have turned LF into CRLF, which is no edit of the user's.
    is_converted = b"\r\n" in current and b"\r\n" not in before
    ours = current.replace(b"\r\n", b"\n") if is_converted else current
    if after is None:
        return FileEdit(path, current, None) if ours == before else None
    merged = after if ours in (before, after) else _merge(repository.git, before, ours, after)
    return (
        None if merged is None else FileEdit(path, current, merged.replace(b"\n", b"\r\n") if is_converted else merged)
    )


def _merge(git: Git, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        names = [os.path.join(folder, name) for name in ("base", "ours", "theirs")]
        for name, data in zip(names, (base, ours, theirs), strict=True):
            with open(name, "wb") as file:
                file.write(data)
        with suppress(GitError):  # As for binary content.
            merged, is_clean = git.merge_files(names)
            return merged if is_clean else None
    return None
