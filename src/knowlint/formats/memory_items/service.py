"""The memory store's operations: add, ingest, promote, evidence and snapshot, and list and show."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from knowlint import clock
from knowlint.api.privacy import strictness_of
from knowlint.api.telemetry import span
from knowlint.api.transaction import Folder, Transaction, require_valid, transaction
from knowlint.errors import KnowlintError, RefusedError
from knowlint.formats.memory_items import adding, capture
from knowlint.formats.memory_items.additions import Additions, Author
from knowlint.formats.memory_items.files import places_of
from knowlint.formats.memory_items.ingesting import Ingestion
from knowlint.formats.memory_items.items import Item, linked_ids, require_kind
from knowlint.formats.memory_items.promotion import Promotion
from knowlint.formats.memory_items.results import ItemDetails, Quarantined, Written
from knowlint.formats.memory_items.screening import screen_for_reading
from knowlint.formats.memory_items.store import Store
from knowlint.git.blame import line_times
from knowlint.git.disk import Disk
from knowlint.git.process import Git
from knowlint.notices import notify
from knowlint.results import FileChange
from knowlint.search.indexing import Progress, no_progress
from knowlint.storage.inputs import read_file, read_inputs
from knowlint.storage.local_records import quarantine, quarantine_path
from knowlint.storage.work_tree import WorkTree
from knowlint.text.personal import mask_personal
from knowlint.text.secrets import mask
from knowlint.text.times import instant
from knowlint.text.values import get_text
from knowlint.tree.inputs import Input, Skipped


def add(fields: Item, root: Folder = ".", *, dry_run: bool = False) -> Written:
    """Add one item, from any of an item's own fields. Its id, hash and ledger record are made here."""
    return _write(root, "add", dry_run, lambda additions: adding.add(additions, fields))


def ingest(
    sources: Iterable[str],
    root: Folder = ".",
    kind: str | None = None,
    progress: Progress = no_progress,
    *,
    dry_run: bool = False,
) -> Written:
    """Import from sources: a file or folder anywhere, an HTTP URL or `-`. A server must check those of its clients."""
    if kind:
        require_kind(kind)
    # The inputs are read before the lock is taken, since a pipe or a server may be slow.
    with transaction(root) as current:
        found = list(_read_sources(current, sources))
        committed_at = partial(_line_times, current.repository.root if current.repository.has_git else None)
    inputs = [each for each in found if isinstance(each, Input)]
    skipped, known = [each for each in found if isinstance(each, Skipped)], 0

    def take_inputs(additions: Additions) -> None:
        nonlocal known
        ingestion = Ingestion(additions, kind, committed_at)
        with span("m5.normalize", kind=kind) as attributes:
            for given in progress(inputs, "Ingesting file"):
                ingestion.take(given)
            attributes["bytes"] = sum(len(given.data) for given in inputs)
            attributes |= {"items": len(additions.items), "pii.present": bool(additions.personal)}
        known = ingestion.known
        skipped.extend(each._replace(reason=mask_personal(mask(each.reason))) for each in ingestion.skipped)

    written = _write(root, "ingest", dry_run, take_inputs)
    return written._replace(known=known, skipped=sorted(skipped, key=lambda each: (each.source, each.line or 0)))


def promote(
    ids: Sequence[str] | None,
    root: Folder = ".",
    approve: bool = False,
    record: Item | None = None,
    *,
    dry_run: bool = False,
) -> Written:
    """Promote the items named, or with None all that are ready. `record` has fields for a decision's ledger record."""

    def promote_each(additions: Additions) -> None:
        promotion = Promotion(additions)
        for name in promotion.ready() if ids is None else ids:
            promotion.promote(name, approve, record or {})

    return _write(root, "promote", dry_run, promote_each)


def evidence(
    source: str, root: Folder = ".", name: str | None = None, label: str | None = None, *, dry_run: bool = False
) -> Written:
    """Copy a file, or standard input for `-`, into the evidence folder."""
    with transaction(root) as current:
        current.require_input(source)
        given = read_file(source, current.repository.root)
    if isinstance(given, Skipped):
        raise KnowlintError(f"cannot keep {given.source}: {given.reason}")
    return _write(root, "evidence", dry_run, lambda additions: capture.keep_evidence(additions, given, name, label))


def snapshot(root: Folder = ".", *, dry_run: bool = False) -> Written:
    """Record which items exist, with the hashes of their evidence."""
    return _write(root, "snapshot", dry_run, capture.take_snapshot)


