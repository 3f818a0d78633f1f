"""The search index: its SQLite tables, and the queries of them. FTS5 finds passages by BM25."""

import hashlib
import json
import math
import sqlite3
from collections.abc import Callable, Collection, Iterable
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

TABLES = """
CREATE TABLE IF NOT EXISTS files (
    number INTEGER PRIMARY KEY, path TEXT, kind TEXT, stamp TEXT,
    size INTEGER, digest TEXT, lines INTEGER, passages INTEGER, length INTEGER, korean INTEGER, unreadable TEXT
);
CREATE TABLE IF NOT EXISTS passages (
    number INTEGER PRIMARY KEY, id TEXT, kind TEXT, ts REAL, half_life REAL, speaker TEXT, thread TEXT,
    terms TEXT, text TEXT, expires REAL, confidence REAL, fresh_until REAL, details TEXT
);
CREATE INDEX IF NOT EXISTS passages_by_time ON passages (ts);
CREATE INDEX IF NOT EXISTS passages_by_freshness ON passages (fresh_until);
CREATE TABLE IF NOT EXISTS links (
    number INTEGER, link INTEGER, target TEXT, PRIMARY KEY (number, link, target)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS links_by_target ON links (target, link);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (terms, content=passages, content_rowid=number, tokenize=ascii);
-- FTS5 has these counts too, but reads a term's whole list of passages to give one.
CREATE TABLE IF NOT EXISTS vocabulary (term TEXT PRIMARY KEY, doc INTEGER) WITHOUT ROWID;
"""

PASSAGES_PER_FILE = 2**22
"""How many passages a file may have. A passage's number is that of its file plus its place there."""


class LinkType(IntEnum):
    """How one passage refers to another."""

    CITES = 1
    SUPERSEDES = 2
    REFUTES = 3


class IndexedFile(NamedTuple):
    """A row of `files`: what was indexed of a file, so that the next refresh can skip it or read only its end."""

    number: int
    path: str
    kind: str = ""
    stamp: str = ""
    size: int = 0
    digest: str = ""
    lines: int = 0
    """How many lines an addition at the end would follow. 0 if the file cannot be read in parts."""
    passages: int = 0
    length: int = 0
    """The number of terms in them."""
    korean: int = 0
    """How many of them are in Korean."""
    unreadable: str = "[]"
    """A JSON list of notices of what could not be read in it."""


class Entry(NamedTuple):
    """What ranking needs to know of a passage."""

    number: int
    id: str
    kind: str
    ts: float | None
    half_life: float | None
    speaker: str
    thread: str
    terms: str
    text: str
    expires: float | None
    confidence: float | None


def file_number(path: str) -> int:
    """The number of a file's first passage: a hash of the path, so ties do not depend on the order of indexing."""
    return int.from_bytes(hashlib.sha256(path.encode()).digest()[:5]) * PASSAGES_PER_FILE


_ENTRY = f"SELECT {', '.join(Entry._fields)} FROM passages"
_LISTED = "(SELECT value FROM json_each(?))"
_AGES = "< ?", ">= ?", "IS NULL"


class Period(NamedTuple):
    """A span of time, in seconds since the epoch. The end is exclusive."""

    start: float
    end: float


class Scope(NamedTuple):
    """Which passages may be results."""

    kinds: tuple[str, ...] = ()
    start: float | None = None
    end: float | None = None
    """Exclusive."""
    fresh_at: float | None = None
    permits: Callable[[str, str], bool] | None = None
    """Whether a kind of passage in a file may be read."""

    def within(self, period: Period) -> "Scope":
        start = period.start if self.start is None else max(period.start, self.start)
        return self._replace(start=start, end=period.end if self.end is None else min(period.end, self.end))


