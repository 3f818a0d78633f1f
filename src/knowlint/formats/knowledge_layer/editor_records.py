"""How entities, events and patterns are shown and named."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from knowlint.editor.answers import Card
from knowlint.editor.symbols import look_up, records_by_id
from knowlint.editor.view import Naming, RecordType, Symbol, View
from knowlint.engine.queries import query
from knowlint.engine.workspace import Workspace
from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.entities import names_of, state_key, state_of
from knowlint.formats.knowledge_layer.events import Event, to_event
from knowlint.text.json_edit import one_line
from knowlint.text.source import fold
from knowlint.text.values import get_list, get_number, get_object, get_text, get_texts

_LATEST = 3


def current_state(entity: Any) -> str:
    return state_of(entity, get_object(entity, "current_state"))


def _entity_card(view: View, symbol: Symbol) -> Card:
    entity = symbol.record
    attributes = get_object(entity, "attributes").items()
    lists = {
        "Attributes": [f"{name}: {value if isinstance(value, str) else one_line(value)}" for name, value in attributes],
        "Relationships": list(_relationships(view, symbol)),
        "Latest events": [f"{event.ts[:10]} {event.summary}" for event in _latest_events(view.last_good, symbol)],
    }
    lines = [_state_line(entity), _listed("also", get_texts(entity, "aliases"))]
    return Card(symbol.label, _joined(get_text(entity, "type"), symbol.id), lines, lists)


def _state_line(entity: Any) -> str:
    current, state = get_object(entity, "current_state"), current_state(entity)
    rows = [row for row in get_list(entity, "state_history")[-1:] if state_of(entity, row) == state]
    since = (get_text(rows[0], "from") if rows else "") or get_text(current, "updated_at")
    status = f"{state_key(get_text(entity, 'type'))}: {state}" + (since and f" since {since[:10]}")
    return _joined(state and status, _confidence(current))


def _relationships(view: View, symbol: Symbol) -> Iterator[str]:
    for claim in view.last_good.of_kind(files.RELATIONSHIPS, group=symbol.claim.group):
        for link in get_list(view.last_good.document(claim.path).value, "relationships"):
            ends = [get_text(link, "source"), get_text(link, "target")]
            if symbol.id in ends:
                source, target = _entity_names(view, symbol, ends)
                label = get_text(link, "label")
                yield f"{source} {get_text(link, 'type').replace('_', ' ')} {target}" + (label and f" ({label})")


def _latest_events(workspace: Workspace, entity: Symbol) -> list[Event]:
    found: list[Event] = []
    for log in reversed(workspace.of_kind(files.EVENTS, group=entity.claim.group)):
        by_entity, ids = _events_by_entity(workspace, log.path), (entity.id, *get_texts(entity.record, "former_ids"))
        found += {event for key in ids for event in map(to_event, by_entity.get(key, ())) if event}
        if len(found) >= _LATEST:
            break
    return sorted(found, reverse=True)[:_LATEST]


@query
def _events_by_entity(workspace: Workspace, log: str) -> dict[str, list[Any]]:
    events = defaultdict(list)
    for event, _, _ in records_by_id(workspace, log).values():
        for entity in set(get_texts(event, "entities")):
            events[entity].append(event)
    return events


def _event_card(view: View, symbol: Symbol) -> Card:
    event = symbol.record
    lines = [
        _joined(get_text(event, "ts"), get_text(event, "source"), get_text(event, "type")),
        _listed("entities", _entity_names(view, symbol, get_texts(event, "entities"))),
        _listed("topics", get_texts(event, "topics")),
    ]
    return Card(symbol.label, symbol.id, lines)


def _pattern_card(view: View, symbol: Symbol) -> Card:
    pattern = symbol.record
    seen = f"seen {get_number(pattern, 'occurrences')} times, last on {get_text(pattern, 'last_confirmed')[:10]}"
    lines = [
        _joined(_confidence(pattern), seen),
        _listed("entities", _entity_names(view, symbol, get_texts(pattern, "entities"))),
    ]
    return Card(symbol.label, _joined(f"{get_text(pattern, 'type')} pattern", symbol.id), lines)


def _entity_names(view: View, beside: Symbol, ids: list[str]) -> list[str]:
    return [found.label if (found := look_up(view, ENTITY, beside.claim.path, name)) else name for name in ids]


def _confidence(record: dict[str, Any]) -> str:
    return f"confidence {get_number(record, 'confidence')}" if "confidence" in record else ""


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _listed(title: str, items: list[str]) -> str:
    return f"{title}: {', '.join(items)}" if items else ""


def _aliased(entity: Any, name: str) -> Any:
    is_known = not name or fold(name) in map(fold, names_of(entity))
    return entity if is_known else entity | {"aliases": [*get_list(entity, "aliases"), name]}


def _renamed(entity: Any, name: str) -> Any:
    """The old name becomes an alias, so that the notes that use it still lead here."""
    return _aliased(entity | {"name": name}, get_text(entity, "name"))


ENTITY = RecordType(
    (files.ENTITIES,),
    lambda entity: get_text(entity, "name"),
    _entity_card,
    prefix="ent_",
    naming=Naming(names_of, _renamed, _aliased),
    id_pattern=r"ent_\w+",
)
EVENT = RecordType((files.EVENTS,), lambda event: get_text(event, "summary"), _event_card, prefix="evt_")
PATTERN = RecordType((files.PATTERNS,), lambda pattern: get_text(pattern, "description"), _pattern_card, prefix="pat_")
