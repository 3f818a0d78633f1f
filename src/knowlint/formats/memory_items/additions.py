"""One write to the store: drafts become items, decisions get ledger records, and the audit log gets a line."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any, NamedTuple

from ulid import ULID

from knowlint.errors import KnowlintError
from knowlint.formats.memory_items.items import Item, text_hash
from knowlint.formats.memory_items.ledger import NO_PREVIOUS, is_digest, record_hash
from knowlint.formats.memory_items.screening import Screen, Strictness
from knowlint.formats.memory_items.store import LogWriter, Store
from knowlint.model.schema import Schema, load_bundled
from knowlint.text.json_edit import one_line
from knowlint.text.measure import count_bytes, count_tokens
from knowlint.text.values import get_number, get_text, normalized
from knowlint.tree.view import FileEdit

MAX_ITEM_BYTES = 1024 * 1024
_AUDITED_IDS = 1000


class InvalidItemError(KnowlintError):
    """A draft that would not pass `knowlint check`."""


class Author(NamedTuple):
    """Who is writing, when, and under which restraints."""

    role: str | None
    require: Callable[[str, str, str], None]
    """Refuses unless the role may do this to a kind of item in a file."""
    strictness: Strictness
    now: datetime


class QuarantinedDraft(NamedTuple):
    """A draft that is kept out of the work tree."""

    draft: Item
    reasons: list[str]

    @property
    def name(self) -> str:
        return text_hash(repr(self.draft))[:16]


@cache
def item_schema() -> Schema:
    return Schema(load_bundled("memory-item"))


class Additions:
    """Collects what one write adds, and turns it into edits."""

    def __init__(self, store: Store, author: Author, action: str) -> None:
        self.store, self.author, self._action = store, author, action
        self.time = author.now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self.run_id = f"{action}-{ULID.from_datetime(author.now)}"
        self.items: list[Item] = []
        self.held: list[QuarantinedDraft] = []
        self.files: list[FileEdit] = []
        """Evidence and snapshots."""
        self.personal: set[str] = set()
        self.masked: set[str] = set()
        """These two say what was found, by kind."""
        self._items = LogWriter(store.workspace, store.item_log(author.now))

    def screened(self, draft: Item) -> Item | None:
        """The draft as it may be stored, or None if it goes into quarantine."""
        screen = Screen(self.author.strictness)
        draft = screen.record(normalized(draft))
        self.personal |= screen.personal
        if screen.holds_back:
            self.author.require("write", draft["kind"], self._items.part)
            self.held.append(QuarantinedDraft(draft, sorted(screen.personal)))
            return None
        return draft | {"pii": {"present": bool(screen.personal), "redaction": sorted(screen.masked)}}

    def masked_text(self, text: str) -> str:
        """A text as it would be stored."""
        return Screen(self.author.strictness).text(normalized(text))

    def add(self, draft: Item, *, is_granted: bool = False) -> Item:
        """Add a screened draft as an item. With `is_granted`, the caller has checked the grant that covers it."""
        item = self._completed(draft)
        needs_record = item["kind"] == "decision" and "ckpt_ref" not in item
        if needs_record:
            item |= {"run_id": item.get("run_id", self.run_id), "ckpt_ref": self._ledger.part}
        _validate(item)
        if needs_record:
            item["ckpt_ref"] = self._record(item)
        path = self._items.append(item)
        if not is_granted:
            self.author.require("write", item["kind"], path)
        self.items.append(item)
        self.masked.update(item["pii"]["redaction"])
        return item

    def edits(self) -> list[FileEdit]:
        if not (self.items or self.held or self.files):
            return []
        self.files += self._reasons_for_masking()
        audit = LogWriter(self.store.workspace, self.store.places["audit"])
        audit.append(self._audit_record())
        has_decisions = any(item["kind"] == "decision" for item in self.items)
        return [*self.files, *(self._ledger.edits() if has_decisions else ()), *self._items.edits(), *audit.edits()]

    def _completed(self, draft: Item) -> Item:
        name = draft.get("id") or f"M5_{ULID.from_datetime(self.author.now)}"
        item = {"schema": f"memory.{draft['kind']}.v1", "kind": draft["kind"], "id": name, "ts": self.time} | draft
        if item["kind"] == "task":
            item.setdefault("status", "todo")
        if text := item.get("text"):
            item["hash"] = {"algo": "sha256", "value": text_hash(text)}
            item["metrics"] = {"size": count_bytes(text), "tokens": count_tokens(text)}
        return item

    @cached_property
    def _ledger(self) -> LogWriter:
        return LogWriter(self.store.workspace, self.store.ledger_log)

    @cached_property
    def _last_record(self) -> dict[str, Any]:
        """The last that has a hash, of the log that is written to if that has one."""
        own = self.store.ledger_log.removesuffix(".jsonl")
        hashed = [(path, record) for path, record in self.store.ledger() if is_digest(get_text(record, "this_hash"))]
        return max(reversed(hashed), key=lambda each: each[0].startswith(own))[1] if hashed else {}

    def _record(self, decision: Item) -> str:
        last = self._last_record
        record = {
            "run_id": decision["run_id"],
            "scope": decision.get("scope", "memory"),
            "decision": decision["text"],
            "next_step": decision.get("next_step", ""),
            "evidence": decision.get("anchors", []),
            "utc_ts": self.time,
            "seq": max(int(get_number(last, "seq")), 0) + 1,
            "prev_hash": last.get("this_hash", NO_PREVIOUS),
        }
        self._last_record = record | {"this_hash": record_hash(record), "writer": self.author.role or "knowlint"}
        return self._ledger.append(self._last_record)

    def _reasons_for_masking(self) -> list[FileEdit]:
        """Keep as evidence which items lost personal data, and of what kind. The data itself is kept nowhere."""
        masked = {item["id"]: item["pii"]["redaction"] for item in self.items if item["pii"]["present"]}
        if self.author.strictness is Strictness.FLAG or not (masked or self.held):
            return []
        record = {"ts": self.time, "run_id": self.run_id, "reason": f"pii is {self.author.strictness}"}
        reasons = record | {"masked": masked, "quarantined": {each.name: each.reasons for each in self.held}}
        path = f"{self.store.places['evidence']}/masking/{self.run_id}.json"
        return [FileEdit(path, None, f"{one_line(reasons)}\n".encode())]

    def _audit_record(self) -> dict[str, Any]:
        ids = [item["id"] for item in self.items]
        record = {"ts": self.time, "action": self._action, "role": self.author.role, "run_id": self.run_id}
        details = {
            "count": len(ids) if len(ids) > _AUDITED_IDS else 0,
            "files": [edit.path for edit in self.files],
            "masked": sorted(self.masked),
            "quarantined": [{"name": each.name, "reasons": each.reasons} for each in self.held[:_AUDITED_IDS]],
        }
        return record | {"items": ids[:_AUDITED_IDS]} | {key: value for key, value in details.items() if value}


def _validate(item: Item) -> None:
    try:
        line = one_line(item)
    except ValueError:
        raise InvalidItemError("a number is not finite") from None
    if len(line.encode()) > MAX_ITEM_BYTES:
        raise InvalidItemError("an item may have at most 1 MB; ingest a longer text as a file, which splits it")
    for violation in item_schema().violations(item):
        raise InvalidItemError(f"{violation.message}; {violation.hint}")
