"""Answering with what holds now, rather than with what held once."""

from knowlint.search.index import Index, Scope
from knowlint.search.query import Query
from knowlint.search.relevance import Hit
from knowlint.search.tables import Entry, Link

_STATEMENTS = ("fact", "decision", "task")
_COMPARED, _SHARED_TERMS, _JUST_AHEAD = 20, 0.5, 1.01


def current(index: Index, hits: list[Hit], scope: Scope) -> list[Hit]:
    """A superseded passage gives its place to its newest version: the one of that time, if the scope has an end."""
    successors = _successors(index, [hit.entry for hit in hits], scope.end)
    best: dict[int, Hit] = {}
    for entry, score in hits:
        newest = _newest(entry, successors)
        if newest.number not in best or best[newest.number].score < score:
            best[newest.number] = Hit(newest, score)
    return [best[number] for number in index.allowed(best, scope)] if successors else hits


def restatements_first(hits: list[Hit], query: Query) -> list[Hit]:
    """Of two statements that are much alike, the later goes first if it has every query word that the other has."""
    hits = sorted(hits, key=lambda hit: (-hit.score, hit.entry.number))
    terms = {
        hit: set(hit.entry.terms.split())
        for hit in hits[:_COMPARED]
        if hit.entry.kind in _STATEMENTS and hit.entry.ts is not None
    }
    scores: dict[Hit, float] = {}
    for new in sorted(terms, key=lambda hit: hit.entry.ts or 0):
        earlier = (old for old in scores if old.entry.ts != new.entry.ts and _restates(terms[new], terms[old], query))
        scores[new] = max([new.score, *(scores[old] * _JUST_AHEAD for old in earlier)])
    return [hit._replace(score=scores[hit]) if hit in scores else hit for hit in hits[:_COMPARED]] + hits[_COMPARED:]


def _restates(new: set[str], old: set[str], query: Query) -> bool:
    if len(new & old) < _SHARED_TERMS * min(len(new), len(old)):
        return False
    matched = query.words_in(old)
    return bool(matched) and matched <= query.words_in(new)


def _successors(index: Index, entries: list[Entry], before: float | None) -> dict[str, Entry]:
    """The latest direct successor of each entry that has one, and of those in turn."""
    found: dict[str, Entry] = {}
    ids = {entry.id for entry in entries}
    while links := index.linking(Link.SUPERSEDES, ids):
        later = index.entries(number for numbers in links.values() for number in numbers)
        for name, numbers in links.items():
            known = [later[number] for number in numbers if before is None or (later[number].ts or 0) < before]
            if known:
                found[name] = max(known, key=lambda entry: (entry.ts or 0, entry.id))
        ids = {found[name].id for name in links if name in found} - found.keys()
    return found


def _newest(entry: Entry, successors: dict[str, Entry]) -> Entry:
    seen = set()
    while entry.id in successors and entry.id not in seen:
        seen.add(entry.id)
        entry = successors[entry.id]
    return entry
