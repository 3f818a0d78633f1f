"""Bringing the index up to date. A file with an unchanged stamp is not read, and of a log that grew, only the end."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from knowlint.engine.unreadable import unavailable, unreadable_parts
from knowlint.engine.workspace import Workspace
from knowlint.git.disk import Disk
from knowlint.model.document import Document, Kind, Syntax
from knowlint.references.evidence import spell_lines
from knowlint.references.spelling import spell_link
from knowlint.search.corpus import passages, searched_files
from knowlint.search.index import PASSAGES_PER_FILE, IndexedFile, LinkType, file_number
from knowlint.search.terms import is_korean, terms
from knowlint.storage.sealed_database import SealedDatabase
from knowlint.storage.stamps import settled_stamp
from knowlint.text.secrets import mask
from knowlint.text.times import DAY
from knowlint.tree.paths import last_word
from knowlint.tree.view import LFS_POINTER, blob_id

if TYPE_CHECKING:
    from knowlint.passages import Passage

Progress = Callable[[Sequence[Any], str], Iterable[Any]]
"""Passes on the steps of some long work, which the string names, and may show how far it has got."""


def no_progress(steps: Sequence[Any], label: str) -> Iterable[Any]:
    return steps


def refresh(database: SealedDatabase, workspace: Workspace, root: str, progress: Progress) -> int:
    """Bring the index up to date, and return how many passages had to be indexed."""
    known = {file.path: file for file in map(IndexedFile._make, database.sql.execute("SELECT * FROM files"))}
    kinds, disk = searched_files(workspace), Disk(root)
    stamps = {path: settled_stamp(disk.path(path)) for path in kinds}
    gone = [file for path, file in known.items() if path not in kinds or kinds[path].name != file.kind]
    for file in gone:
        del known[file.path]
    stale = [path for path, stamp in stamps.items() if not (stamp and path in known and known[path].stamp == stamp)]
    if not gone and not stale:
        return 0
    added = 0
    with database.writing() as sql:
        for file in gone:
            _remove_file(sql, file)
        for path in progress(sorted(stale, key=file_number), "Indexing file"):
            file = known.get(path) or IndexedFile(file_number(path), path, kinds[path].name)
            added += _update(sql, workspace, file._replace(stamp=stamps[path]), kinds[path])
    return added


def _update(sql: sqlite3.Connection, workspace: Workspace, file: IndexedFile, kind: Kind) -> int:
    data = workspace.tree.get(file.path) or b""
    digest, added = blob_id(data), 0
    if not data or data.startswith(LFS_POINTER):
        _remove_file(sql, file)
        notices = unavailable(workspace.tree, file.path)
        file = IndexedFile(file.number, file.path, file.kind, file.stamp, unreadable=json.dumps(notices))
    elif digest != file.digest:
        if not (file.lines and blob_id(data[: file.size]) == file.digest):
            _remove_file(sql, file)
            file = IndexedFile(file.number, file.path, file.kind, file.stamp)
        document = Document(file.path, data[file.size :], kind, workspace.config)
        added, length, korean = _insert(sql, file, document)
        can_grow = kind.syntax is Syntax.JSONL and document.is_readable and data.endswith(b"\n")
        notices = [*json.loads(file.unreadable), *unreadable_parts(document, file.lines)]
        file = file._replace(
            unreadable=json.dumps(notices),
            size=len(data),
            digest=digest,
            lines=data.count(b"\n") if can_grow else 0,
            passages=file.passages + added,
            length=file.length + length,
            korean=file.korean + korean,
        )
    sql.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", file)
    return added


def _insert(sql: sqlite3.Connection, file: IndexedFile, document: Document) -> tuple[int, int, int]:
    """Add the passages of `document` after those that `file` has. Count them, their terms, and those in Korean."""
    first, rows, links, length, korean = file.number + file.passages, [], [], 0, 0
    for number, passage in zip(range(first, file.number + PASSAGES_PER_FILE), passages(document), strict=False):
        found = terms(f"{passage.text} {passage.speaker} {passage.about}")
        length += len(found)
        korean += is_korean(passage.text)
        rows.append(_row(number, passage, " ".join(found), document, file))
        links += [(number, link, target) for link, targets in _links(document, passage) for target in targets]
    sql.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    sql.executemany("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", links)
    sql.execute(
        "INSERT INTO words (rowid, terms) SELECT number, terms FROM passages WHERE number >= ? AND number < ?",
        (first, first + len(rows)),
    )
    _count_terms(sql, first, first + len(rows) - 1, 1)
    return len(rows), length, korean


def _count_terms(sql: sqlite3.Connection, first: int, last: int, step: int) -> None:
    rows = sql.execute("SELECT terms FROM passages WHERE number BETWEEN ? AND ?", (first, last))
    counts = Counter(term for (found,) in rows for term in set(found.split()))
    sql.executemany(
        "INSERT INTO vocabulary VALUES (?, ?) ON CONFLICT (term) DO UPDATE SET doc = doc + excluded.doc",
        ((term, step * count) for term, count in counts.items()),
    )


def _row(number: int, passage: "Passage", found: str, document: Document, file: IndexedFile) -> tuple[object, ...]:
    halved = passage.ts + passage.half_life * DAY if passage.half_life and passage.ts is not None else None
    fresh_until = min((time for time in (halved, passage.expires) if time is not None), default=None)
    start, end = passage.extent
    first, last = (file.lines + document.source.position(at)[0] for at in (start, max(start, end - 1)))
    place = spell_link(file.path) + spell_lines((first, last))
    details = {
        "place": place,
        "line": first,
        "extent": passage.extent,
        "anchors": passage.anchors,
        "source": passage.source,
        "roles": passage.roles,
    }
    ranked = passage.kind, passage.ts, passage.half_life, passage.speaker, passage.thread, found, passage.text
    trust = passage.expires, passage.confidence, fresh_until
    return number, passage.id or place, *ranked, *trust, mask(json.dumps(details, ensure_ascii=False))


def _links(document: Document, passage: "Passage") -> list[tuple[LinkType, Iterable[str]]]:
    paths = [anchor.partition("#")[0] for anchor in passage.anchors]
    if document.kind.syntax is Syntax.MARKDOWN:
        paths += _linked_notes(document, *passage.extent)
    cited = [*passage.cites, *(file_target(path) for path in paths if path.endswith(".md"))]
    return [(LinkType.CITES, cited), (LinkType.SUPERSEDES, passage.supersedes), (LinkType.REFUTES, passage.refutes)]


def _linked_notes(document: Document, start: int, end: int) -> Iterable[str]:
    for link in re.finditer(r"\[\[([^]|#\n]+)|\]\(([^()#\s]+\.md)", document.text[start:end]):
        yield link[2] or f"{link[1].removesuffix('.md')}.md"


def file_target(path: str) -> str:
    """What a link to a file is recorded as. Links are not resolved here, so it goes by the name."""
    return f"/{last_word(path.replace('%20', ' '))}"


def _remove_file(sql: sqlite3.Connection, file: IndexedFile) -> None:
    span = file.number, file.number + PASSAGES_PER_FILE - 1
    if file.passages:
        _count_terms(sql, *span, -1)
        sql.execute(
            "INSERT INTO words (words, rowid, terms)"
            " SELECT 'delete', number, terms FROM passages WHERE number BETWEEN ? AND ?",
            span,
        )
    for table in ("passages", "links", "files"):
        sql.execute(f"DELETE FROM {table} WHERE number BETWEEN ? AND ?", span)
