"""Choosing how three versions of a file merge."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from knowlint.anchors.reference import Reference
from knowlint.engine.document import Document
from knowlint.engine.kind import Policy, Syntax
from knowlint.engine.meanings import Meanings
from knowlint.engine.merge import Merged, Versions
from knowlint.engine.merge.logs import merge_log
from knowlint.engine.merge.markers import with_markers
from knowlint.engine.merge.notes import IsMechanical, merge_note
from knowlint.engine.origins import Origins
from knowlint.engine.workspace import Workspace
from knowlint.formats import facets
from knowlint.repo.repository import Repository
from knowlint.text.source import Splice
from knowlint.tree.view import MAX_FILE_BYTES, FileEdit


def merge_versions(repository: Repository, files: Sequence[str], path: str, marker_size: int) -> tuple[bytes, bool]:
    """The merged content, and whether it is free of conflicts. `files` hold the base, ours and theirs."""
    contents = [Path(file).read_bytes() for file in files]
    by_lines = repository.git.merge_files(files, marker_size)
    # With the file in place, discovery says what it is.
    workspace = repository.on_disk(history=False).edited([FileEdit(path, None, contents[1])])
    if path not in workspace.files or max(map(len, contents)) > MAX_FILE_BYTES:
        return by_lines
    versions = Versions(*(Document(path, data, workspace.kind(path), workspace.config) for data in contents))
    renumbering = _Renumbering(repository, workspace, versions)
    merged = merge_by_kind(versions, renumbering.is_mechanical, is_clean_by_lines=by_lines[1])
    if not merged:
        return by_lines
    whole = Splice(0, len(versions.ours.text), with_markers(merged, marker_size))
    return versions.ours.source.spliced([whole]), merged.ours == merged.theirs


def merge_by_kind(versions: Versions, is_mechanical: IsMechanical, *, is_clean_by_lines: bool) -> Merged | None:
    kind, formats = versions.ours.kind, facets("merging")
    for facet in formats:
        if merger := getattr(facet, "MERGERS", {}).get(kind.name):
            merged: Merged | None = merger(versions)
            return merged
    if kind.syntax is Syntax.JSONL and (kind.policy in (Policy.APPEND_ONLY, Policy.SEALED) or kind.is_transcript):
        return merge_log(versions)
    if is_clean_by_lines or kind.syntax is Syntax.OPAQUE:
        return None
    has_entries = any(kind.name in getattr(facet, "ENTRY_KINDS", ()) for facet in formats)
    return merge_note(versions, is_mechanical, has_entries=has_entries)


class _Renumbering:
    """Git gives a driver three contents and no commits, so each is sought in history."""

    def __init__(self, repository: Repository, workspace: Workspace, versions: Versions) -> None:
        self._git, self._workspace, self._versions = repository.git, workspace, versions
        self._commit = cache(self._find_commit)

    def is_mechanical(self, side: int, old: Reference, new: Reference) -> bool:
        """Whether the base's anchor, followed to the side's commit, is at the lines that the side's names."""
        was, now = self._commit(0), self._commit(side)
        if not was or not now:
            return True  # A base that git has made up from several has no commit to ask.
        followed = self._lines(was, old, now)
        return followed is not None and followed == self._lines(now, new, now)

    def _lines(self, commit: str, reference: Reference, later: str) -> list[object] | None:
        workspace, history, note = self._workspace, self._workspace.setup.history, self._versions.ours
        if not history:
            return None
        origins = workspace.derive(Origins, history, commit)
        marks = origins.marks(commit, note.path, note.kind) or []
        pairs = zip(marks, origins.of(note.path, note.kind), strict=True)
        meanings = workspace.derive(Meanings, history, later)
        found = [meanings.of(note.path, origin) for mark, origin in pairs if mark.reference.start == reference.start]
        return [meaning.now for meaning in found if meaning and meaning.now] or None

    def _find_commit(self, version: int) -> str | None:
        history, document = self._workspace.setup.history, self._versions[version]
        file_id = self._git.run("hash-object", "--stdin", stdin=document.bytes).decode().strip()
        return history.commit_with(document.path, file_id) if history else None
