"""Recording a batch, correcting an entity and pruning, with a copy of the pruned records that git does not hold."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal

from knowlint import clock
from knowlint.api.transaction import Folder, Transaction, transaction
from knowlint.errors import KnowlintError, RefusedError
from knowlint.formats.knowledge_layer import corrections, files, pruning
from knowlint.formats.knowledge_layer.project import SOURCES
from knowlint.formats.knowledge_layer.recording.batch import read_batch
from knowlint.formats.knowledge_layer.recording.notepads import create_notepads
from knowlint.formats.knowledge_layer.recording.record import apply_batch, is_repeat
from knowlint.formats.knowledge_layer.results import Outcome, Pruned, Report
from knowlint.formats.knowledge_layer.service.projects import open_project, require_files
from knowlint.formats.knowledge_layer.store import Removal, Store
from knowlint.model.document import Document
from knowlint.storage.other_branches import OtherBranches
from knowlint.text.json_edit import one_line
from knowlint.text.secrets import mask
from knowlint.text.source import Source
from knowlint.text.values import normalized
from knowlint.tree.paths import name_of
from knowlint.tree.view import FileEdit, UnreadableError

Correction = Literal["merge", "split", "rename", "remove", "state"]

_VALUES = {
    "merge": "the entity to merge it into",
    "split": "the alias to take off",
    "rename": "the new name",
    "remove": "",
    "state": "the state",
}
_BATCH_KINDS = {
    "extracted_entities": "entity",
    "extracted_relationships": "relationship",
    "patterns": "pattern",
    "false_positives": "pattern",
    "action_feedback": "pattern",
    "events": "event",
}
"""The kind that a role must be granted for each key of a batch. Any other key is of the kind `note`."""


def record(
    batch: Mapping[str, Any] | bytes, *, project: str | None = None, root: Folder = ".", dry_run: bool = False
) -> Report:
    """Apply a batch, given as data or as JSON, to a project: all of it or nothing. Then prune and regenerate."""
    try:
        data = batch if isinstance(batch, bytes) else json.dumps(dict(batch), indent=1).encode()
    except (TypeError, ValueError) as error:
        raise RefusedError(f"the batch is not JSON data: {error}") from None
    return record_file(data, "batch", project, root, dry_run=dry_run)


def record_file(data: bytes, name: str, project: str | None, root: Folder, *, dry_run: bool) -> Report:
    """Apply a batch in JSON. `name` is what an error calls it."""
    with transaction(root, writes=not dry_run) as current:
        found = open_project(current, project, create=True)
        store = Store(found, clock.now(), OtherBranches(current.repository).versions)
        batch = read_batch(data, name, current.workspace.config)
        repeated = is_repeat(store, batch)
        outcomes = [] if repeated else apply_batch(store, batch)
        _require_grants(current, store, batch)
        if repeated:
            return Report(store.project.name, [], [], [], repeated=True)
        create_notepads(store)
        pruning.prune(store)
        return _write(current, store, outcomes)


def correct(
    action: Correction,
    entity: str,
    value: str | None = None,
    *,
    reason: str = "",
    since: str | None = None,
    project: str | None = None,
    root: Folder = ".",
    dry_run: bool = False,
) -> Report:
    """Correct an entity, given by its id, name or alias. Events stay as they are, and are still found.

    `value` is the entity to `merge` it into, the alias to `split` off, the name to `rename` it to, or its `state`,
    which holds from `since`. `remove` takes none.
    """
    if action not in _VALUES:
        raise KnowlintError(f"no correction {action}; there are {', '.join(_VALUES)}")
    value, reason = (mask(" ".join(normalized(text).split())) for text in (value or "", reason))
    if bool(value) != bool(_VALUES[action]):
        raise KnowlintError(f"{action} needs {_VALUES[action] or 'nothing but the entity'}")
    if since is not None and action != "state":
        raise KnowlintError("only a state has a time since which it holds")
    with transaction(root, writes=not dry_run) as current:
        found = open_project(current, project)
        require_files(current, found, "write", files.ENTITIES)
        store = Store(found, clock.now(), OtherBranches(current.repository).versions)
        if action == "state":
            outcomes = list(corrections.set_state(store, entity, value, reason, since))
        elif action == "remove":
            outcomes = corrections.remove(store, entity, reason)
        else:
            change = {"merge": corrections.merge, "split": corrections.split, "rename": corrections.rename}[action]
            outcomes = list(change(store, entity, value))
        return _write(current, store, outcomes)


def prune(*, project: str | None = None, root: Folder = ".", dry_run: bool = False) -> Report:
    """Remove what is too old or over a limit, and regenerate."""
    with transaction(root, writes=not dry_run) as current:
        found = open_project(current, project)
        require_files(current, found, "write", *SOURCES)
        store = Store(found, clock.now(), OtherBranches(current.repository).versions)
        pruning.prune(store)
        return _write(current, store, [])


def _require_grants(current: Transaction, store: Store, batch: Mapping[str, Any]) -> None:
    """Require a grant for each kind in a batch. What follows from it needs none: `last_seen`, indexes, pruning."""
    months = {event.get("ts", store.stamp)[:7] for event in batch.get("events", ())}
    paths = {
        "entity": [store.entities.path],
        "relationship": [store.relationships.path],
        "pattern": [store.patterns.path],
        "event": [store.log(month).path for month in sorted(months)],
        "note": list(store.notes if batch.get("urgent_actions") or batch.get("problems") else ()),
    }
    if not paths["note"] or any(batch.get(key) for key in ("summary", "cursors", "cache")):
        paths["note"].append(store.state.path)
    kinds = {_BATCH_KINDS.get(key, "note") for key, value in batch.items() if value}
    if batch.get("false_positives") and any(each.path == store.entities.path for each in store.removals):
        kinds.add("entity")
    for kind in sorted(kinds) or ["note"]:
        for path in paths[kind]:
            current.require("write", kind, path)


def _write(current: Transaction, store: Store, outcomes: list[Outcome]) -> Report:
    """Keep the copy, and write."""
    edits = store.edits()
    copy_path, copy_edits = _keep_copy(current, store)
    current.write(edits + copy_edits)
    shown = {path for path in {each.path for each in store.removals} if current.is_visible(path)}
    pruned = [Pruned(each.path, each.what, each.why) for each in store.removals if each.path in shown]
    return Report(store.project.name, outcomes, pruned, [edit.path for edit in edits], copy_path)


def _keep_copy(current: Transaction, store: Store) -> tuple[str | None, list[FileEdit]]:
    """Keep the pruned records that git does not hold, and return where, if there are any.

    They go beside git's own data. Without git they go in the project's folder, by the edit that is returned.
    """
    repository, project, name = current.repository, store.project.folder, f"{store.today}.jsonl"
    lines = "".join(
        one_line({"pruned_at": store.stamp, "path": removal.path, "what": removal.what, "record": record}) + "\n"
        for removal, record in _uncommitted(current, store.removals)
    )
    if not lines:
        return None, []
    if not repository.has_git:
        path = f"{project}/pruned/{name}"
        before = repository.writer.read(path)
        return path, [FileEdit(path, before, Source((before or b"").decode(errors="replace")).appended(lines))]
    path = os.path.join(repository.location.common_folder, "knowlint-pruned", name_of(project), name)
    if current.writes:
        _append_durably(path, lines)
    return path, []


def _append_durably(path: str, lines: str) -> None:
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "ab") as file:
            # A kill may have cut off the last line of an earlier copy.
            file.write(b"\n" * bool(file.tell()) + lines.encode())
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise KnowlintError(f"cannot keep a copy in {path}: {error.strerror}; nothing was changed") from None


def _uncommitted(current: Transaction, removals: list[Removal]) -> Iterator[tuple[Removal, Any]]:
    committed = {path: _committed_records(current, path) for path in {removal.path for removal in removals}}
    for removal in removals:
        yield from ((removal, record) for record in removal.records if _key(record) not in committed[removal.path])


def _committed_records(current: Transaction, path: str) -> set[str]:
    repository, workspace, data = current.repository, current.workspace, b""
    if repository.has_git and repository.head:
        with suppress(UnreadableError):
            data = repository.git.blob(f"{repository.head}:{path}")
    return set(map(_key, _objects(Document(path, data, workspace.kind(path), workspace.config).value)))


def _objects(value: Any) -> Iterator[Any]:
    """Yield every JSON object in a value, at any depth."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _objects(item)


def _key(record: Any) -> str:
    return json.dumps(record, sort_keys=True)
