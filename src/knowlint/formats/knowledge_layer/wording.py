"""Entities and events as lines of text."""

from typing import Any

from knowlint.formats.knowledge_layer.entities import state_of
from knowlint.text.json_edit import one_line
from knowlint.text.values import get_list, get_number, get_object, get_text, get_texts


def event_line(event: Any) -> str:
    time = get_text(event, "ts")[:16].replace("T", " ")
    return f"{time}  {get_text(event, 'id')}  {get_text(event, 'summary')} ({get_text(event, 'source')})"


def entity_sections(found: dict[str, Any]) -> list[tuple[str, list[str]]]:
    """The titles and lines of what `describe_entity` gives, without the empty sections."""
    entity = found["entity"]
    sections = [
        (f"{get_text(entity, 'name')} ({get_text(entity, 'type')}, {get_text(entity, 'id')})", _overview(entity)),
        ("History", [_history_line(entity, row) for row in get_list(entity, "state_history")]),
        ("Relationships", [_relationship_line(each) for each in found["relationships"]]),
        ("Patterns", [f"{get_text(each, 'id')}  {get_text(each, 'description')}" for each in found["patterns"]]),
        ("Latest events", [event_line(event) for event in found["events"]]),
    ]
    return [(title, lines) for title, lines in sections if lines]


def _overview(entity: Any) -> list[str]:
    state, aliases = get_object(entity, "current_state"), get_texts(entity, "aliases")
    attributes = get_object(entity, "attributes").items()
    since = get_text(state, "updated_at")[:10]
    return [
        f"{state_of(entity, state)} since {since}, confidence {get_number(state, 'confidence')}",
        f"mentions: {get_number(entity, 'mention_count')}, last seen {get_text(entity, 'last_seen')[:10]}",
        *([f"also called {', '.join(aliases)}"] if aliases else []),
        *(f"{key}: {value if isinstance(value, str) else one_line(value)}" for key, value in attributes),
    ]


def _history_line(entity: Any, row: Any) -> str:
    return f"{get_text(row, 'from')[:10]}  {state_of(entity, row)}{_aside(get_text(row, 'trigger'))}"


def _relationship_line(each: Any) -> str:
    return " ".join(get_text(each, key) for key in ("source", "type", "target")) + _aside(get_text(each, "label"))


def _aside(text: str) -> str:
    return f" ({text})" if text else ""
