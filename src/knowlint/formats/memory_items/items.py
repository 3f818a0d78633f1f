"""Memory items, in the store's logs or in any other JSON file."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from knowlint.errors import KnowlintError
from knowlint.model.document import Document
from knowlint.text.source import nfc
from knowlint.text.times import instant
from knowlint.text.values import Pointer, get_text, get_texts, texts_at

KINDS = ("fact", "event", "task", "decision", "anchor")
ID = r"M5_[0-7][0-9A-HJKMNP-TV-Za-hjkmnp-tv-z]{25}"

Item = dict[str, Any]


class Links(NamedTuple):
    """What the items of one file refer to."""

    items: list[tuple[str, Pointer]]
    runs: list[tuple[str, str, Pointer]]
    """For each decision: its ledger file, its run, and the decision itself."""


def require_kind(kind: str) -> None:
    if kind not in KINDS:
        raise KnowlintError(f"no kind {kind}; the kinds are {', '.join(KINDS)}")


def text_hash(text: str) -> str:
    return hashlib.sha256(nfc(text).encode()).hexdigest()


def is_undated(item: Item) -> bool:
    """Whether an item's time is only that of its writing, which its id holds too."""
    from ulid import ULID

    name = get_text(item, "id")
    return bool(re.fullmatch(ID, name)) and int(ULID.from_str(name[3:].upper()).timestamp) == instant(item.get("ts"))


def linked_ids(item: object, key: str) -> list[str]:
    """The ids in `supersedes` or `refutes`."""
    return [name for name, _ in texts_at(item, key, ())]


def cited_ids(item: object) -> list[str]:
    """The items that this one names in its text or gives as evidence."""
    written = " ".join([get_text(item, "text"), get_text(item, "href"), *get_texts(item, "anchors")])
    return list(dict.fromkeys(re.findall(ID, written)))


def foreign_records(document: Document) -> Iterator[tuple[Pointer, Any]]:
    """The items in a file outside the store, which may hold one, a list of them, or other things among them."""
    for pointer, value in document.records():
        found = (
            [((*pointer, i), item) for i, item in enumerate(value)] if isinstance(value, list) else [(pointer, value)]
        )
        yield from (each for each in found if _is_item(get_text(each[1], "schema")))


def _is_item(schema: str) -> bool:
    return schema.startswith("memory.") and not schema.startswith(("memory.snapshot.", "memory.audit."))


def _fields(document: Document, *keys: str) -> Iterator[tuple[str, Pointer]]:
    for pointer, item in document.subjects():
        for key in keys:
            yield from texts_at(item, key, pointer)


def defines(document: Document) -> Iterator[tuple[str, Pointer]]:
    return _fields(document, "id")


def cites(document: Document) -> Iterator[tuple[str, Pointer]]:
    return _fields(document, "anchors", "href")


def read(document: Document) -> Links:
    decisions = [
        (get_text(item, "ckpt_ref"), get_text(item, "run_id"), pointer)
        for pointer, item in document.subjects()
        if get_text(item, "kind") == "decision"
    ]
    return Links(list(_fields(document, "supersedes", "refutes")), [each for each in decisions if each[0] and each[1]])
