"""Recording entities: matching, creating, and changing state."""

import re
from collections.abc import Iterator
from typing import Any

from knowlint.formats.knowledge_layer import states
from knowlint.formats.knowledge_layer.entities import STATES, UNKNOWN, name_key, names_of
from knowlint.formats.knowledge_layer.ids import entity_id
from knowlint.formats.knowledge_layer.recording.batch import CONFIDENCE_FIELDS, MIN_CONFIDENCE, confidence_of
from knowlint.formats.knowledge_layer.recording.notepads import add_entry
from knowlint.formats.knowledge_layer.results import Outcome
from knowlint.formats.knowledge_layer.states import Evidence
from knowlint.formats.knowledge_layer.store import Store, list_in, object_in
from knowlint.text.json_edit import one_line
from knowlint.text.source import fold
from knowlint.text.times import earlier, later
from knowlint.text.values import get_number, get_object, get_text

_FIELDS = ("name", "type", "aliases", "matched_existing_id", "status_update", "new_attributes")


def record_entity(store: Store, extracted: dict[str, Any]) -> Iterator[Outcome]:
    """Create an entity, or update the one that its name means."""
    name, confidence = " ".join(extracted["name"].split()), _confidence(store, extracted)
    found, similar = _find(store, name, extracted)
    if name_key(name) in store.false_positives:
        yield Outcome("entity", "skipped", "", f"{name} is a known false positive")
    elif len(found) > 1:
        yield Outcome("entity", "skipped", "", f"{name} could be {' or '.join(found)}; give matched_existing_id")
    elif found:
        yield from _update(store, found[0], name, extracted)
    elif confidence < MIN_CONFIDENCE:
        yield Outcome("entity", "skipped", "", f"{name} has a confidence of {confidence}, under {MIN_CONFIDENCE}")
    else:
        entity = create_entity(store, name, extracted["type"], confidence)
        if update := extracted.get("status_update"):
            trigger = update.get("evidence", "first stated")
            states.enter(entity, Evidence(update["new_status"], _observed(store, extracted), confidence, trigger))
        doubt = f", a possible duplicate of {' or '.join(similar)}; if so, `knowlint correct merge` joins them"
        yield Outcome("entity", "created", entity["id"], name + doubt * bool(similar))
        yield from _add_aliases(store, entity["id"], extracted.get("aliases", []))
        if attributes := _attributes(extracted):
            entity.update(attributes=attributes, attributes_as_of=_observed(store, extracted))


def create_entity(store: Store, name: str, entity_type: str, confidence: float) -> dict[str, Any]:
    """Add an entity that has no state yet. One that was pruned gets its id back, and so its events."""
    registry, former = store.entities.value["entities"], get_object(store.state.value, "former_entities")
    own = (key for key in store.former_index.exact(name, entity_type) if key in former and key not in registry)
    key = next(own, "") or entity_id(name, lambda key: key in former or bool(store.entity_index.exact(key)))
    former.pop(key, None)
    entity = registry[key] = {
        "id": key,
        "name": name,
        "type": entity_type,
        "aliases": [],
        "created_at": store.stamp,
        "last_seen": store.stamp,
        "mention_count": 1,
        "current_state": states.no_state(entity_type, confidence, store.stamp),
        "state_history": [],
    }
    store.entity_index.add(key, entity)
    return entity


def mark_seen(entity: dict[str, Any], time: str) -> None:
    """Move an entity's `last_seen` forward to `time`."""
    entity["last_seen"] = later(get_text(entity, "last_seen"), time)


def count_mention(entity: dict[str, Any]) -> None:
    entity["mention_count"] = int(get_number(entity, "mention_count")) + 1


def change_state(store: Store, entity: dict[str, Any], evidence: Evidence) -> str:
    """Move an entity to a new state, note that among the decisions, and return it in words."""
    name, change = get_text(entity, "name"), f"{states.state_now(entity) or UNKNOWN} -> {evidence.state}"
    states.enter(entity, evidence)
    entry = f"{name}: {change}" + (f" ({evidence.trigger})" if evidence.trigger else "")
    add_entry(store, "decisions", entry, same=rf"{re.escape(name)}: \S* (?:->|→) {re.escape(evidence.state)}(?: .*)?")
    return change


def _find(store: Store, name: str, extracted: dict[str, Any]) -> tuple[list[str], list[str]]:
    """List the entities that a name means, and those that it only resembles."""
    index, entity_type = store.entity_index, extracted["type"]
    if given := index.exact(extracted.get("matched_existing_id") or ""):
        return given, []
    attributes, is_declared_new = _attributes(extracted), extracted.get("matched_existing_id", "") is None
    if exact := index.exact(name, entity_type) or index.exact(name):
        # A vendor may be called an organization next time, but hardly a person.
        types = {entity_type, *(get_text(index.entities[key], "type") for key in exact)}
        if len(types) > 1 and (is_declared_new or "person" in types):
            return [], exact
        agreeing = [key for key in exact if _agrees(index.entities[key], attributes)]
        is_as_spelled = any(name_key(name) in map(name_key, names_of(index.entities[key])) for key in exact)
        # People share names. An attribute may also have changed, so that alone does not make one another person.
        is_another = entity_type == "person" and (is_declared_new or not is_as_spelled)
        return (agreeing, exact) if agreeing or is_another else (exact, [])
    aliases = extracted.get("aliases", [])
    by_alias = list(dict.fromkeys(key for alias in aliases for key in index.exact(alias, entity_type)))
    # An alias that is another's name says who this is. One that is only another's alias, such as initials, does not.
    if named := [key for key in by_alias if fold(get_text(index.entities[key], "name")) in map(fold, aliases)]:
        return named, []
    similar = by_alias or index.similar(name, entity_type)
    if entity_type == "person" or is_declared_new:
        return [], similar
    return [key for key in similar if _agrees(index.entities[key], attributes)], similar


