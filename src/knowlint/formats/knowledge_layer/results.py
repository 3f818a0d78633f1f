"""What the operations on a project return, and the same as lines of text."""

from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict

from knowlint.formats.knowledge_layer.entities import UNKNOWN, state_of
from knowlint.results import as_json
from knowlint.text.json_edit import one_line
from knowlint.text.values import get_list, get_number, get_object, get_text, get_texts


class Outcome(NamedTuple):
    """What became of one part of a batch."""

    subject: str
    """entity, relationship, event, pattern, feedback, false-positive or note."""
    action: Annotated[str, "created, updated or skipped."]
    id: str
    detail: str


class Pruned(NamedTuple):
    path: str
    what: str
    why: str


class Report(NamedTuple):
    """What `record`, `correct` or `prune` did, or with `dry_run` would do."""

    project: str
    outcomes: list[Outcome]
    pruned: list[Pruned]
    files: Annotated[list[str], "The paths that were written or removed."]
    copy: Annotated[str | None, "Where the pruned records that git did not hold are kept."] = None
    repeated: Annotated[bool, "The batch had been recorded today already, so nothing changed."] = False

    def as_json(self) -> dict[str, Any]:
        return dict(as_json(self))


class EntityDetails(TypedDict):
    """An entity and the records that refer to it, as they are stored."""

    entity: dict[str, Any]
    relationships: list[dict[str, Any]]
    patterns: list[dict[str, Any]]
    events: list[dict[str, Any]]
    omitted: NotRequired[list[str]]
    """Which of these the role may not read."""


def event_line(event: Any) -> str:
    time = get_text(event, "ts")[:16].replace("T", " ")
    return f"{time}  {get_text(event, 'id')}  {get_text(event, 'summary')} ({get_text(event, 'source')})"


def entity_sections(found: EntityDetails) -> list[tuple[str, list[str]]]:
    """List the title and lines of each section, without the empty sections."""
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
    known = state_of(entity, state) != UNKNOWN
    since = f"{state_of(entity, state)} since {get_text(state, 'updated_at')[:10]}" if known else "no state is known"
    return [
        f"{since}, confidence {get_number(state, 'confidence')}",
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
