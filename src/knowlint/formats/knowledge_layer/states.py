"""An entity's state over time. Evidence takes its place by when it was observed, not by when it was recorded."""

from itertools import pairwise
from typing import Any, NamedTuple

from knowlint.formats.knowledge_layer.entities import STATES, state_key, state_of
from knowlint.formats.knowledge_layer.store import list_in
from knowlint.text.times import end_of, instant, is_day, later
from knowlint.text.values import get_list, get_number, get_object, get_text

_UNSTATED_CONFIDENCE = 0.5


class Evidence(NamedTuple):
    """That an entity was in a state at some time."""

    state: str
    time: str
    confidence: float
    trigger: str


def no_state(entity_type: str, confidence: float, time: str) -> dict[str, Any]:
    """Return a `current_state` that the schema accepts, and that `state_of` reads as none."""
    key, (value, *_) = STATES[entity_type]
    return {key: value, "placeholder": value, "confidence": confidence, "updated_at": time}


def state_now(entity: Any) -> str:
    return state_of(entity, get_object(entity, "current_state"))


def began_at(entity: Any) -> str:
    """When the current state began. Empty if there is none."""
    rows = get_list(entity, "state_history")[-1:]
    start = get_text(rows[0], "from") if rows and state_of(entity, rows[0]) == state_now(entity) else ""
    return state_now(entity) and (start or get_text(get_object(entity, "current_state"), "updated_at"))


def known_until(entity: Any) -> str:
    """The last time at which the current state is known to have held. Empty if there is none."""
    rows = get_list(entity, "state_history")[-1:]
    # So release 0.1.0 stored the state that it gave to an entity that came with none.
    confidence = get_number(get_object(entity, "current_state"), "confidence")
    if rows and get_text(rows[0], "trigger") == "first seen" and confidence == _UNSTATED_CONFIDENCE:
        return ""
    return later(began_at(entity), get_text(rows[0], "confirmed_at") if rows else "")


def is_before(time: str, other: str) -> bool:
    """Whether a time is certainly the earlier one. A bare date has no zone, so it is held against the written day."""
    first, second = instant(time), instant(other)
    if first is None or second is None:
        return False
    return time[:10] < other[:10] if is_day(time) or is_day(other) else first < second


def is_in_doubt(entity: Any, state: str, day: str, today: str) -> bool:
    """Whether another state, seen at some time of `day`, may as well have come before the current one."""
    known = known_until(entity)
    if not is_day(day) or known[:10] != day:
        return False
    ended_that_day = (row for row in get_list(entity, "state_history") if get_text(row, "to")[:10] == day)
    return (day != today and not is_day(known)) or any(state_of(entity, row) == state for row in ended_that_day)


def enter(entity: dict[str, Any], evidence: Evidence) -> None:
    """Make a state the current one."""
    key, rows, time = state_key(get_text(entity, "type")), history(entity), evidence.time
    if rows and isinstance(last := rows[-1], dict):
        for field in ("from", "confirmed_at", "to"):
            time = later(get_text(last, field), time)
        last["to"] = last.get("to") or time
    rows.append({key: evidence.state, "from": time, "to": None, "trigger": evidence.trigger})
    dropped = ("status", key, "placeholder")
    others = {field: value for field, value in get_object(entity, "current_state").items() if field not in dropped}
    entity["current_state"] = {key: evidence.state} | others | {"confidence": evidence.confidence, "updated_at": time}


def confirm(entity: dict[str, Any], time: str) -> None:
    """Note that the current state still held at a time, so that older evidence of another cannot end it."""
    if isinstance(row := history(entity)[-1], dict) and later(get_text(row, "from"), time) != row.get("from"):
        row["confirmed_at"] = later(get_text(row, "confirmed_at"), time)


def insert(entity: dict[str, Any], evidence: Evidence) -> bool:
    """Put late evidence into the history, and leave the current state. Return whether the history lacked it."""
    if later(evidence.time, known_until(entity)) == evidence.time:  # It is earlier only by the day in its own zone.
        evidence = evidence._replace(time=evidence.time[:10])
    rows, time = history(entity), instant(evidence.time) or 0
    position = sum(_start(row) <= time for row in rows)
    same_time = (row for row in rows if time <= _start(row) <= (end_of(evidence.time) or 0))
    if any(state_of(entity, row) == evidence.state for row in (*rows[:position][-1:], *same_time)):
        return False
    key = state_key(get_text(entity, "type"))
    new: list[dict[str, Any]] = [{key: evidence.state, "from": evidence.time, "to": None, "trigger": evidence.trigger}]
    if position and (instant(get_text(before := rows[position - 1], "confirmed_at")) or 0) > time:
        new.append({key: state_of(entity, before), "from": before.pop("confirmed_at"), "to": None})
        if position == len(rows):
            entity["current_state"]["updated_at"] = new[-1]["from"]
    rows[position:position] = new
    link(rows[max(position - 1, 0) : position + len(new) + 1])
    return True


def history(entity: dict[str, Any]) -> list[Any]:
    """Return the rows, to be changed in place. An entity that has a state and no rows is given the one for it."""
    rows = list_in(entity, "state_history")
    if not rows and (state := state_now(entity)):
        start = began_at(entity) or get_text(entity, "created_at")
        rows.append({state_key(get_text(entity, "type")): state, "from": start, "to": None})
    return rows


def link(rows: list[Any]) -> None:
    """End each row by the time that the next one starts."""
    for row, following in pairwise(rows):
        if isinstance(row, dict) and (instant(row.get("to")) or float("inf")) > _start(following):
            row["to"] = get_text(following, "from")


def in_order(rows: list[Any]) -> list[Any]:
    return sorted(rows, key=_start)


def _start(row: Any) -> float:
    return instant(get_text(row, "from")) or 0