def _agrees(entity: Any, attributes: dict[str, Any]) -> bool:
    known = get_object(entity, "attributes")
    return all(fold(str(known[key])) == fold(str(attributes[key])) for key in known.keys() & attributes.keys())


def _update(store: Store, key: str, name: str, extracted: dict[str, Any]) -> Iterator[Outcome]:
    entity, time = store.entity_index.entities[key], _observed(store, extracted)
    is_late = time != store.stamp and states.is_before(time, states.known_until(entity))
    count_mention(entity)
    mark_seen(entity, store.stamp)
    change = _update_state(store, entity, extracted, is_late=is_late) if extracted.get("status_update") else ""
    taken = "" if fold(name) in (fold(key), *map(fold, names_of(entity))) else f", taken to be what {name} means"
    if attributes := _attributes(extracted):
        is_late = is_late or (time != store.stamp and states.is_before(time, get_text(entity, "attributes_as_of")))
        change += _update_attributes(entity, attributes, time, is_late=is_late)
    yield Outcome("entity", "updated", key, f"{get_text(entity, 'name')}{taken}{change}")
    yield from _add_aliases(store, key, [name, *extracted.get("aliases", [])])


def _update_attributes(entity: dict[str, Any], attributes: dict[str, Any], time: str, *, is_late: bool) -> str:
    """Take in attributes, of which late ones only fill gaps. Return in words where they differ from those known."""
    known = object_in(entity, "attributes")
    wording = "; {} stays {}, since {} was observed earlier" if is_late else "; {}: {} -> {}"
    differing = [field for field, value in attributes.items() if known.get(field, value) != value]
    told = "".join(wording.format(field, one_line(known[field]), one_line(attributes[field])) for field in differing)
    known.update({field: value for field, value in attributes.items() if not (is_late and field in known)})
    entity["attributes_as_of"] = later(get_text(entity, "attributes_as_of"), time)
    return told


def _update_state(store: Store, entity: dict[str, Any], extracted: dict[str, Any], *, is_late: bool) -> str:
    """Take in the evidence of a state if that is allowed, and return what happened in words."""
    update, entity_type, old = extracted["status_update"], get_text(entity, "type"), states.state_now(entity)
    new, time, still = update["new_status"], _observed(store, extracted), f"still {old or UNKNOWN}"
    confidence = _confidence(store, extracted, is_of_past=is_late)
    evidence = Evidence(new, time, confidence, update.get("evidence", ""))
    if new not in STATES.get(entity_type, ("", ()))[1]:
        return f" ({still}: a {entity_type} cannot be {new})"
    if confidence < MIN_CONFIDENCE and new != old:
        return f" ({still}: {new} has a confidence of only {confidence})"
    if is_late:
        is_added = confidence >= MIN_CONFIDENCE and states.insert(entity, evidence)
        return f" ({still}: {new} was observed earlier, so it went into the history at {time})" * is_added
    if new != old and states.is_in_doubt(entity, new, _given_time(extracted), store.today):
        return f" ({still}: {new} may have been earlier that day; if it was later, give observed_at a time)"
    if new != old:
        return f": {change_state(store, entity, evidence)}"
    current = entity["current_state"]
    current["confidence"] = max(get_number(current, "confidence"), confidence)
    if confidence >= MIN_CONFIDENCE and "observed_at" in extracted | update:
        states.confirm(entity, time)
    return ""


def _observed(store: Store, extracted: dict[str, Any]) -> str:
    """When something was seen, which is now at the latest."""
    time = _given_time(extracted)
    return store.stamp if time in ("", store.today) else earlier(time, store.stamp)


def _given_time(extracted: dict[str, Any]) -> str:
    return get_text(extracted.get("status_update"), "observed_at") or get_text(extracted, "observed_at")


def _confidence(store: Store, extracted: dict[str, Any], *, is_of_past: bool = False) -> float:
    """Age makes evidence say less of the present, but no less of its own time."""
    time = {"observed_at": store.stamp if is_of_past else _observed(store, extracted)}
    stated = (confidence_of(source | time, store.now) for source in (extracted.get("status_update") or {}, extracted))
    return next((value for value in stated if value is not None), MIN_CONFIDENCE)


def _add_aliases(store: Store, key: str, names: list[str]) -> Iterator[Outcome]:
    index = store.entity_index
    for name in names:
        owners = index.exact(name)
        if owners and key not in owners:
            yield Outcome("entity", "skipped", key, f"the alias {name} already names {owners[0]}")
        elif not owners and name_key(name) not in store.false_positives:
            list_in(index.entities[key], "aliases").append(name)
            index.add_name(key, name)


def _attributes(extracted: dict[str, Any]) -> dict[str, Any]:
    """A field that the batch's schema does not know is kept as an attribute too."""
    unknown = {field: value for field, value in extracted.items() if field not in (*_FIELDS, *CONFIDENCE_FIELDS)}
    return unknown | get_object(extracted, "new_attributes")
