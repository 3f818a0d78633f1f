"""One project's files, taken together."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from knowlint.engine.workspace import Workspace
from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.entities import Entity, name_key
from knowlint.formats.knowledge_layer.events import Event, Log, Tally, month_of
from knowlint.formats.knowledge_layer.registries import State
from knowlint.model.document import Claim, Kind
from knowlint.text.source import nfc
from knowlint.text.times import instant
from knowlint.text.values import get_list, get_text
from knowlint.tree.paths import is_within, name_of

SOURCES = (files.STATE, files.ENTITIES, files.RELATIONSHIPS, files.PATTERNS, files.EVENTS)


class Project:
    """The files of one project, read on demand."""

    def __init__(self, workspace: Workspace, folder: str) -> None:
        self.workspace, self.folder = workspace, folder
        self.knowledge = files.knowledge_folder(workspace.tree, folder)

    def claims(self, *kinds: Kind) -> list[Claim]:
        return self.workspace.of_kind(*kinds, group=self.folder)

    def model(self, kind: Kind) -> Any:
        """The model of the project's one file of this kind. None if that is absent or damaged."""
        return next((self.workspace.facts(claim.path).model for claim in self.claims(kind)), None)

    def limits(self, kind: Kind, path: str) -> Mapping[str, int]:
        """The limits of a file, which need not exist yet."""
        return self.workspace.configured(Claim(path, kind)).kind.limits

    @cached_property
    def name(self) -> str:
        names = (model.project for kind in (files.STATE, files.ENTITIES) if (model := self.model(kind)))
        return next(filter(None, names), nfc(name_of(self.folder)))

    @cached_property
    def entities(self) -> dict[str, Entity]:
        return registry.entities if (registry := self.model(files.ENTITIES)) else {}

    @cached_property
    def patterns(self) -> list[Any]:
        return self.model(files.PATTERNS) or []

    @cached_property
    def state(self) -> State:
        return self.model(files.STATE) or State("", {}, {}, {})

    @cached_property
    def false_positives(self) -> set[str]:
        """The folded names that are no entities."""
        paths = (claim.path for claim in self.claims(files.PATTERNS))
        having = (path for path in paths if b"entity_name" in (self.workspace.tree.get(path) or b""))
        entries = (each for path in having for each in get_list(self.workspace.document(path).value, "false_positives"))
        return {name_key(get_text(entry, "entity_name")) for entry in entries}

    def tallies(self, entity: Entity) -> list[Tally]:
        """Count an entity's events: under its id, under those merged into it, and by name from before it existed."""
        ids, names = (entity.id, *entity.former_ids), set(map(name_key, entity.names))
        by_id = [log.by_entity[key] for log in self.logs.values() for key in ids if key in log.by_entity]
        return by_id + [
            log.by_unknown_name[name] for log in self.logs.values() for name in names & log.by_unknown_name.keys()
        ]

    @cached_property
    def logs(self) -> dict[str, Log]:
        """The event logs by month, oldest first."""
        models = ((claim.path, self.workspace.facts(claim.path).model) for claim in self.claims(files.EVENTS))
        return {month_of(path): log for path, log in models if log}

    @cached_property
    def as_of(self) -> tuple[float, str] | None:
        """What stands for "now" in generated files: the newest time in the sources, as an instant and as written."""
        return self.newest_time(event for log in self.logs.values() for event in log.recent if event.tells_the_time)

    def newest_time(self, events: Iterable[Event]) -> tuple[float, str] | None:
        """The newest time of these events, the entities and the patterns."""
        times = [newest.ts] if (newest := max(events, default=None)) else []
        times += [entity.last_seen for entity in self.entities.values()]
        times += [get_text(pattern, "last_confirmed") for pattern in self.patterns]
        return max(((when, time) for time in times if (when := instant(time)) is not None), default=None)

    @cached_property
    def damaged(self) -> list[str]:
        """The sources whose content is in doubt."""
        facts = ((claim.path, self.workspace.facts(claim.path)) for claim in self.claims(*SOURCES))
        return [path for path, known in facts if not known.is_sound or known.model is None]

    def is_touched_by(self, paths: Collection[str]) -> bool:
        folder = self.knowledge or self.folder
        inside = (path for path in paths if is_within(path, folder) and files.kind_of(path[len(folder) + 1 :]))
        return f"{self.folder}/state.json" in paths or any(inside)


def project_in(workspace: Workspace, group: str) -> Project | None:
    """Return the project whose folder this is, if it is one."""
    return workspace.derive(Project, group) if workspace.of_kind(*SOURCES, group=group) else None


def projects(workspace: Workspace, touched: Collection[str] | None = None) -> Iterator[Project]:
    """Every project, or those with a file among `touched`."""
    for folder in sorted({claim.group for claim in workspace.of_kind(*SOURCES)}):
        project = workspace.derive(Project, folder)
        if touched is None or project.is_touched_by(touched):
            yield project
