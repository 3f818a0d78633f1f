"""Telling whether an event is stored already, as it is when a batch is run again with more in it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Any

from knowlint.formats.knowledge_layer.store import Store
from knowlint.text.source import fold
from knowlint.text.times import instant
from knowlint.text.values import get_object, get_text, get_texts

_ID_FIELDS = ("source_id", "message_id", "external_id")


class Repeats:
    """The events of a project, by their ids at the source and by what they say. A log is read when it is needed."""

    def __init__(self, store: Store, batch: Iterable[Any], identify: Callable[[str], str]) -> None:
        """`identify` spells an entity's name or id in the one way."""
        self._store, self._identify = store, identify
        self._in_batch = {(_source_id(with_source_id(event)), _content(event)) for event in batch}
        self._months: dict[str, defaultdict[Hashable, list[Any]]] = {}

    def stored_as(self, event: dict[str, Any]) -> str:
        """Return the id of the stored event that this one repeats. Empty if it is new."""
        source_id = _source_id(event)
        if source_id and (known := self._of_same_source(source_id, _content(event))):
            return known
        # With no time it is now, which a second run has not in common with the first. The day must do.
        time, names = event.get("ts", self._store.today), self._names(event)
        alike = self._of_month(time[:7])[instant(time) if "ts" in event else time, _content(event)]
        for position, other in enumerate(alike):
            # The same words at the same time may be about another entity altogether.
            is_of_others = names and (others := self._names(other)) and names.isdisjoint(others)
            if not is_of_others and (not source_id or _source_id(other) in (None, source_id)):
                return get_text(other if "ts" in event else alike.pop(position), "id")
        return ""

    def add(self, event: dict[str, Any]) -> None:
        """Take in an event of this batch. One mail may tell of several things, so its id at the source is left out."""
        self._of_month(event["ts"][:7])[instant(event["ts"]), _content(event)].append(event)

    def _of_month(self, month: str) -> defaultdict[Hashable, list[Any]]:
        if month not in self._months:
            self._months[month] = found = defaultdict[Hashable, list[Any]](list)
            for event in self._store.log(month).stored():
                time, content = get_text(event, "ts"), _content(event)
                found[instant(time), content].append(event)
                found[time[:10], content].append(event)
        return self._months[month]

    def _of_same_source(self, source_id: Hashable, content: Hashable) -> str:
        """A stored event is repeated in its own words or, if the batch does not have those, in others."""
        stored = self._by_source_id.get(source_id, {})
        if content in stored:
            return stored[content]
        reworded = next((each for each in stored if (source_id, each) not in self._in_batch), None)
        if reworded is None:
            return ""
        stored[content] = stored.pop(reworded)
        return stored[content]

    @cached_property
    def _by_source_id(self) -> dict[Hashable, dict[Hashable, str]]:
        found = defaultdict[Hashable, dict[Hashable, str]](dict)
        for event in (event for log in self._store.logs.values() for event in log.stored()):
            found[_source_id(event)][_content(event)] = get_text(event, "id")
        return found

    def _names(self, event: Any) -> set[str]:
        unknown = get_texts(get_object(event, "data"), "unknown_entities")
        return set(map(self._identify, get_texts(event, "entities") + unknown))


def with_source_id(event: dict[str, Any]) -> dict[str, Any]:
    """An `id` that is not one of knowlint's is the source's own."""
    given = event.get("id")
    return {"source_id": given} | event if isinstance(given, str | int) and not str(given).startswith("evt_") else event


def _content(event: Any) -> Hashable:
    summary = get_text(get_object(event, "data"), "full_summary") or get_text(event, "summary")
    return get_text(event, "source"), get_text(event, "type"), fold(summary)


def _source_id(event: Any) -> tuple[str, str, str] | None:
    """The type counts too, since a pull request has one id when it is opened and when it is merged."""
    data = get_object(event, "data")
    given = (fields.get(key) for fields in (event, data) if isinstance(fields, dict) for key in _ID_FIELDS)
    found = next((each for each in (*given, data.get("id")) if isinstance(each, str | int) and each != ""), None)
    return None if found is None else (get_text(event, "source"), get_text(event, "type"), str(found))
