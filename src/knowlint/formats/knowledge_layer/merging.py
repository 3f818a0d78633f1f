"""How the knowledge layer's files merge."""

from collections.abc import Hashable
from functools import partial
from itertools import pairwise
from typing import Any

from knowlint.engine.merge import Merged, Merger, Versions
from knowlint.engine.merge.data import DataMerge, merge_json
from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.meta import true_counts
from knowlint.formats.knowledge_layer.snapshot import AUTHORED
from knowlint.text.json_edit import rewrite
from knowlint.text.source import fold, splice
from knowlint.text.times import earlier, instant
from knowlint.text.times import later as later_time
from knowlint.text.values import get_list, get_number, get_object, get_text

PATTERNS = ("**/.omc/daily-state/**/*.json", "**/.omc/daily-state/**/*.jsonl", "**/.omc/**/*.md")
ENTRY_KINDS = (files.NOTEPAD.name,)

_COUNTS = ("mention_count", "occurrences", "run_count")
_CLOCKS = ("last_seen", "last_confirmed", "last_run", "last_used", "cached_at")
_FIRST_TIMES = ("created_at", "first_seen", "suppressed_since")
_STATE_KEYS = ("status", "role", "phase", "relationship")


class _Registry(DataMerge):
    """Counts add. Where both sides have changed one field, the record with the later time wins."""

    def merge(self, base: Any, ours: Any, theirs: Any, field: str = "", later: int | None = None) -> Any:
        if field in _COUNTS and isinstance(ours, int | float) and isinstance(theirs, int | float):
            return max(ours + theirs - (base if isinstance(base, int | float) else 0), 0)
        if (
            field in (*_CLOCKS, *_FIRST_TIMES, "updated_at")
            and instant(ours)
            and instant(theirs)
            and base not in (ours, theirs)
        ):
            return (earlier if field in _FIRST_TIMES else later_time)(ours, theirs)
        if field == "confidence" and later is None and isinstance(ours, float) and isinstance(theirs, float):
            later = int(theirs > ours)
        if field == "meta":
            return ours
        if field == "current_state":
            return self._state(base, ours, theirs, later)
        if field == "attributes":  # Free content: a field in there means nothing by its name.
            return DataMerge(self._side).merge(base, ours, theirs, field, later)
        if field in ("cursors", "recent_batches"):
            return _Cursors(self._side).merge(base, ours, theirs, field, later)
        return super().merge(base, ours, theirs, field, later)

    def identity(self, field: str, item: Any, base: list[Any]) -> Hashable:
        if field == "relationships":
            return tuple(get_text(item, key) for key in ("source", "target", "type"))
        if field == "patterns":
            # Two clones can give one new id to different patterns. Both are kept, for `duplicate-id` to renumber.
            is_old = any(get_text(old, "id") == get_text(item, "id") for old in base)
            return get_text(item, "id"), "" if is_old else get_text(item, "description")
        if field == "false_positives":
            return fold(get_text(item, "entity_name"))
        if field == "state_history":
            return get_text(item, "from"), _state_in(item)
        return super().identity(field, item, base)

    def objects(
        self, base: dict[Any, Any], ours: dict[Any, Any], theirs: dict[Any, Any], later: int | None
    ) -> dict[Any, Any]:
        is_row = "from" in ours and "to" in ours and _state_in(ours)
        if is_row or "suppressed_since" in ours:
            # Both sides say the same thing here, if in other words. `finish` works out when a state ended.
            merged = super().objects(base, ours, theirs, later or 0)
            return (
                merged | {"to": earlier(ours["to"], theirs["to"])}
                if is_row and ours["to"] and theirs.get("to")
                else merged
            )
        return super().objects(base, ours, theirs, later)

    def later_side(self, ours: dict[str, Any], theirs: dict[str, Any], outer: int | None) -> int | None:
        clock = next((key for key in _CLOCKS if key in ours and key in theirs), None)
        return outer if clock is None else _later_of(ours[clock], theirs[clock])

    def finish(self, value: Any) -> Any:
        for entity in get_object(value, "entities").values():
            _put_in_order(entity)
        if counts := true_counts(value):
            value["meta"] = value["meta"] | counts
        return value

    def _state(self, base: Any, ours: Any, theirs: Any, later: int | None) -> Any:
        newer = _later_of(get_text(ours, "updated_at"), get_text(theirs, "updated_at"))
        if newer is None and _state_in(ours) == _state_in(theirs):
            newer = int(get_number(theirs, "confidence") > get_number(ours, "confidence"))
        return self.whole(base, ours, theirs, newer)


