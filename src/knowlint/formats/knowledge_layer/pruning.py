"""Keeping a project within its limits."""

from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from knowlint.formats.knowledge_layer.entities import name_key
from knowlint.formats.knowledge_layer.events import kept_decisions
from knowlint.formats.knowledge_layer.log_pruning import prune_logs
from knowlint.formats.knowledge_layer.similarity import PatternIndex, absorb
from knowlint.formats.knowledge_layer.store import Registry, Removal, Store, object_in
from knowlint.text.json_file import pretty
from knowlint.text.measure import count_bytes
from knowlint.text.times import DAY, instant
from knowlint.text.values import get_list, get_number, get_object, get_text, get_texts

# Room for what is written after the size is measured: the time, and the counts of the meta block.
_SLACK = 32
_NEWEST_FEEDBACK = 20


class PrunableRecords:
    """A list or object of records, each with the time at which it was last of use."""

    def __init__(
        self, store: Store, registry: Registry, records: Any, name: Callable[[Any, Any], str], *time_fields: str
    ) -> None:
        self._store, self._registry, self._records = store, registry, records
        self._name, self._time_fields = name, time_fields

    def drop_unused(self, why: str) -> None:
        days = self._registry.limits["days"]
        cutoff = self._store.now.timestamp() - days * DAY
        self.drop([key for key in self._keys() if (self._time(key) or cutoff) < cutoff], f"{why} for {days} days")

    def drop_surplus(self) -> None:
        limit = self._registry.limits["records"]
        self.drop(self.oldest_first()[: max(len(self._records) - limit, 0)], f"the oldest, over the limit of {limit}")

    def drop_until_it_fits(self, *, keep: int = 0, by_halves: bool = False) -> None:
        limit = self._registry.limits["bytes"]
        while len(self._records) > keep and (excess := self._registry.size() + self._slack() - limit) > 0:
            oldest = self.oldest_first()[: len(self._records) - keep]
            count = (len(oldest) + 1) // 2 if by_halves else self._count_to_free(oldest, excess)
            self.drop(oldest[:count], f"the oldest, over the limit of {limit:,} bytes")

    def drop(self, keys: Iterable[Any], why: str) -> None:
        keys = list(keys)
        for key in keys:
            record = self._records[key]
            self._store.removals.append(Removal(self._registry.path, self._name(key, record), why, [record]))
        for key in sorted(keys, reverse=True):
            del self._records[key]

    def oldest_first(self) -> list[Any]:
        """List the keys by age. Records with no time come first, in the order of the file."""
        return sorted(
            self._keys(), key=lambda key: (self._time(key) or 0, get_number(self._records[key], "mention_count"))
        )

    def _slack(self) -> int:
        return _SLACK if self._registry.is_changed else 0

    def _count_to_free(self, keys: list[Any], excess: int) -> int:
        """How many of `keys` free `excess` bytes. Each is taken at its widest, so that no more go than must."""
        for count, key in enumerate(keys, 1):
            text = pretty(self._records[key])
            excess -= count_bytes(f"{key}{text}") + 24 * text.count("\n")
            if excess <= 0:
                return count
        return len(keys)

    def _keys(self) -> list[Any]:
        return list(self._records) if isinstance(self._records, dict) else list(range(len(self._records)))

    def _time(self, key: Any) -> float | None:
        return next(filter(None, (instant(get_text(self._records[key], field)) for field in self._time_fields)), None)


def prune(store: Store) -> None:
    """Remove what is too old or over a limit, and list it in `store.removals`."""
    suppress_false_positives(store)
    for step in (_prune_entities, _prune_relationships, _prune_patterns, prune_logs, _prune_state):
        step(store)


def suppress_false_positives(store: Store) -> None:
    """Remove each entity whose name is a false positive. Of one that only has such an alias, the alias goes."""
    entities, names = store.entities.value["entities"], store.false_positives - {""}
    named = [key for key, entity in entities.items() if name_key(get_text(entity, "name")) in names]
    remove_entities(store, named, "a false positive")
    for key, entity in entities.items():
        for alias in [alias for alias in get_texts(entity, "aliases") if name_key(alias) in names]:
            what = f"the alias {alias} of {key}"
            store.removals.append(Removal(store.entities.path, what, "a false positive", [deepcopy(entity)]))
            entity["aliases"].remove(alias)


def remove_entities(store: Store, keys: list[str], why: str) -> None:
    before = dict(store.entities.value["entities"])
    _entities(store).drop(keys, why)
    _forget(store, before)


def _entities(store: Store) -> PrunableRecords:
    entities = store.entities.value["entities"]
    return PrunableRecords(store, store.entities, entities, lambda key, entity: f"entity {key}", "last_seen")


def _prune_entities(store: Store) -> None:
    entities, records = store.entities.value["entities"], _entities(store)
    before = dict(entities)
    records.drop_unused("unseen")
    records.drop_surplus()
    for key, entity in entities.items():
        fold_history(store, key, get_list(entity, "state_history"))
    records.drop_until_it_fits()
    _forget(store, before)