def list_items(
    root: Folder = ".", *, kinds: Collection[str] = (), statuses: Collection[str] = (), superseded: bool = False
) -> list[Item]:
    """List the items that the role may read, newest first. Only with `superseded` do old versions count."""
    with _reading(root) as (current, items):
        replaced = set() if superseded else {old for _, item in items for old in linked_ids(item, "supersedes")}
        found = [
            item
            for path, item in reversed(items)
            if get_text(item, "id") not in replaced and current.role.allows("read", get_text(item, "kind"), path)
            if (not kinds or item.get("kind") in kinds) and (not statuses or item.get("status") in statuses)
        ]
        screen = screen_for_reading(strictness_of(current.workspace.config))
    return sorted(map(screen.record, found), key=lambda item: -(instant(item.get("ts")) or 0))


def show(name: str, root: Folder = ".") -> ItemDetails:
    """Give one item, by its id, with those that replace or contradict it."""
    with _reading(root) as (current, items):
        path, item = next((each for each in items if get_text(each[1], "id").upper() == name.upper()), ("", None))
        if not item:
            raise RefusedError(f"no item {name}; `knowlint memory list` shows the ids")
        current.require("read", get_text(item, "kind"), path)
        screen = screen_for_reading(strictness_of(current.workspace.config))

    def linking(key: str) -> list[str]:
        return [get_text(other, "id") for _, other in items if item["id"] in linked_ids(other, key)]

    return ItemDetails(screen.record(item), path, linking("supersedes"), linking("refutes"))


@contextmanager
def _reading(root: Folder) -> Iterator[tuple[Transaction, list[tuple[str, Item]]]]:
    with transaction(root) as current:
        require_valid(current.workspace.config)
        current.include(_store_files(current))
        store = Store(current.workspace)
        items = list(store.all_items())
        notify(notice for notices in store.unreadable.values() for notice in notices)
        yield current, items


def _line_times(root: str | None, path: str) -> dict[int, str]:
    return line_times(Git(root), path) if root and "://" not in path else {}


def _read_sources(current: Transaction, sources: Iterable[str]) -> Iterator[Input | Skipped]:
    """A file that is hidden from the role is refused if it is named, and passed over in silence in a folder."""
    own = Store(current.workspace).own_files()
    for source in sources:
        current.require_input(source)
        found = list(read_inputs(source, current.repository.root, current.workspace.tree))
        # What is not in the repository is named by a URL, or `-`.
        inside = {each[0] for each in found if each[0] != "-" and "://" not in each[0]}
        if current.role.name:
            current.include(each.name for each in found if isinstance(each, Input) and each.name in inside)
        for each in found:
            if each[0] not in inside or current.may("read", each[0]):
                yield Skipped(each[0], "it is part of the store") if each[0] in own else each


def _write(root: Folder, action: str, dry_run: bool, fill: Callable[[Additions], None]) -> Written:
    """Make one write to the store, of whatever `fill` adds."""
    with transaction(root, writes=not dry_run) as current:
        config = current.workspace.config
        require_valid(config)
        current.include(_store_files(current))
        store = Store(current.workspace)
        author = Author(current.role.name, current.require, strictness_of(config), clock.now())
        additions = Additions(store, author, action)
        name = "m5.snapshot" if action == "snapshot" else "m5.ingest"
        state = current.repository.location.state_folder
        with span(name, additions.run_id, state_folder="" if dry_run else state) as attributes:
            try:
                fill(additions)
                held = {quarantine_path(state, each.name): each for each in additions.held}
                # What is in quarantine already is reported again, but is no new write.
                additions.held = [each for path, each in held.items() if not os.path.exists(path)]
                edits = additions.edits()
            finally:
                notify(notice for notices in store.unreadable.values() for notice in notices)
            if current.writes:
                for path, each in held.items():
                    quarantine(path, each.draft)
            current.write(edits)
            attributes |= {
                "kind": ",".join(sorted({item["kind"] for item in additions.items})) or "none",
                "bytes": sum(len(edit.after or b"") - len(edit.before or b"") for edit in edits),
                "items": len(additions.items),
                "pii.present": bool(additions.personal),
            }
    quarantined = [Quarantined(path, each.reasons) for path, each in held.items()]
    changes = [FileChange(edit.path, edit.action) for edit in edits]
    return Written(additions.items, [edit.path for edit in edits], changes, sorted(additions.masked), quarantined)


def _store_files(current: Transaction) -> Iterator[str]:
    """List the store's files on disk, even where git ignores them, so that none is taken to be absent."""
    disk = Disk(current.repository.root)
    for place in places_of(current.workspace.config).values():
        if disk.is_plain_folder(place) and os.path.isdir(disk.path(place)):
            yield from (f"{place}/{path}" for path in WorkTree(disk.path(place), None, ()).paths)
        elif os.path.isfile(disk.path(place)):
            yield place
