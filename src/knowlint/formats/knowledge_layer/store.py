"""A working copy of one project. Recording and pruning change it freely, and it turns what they did into edits."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from knowlint.engine.fixes import generate
from knowlint.errors import RefusedError
from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.entities import name_key
from knowlint.formats.knowledge_layer.generate import obstacle
from knowlint.formats.knowledge_layer.ids import IdAllocator
from knowlint.formats.knowledge_layer.log_copy import LogCopy
from knowlint.formats.knowledge_layer.names import EntityIndex
from knowlint.formats.knowledge_layer.project import Project
from knowlint.formats.knowledge_layer.registries import true_counts
from knowlint.model.document import Kind
from knowlint.text.json_edit import rewrite
from knowlint.text.json_file import pretty
from knowlint.text.measure import count_bytes
from knowlint.text.source import splice
from knowlint.text.values import get_list, get_object, get_text
from knowlint.tree.view import FileEdit, chain


class Removal(NamedTuple):
    """Records that pruning has taken out, and why."""

    path: str
    what: str
    why: str
    records: list[Any]
    """As they were, for whoever must keep a copy."""


class Registry:
    """One JSON file. `value` is changed in place."""

    def __init__(self, project: Project, kind: Kind, path: str, blank: dict[str, Any]) -> None:
        self.path, self.limits = path, project.limits(kind, path)
        self._document = project.workspace.document(path)
        self._exists = path in project.workspace.tree.paths
        self._original = self._document.value if self._exists else blank
        self.value: dict[str, Any] = json.loads(json.dumps(self._original))

    @property
    def is_changed(self) -> bool:
        return bool(self.value != self._original)

    def size(self) -> int:
        """Return its size in bytes, as it would be written."""
        text = self._document.text
        return count_bytes(splice(text, rewrite(text, self.value)) if self._exists else pretty(self.value))

    def edit(self, stamp: str) -> FileEdit | None:
        if not self.is_changed:
            return None
        if "updated_at" in self.value:
            self.value["updated_at"] = stamp
        get_object(self.value, "meta").update(true_counts(self.value))
        if not self._exists:
            return FileEdit(self.path, None, pretty(self.value).encode())
        document = self._document
        return FileEdit(self.path, document.bytes, document.source.spliced(rewrite(document.text, self.value)))


class Store:
    """A project's registries, logs and notepads, to be changed in place and then turned into edits."""

    def __init__(self, project: Project, now: datetime, other_versions: Callable[[str], Iterable[bytes]]) -> None:
        """`other_versions` gives the versions of a file that other branches and work trees have."""
        _refuse_damage(project)
        self.project, self.now, self.today = project, now, now.date().isoformat()
        self.stamp = now.isoformat("T", "seconds").replace("+00:00", "Z")
        self.ids = IdAllocator(project, other_versions)
        self.removals: list[Removal] = []

        folder, name = project.knowledge, {"project": project.name}
        version, time = {"version": "1.0"}, {"updated_at": self.stamp}
        self.state = Registry(project, files.STATE, f"{project.folder}/state.json", {"version": "2.0"} | name)
        self.entities = Registry(
            project, files.ENTITIES, f"{folder}/entities.json", version | name | time | {"entities": {}}
        )
        self.relationships = Registry(
            project, files.RELATIONSHIPS, f"{folder}/relationships.json", version | time | {"relationships": []}
        )
        self.patterns = Registry(project, files.PATTERNS, f"{folder}/patterns.json", version | time | {"patterns": []})
        self.logs = {month: LogCopy(project, month) for month in project.logs}
        self.notes: dict[str, list[str]] = defaultdict(list)
        """The lines to add to each notepad, by path."""

    @cached_property
    def entity_index(self) -> EntityIndex:
        """The entities by name. Whoever adds an entity or an alias adds it here too."""
        return EntityIndex(self.entities.value["entities"])

    @cached_property
    def former_index(self) -> EntityIndex:
        """The entities that have been pruned or removed, by name."""
        return EntityIndex(self.project.state.former_entities)

    @cached_property
    def false_positives(self) -> set[str]:
        """The folded names that must not become entities."""
        return {name_key(get_text(each, "entity_name")) for each in get_list(self.patterns.value, "false_positives")}

    def log(self, month: str) -> LogCopy:
        return self.logs.setdefault(month, LogCopy(self.project, month))

    def edits(self) -> list[FileEdit]:
        """What has changed, and the generated files that follow from it."""
        workspace = self.project.workspace
        registries = (each.edit(self.stamp) for each in (self.state, self.entities, self.relationships, self.patterns))
        edits = [edit for edit in (*registries, *(log.edit() for log in self.logs.values())) if edit]
        for path, lines in self.notes.items():
            text = "".join(f"{line}\n" for line in lines)
            before = workspace.tree.get(path)
            edits.append(FileEdit(path, before, workspace.document(path).source.appended(text)))
        return chain(edits, generate(workspace.edited(edits), [self.state.path]).edits)


def list_in(record: dict[str, Any], key: str) -> list[Any]:
    """The list under `key`, to be changed in place. It is created if absent."""
    return _container(record, key, list)  # type: ignore[no-any-return]


def object_in(record: dict[str, Any], key: str) -> dict[str, Any]:
    return _container(record, key, dict)  # type: ignore[no-any-return]


def _container(record: dict[str, Any], key: str, sort: type) -> Any:
    if record.get(key) is None:
        record[key] = sort()
    if not isinstance(record[key], sort):
        owner = f" of {record['id']}" if "id" in record else ""
        raise RefusedError(
            f"{key}{owner} is not {'a list' if sort is list else 'an object'}; `knowlint check` shows where"
        )
    return record[key]


def _refuse_damage(project: Project) -> None:
    workspace = project.workspace
    if workspace.config.problems:
        raise RefusedError(f"{workspace.config.problems[0].place.path} has an error; `knowlint check` shows it")
    if reason := obstacle(project):
        raise RefusedError(f"{reason}; nothing was changed")
