"""Reading and measuring state.json, relationships.json and patterns.json, and the counts in a `meta` block."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from knowlint.formats.knowledge_layer.entities import STATES
from knowlint.model.document import Document, Gauge
from knowlint.model.measure import measure_records, measure_text
from knowlint.text.values import Pointer, get_list, get_object, get_text, texts_at

_TOTALS = {
    "total_entities": "entities",
    "total_relationships": "relationships",
    "total_patterns": "patterns",
    "total_feedback": "action_feedback",
    "total_false_positives": "false_positives",
}


class State(NamedTuple):
    project: str
    summary: dict[str, Any]
    pending_since: dict[str, Any]
    """The day on which each pending action was first recorded."""
    former_entities: dict[str, Any]
    """The names and types of the entities that are gone and that events still have, by id."""


def read_state(document: Document) -> State | None:
    state = document.value
    tables = (get_object(state, key) for key in State._fields[1:])
    return State(get_text(state, "project"), *tables) if isinstance(state, dict) else None


def former_ids(document: Document) -> list[str]:
    return list(get_object(document.value, "former_entities"))


def measure_state(document: Document) -> Iterator[Gauge]:
    entries = list(get_object(get_object(document.value, "cache"), "attachments"))
    yield from measure_text(document)
    yield measure_records(document, "cache entries", document.kind.limits["records"], ("cache", "attachments"), entries)


def read_list(field: str) -> Callable[[Document], list[Any] | None]:
    def read(document: Document) -> list[Any] | None:
        records = document.value.get(field) if isinstance(document.value, dict) else None
        return records if isinstance(records, list) else None

    return read


def measure_list(field: str) -> Callable[[Document], Iterator[Gauge]]:
    def measure(document: Document) -> Iterator[Gauge]:
        indexes = range(len(get_list(document.value, field)))
        yield from measure_text(document)
        yield measure_records(document, field, document.kind.limits["records"], (field,), indexes)

    return measure


def names_in(field: str, *keys: str) -> Callable[[Document], Iterator[tuple[str, Pointer]]]:
    """Finds the strings under `keys` in each record of the list `field`."""

    def find(document: Document) -> Iterator[tuple[str, Pointer]]:
        for index, record in enumerate(get_list(document.value, field)):
            for key in keys:
                yield from texts_at(record, key, (field, index))

    return find


def true_counts(registry: Any) -> dict[str, Any]:
    """What each count that the block has should be."""
    meta, counts = get_object(registry, "meta"), dict[str, Any]()
    for key, field in _TOTALS.items():
        if isinstance(meta.get(key), int) and isinstance(records := registry.get(field, []), dict | list):
            counts[key] = len(records)
    if isinstance(meta.get("types"), dict) and "entities" in registry:
        types = Counter(get_text(entity, "type") for entity in get_object(registry, "entities").values())
        if types.keys() <= STATES.keys():
            counts["types"] = dict.fromkeys(meta["types"], 0) | dict(types)
    return counts