def _forget(store: Store, before: dict[str, Any]) -> None:
    """Drop what refers to the entities that have gone, and keep the names by which their events can be found."""
    if not (gone := before.keys() - store.entities.value["entities"].keys()):
        return
    _drop_references(store, gone)
    in_events = _ids_in_events(store)
    for key in sorted(gone):
        names = {field: before[key][field] for field in ("name", "type", "aliases") if field in get_object(before, key)}
        for each in in_events.intersection([key, *get_texts(before[key], "former_ids")]):
            object_in(store.state.value, "former_entities")[each] = names | {
                "last_seen": get_text(before[key], "last_seen")
            }


def _ids_in_events(store: Store) -> set[str]:
    stored = (log for month, log in store.project.logs.items() if store.log(month).size > 1)
    added = (each for log in store.logs.values() for event in log.added for each in (event, *kept_decisions(event)))
    ids = {key for log in stored for key in (*log.by_entity, *log.in_decisions)}
    return ids.union(*(each["entities"] for each in added))


def fold_history(store: Store, key: str, rows: list[Any]) -> None:
    limit = store.entities.limits["history"]
    folded = rows[: len(rows) - limit + 1] if len(rows) > limit else []
    if folded and all(isinstance(row, dict) for row in folded):
        states = sum(int(get_number(row, "folded")) or 1 for row in folded)
        rows[: len(folded)] = [
            folded[-1] | {"from": folded[0].get("from"), "trigger": f"{states} states, folded", "folded": states}
        ]
        what = f"{len(folded)} history rows of {key}"
        store.removals.append(Removal(store.entities.path, what, f"folded into one, over the limit of {limit}", folded))


def _drop_references(store: Store, gone: set[str]) -> None:
    relationships = enumerate(store.relationships.value["relationships"])
    dangling = [
        at for at, each in relationships if get_text(each, "source") in gone or get_text(each, "target") in gone
    ]
    _relationships(store).drop(dangling, "its entity is gone")
    for pattern in store.patterns.value["patterns"]:
        if not gone.isdisjoint(get_texts(pattern, "entities")):
            what = f"a mention in pattern {get_text(pattern, 'id')}"
            store.removals.append(Removal(store.patterns.path, what, "its entity is gone", [dict(pattern)]))
            pattern["entities"] = [
                name for name in pattern["entities"] if not isinstance(name, str) or name not in gone
            ]


def _relationships(store: Store) -> PrunableRecords:
    def name(index: int, each: Any) -> str:
        return "relationship " + " ".join(get_text(each, key) for key in ("source", "type", "target"))

    return PrunableRecords(
        store, store.relationships, store.relationships.value["relationships"], name, "last_confirmed"
    )


def _prune_relationships(store: Store) -> None:
    records = _relationships(store)
    records.drop_surplus()
    records.drop_until_it_fits()


def _prune_patterns(store: Store) -> None:
    def prunable(field: str, noun: str, name: str, time: str) -> PrunableRecords:
        records = get_list(store.patterns.value, field)
        return PrunableRecords(store, store.patterns, records, lambda _, each: f"{noun} {get_text(each, name)}", time)

    patterns = prunable("patterns", "pattern", "id", "last_confirmed")
    feedback = prunable("action_feedback", "feedback", "correction", "created_at")
    patterns.drop_unused("unconfirmed")
    _merge_duplicates(store, patterns)
    patterns.drop_surplus()
    # Feedback never ages, and would crowd out every pattern in time. False positives go last: they guard the registry.
    feedback.drop_until_it_fits(keep=_NEWEST_FEEDBACK)
    patterns.drop_until_it_fits()
    feedback.drop_until_it_fits()
    prunable("false_positives", "false positive", "entity_name", "suppressed_since").drop_until_it_fits()


def _merge_duplicates(store: Store, records: PrunableRecords) -> None:
    patterns = store.patterns.value["patterns"]
    by_keyword = PatternIndex(patterns)
    firsts = [min(by_keyword.similar(pattern), default=at) for at, pattern in enumerate(patterns)]
    for index in reversed(range(len(patterns))):
        if firsts[index] < index:
            kept = patterns[firsts[index]]
            what, why = f"a version of pattern {get_text(kept, 'id')}", f"merged with {get_text(patterns[index], 'id')}"
            store.removals.append(Removal(store.patterns.path, what, why, [deepcopy(kept)]))
            absorb(kept, patterns[index])
            records.drop([index], f"merged into {get_text(kept, 'id')}")


def _prune_state(store: Store) -> None:
    former = get_object(store.state.value, "former_entities")
    for key in former.keys() - (_ids_in_events(store) if former else ()):
        del former[key]
    entries = get_object(get_object(store.state.value, "cache"), "attachments")
    records = PrunableRecords(
        store, store.state, entries, lambda key, _: f"cache entry {key}", "last_used", "cached_at"
    )
    records.drop_unused("unused")
    records.drop_surplus()
    records.drop_until_it_fits(by_halves=True)
    PrunableRecords(store, store.state, former, lambda key, _: f"the name of {key}", "last_seen").drop_until_it_fits()
