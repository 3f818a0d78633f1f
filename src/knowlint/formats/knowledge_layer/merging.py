"""How the knowledge layer's files merge."""

from collections.abc import Callable, Hashable
from functools import cache, partial
from itertools import pairwise
from typing import Any

from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.counts import CountName, counted_twice
from knowlint.formats.knowledge_layer.registries import true_counts
from knowlint.formats.knowledge_layer.snapshot import AUTHORED
from knowlint.merge import OURS, THEIRS, Merged, Merging, Steps, Versions
from knowlint.merge.data import ABSENT, DataMerge, Identity, Path, Values, content, merge_json, merged_text
from knowlint.text.times import earlier, instant
from knowlint.text.values import get_list, get_object, get_text

# A field has its meaning only in its own place: `mention_count` among an entity's attributes is the user's own.
_COUNTS = {"run_count", "entities/*/mention_count", "patterns/*/occurrences"}
_LAST_TIMES = {
    "updated_at",
    "last_run",
    "entities/*/last_seen",
    "entities/*/attributes_as_of",
    "entities/*/current_state/updated_at",
    "entities/*/state_history/*/confirmed_at",
    "relationships/*/last_confirmed",
    "patterns/*/last_confirmed",
    "cache/attachments/*/last_used",
    "cache/attachments/*/cached_at",
}
_FIRST_TIMES = {
    "entities/*/created_at",
    "entities/*/state_history/*/to",
    "relationships/*/created_at",
    "patterns/*/first_seen",
    "false_positives/*/suppressed_since",
    "pending_since/*",
}
_SETS = {
    "entities/*/aliases",
    "entities/*/tags",
    "entities/*/former_ids",
    "patterns/*/entities",
    "patterns/*/source_events",
    "action_feedback",
    "summary/pending_actions",
    "summary/active_topics",
    "summary/domain_vocabulary",
    "meta/types",
}
# The records that recording updates and pruning removes, each with the fields that recording advances, its clock first.
_RECORDS = {
    "": ("last_run", "run_count"),
    "entities/*": ("last_seen", "mention_count"),
    "entities/*/state_history/*": ("to",),
    "relationships/*": ("last_confirmed",),
    "patterns/*": ("last_confirmed", "occurrences"),
    "cache/attachments/*": ("last_used", "cached_at"),
}
_STATE_KEYS = ("status", "role", "phase", "relationship")


class _Registry(DataMerge):
    """Counts add. Where both sides have recorded something in one field, the record with the later time wins."""

    def __init__(self, side: int, shared: Callable[[], dict[CountName, float]]) -> None:
        super().__init__(side)
        self._shared = shared

    def both_changed(self, values: Values, path: Path, later: int | None) -> Any:
        place, (_, ours, theirs) = _place(path), values
        if place in _COUNTS and _is_number(ours) and _is_number(theirs):
            return self._add_counts(values, path)
        if place in _LAST_TIMES or path[:1] in (("cursors",), ("recent_batches",)):
            later = _further_side(values) or later
        elif place in _FIRST_TIMES and (last := _greater_side(ours, theirs)):
            later = OURS + THEIRS - last
        elif place in ("patterns/*/confidence", "entities/*/current_state/confidence"):
            later = later or _greater_side(ours, theirs)
        elif place == "entities/*/current_state":
            values, later = _with_newer_state(values)
        elif place in _RECORDS:
            later = _later_record(values, _RECORDS[place])

        merged = super().both_changed(values, path, later)
        if place == "entities/*" and all(_has_new_states(values, side) for side in (OURS, THEIRS)):
            return _with_ordered_history(merged)
        return merged if path else _with_true_totals(merged, values)

    def removed_and_changed(self, values: Values, path: Path) -> Any:
        """A pruned record comes back if the other side has seen it since. Pruning a part of it is no reason."""
        place, side = _place(path), THEIRS if values.ours is ABSENT else OURS
        if place in _RECORDS:
            if _was_recorded(values, side, _RECORDS[place]):
                return values[side]
            if _is_only_pruned(values.base, values[side]):
                return ABSENT
        if path[:1] == ("recent_batches",) and len(path) == 2:
            return values[side]
        return super().removed_and_changed(values, path)

    def identity(self, path: Path, base: Any) -> Identity | None:
        place, old = _place(path), base if isinstance(base, list) else []
        if place == "relationships":
            return partial(_texts, ("source", "target", "type"))
        if place == "patterns":  # `duplicate-id` renumbers two new ones that have the same id.
            return _by_name(("id",), "description", old)
        if place == "false_positives":
            return _by_name(("entity_name",), "reason", old)
        if place == "entities/*/state_history":
            return _by_name(("from", *_STATE_KEYS), "trigger", old)
        return content if place in _SETS else None

    def _add_counts(self, values: Values, path: Path) -> float:
        base: float = values.base if _is_number(values.base) else 0
        record = ""
        if len(path) > 1:
            # An entity is named by its key, and a pattern by the id at the head of its identity.
            name: Any = path[1]
            record = name if isinstance(name, str) else name[0][0]
        twice = min(self._shared().get((str(path[-1]), record), 0), max(values.theirs - base, 0))
        total: float = max(values.ours + values.theirs - base - twice, 0)
        return total


