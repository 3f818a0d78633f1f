"""Correcting an entity. Events are never changed: each correction leaves behind what is needed to find them."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from knowlint.errors import RefusedError
from knowlint.formats.knowledge_layer import states
from knowlint.formats.knowledge_layer.entities import STATES, UNKNOWN, name_key, names_of
from knowlint.formats.knowledge_layer.ids import entity_id
from knowlint.formats.knowledge_layer.pruning import fold_history, remove_entities
from knowlint.formats.knowledge_layer.reading import no_entity
from knowlint.formats.knowledge_layer.recording.batch import MIN_CONFIDENCE
from knowlint.formats.knowledge_layer.recording.entities import change_state, create_entity, mark_seen
from knowlint.formats.knowledge_layer.results import Outcome
from knowlint.formats.knowledge_layer.store import Removal, Store, list_in
from knowlint.text.json_edit import one_line
from knowlint.text.source import fold
from knowlint.text.suggest import did_you_mean
from knowlint.text.times import earlier, instant, is_day, later
from knowlint.text.values import get_list, get_number, get_object, get_text, get_texts

_FURTHEST_ZONE = 14 * 3600
"""By how many seconds a local clock can be ahead of UTC."""


def merge(store: Store, name: str, into: str) -> Iterator[Outcome]:
    """Make two entities one, which has the id, name and type of `into`."""
    (old_key, old), (key, kept) = _find(store, name), _find(store, into)
    types = get_text(old, "type"), get_text(kept, "type")
    if old_key == key:
        raise RefusedError(f"{name} and {into} are one entity already, {key}")
    if types.count("person") == 1:
        raise RefusedError(f"{old_key} and {key} are of the types {' and '.join(types)}, so they cannot be one")
    store.removals.append(Removal(store.entities.path, f"entity {old_key}", f"merged into {key}", [deepcopy(old)]))
    del store.entities.value["entities"][old_key]
    if types[0] == types[1]:
        _merge_states(store, key, kept, old)
    _add_names(kept, names_of(old))
    kept["former_ids"] = sorted({*get_texts(kept, "former_ids"), old_key, *get_texts(old, "former_ids")} - {key})
    if tags := [tag for tag in get_texts(old, "tags") if tag not in get_list(kept, "tags")]:
        list_in(kept, "tags").extend(tags)
    kept["mention_count"] = int(get_number(kept, "mention_count") + get_number(old, "mention_count"))
    kept["created_at"] = earlier(get_text(kept, "created_at"), get_text(old, "created_at"))
    mark_seen(kept, get_text(old, "last_seen"))
    _redirect(store, old_key, key)
    yield Outcome("entity", "updated", key, f"{get_text(kept, 'name')} now includes {get_text(old, 'name')}")

    own, other = get_object(kept, "attributes"), get_object(old, "attributes")
    if other:
        kept["attributes"] = own | other | own
    kept.update({field: value for field, value in old.items() if field not in kept and field != "state_history"})
    for field in (field for field in other if own.get(field, other[field]) != other[field]):
        yield Outcome("entity", "skipped", key, f"{field} stays {one_line(own[field])}, not {one_line(other[field])}")


def split(store: Store, name: str, alias: str) -> Iterator[Outcome]:
    """Take an alias off an entity, as a new one of the same type that has no state yet."""
    key, entity = _find(store, name)
    aliases, entity_type = get_texts(entity, "aliases"), get_text(entity, "type")
    if not (taken := [each for each in aliases if fold(each) == fold(alias) != fold(get_text(entity, "name"))]):
        hint = did_you_mean(alias, aliases, f"it has {', '.join(aliases) or 'none'}")
        raise RefusedError(f"{key} has no alias {alias}; {hint}")
    if entity_type not in STATES:
        raise RefusedError(f"{key} has no valid type; `knowlint check` shows where")
    entity["aliases"] = [each for each in entity["aliases"] if each not in taken]
    if (own_id := entity_id(taken[0], lambda key: False)) in get_texts(entity, "former_ids"):
        entity["former_ids"].remove(own_id)  # This undoes a merge, so the id and its events go back.
    del store.entity_index
    new = create_entity(store, taken[0], entity_type, MIN_CONFIDENCE)
    new["split_from"] = key
    yield Outcome("entity", "updated", key, f"{get_text(entity, 'name')} is no longer called {taken[0]}")
    yield Outcome("entity", "created", new["id"], taken[0])


def rename(store: Store, name: str, new_name: str) -> Iterator[Outcome]:
    """Give an entity another name. Its id stays, and its old name becomes an alias."""
    key, entity = _find(store, name)
    if others := [other for other in store.entity_index.exact(new_name) if other != key]:
        raise RefusedError(f"{new_name} already names {others[0]}; merge them if they are one")
    if name_key(new_name) in store.false_positives:
        raise RefusedError(f"{new_name} is a known false positive; take it out of {store.patterns.path} first")
    old_name, entity["name"] = get_text(entity, "name"), new_name
    entity["aliases"] = [each for each in get_list(entity, "aliases") if fold(str(each)) != fold(new_name)]
    _add_names(entity, [old_name])
    yield Outcome("entity", "updated", key, f"{old_name} is now called {new_name}")


def remove(store: Store, name: str, reason: str) -> list[Outcome]:
    """Remove an entity with its relationships."""
    key, entity = _find(store, name)
    if fold(name) not in (fold(key), fold(get_text(entity, "name"))):
        raise RefusedError(f"{name} is only another name of {key}; to remove all of that, give its id")
    remove_entities(store, [key], reason or "removed on request")
    return []


def set_state(store: Store, name: str, state: str, reason: str, since: str | None) -> Iterator[Outcome]:
    """Give an entity a state, whatever the evidence was. What its history has after `since` was wrong, and goes."""
    key, entity = _find(store, name)
    entity_type = get_text(entity, "type")
    known = (*STATES[entity_type][1], UNKNOWN) if entity_type in STATES else ()
    if state not in known:
        raise RefusedError(f"{key} cannot be {state}; {did_you_mean(state, known, 'use one of ' + ', '.join(known))}")
    time = store.stamp if since is None else since
    if is_day(time) and 0 < (instant(time) or 0) - store.now.timestamp() < _FURTHEST_ZONE:
        time = store.stamp  # That day has begun where the user is.
    if (start := instant(time)) is None or later(store.stamp, time) != store.stamp:
        raise RefusedError(f"{time} is not a date in the past, such as 2026-03-02")
    old, rows = states.state_now(entity) or UNKNOWN, states.history(entity)
    kept = [row for row in rows if state != UNKNOWN and (instant(get_text(row, "from")) or 0) <= start]
    if wrong := [row for row in rows if row not in kept]:
        store.removals.append(Removal(store.entities.path, f"{len(wrong)} history rows of {key}", "corrected", wrong))
    if state == UNKNOWN:
        confidence = get_number(get_object(entity, "current_state"), "confidence")
        entity.update(current_state=states.no_state(entity_type, confidence, store.stamp), state_history=[])
    else:
        change_state(store, entity, states.Evidence(state, time, 1.0, reason or "corrected"))
        rows[:] = [*kept, rows[-1] | {"from": time}]
        entity["current_state"]["updated_at"] = time
        states.link(rows)
        states.confirm(entity, store.stamp)  # So the evidence that was wrong cannot win by being recorded again.
        fold_history(store, key, rows)
    mark_seen(entity, store.stamp)
    yield Outcome("entity", "updated", key, f"{get_text(entity, 'name')}: {old} -> {state}")


def _find(store: Store, name: str) -> tuple[str, dict[str, Any]]:
    """A near spelling will not do for a correction."""
    index = store.entity_index
    if len(found := index.exact(name)) != 1:
        raise no_entity(name, found, index.entities)
    return found[0], index.entities[found[0]]


def _add_names(entity: dict[str, Any], names: list[str]) -> None:
    for name in names:
        if fold(name) not in map(fold, names_of(entity)):
            list_in(entity, "aliases").append(name)


def _merge_states(store: Store, key: str, kept: dict[str, Any], old: dict[str, Any]) -> None:
    """Interleave two histories. The state that began last is the current one."""
    start, old_start = states.began_at(kept), states.began_at(old)
    is_old_newer = bool(old_start) and later(start, old_start) != start
    first, last = (kept, old) if is_old_newer else (old, kept)
    rows = states.in_order([*states.history(first), *states.history(last)])
    states.link(rows)
    kept.update(current_state=last["current_state"], state_history=rows)
    fold_history(store, key, rows)


def _redirect(store: Store, old: str, new: str) -> None:
    """Make the relationships and patterns of one id those of another. What is then said twice, or of itself, goes."""
    seen, kept = set[tuple[str, ...]](), []
    for each in store.relationships.value["relationships"]:
        before = deepcopy(each)
        for end in ("source", "target"):
            if get_text(each, end) == old:
                each[end] = new
        ends = tuple(get_text(each, field) for field in ("source", "type", "target"))
        if new in ends and (ends in seen or (ends[0] == ends[2] and each != before)):
            what = f"relationship {' '.join(ends)}"
            store.removals.append(Removal(store.relationships.path, what, "needless after the merge", [before]))
        else:
            kept.append(each)
        seen.add(ends)
    store.relationships.value["relationships"] = kept
    for pattern in store.patterns.value["patterns"]:
        if old in (names := get_texts(pattern, "entities")):
            pattern["entities"] = list(dict.fromkeys(new if name == old else name for name in names))
