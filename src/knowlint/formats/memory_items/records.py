"""From a JSON record of any origin to the draft of an item."""

import re
from datetime import UTC, datetime
from typing import Any

from knowlint.formats.memory_items.additions import InvalidItemError, item_schema
from knowlint.formats.memory_items.classify import classified
from knowlint.formats.memory_items.items import ID, KINDS, Item
from knowlint.formats.memory_items.ledger import evidence_paths
from knowlint.passages import strings
from knowlint.text.times import instant
from knowlint.text.values import get_object, get_text

_TIMES = ("ts", "utc_ts", "timestamp", "time")
_MADE_ANEW = ("schema", "hash", "metrics", "pii", "prev_hash", "this_hash")


def draft_of(record: Any, kind: str | None) -> Item:
    """Turn a foreign record into the fields of an item.

    Fields that an item has are kept as they are, and the rest under `extra`.
    """
    rest = dict(record) if isinstance(record, dict) else {"text": "\n".join(strings(record))}
    is_item = get_text(rest, "schema").startswith("memory.") and bool(re.fullmatch(ID, get_text(rest, "id")))
    draft = _time(rest) | ({"id": rest.pop("id")} if is_item else _foreign_id(rest))
    if is_item or "decision" in rest:
        for key in _MADE_ANEW:
            rest.pop(key, None)
    content = _content(rest)
    own_kind = rest.pop("kind") if rest.get("kind") in KINDS else None
    if kind or own_kind:
        content["kind"] = kind or own_kind
    elif "kind" not in content:
        is_said = "ts" in draft or get_text(rest, "speaker")
        content = ({"kind": "event"} if is_said else classified(content["text"])) | content
    draft = content | draft
    fields = {key: value for key, value in rest.items() if key not in draft and _fits(draft["kind"], key, value)}
    extra = {key: value for key, value in rest.items() if key not in fields and value not in ("", None)}
    return draft | fields | ({"extra": extra} if extra else {})


def other_time(draft: Item) -> str:
    """The time in a record's less usual fields. Empty if they have none."""
    extra = get_object(draft, "extra")
    return next(filter(None, (_as_time(extra.get(key)) for key in ("date", "datetime", "created_at", "created"))), "")


def _time(rest: dict[str, Any]) -> Item:
    """Find the time of a record. A `ts` that is no time is an error. Under the other names it may be something else."""
    for key in _TIMES:
        if time := _as_time(rest.get(key)):
            del rest[key]
            return {"ts": time}
        if key == "ts" and rest.get(key) not in ("", None):
            raise InvalidItemError("ts is not an ISO 8601 time or a Unix time")
    return {}


def _as_time(value: object) -> str | None:
    if isinstance(value, str) and instant(value) is not None:
        return value if _fits("event", "ts", value) else datetime.fromisoformat(value).isoformat()
    if unix := re.fullmatch(r"([0-9]{9,10})(?:\.[0-9]+|[0-9]{3})?", str(value)):
        return datetime.fromtimestamp(int(unix[1]), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return None


def _foreign_id(rest: dict[str, Any]) -> Item:
    return {"source": {"ref": str(rest.pop("id"))}} if isinstance(rest.get("id"), str | int) else {}


def _content(rest: dict[str, Any]) -> Item:
    """Takes the text out of a record. The shape of a ledger record, an event or a chat message also gives the kind."""
    if get_text(rest, "text").strip():
        return {"text": rest.pop("text")}
    if get_text(rest, "decision").strip() and get_text(rest, "run_id"):
        anchors = evidence_paths(rest)
        return {"kind": "decision", "text": rest.pop("decision")} | ({"anchors": anchors} if anchors else {})
    if get_text(rest, "summary").strip() and "entities" in rest:
        return {"kind": "event", "text": rest.pop("summary"), "topic": "log"}
    if get_text(rest, "content").strip() and get_text(rest, "role"):
        return {"kind": "event", "text": rest.pop("content"), "speaker": rest.pop("role")}
    if rest.get("kind") == "anchor" and get_text(rest, "href"):
        return {}
    told = {key: value for key, value in rest.items() if key not in ("kind", "speaker")}
    if "text" in rest or not (text := "\n".join(strings(told))):
        raise InvalidItemError("the record has no text")
    return {"text": text}


def _fits(kind: str, key: str, value: object) -> bool:
    schema = item_schema()
    if key not in schema.definition["properties"] or key in ("id", "kind", "text", *_MADE_ANEW) or value == "":
        return False
    least = {"schema": "memory.item.v1", "kind": kind, "id": f"M5_{'0' * 26}", "ts": "2000-01-01", "text": ""}
    return not any(schema.violations(least | {"ckpt_ref": "-", "run_id": "-", key: value}))