def _place(path: Path) -> str:
    """The path as the tables above spell it, with `*` for the name of a record."""
    parts = [key.replace("/", "//").replace("*", "**") or "/" if isinstance(key, str) else "*" for key in path]
    for table in (("entities",), ("cache", "attachments"), ("pending_since",)):
        if path[: len(table)] == table and len(path) > len(table):
            parts[len(table)] = "*"
    return "/".join(parts)


def _texts(keys: tuple[str, ...], record: Any) -> tuple[str, ...]:
    return tuple(get_text(record, key) for key in keys)


def _by_name(keys: tuple[str, ...], words: str, base: list[Any]) -> Identity:
    """An old record is known by its name. Two new ones are the same only if they also have the same `words`."""
    old = {_texts(keys, record) for record in base}

    def identity(record: Any) -> Hashable:
        name = _texts(keys, record)
        return name if name in old else (*name, get_text(record, words))

    return identity


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _was_recorded(values: Values, side: int, fields: tuple[str, ...]) -> bool:
    return any(values.field(key).is_changed_by(side) for key in fields)


def _later_record(values: Values, fields: tuple[str, ...]) -> int | None:
    """The side that has the later time. An edit that left the clock alone was made at no known time."""
    if not all(_was_recorded(values, side, fields) for side in (OURS, THEIRS)):
        return None
    for key in fields:
        if instant(get_text(values.ours, key)) and instant(get_text(values.theirs, key)):
            return _greater_side(values.ours[key], values.theirs[key])
    return None


def _further_side(values: Values) -> int | None:
    """The side whose time or cursor is further on. A source's other fields, such as a token, go with its cursor."""
    if not (isinstance(values.ours, dict) and isinstance(values.theirs, dict)):
        return _greater_side(values.ours, values.theirs)
    sides = {_greater_side(values.ours[key], values.theirs[key]) for key in values.ours.keys() & values.theirs.keys()}
    sides.discard(None)
    return sides.pop() if len(sides) == 1 else None


def _greater_side(ours: Any, theirs: Any) -> int | None:
    """Which of two times or numbers is greater. None if they are equal or neither."""
    first, second = _magnitude(ours), _magnitude(theirs)
    if first is None or second is None or first == second:
        return None
    return THEIRS if second > first else OURS


def _magnitude(value: Any) -> float | None:
    if isinstance(value, str) and value.isascii() and value.replace(".", "", 1).isdigit():
        return float(value)
    return value if _is_number(value) else instant(value)


def _is_only_pruned(base: Any, value: Any) -> bool:
    """Whether `value` has nothing that `base` has not."""
    if isinstance(base, dict) and isinstance(value, dict):
        return all(key in base and _is_only_pruned(base[key], item) for key, item in value.items())
    if isinstance(base, list) and isinstance(value, list):
        return set(map(content, value)) <= set(map(content, base))
    return content(base) == content(value)


