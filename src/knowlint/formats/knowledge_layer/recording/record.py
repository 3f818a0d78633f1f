"""One batch, from start to end."""

import json
from collections.abc import Iterator
from typing import Any

from knowlint.formats.knowledge_layer.entities import name_key
from knowlint.formats.knowledge_layer.pruning import suppress_false_positives
from knowlint.formats.knowledge_layer.recording.entities import record_entity
from knowlint.formats.knowledge_layer.recording.links import Linker
from knowlint.formats.knowledge_layer.recording.notepads import add_entry
from knowlint.formats.knowledge_layer.results import Outcome
from knowlint.formats.knowledge_layer.store import Store, list_in, object_in
from knowlint.text.times import DAY, day_of, later
from knowlint.text.values import get_list, get_number, get_object, get_text, get_texts
from knowlint.tree.view import blob_id

_MAX_DIGESTS = 500


def is_repeat(store: Store, batch: dict[str, Any]) -> bool:
    return get_object(store.state.value, "recent_batches").get(_digest(batch)) == store.today


def apply_batch(store: Store, batch: dict[str, Any]) -> list[Outcome]:
    run = int(get_number(store.state.value, "run_count")) + 1
    outcomes = list(_corrections(store, batch))
    suppress_false_positives(store)
    for entity in batch.get("extracted_entities", []):
        outcomes += record_entity(store, entity)
    counted = (each.id for each in outcomes if each.subject == "entity" and each.action != "skipped")
    linker = Linker(store, counted, batch.get("events", []))
    for relationship in batch.get("extracted_relationships", []):
        outcomes += linker.relationship(relationship)
    for event in batch.get("events", []):
        outcomes += linker.event(event, run)
    for pattern in batch.get("patterns", []):
        outcomes += linker.pattern(pattern)
    for notepad, key, mark in (("issues", "urgent_actions", "[URGENT] "), ("problems", "problems", "")):
        for entry in batch.get(key, []):
            if add_entry(store, notepad, mark + entry):
                outcomes.append(Outcome("note", "created", "", f"{notepad}.md: {entry}"))
    _update_state(store, batch, run)
    return outcomes


def _digest(batch: dict[str, Any]) -> str:
    return blob_id(json.dumps(batch, sort_keys=True).encode())[:16]


def _corrections(store: Store, batch: dict[str, Any]) -> Iterator[Outcome]:
    for entry in batch.get("false_positives", []):
        if (name := name_key(entry["entity_name"])) not in store.false_positives:
            store.false_positives.add(name)
            list_in(store.patterns.value, "false_positives").append(entry | {"suppressed_since": store.stamp})
            yield Outcome("false-positive", "created", "", entry["entity_name"])
    given = [
        dict(each, created_at="")
        for each in get_list(store.patterns.value, "action_feedback")
        if isinstance(each, dict)
    ]
    known = set(map(_digest, given))
    for entry in batch.get("action_feedback", []):
        if _digest(entry | {"created_at": ""}) in known:
            continue
        list_in(store.patterns.value, "action_feedback").append(entry | {"created_at": store.stamp})
        yield Outcome("feedback", "created", "", entry["correction"])


def _update_state(store: Store, batch: dict[str, Any], run: int) -> None:
    state = store.state.value
    state.update(last_run=later(get_text(state, "last_run"), store.stamp), run_count=run)
    for key in ("summary", "cursors", "cache"):
        if batch.get(key):
            _merge(object_in(state, key), batch[key])
    if "pending_actions" in get_object(batch, "summary"):
        # One that was there before, with no date, is of no known day.
        dated, old = get_object(state, "pending_since"), set(get_texts(store.project.state.summary, "pending_actions"))
        actions = (each for each in batch["summary"]["pending_actions"] if each in dated or each not in old)
        state["pending_since"] = {action: dated.get(action, store.today) for action in actions}
    for key, entry in get_object(batch.get("cache"), "attachments").items():
        if "last_used" not in entry and "cached_at" not in entry:
            state["cache"]["attachments"][key]["last_used"] = store.stamp
    since = day_of(store.now.timestamp() - 2 * DAY)
    recent = [each for each in object_in(state, "recent_batches").items() if str(each[1]) >= since]
    state["recent_batches"] = dict([*recent[-_MAX_DIGESTS:], (_digest(batch), store.today)])


def _merge(into: dict[str, Any], values: dict[str, Any]) -> None:
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(into.setdefault(key, {}), dict):
            _merge(into[key], value)
        else:
            into[key] = dict(value) if isinstance(value, dict) else value
