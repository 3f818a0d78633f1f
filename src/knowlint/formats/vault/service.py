"""The operations on a vault.

`root` is any folder of the repository. A note's `path` is absolute, or from that folder, the repository's root or its
vault. Paths in results are from the repository's root.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from knowlint.api.transaction import Folder, Transaction, transaction
from knowlint.clock import now
from knowlint.engine.discovery import VENDORED
from knowlint.engine.unreadable import unreadable_files
from knowlint.errors import KnowlintError, RefusedError
from knowlint.formats.vault import update as note_edits
from knowlint.formats.vault.executor import Approval, execute, execute_one
from knowlint.formats.vault.files import LAYERS, vaults
from knowlint.formats.vault.graph import inbound_counts, links_of
from knowlint.formats.vault.judge import judge, lacks_confidence
from knowlint.formats.vault.notes import Note, all_notes, find_file, note_at, unreadable_notes, with_all_markdown
from knowlint.formats.vault.permissions import movable_note
from knowlint.formats.vault.results import (
    STALE_DAYS,
    Directive,
    Execution,
    Judgement,
    Links,
    Move,
    Reading,
    Update,
    VaultStatus,
)
from knowlint.formats.vault.status import statuses
from knowlint.git.disk import Disk, from_os
from knowlint.model.schema import Schema, load_bundled
from knowlint.notices import Notice, notify
from knowlint.results import json_key
from knowlint.storage.repository import Repository
from knowlint.text.encoding import decode_input
from knowlint.text.json_file import JsonFile
from knowlint.tree.paths import folder_of, join, name_of
from knowlint.tree.view import FileEdit

_UNRATED = "a note from layer 3 needs a `confidence` in layer 2, and this one has none; set it to a number from 0 to 1"


def exists(root: Folder) -> bool:
    """Whether the repository has a vault. Without one, every other operation is an error."""
    with transaction(root) as current:
        _prepare(current)
        return bool(vaults(current.workspace.tree))


def status(root: Folder, *, stale_days: int = STALE_DAYS) -> list[VaultStatus]:
    """For each vault, count the notes of each layer and list the stale ones."""
    with _open(root) as current:
        return statuses(vaults(current.workspace.tree), _readable_notes(current), now(), stale_days)


def reflect(root: Folder) -> Judgement:
    """List the moves that are due, and what a person might delete or merge. Nothing is changed."""
    with _open(root) as current:
        return judge(_readable_notes(current), inbound_counts(current.workspace), now())


def organize(
    root: Folder,
    directives: Collection[Directive],
    *,
    yes: bool = False,
    approved: Iterable[str] = (),
    dry_run: bool = False,
) -> Execution:
    """Carry out the directives that still hold and are approved: by `yes` if they are sure, or each by its path."""
    with _open(root, writes=not dry_run) as current:
        # The path of a directive is always from the root, and its note may be gone.
        named = {directive.path for directive in directives}
        paths = {path if path in named else _find(current, path) for path in approved}
        if unknown := sorted(paths - named):
            raise RefusedError(f"{unknown[0]} was approved, but there is no directive for it")
        (moved, skipped), edits = execute(current.workspace, directives, Approval(yes, paths), now())
        for skip in skipped:
            current.require("read", "note", skip.path)
        moved = [_permitted(current, each) for each in moved]
        current.write(edits)
        return Execution(moved, [skip._replace(reason=current.redacted(skip.reason)) for skip in skipped])


def move(
    root: Folder,
    path: str,
    layer: int,
    *,
    approved: bool = False,
    moves_made: int = 0,
    needs_confidence: bool = False,
    dry_run: bool = False,
) -> Move:
    """Move one note to another layer. If its confidence is under `SURE`, a person must have `approved` this move.

    A caller that moves several notes in one run passes how many it has moved so far, and is held to `MAX_MOVES`.
    A note that goes from layer 3 to 2 with no `confidence` gets a warning, or with `needs_confidence` is refused.
    """
    with _open(root, writes=not dry_run) as current:
        path = _find(current, path)
        current.require("write", "note", path)
        is_unrated = lacks_confidence(movable_note(current.workspace, path, layer), layer)
        if is_unrated and needs_confidence:
            raise RefusedError(f"{path} was not moved: {_UNRATED}")
        approval = Approval(of_sure=True, paths=[path] if approved else [])
        planned = execute_one(current.workspace, path, layer, approval, now(), moves_made)
        moved = _permitted(current, planned.move)
        current.write(planned.edits)
        if is_unrated:
            notify([Notice.about(moved.new_path, f"warning: {moved.new_path}: {_UNRATED}")])
    return moved


def read(root: Folder, path: str, *, dry_run: bool = False) -> Reading:
    """Read a note. In layers 2 to 4 the access is counted, which needs no grant to write."""
    with _open(root, writes=not dry_run) as current:
        path = _find(current, path)
        current.require_file(path)
        reading, edits = note_edits.read(current.workspace, path)
        if note := note_at(current.workspace, path):
            notify(unreadable_notes(current.workspace, [note]))
        current.write(edits)
    return reading


def update(
    root: Folder,
    path: str,
    fields: Mapping[str, Any] = {},
    *,
    unset: Collection[str] = (),
    body: str | None = None,
    dry_run: bool = False,
) -> Update:
    """Set or remove fields of a note's frontmatter, or replace what follows it. The values are JSON data."""
    with _open(root, writes=not dry_run) as current:
        path = _find(current, path)
        current.require("write", "note", path)
        edits = note_edits.update(current.workspace, path, fields, unset, body, now())
        current.write(edits)
    return Update(path, bool(edits))


