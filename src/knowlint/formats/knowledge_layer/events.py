"""events/YYYY-MM.jsonl."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from knowlint.engine.workspace import Change
from knowlint.formats.knowledge_layer.entities import name_key
from knowlint.model.config import Config
from knowlint.model.document import Claim, Document, Gauge
from knowlint.model.measure import measure_text
from knowlint.text.jsonl_file import JsonlFile
from knowlint.text.measure import count_bytes
from knowlint.text.times import DAY, instant
from knowlint.text.values import Pointer, get_list, get_object, get_text, get_texts, texts_at
from knowlint.tree.paths import name_of

RECENT = 7 * DAY
MILESTONES = ("decision", "status_change")

_IMPORTANCE = {"message": 0, "email_received": 1, "email_sent": 1, **dict.fromkeys(MILESTONES, 4), "summary": 5}
_OTHER, _URGENT = 2, 3


class Event(NamedTuple):
    """What is cached of one event. Events sort by instant, then by id."""

    instant: float
    id_length: int
    id: str
    ts: str
    source: str
    summary: str
    entities: tuple[str, ...]
    topics: tuple[str, ...]
    is_urgent: bool
    type: str
    unknown_names: tuple[str, ...]
    """The keys of the names that it was recorded with, and that no entity had then."""
    is_ahead: bool
    """It was recorded before its time, as a meeting that is planned."""

    @property
    def tells_the_time(self) -> bool:
        return not (self.is_of_pruning or self.is_ahead)

    @property
    def is_of_pruning(self) -> bool:
        """Whether it only stands for pruned events. Its time is then no news."""
        return self.type == "summary" and self.source == "knowlint"

    @property
    def importance(self) -> int:
        return importance(self.type, is_urgent=self.is_urgent)


class Tally(NamedTuple):
    events: int
    first: Event
    last: Event


class Summary(NamedTuple):
    """A `summary` event: it stands for removed events of one month."""

    id: str
    month: str
    replaced: int | None
    last_ids: list[str]
    """The highest removed id of each day, which must not be given out again."""


class Log(NamedTuple):
    """What the generated files need of one month, so that a commit reads only the log that it changes."""

    events: int
    size: int
    by_entity: dict[str, Tally]
    by_topic: dict[str, Tally]
    recent: list[Event]
    """Those from `RECENT` before the newest that tells the time, oldest first."""
    summaries: list[Summary]
    by_unknown_name: dict[str, Tally]
    in_decisions: set[str]
    """The entities of the pruned events that its summaries keep."""
    unusable: int = 0
    """How many records are no event, for lack of an id or a time."""


def month_of(path: str) -> str:
    return name_of(path).removesuffix(".jsonl")


def to_event(record: Any) -> Event | None:
    """Read an event from a record. None if that has no id or no time."""
    name, ts = get_text(record, "id"), get_text(record, "ts")
    when = instant(ts)
    if not name or when is None:
        return None
    entities = tuple(dict.fromkeys(get_texts(record, "entities")))
    topics = tuple(dict.fromkeys(get_texts(record, "topics")))
    source, summary, kind = (get_text(record, key) for key in ("source", "summary", "type"))
    unknown = tuple(dict.fromkeys(map(name_key, get_texts(record.get("data"), "unknown_entities"))))
    traits = (
        is_urgent(record),
        kind,
        unknown,
        "recorded_at" in record and (instant(record["recorded_at"]) or when) < when,
    )
    return Event(when, len(name), name, ts, source, summary, entities, topics, *traits)


def kept_decisions(record: Any) -> list[Any]:
    """The pruned events that a summary keeps."""
    return get_list(get_object(record, "data"), "decisions") if get_text(record, "type") == "summary" else []


def is_urgent(record: Any) -> bool:
    return get_text(get_object(record, "data"), "urgency").upper() in ("HIGH", "URGENT")


def importance(event_type: str, *, is_urgent: bool) -> int:
    """Rank an event: decisions and changes of state above what is urgent, and chat last."""
    return max(_IMPORTANCE.get(event_type, _OTHER), _URGENT * is_urgent)


def read(document: Document) -> Log:
    events = sorted(filter(None, map(to_event, document.value)))
    by_entity, by_topic, by_name = defaultdict(list), defaultdict(list), defaultdict(list)
    for event in events:
        for entity in event.entities:
            by_entity[entity].append(event)
        for topic in event.topics:
            by_topic[topic].append(event)
        for name in event.unknown_names:
            by_name[name].append(event)
    newest = next((event.instant for event in reversed(events) if event.tells_the_time), -math.inf)
    recent = [event for event in events if event.instant >= newest - RECENT]
    summaries = [_summary(record) for record in document.value if get_text(record, "type") == "summary"]
    unusable = len(document.value) - len(events)
    tallies = _tallies(by_entity), _tallies(by_topic)
    kept = {key for record in document.value for each in kept_decisions(record) for key in get_texts(each, "entities")}
    return Log(len(events), _size(document), *tallies, recent, summaries, _tallies(by_name), kept, unusable)


def _tallies(events: dict[str, list[Event]]) -> dict[str, Tally]:
    return {name: Tally(len(found), found[0], found[-1]) for name, found in events.items()}


def _size(document: Document) -> int:
    """The size of the records with an LF after each, so that how a file was saved does not make the index stale."""
    parsed = document.parsed
    extents = parsed.extents if isinstance(parsed, JsonlFile) else []
    return count_bytes("".join([document.text[start:end] for start, end in extents])) + len(extents)


def _summary(record: Any) -> Summary:
    data = get_object(record, "data")
    count = data.get("count")
    return Summary(
        get_text(record, "id"),
        get_text(data, "month"),
        count if isinstance(count, int) else None,
        get_texts(data, "last_ids"),
    )


def defines(document: Document) -> Iterator[tuple[str, Pointer]]:
    for index, record in enumerate(document.value or ()):
        if name := get_text(record, "id"):
            yield name, (index, "id")


def mentions(document: Document) -> Iterator[tuple[str, Pointer]]:
    for pointer, record in document.records():
        yield from texts_at(record, "entities", pointer)


def measure(document: Document) -> Iterator[Gauge]:
    limit = document.kind.limits["summary"]
    yield from measure_text(document)
    for pointer, record in document.records():
        if (length := len(get_text(record, "summary"))) > limit:
            subject, advice = f"the summary of {get_text(record, 'id')}", "shorten it, and put the detail in data"
            yield Gauge("characters", length, limit, document.at(*pointer, "summary"), subject, advice)


def adapt_schema(schema: dict[str, Any], config: Config) -> None:
    for field, setting in (("source", "sources"), ("type", "types")):
        schema["properties"][field]["enum"] += config.section("events").get(setting, [])


def accounts_for(change: Change, old: Claim) -> int:
    """How many events of the old log the `summary` events that come with this change stand for."""
    group = change.new.files.get(change.new_path(old.path), old).group
    committed = {
        name for claim in change.old.of_kind(old.kind, group=old.group) for name in change.old.facts(claim.path).ids
    }
    logs: list[Log | None] = [change.new.facts(claim.path).model for claim in change.new.of_kind(old.kind, group=group)]
    added = [summary for log in logs if log for summary in log.summaries if summary.id not in committed]
    everything = len(change.old.document(old.path).value)
    return sum(
        everything if each.replaced is None else each.replaced for each in added if each.month == month_of(old.path)
    )
