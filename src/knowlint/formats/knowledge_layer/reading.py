"""Searching events, and looking at one entity."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from knowlint.engine.unreadable import NOT_AN_OBJECT, could_not_read, unreadable_config, unreadable_files
from knowlint.errors import KnowlintError, RefusedError
from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.entities import UNKNOWN, name_key, names_of, records, state_key, state_of
from knowlint.formats.knowledge_layer.events import Event, Log, kept_decisions, to_event
from knowlint.formats.knowledge_layer.ids import entity_id
from knowlint.formats.knowledge_layer.names import EntityIndex
from knowlint.formats.knowledge_layer.project import Project
from knowlint.formats.knowledge_layer.results import EntityDetails
from knowlint.model.document import Kind
from knowlint.notices import Notice
from knowlint.text.source import fold, nfc
from knowlint.text.suggest import did_you_mean
from knowlint.text.times import instant, is_day
from knowlint.text.values import get_object, get_text, get_texts


class Query(NamedTuple):
    """The filters of a search for events."""

    entity: str | None = None
    topic: str | None = None
    start: str | None = None
    end: str | None = None


class Subject(NamedTuple):
    """How the events of one entity are known."""

    ids: frozenset[str]
    names: frozenset[str] = frozenset()
    """Folded. An event from before the entity existed has one of them."""
    split_from: str = ""
    """Until it was split off, its events went under this id. Those that have its name in their summary are its own."""
    created: float = 0

    def may_be_in(self, log: Log) -> bool:
        by_id = any(key in log.by_entity or key in log.in_decisions for key in (*self.ids, self.split_from))
        return by_id or not self.names.isdisjoint(log.by_unknown_name)

    def has(self, event: Event) -> bool:
        if not self.ids.isdisjoint(event.entities) or not self.names.isdisjoint(event.unknown_names):
            return True
        is_shared = self.split_from in event.entities and event.instant <= self.created
        return is_shared and any(name in fold(event.summary) for name in self.names)


def is_in_events(project: Project, key: str) -> bool:
    return any(nfc(key) in log.by_entity or nfc(key) in log.in_decisions for log in project.logs.values())


def find_subject(project: Project, name: str) -> tuple[str, Subject]:
    """Find the entity that an id, name or alias means, and how to know its events. It may be gone from the registry."""
    registry, former = _registry(project), project.state.former_entities
    index = EntityIndex(registry)
    if not (found := index.exact(name)):
        # An entity that release 0.1.0 pruned has left only its id, which was made from its name.
        ids = [nfc(name), *EntityIndex(former).exact(name), entity_id(name, lambda key: False)]
        gone = [key for key in ids if key not in registry and is_in_events(project, key)]
        names = {name_key(name), *(name_key(each) for key in gone for each in names_of(former.get(key)))}
        subject = Subject(frozenset(gone), frozenset(names))
        if any(map(subject.may_be_in, project.logs.values())):
            return next(iter(gone), name), subject
        found = index.matches(name)
    if len(found) != 1:
        raise no_entity(name, found, registry)
    record = registry[found[0]]
    own = frozenset([found[0], *get_texts(record, "former_ids")]), frozenset(map(name_key, names_of(record)))
    return found[0], Subject(*own, get_text(record, "split_from"), instant(record.get("created_at")) or 0)


def no_entity(name: str, found: list[str], registry: dict[str, Any]) -> RefusedError:
    """Say that a name means several entities, or none."""
    if found:
        return RefusedError(f"{name} could be {' or '.join(found)}; give the id")
    known = [*registry, *(each for entity in registry.values() for each in names_of(entity))]
    return RefusedError(f"no entity {name}; {did_you_mean(name, known, 'give its id, name or alias')}")


def search_events(project: Project, query: Query, limit: int | None) -> list[dict[str, Any]]:
    """List the events that fit, newest first. A range of dates alone is in the order of time."""
    for bound in filter(None, (query.start, query.end)):
        if instant(bound) is None:
            raise KnowlintError(f"{bound} is not a date such as 2026-03-02")
    subject = None if query.entity is None else find_subject(project, query.entity)[1]
    is_range = (query.start or query.end) and query.entity is None and query.topic is None
    found = sorted(_matching(project, query, subject), key=lambda pair: pair[0], reverse=not is_range)
    return [record for _, record in found[:limit]]


def describe_entity(project: Project, name: str, events: int) -> EntityDetails:
    key, _ = find_subject(project, name)
    if key not in (registry := _registry(project)):
        raise RefusedError(f"{key} is not in the registry; `knowlint events --entity {key}` shows its events")
    relationships = project.model(files.RELATIONSHIPS) or []
    return {
        "entity": _without_placeholder(registry[key]),
        "relationships": [
            each for each in relationships if key in (get_text(each, "source"), get_text(each, "target"))
        ],
        "patterns": [each for each in project.patterns if key in get_texts(each, "entities")],
        "events": search_events(project, Query(entity=key), events),
    }


def unreadable(project: Project, *kinds: Kind) -> Iterator[Notice]:
    """A notice for each line or file of these kinds that an answer has to do without."""
    workspace = project.workspace
    yield from unreadable_config(workspace)
    for claim in project.claims(*kinds):
        facts = workspace.facts(claim.path)
        yield from unreadable_files(workspace, [claim.path])
        if facts.is_readable and facts.model is None:
            yield could_not_read(claim.path, "its data has the wrong shape")
        elif isinstance(facts.model, Log) and facts.model.unusable:
            document = workspace.document(claim.path)
            for pointer, record in document.records():
                if not to_event(record):
                    line = document.source.position(document.parsed.locate(pointer).value[0])[0]
                    reason = "an event needs an id and a time" if isinstance(record, dict) else NOT_AN_OBJECT
                    yield could_not_read(claim.path, reason, line)


def _without_placeholder(entity: dict[str, Any]) -> dict[str, Any]:
    current = dict(get_object(entity, "current_state"))
    if state_of(entity, current) or not current.pop("placeholder", None):
        return entity
    return entity | {"current_state": current | {state_key(get_text(entity, "type")): UNKNOWN}}


def _registry(project: Project) -> dict[str, Any]:
    documents = (project.workspace.document(claim.path) for claim in project.claims(files.ENTITIES))
    return next(map(records, documents), {})


def _matching(project: Project, query: Query, subject: Subject | None) -> Iterator[tuple[Event, dict[str, Any]]]:
    # The cached facts of each log say what index.json does, and cannot be stale.
    for month, log in project.logs.items():
        if _may_hold(month, log, query) and (not subject or subject.may_be_in(log)):
            stored = project.workspace.document(f"{project.knowledge}/events/{month}.jsonl").value
            for record in [*stored, *(each for event in stored if subject for each in kept_decisions(event))]:
                if (event := to_event(record)) and _fits(event, query) and (not subject or subject.has(event)):
                    yield event, record


def _may_hold(month: str, log: Log, query: Query) -> bool:
    def months_after(day: str) -> int:
        return (int(month[:4]) - date.fromisoformat(day[:10]).year) * 12 + int(month[5:]) - int(day[5:7])

    # A month either way, for time zones.
    is_in_range = (not query.start or months_after(query.start) >= -1) and (
        not query.end or months_after(query.end) <= 1
    )
    has_topic = query.topic is None or fold(query.topic) in map(fold, log.by_topic)
    return is_in_range and has_topic


def _fits(event: Event, query: Query) -> bool:
    def position(bound: str) -> float:
        """Negative before the bound. A bare date stands for that whole day, as the event's own time writes it."""
        if is_day(bound):
            return (event.ts[:10] > bound) - (event.ts[:10] < bound)
        return event.instant - (instant(bound) or 0)

    return (
        (query.topic is None or fold(query.topic) in map(fold, event.topics))
        and (not query.start or position(query.start) >= 0)
        and (not query.end or position(query.end) <= 0)
    )