class Index:
    """Read-only access to the search index. A passage is known by its number."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        totals = sql.execute("SELECT total(passages), total(length), total(korean) FROM files").fetchone()
        self.size = int(totals[0])
        self.mean_length: float = totals[1] / self.size if totals[1] else 1
        self.has_both_languages: bool = 0 < totals[2] < self.size
        self._frequencies: dict[str, int] = {}

    def frequency(self, term: str) -> int:
        """How many passages have the term."""
        if term not in self._frequencies:
            row = self._sql.execute("SELECT doc FROM vocabulary WHERE term = ?", (term,)).fetchone()
            self._frequencies[term] = row[0] if row else 0
        return self._frequencies[term]

    def rarity(self, term: str) -> float:
        """The inverse document frequency. A term that is nowhere is as rare as one that is in a single passage."""
        count = max(self.frequency(term), 1)
        return math.log(1 + (max(self.size - count, 0) + 0.5) / (count + 0.5))

    def terms_starting(self, prefix: str) -> list[str]:
        between = prefix, prefix + "\U0010ffff"
        return self._column("SELECT term FROM vocabulary WHERE term >= ? AND term < ? AND doc > 0", *between)

    def matching(
        self, required: Collection[str], optional: Collection[str], scope: Scope, limit: int, now: float, gain: float
    ) -> list[int]:
        """The best passages by BM25 of those with one of the `required` terms. One that is fresh `now` has a `gain`."""
        match = f"({_any_of(required)}) AND ({_any_of([*required, *optional])})" if optional else _any_of(required)
        condition, values = self._condition(scope)
        rank, is_weighed = "bm25(words)", gain != 1 and self._has_old_and_fresh(now)
        if is_weighed:
            rank, values = f"{rank} * CASE WHEN fresh_until < ? THEN 1 ELSE ? END", [*values, now, gain]
        source = "words CROSS JOIN passages ON number = words.rowid" if is_weighed or scope != Scope() else "words"
        query = f"SELECT words.rowid FROM {source} WHERE words MATCH ? AND {condition}"
        return self._column(f"{query} ORDER BY {rank}, words.rowid DESC LIMIT ?", match, *values, limit)

    def latest(self, scope: Scope, limit: int) -> list[int]:
        condition, values = self._condition(scope)
        query = f"SELECT number FROM passages WHERE {condition} ORDER BY ts DESC, number DESC LIMIT ?"
        return self._column(query, *values, limit)

    def allowed(self, numbers: Iterable[int], scope: Scope) -> set[int]:
        if scope == Scope():
            return set(numbers)
        condition, values = self._condition(scope)
        query = f"SELECT number FROM passages WHERE number IN {_LISTED} AND {condition}"
        return set(self._column(query, json.dumps(list(numbers)), *values))

    def entries(self, numbers: Iterable[int]) -> dict[int, Entry]:
        rows = self._sql.execute(f"{_ENTRY} WHERE number IN {_LISTED}", (json.dumps(list(numbers)),))
        return {entry.number: entry for entry in map(Entry._make, rows)}

    def everything(self) -> Iterable[Entry]:
        return map(Entry._make, self._sql.execute(f"{_ENTRY} ORDER BY number"))

    def linking(self, link: LinkType, targets: Iterable[str]) -> dict[str, list[int]]:
        """For each of the ids that has any, the passages with such a link to it."""
        query = f"SELECT target, number FROM links WHERE link = ? AND target IN {_LISTED}"
        found: dict[str, list[int]] = {}
        for target, number in self._sql.execute(query, (link, json.dumps(list(targets), ensure_ascii=False))):
            found.setdefault(target, []).append(number)
        return found

    def details(self, number: int) -> dict[str, Any]:
        """A passage's `place`, `line`, `extent`, `anchors`, `source` and `roles`. In JSONL, go by `line`."""
        details: dict[str, Any] = json.loads(self._column("SELECT details FROM passages WHERE number = ?", number)[0])
        return details

    def path(self, number: int) -> str:
        return self._paths[number - number % PASSAGES_PER_FILE]

    def unreadable(self) -> dict[str, list[str]]:
        """For each file that could not be indexed whole, the notices that say so."""
        rows = self._sql.execute("SELECT path, unreadable FROM files WHERE unreadable != '[]' ORDER BY path")
        return {path: json.loads(notices) for path, notices in rows}

    @cached_property
    def last_time(self) -> float | None:
        last: float | None = self._column("SELECT max(ts) FROM passages")[0]
        return last

    @cached_property
    def _paths(self) -> dict[int, str]:
        return dict(self._sql.execute("SELECT number, path FROM files"))

    def _has_old_and_fresh(self, now: float) -> bool:
        old, fresh, lasting = (f"EXISTS (SELECT 1 FROM passages WHERE fresh_until {test})" for test in _AGES)
        return bool(self._column(f"SELECT {old} AND ({fresh} OR {lasting})", now, now)[0])

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._sql.execute(query, values)]

    def _condition(self, scope: Scope) -> tuple[str, list[object]]:
        tests = {
            f"kind IN {_LISTED}": json.dumps(scope.kinds) if scope.kinds else None,
            "ts >= ?": scope.start,
            "ts < ?": scope.end,
            "coalesce(fresh_until >= ?, 1)": scope.fresh_at,
        }
        used = {test: value for test, value in tests.items() if value is not None}
        if permits := scope.permits:
            paths = self._paths
            self._sql.create_function("permits", 2, lambda kind, file: permits(kind, paths[file]))
            used["permits(kind, number - number % ?)"] = PASSAGES_PER_FILE
        return " AND ".join(used) or "1", list(used.values())


def _any_of(terms: Iterable[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)
