"""What the knowledge layer gives to search. Indexes and snapshots only repeat it, and give nothing."""

from collections.abc import Iterator
from typing import Any

from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.entities import state_of
from knowlint.formats.knowledge_layer.events import kept_decisions
from knowlint.model.document import Document
from knowlint.passages import EVENT_HALF_LIFE, Passage, Reader, confidence_of, read_record, strings
from knowlint.text.times import instant
from knowlint.text.values import Pointer, get_list, get_object, get_text, get_texts


def _entities(document: Document) -> Iterator[Passage]:
    for key, entity in get_object(document.value, "entities").items():
        status = state_of(entity, get_object(entity, "current_state"))
        title = ", ".join(strings([get_text(entity, "name"), get_text(entity, "type"), status]))
        content = [title, _labelled(get_object(entity, "attributes"))]
        yield read_record(document, ("entities", key), "entity", content)._replace(
            id=key,
            about=" ".join([_name(key), *get_texts(entity, "aliases"), *get_texts(entity, "tags")]),
            ts=instant(get_text(entity, "last_seen")),
        )


def _relationships(document: Document) -> Iterator[Passage]:
    for index, link in enumerate(get_list(document.value, "relationships")):
        source, target = get_text(link, "source"), get_text(link, "target")
        content = [f"{_name(source)} {get_text(link, 'type')} {_name(target)}", get_text(link, "label")]
        yield read_record(document, ("relationships", index), "relationship", content)._replace(
            ts=instant(get_text(link, "last_confirmed")), cites=(source, target)
        )


def _patterns(document: Document) -> Iterator[Passage]:
    for index, pattern in enumerate(get_list(document.value, "patterns")):
        entities = get_texts(pattern, "entities")
        yield read_record(document, ("patterns", index), "pattern", get_text(pattern, "description"))._replace(
            id=get_text(pattern, "id"),
            about=" ".join(map(_name, entities)),
            ts=instant(get_text(pattern, "last_confirmed")),
            confidence=confidence_of(pattern),
            cites=(*entities, *get_texts(pattern, "source_events")),
        )


def _events(document: Document) -> Iterator[Passage]:
    for pointer, event in document.records():
        for index, decision in enumerate(kept_decisions(event)):
            yield _event(document, (*pointer, "data", "decisions", index), decision)
        yield _event(document, pointer, event)


def _event(document: Document, pointer: Pointer, event: Any) -> Passage:
    entities = get_texts(event, "entities")
    names = [*map(_name, entities), *get_texts(get_object(event, "data"), "unknown_entities")]
    return read_record(document, pointer, "event", get_text(event, "summary"))._replace(
        id=get_text(event, "id"),
        about=" ".join([*names, *get_texts(event, "topics")]),
        ts=instant(get_text(event, "ts")),
        half_life=EVENT_HALF_LIFE,
        cites=tuple(entities),
    )


def _state(document: Document) -> Iterator[Passage]:
    if summary := get_object(document.value, "summary"):
        ts = instant(get_text(document.value, "last_run"))
        yield read_record(document, ("summary",), "note", _labelled(summary), ts=ts)


def _labelled(fields: dict[str, Any]) -> list[str]:
    values = {
        key: str(each) if isinstance(each, int | float) else "; ".join(strings(each)) for key, each in fields.items()
    }
    return [f"{key}: {value}" for key, value in values.items() if value]


def _name(entity_id: str) -> str:
    return entity_id.removeprefix("ent_")


READERS: dict[str, Reader] = {
    files.ENTITIES.name: _entities,
    files.RELATIONSHIPS.name: _relationships,
    files.PATTERNS.name: _patterns,
    files.EVENTS.name: _events,
    files.STATE.name: _state,
    files.PROJECT_SYNC.name: lambda document: (),
}