class _Cursors(DataMerge):
    """The one that has read further wins, with whatever else its source keeps beside it."""

    def later_side(self, ours: dict[str, Any], theirs: dict[str, Any], outer: int | None) -> int | None:
        sides = {_later_of(ours[key], theirs[key]) for key in ours.keys() & theirs.keys()} - {None}
        return sides.pop() if len(sides) == 1 else outer

    def whole(self, base: Any, ours: Any, theirs: Any, later: int | None) -> Any:
        further = _later_of(ours, theirs)
        return super().whole(base, ours, theirs, later if further is None else further)


def _later_of(ours: Any, theirs: Any) -> int | None:
    """Which of two times or numbers is greater. None if they are equal or neither."""
    first, second = _magnitude(ours), _magnitude(theirs)
    return None if first is None or second is None or first == second else int(second > first)


def _magnitude(value: Any) -> float | None:
    if isinstance(value, str) and value.isascii() and value.replace(".", "", 1).isdigit():
        return float(value)
    return value if isinstance(value, int | float) else instant(value)


def _state_in(row: Any) -> str:
    return next(filter(None, (get_text(row, key) for key in _STATE_KEYS)), "")


def _put_in_order(entity: Any) -> None:
    """Interleave the two histories: each row ends by the time that the next one starts."""
    rows = get_list(entity, "state_history")
    if all(instant(get_text(row, "from")) is not None for row in rows) and rows:
        state = _state_in(get_object(entity, "current_state"))
        rows = [
            dict(row)
            for row in sorted(
                rows, key=lambda row: (instant(row["from"]), row.get("to") is None, _state_in(row) == state)
            )
        ]
        for row, following in pairwise(rows):
            row["to"] = earlier(get_text(row, "to"), following["from"])
        entity["state_history"] = rows


def _merge_generated(versions: Versions) -> Merged | None:
    """Either side will do until it is regenerated, but for a snapshot's authored fields, which may be nowhere else."""
    base, ours, theirs = versions
    if ours.kind.name == files.INDEX.name:
        return Merged(ours.text, ours.text)
    if not (theirs.is_sound and ours.is_sound and get_text(ours.value, "generated_at")):
        return None
    later = _later_of(ours.value["generated_at"], get_text(theirs.value, "generated_at")) or 0
    authored = DataMerge(later).merge(_authored(base.value), _authored(ours.value), _authored(theirs.value))
    vocabulary = {key: authored.pop(key) for key in AUTHORED[2:] if key in authored}
    value = ours.value | vocabulary | {"summary": get_object(ours.value, "summary") | authored}
    text = splice(ours.text, rewrite(ours.text, value))
    return Merged(text, text)


def _authored(snapshot: Any) -> dict[str, Any]:
    fields = get_object(snapshot, "summary") | (snapshot if isinstance(snapshot, dict) else {})
    return {key: fields[key] for key in AUTHORED if key in fields}


MERGERS: dict[str, Merger] = {
    **{
        kind.name: partial(merge_json, rules=_Registry)
        for kind in (files.STATE, files.ENTITIES, files.RELATIONSHIPS, files.PATTERNS)
    },
    files.INDEX.name: _merge_generated,
    files.SNAPSHOT.name: _merge_generated,
}
