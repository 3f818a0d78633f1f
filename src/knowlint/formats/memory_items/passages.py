"""What a memory store gives to search: items, ledger records and evidence."""

from collections.abc import Iterator
from typing import Any

from knowlint.formats.memory_items import files
from knowlint.formats.memory_items.items import cited_ids, linked_ids, text_hash
from knowlint.formats.memory_items.ledger import evidence_paths
from knowlint.model.document import Document
from knowlint.passages import EVENT_HALF_LIFE, Passage, Reader, confidence_of, read_any, read_record, strings
from knowlint.text.times import DAY, instant
from knowlint.text.values import get_object, get_text, get_texts

_SEARCHED = ("label", "section", "tags", "status", "scope", "next_step", "extra")
_UP_TO_TIME = len("M5_") + 10
"""The part of an id that says when the item was written, which the items of one import share."""


def half_life(item: Any) -> float | None:
    if get_text(item, "kind") == "task":
        return 30 if item.get("status") == "done" else 90
    return EVENT_HALF_LIFE if get_text(item, "kind") == "event" else None


def _items(document: Document) -> Iterator[Passage]:
    for pointer, item in document.subjects():
        if kind := get_text(item, "kind"):
            yield _item(item, kind, document.parsed.locate(pointer).value)


def _item(item: dict[str, Any], kind: str, extent: tuple[int, int]) -> Passage:
    text, href, ts, ttl = get_text(item, "text"), get_text(item, "href"), instant(item.get("ts")), item.get("ttl_days")
    anchors, speaker = tuple(strings([href, get_texts(item, "anchors")])), get_text(item, "speaker")
    recorded = [_record_id(get_text(item, "run_id"), text)] if kind == "decision" else []
    return Passage(
        kind,
        text or get_text(item, "label") or href,
        extent,
        id=get_text(item, "id"),
        about=" ".join(strings([href, *map(item.get, _SEARCHED)])),
        ts=ts,
        half_life=half_life(item),
        expires=ts + min(max(ttl, 0), 1e9) * DAY if ts is not None and isinstance(ttl, int | float) else None,
        confidence=confidence_of(item),
        speaker=speaker,
        thread="talk" if speaker and kind == "event" else _import_of(item),
        roles=tuple(strings(item.get("role"))),
        anchors=anchors,
        source=get_object(item, "source") or None,
        cites=tuple(cited_ids(item)),
        # A decision stands in for its ledger record, which would otherwise be found beside it.
        supersedes=(*linked_ids(item, "supersedes"), *recorded),
        refutes=tuple(linked_ids(item, "refutes")),
    )


def _import_of(item: dict[str, Any]) -> str:
    """Name the file, page or stream that an item was ingested from. Empty if it was added by itself."""
    source = get_object(item, "source")
    # A record's own id takes the place of the file in `ref`, so the anchor says more.
    place = next(iter(get_texts(item, "anchors")), "").partition("#")[0]
    if source.get("type") == "path":
        return place or get_text(source, "ref")
    if source.get("type") == "api":
        return place if place and place == source.get("ref") else get_text(item, "id")[:_UP_TO_TIME]
    return ""


def _ledger(document: Document) -> Iterator[Passage]:
    for pointer, record in document.records():
        run, decision = get_text(record, "run_id"), get_text(record, "decision")
        passage = read_record(document, pointer, "decision", [decision, get_text(record, "next_step")])
        yield passage._replace(
            id=_record_id(run, decision),
            about=f"{run} {get_text(record, 'scope')}",
            ts=instant(get_text(record, "utc_ts")),
            anchors=tuple(evidence_paths(record)),
        )


def _record_id(run: str, decision: str) -> str:
    """A run may have several records."""
    return f"{run}@{text_hash(decision)[:8]}"


READERS: dict[str, Reader] = {
    **{kind.name: _items for kind in files.ITEM_KINDS},
    **{kind.name: lambda document: read_any(document, "evidence") for kind in files.EVIDENCE.values()},
    **{kind.name: lambda document: () for kind in (files.AUDIT, files.SNAPSHOT)},
    files.LEDGER.name: _ledger,
}