def _with_newer_state(values: Values) -> tuple[Values, int | None]:
    """Where both sides have entered a state, both get the newer one with its confidence. Also returns its side."""
    times = values.field("updated_at")
    newer = _greater_side(times.ours, times.theirs)
    stated = [side for side in (OURS, THEIRS) if not get_text(values[side], "placeholder")]
    if len(stated) == 1:  # A state that is known wins over none, whenever it began.
        return Values(values.base, values[stated[0]], values[stated[0]]), stated[0]
    if newer is None:
        return values, None
    if not (times.is_changed_by(OURS) and times.is_changed_by(THEIRS)):
        is_same_state = _state_in(values[OURS + THEIRS - newer]) == _state_in(values.base)
        return values, newer if is_same_state else None
    state = {key: value for key, value in values[newer].items() if key in (*_STATE_KEYS, "confidence")}
    return Values(values.base, values.ours | state, values.theirs | state), newer


def _state_in(row: Any) -> str:
    return next(filter(None, _texts(_STATE_KEYS, row)), "")


def _has_new_states(entity: Values, side: int) -> bool:
    old = {_texts(("from", *_STATE_KEYS), row) for row in get_list(entity.base, "state_history")}
    return any(_texts(("from", *_STATE_KEYS), row) not in old for row in get_list(entity[side], "state_history"))


def _with_ordered_history(entity: Any) -> Any:
    """Interleave the two histories: each row ends by the time that the next one starts."""
    rows = get_list(entity, "state_history")
    if not rows or any(instant(get_text(row, "from")) is None for row in rows):
        return entity
    state = _state_in(get_object(entity, "current_state"))
    rows = [dict(row) for row in rows]
    rows.sort(key=lambda row: (instant(row["from"]), row.get("to") is None, _state_in(row) == state))
    for row, following in pairwise(rows):
        row["to"] = earlier(get_text(row, "to"), following["from"])
    return entity | {"state_history": rows}


def _with_true_totals(registry: Any, values: Values) -> Any:
    """Count the records again for `meta`. A total that one side alone has set to something else stays as it is."""
    totals = {}
    for key, total in true_counts(registry).items():
        stated = values.field("meta").field(key)
        changed = [side for side in (OURS, THEIRS) if stated.is_changed_by(side)]
        if len(changed) != 1 or stated[changed[0]] == true_counts(values[changed[0]]).get(key):
            totals[key] = total
    return registry | {"meta": registry["meta"] | totals} if totals else registry


def _merge_registry(versions: Versions, steps: Steps) -> Merged | None:
    shared = cache(partial(counted_twice, versions, steps))
    return merge_json(versions, partial(_Registry, shared=shared))


def _merge_index(versions: Versions, steps: Steps) -> Merged | None:
    """Either side will do until it is regenerated."""
    return Merged(*[versions.ours.text] * 3)


class _Authored(DataMerge):
    """The fields of a snapshot that are not generated, and may be nowhere else."""

    def identity(self, path: Path, base: Any) -> Identity | None:
        return content if len(path) == 1 else None


def _merge_snapshot(versions: Versions, steps: Steps) -> Merged | None:
    """Our snapshot with the authored fields of both. The rest is regenerated."""
    _, ours, theirs = versions
    if not (theirs.is_sound and ours.is_sound and get_text(ours.value, "generated_at")):
        return None
    later = _greater_side(ours.value["generated_at"], get_text(theirs.value, "generated_at"))
    outcomes = []
    for side in range(3):
        authored = _Authored(side).merge(Values(*(_authored(version.value) for version in versions)), (), later)
        vocabulary = {key: authored.pop(key) for key in AUTHORED[2:] if key in authored}
        outcomes.append(ours.value | vocabulary | {"summary": get_object(ours.value, "summary") | authored})
    return merged_text(ours.text, outcomes)


def _authored(snapshot: Any) -> dict[str, Any]:
    fields = get_object(snapshot, "summary") | (snapshot if isinstance(snapshot, dict) else {})
    return {key: fields[key] for key in AUTHORED if key in fields}


MERGING = Merging(
    patterns=("**/.omc/daily-state/**/*.json", "**/.omc/daily-state/**/*.jsonl", "**/.omc/notepads/**/*.md"),
    mergers={
        **{kind.name: _merge_registry for kind in (files.STATE, files.ENTITIES, files.RELATIONSHIPS, files.PATTERNS)},
        files.INDEX.name: _merge_index,
        files.SNAPSHOT.name: _merge_snapshot,
    },
    entry_kinds=(files.NOTEPAD.name,),
)