def links(root: Folder, path: str) -> Links:
    """List what links to a note, and what it links to."""
    with _open(root) as current:
        notify(unreadable_files(current.workspace, current.workspace.files))
        path = _find(current, path)
        current.require_file(path)
        _, inbound, outbound = links_of(current.workspace, path)
        return Links(
            path,
            [link for link in inbound if current.may("read", link.path)],
            [link for link in outbound if not link.found or current.may("read", link.path)],
        )


def parse_directives(data: bytes, name: str) -> list[Directive]:
    """Read the directives of a saved judgement. `name` is what an error calls it."""
    source, encoding_fault = decode_input(data)
    saved = JsonFile(source.text)
    if fault := encoding_fault or next(iter(saved.faults), None):
        raise KnowlintError(f"{name}:{source.position(fault.start)[0]}: {fault.message}")
    for violation in Schema(load_bundled("vault-directives")).violations(saved.value):
        line = source.position(saved.locate(violation.pointer).value[0])[0]
        raise KnowlintError(f"{name}:{line}: {violation.message}; {violation.hint}")
    keys = [json_key(field, camel_case=True) for field in Directive._fields]
    directives = [Directive(*(each[key] for key in keys)) for each in saved.value["directives"]]
    # JSON Schema takes 2.0 for an integer.
    return [each._replace(from_layer=int(each.from_layer), to_layer=int(each.to_layer)) for each in directives]


@contextmanager
def _open(root: Folder, *, writes: bool = False) -> Iterator[Transaction]:
    with transaction(root, writes=writes) as current:
        _prepare(current)
        if not vaults(current.workspace.tree):
            raise KnowlintError(f"no vault here; a vault is a folder with at least two of {', '.join(LAYERS)}")
        yield current


def _prepare(current: Transaction) -> None:
    """Widen the workspace to all Markdown, and to the empty layers of a new vault."""
    workspace, disk = current.workspace, Disk(current.repository.root)
    if workspace.config.problems:
        # It says which files are frozen, so nothing can be judged without it.
        raise KnowlintError(f"{workspace.config.problems[0].place.path} has an error; `knowlint check` shows it")
    paths = workspace.tree.paths
    homes = {folder_of(folder) for name in LAYERS for folder in paths.folders_named(name)}
    homes.update(_untracked_homes(current.repository))
    layers = (join(home, name) for home in homes.difference(vaults(workspace.tree)) for name in LAYERS)
    empty = (layer for layer in layers if disk.is_plain_folder(layer) and not paths.is_folder(layer))
    # A tree sees a folder only by its files. These are never written.
    placeholders = [FileEdit(f"{layer}/.gitkeep", None, b"") for layer in empty if os.path.isdir(disk.path(layer))]
    current.workspace = with_all_markdown(workspace.edited(placeholders))


def _untracked_homes(repository: Repository) -> Iterator[str]:
    """Find the folders that hold a layer of which git tracks nothing, as they do in a vault without notes."""
    disk, tops = Disk(repository.root), [""]
    if repository.has_git:
        others = repository.git.fields("ls-files", "-z", "--others", "--directory", "--exclude-standard")
        tops = [each.rstrip("/") for each in others if each.endswith("/")]
    for top in tops:
        if name_of(top) in LAYERS:
            yield folder_of(top)
            continue
        for folder, inside, files in os.walk(disk.path(top)):
            home = repository.location.from_root(folder)
            if name_of(home) in VENDORED or (home and ".git" in inside + files):
                inside.clear()
            elif not LAYERS.keys().isdisjoint(inside):
                yield home
            inside[:] = [name for name in inside if not name.startswith(".")]


def _find(current: Transaction, path: str) -> str:
    """Return the file that a caller's path names."""
    if os.path.isabs(path):
        return find_file(current.workspace, current.repository.location.from_root(path))
    return find_file(current.workspace, from_os(path).replace(os.sep, "/"), current.repository.here)


def _readable_notes(current: Transaction) -> list[Note]:
    notes = [note for note in all_notes(current.workspace) if current.may("read", note.path)]
    notify(unreadable_notes(current.workspace, notes))
    return notes


def _permitted(current: Transaction, move: Move) -> Move:
    """Require a grant at both ends of a move. Links are mended in hidden files too, but those are not listed."""
    for path in (move.path, move.new_path):
        current.require("write", "note", path)
    return move._replace(relinked=[path for path in move.relinked if current.is_visible(path)])
