"""entities.json."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from knowlint.model.document import Document, Gauge
from knowlint.model.measure import measure_records, measure_text
from knowlint.text.source import fold
from knowlint.text.times import instant
from knowlint.text.values import Pointer, get_list, get_number, get_object, get_text, get_texts

STATES = {
    "vendor": ("status", ("evaluating", "negotiating", "contracted", "rejected")),
    "person": ("role", ("decision-maker", "contributor", "contact")),
    "product": ("phase", ("evaluating", "selected", "deploying", "active")),
    "project": ("phase", ("planning", "active", "completed", "on-hold")),
    "organization": ("relationship", ("client", "partner", "vendor")),
    "topic": ("status", ("active", "resolved", "recurring")),
}
"""For each type, the key of its state and the values that this can have."""
UNKNOWN = "unknown"
"""How the lack of a state is shown and typed. It is never stored."""


class Entity(NamedTuple):
    """What is cached of one entity."""

    id: str
    name: str
    type: str
    state: str
    confidence: float
    mention_count: float
    last_seen: str
    seen: float | None
    former_ids: tuple[str, ...]
    """The ids of the entities that were merged into it. Events may still have them."""
    names: tuple[str, ...]
    """Its name and aliases."""


class Registry(NamedTuple):
    """What is cached of entities.json."""

    project: str
    entities: dict[str, Entity]


def state_key(entity_type: str) -> str:
    return STATES[entity_type][0] if entity_type in STATES else "status"


def state_of(entity: Any, row: Any) -> str:
    """The state in `current_state` or a history row, under the type's own key or `status`. Empty if none is known.

    The schema requires a state, so an entity without one has a value that its `placeholder` repeats.
    """
    state = get_text(row, state_key(get_text(entity, "type"))) or get_text(row, "status")
    return "" if state == get_text(row, "placeholder") else state


def name_key(name: str) -> str:
    """What a name has in common with its other spellings: it is folded, and has no 님 or 씨."""
    return re.sub("(?<=..)[님씨]$", "", fold(name))


def names_of(entity: Any) -> list[str]:
    return [name for name in (get_text(entity, "name"), *get_texts(entity, "aliases")) if name.strip()]


def merged_ids(document: Document) -> list[str]:
    return [key for record in records(document).values() for key in get_texts(record, "former_ids")]


def records(document: Document) -> dict[str, Any]:
    return get_object(document.value, "entities")


def read(document: Document) -> Registry | None:
    if not isinstance(document.value, dict) or not isinstance(document.value.get("entities"), dict):
        return None
    entities = {key: _entity(key, record) for key, record in records(document).items()}
    return Registry(get_text(document.value, "project"), entities)


def _entity(key: str, record: Any) -> Entity:
    current, last_seen = get_object(record, "current_state"), get_text(record, "last_seen")
    return Entity(
        key,
        get_text(record, "name"),
        get_text(record, "type"),
        state_of(record, current),
        get_number(current, "confidence"),
        get_number(record, "mention_count"),
        last_seen,
        instant(last_seen),
        tuple(get_texts(record, "former_ids")),
        tuple(names_of(record)),
    )


def defines(document: Document) -> Iterator[tuple[str, Pointer]]:
    for key, record in records(document).items():
        yield key, ("entities", key)
        # While the key and the id disagree, a mention of either is not at fault.
        if get_text(record, "id") not in ("", key):
            yield record["id"], ("entities", key, "id")


def measure(document: Document) -> Iterator[Gauge]:
    limits = document.kind.limits
    yield from measure_text(document)
    yield measure_records(document, "entities", limits["records"], ("entities",), list(records(document)))
    for key, record in records(document).items():
        if len(rows := range(len(get_list(record, "state_history")))) > limits["history"]:
            gauge = measure_records(
                document, "history rows", limits["history"], ("entities", key, "state_history"), rows
            )
            yield gauge._replace(subject=key)
