"""Reranking the hits: newer versions replace older ones, and age, trust, citations and roles adjust scores."""

import math
from typing import NamedTuple

from knowlint.search.decay import Decay, half_lives
from knowlint.search.index import Entry, Index, LinkType, Scope
from knowlint.search.indexing import file_target
from knowlint.search.query import Query
from knowlint.search.relevance import Hit
from knowlint.text.source import fold

_REFUTED, _NO_CONFIDENCE, _FOR_ROLE = 0.5, 0.5, 1.5
_MANY_HALF_LIVES, _GAP_CLOSED = 3, 0.9
_STATEMENTS = ("fact", "decision", "task")
_COMPARED, _SHARED_TERMS, _JUST_AHEAD = 20, 0.5, 1.01


class Boosts(NamedTuple):
    """How much a passage gains by being recent, by being cited, and by being meant for a role."""

    recency: float | None = None
    """None leaves it to the query."""
    centrality: float = 0
    role: tuple[str, ...] = ()


def apply_boosts(index: Index, hits: list[Hit], boosts: Boosts, decay: Decay) -> list[Hit]:
    """Adjust the scores, and sort: the best first, and of equals the newest."""
    refutations = index.linking(LinkType.REFUTES, (hit.entry.id for hit in hits))
    names = [name for hit in hits for name in _cited_names(index, hit.entry)] if boosts.centrality else []
    citations = index.linking(LinkType.CITES, names)
    roles, found = set(map(fold, boosts.role)), []
    for entry, score in hits:
        score *= _REFUTED ** len(refutations.get(entry.id, ()))
        score *= decay.factor(entry)
        if entry.confidence is not None:
            score *= _NO_CONFIDENCE + (1 - _NO_CONFIDENCE) * entry.confidence
        if citations:
            cited = sum(len(citations.get(name, ())) for name in _cited_names(index, entry))
            score *= 1 + boosts.centrality * math.log1p(cited)
        if roles and not roles.isdisjoint(map(fold, index.details(entry.number)["roles"])):
            score *= _FOR_ROLE
        found.append(Hit(entry, score))
    return sorted(found, key=lambda hit: (-hit.score, -(hit.entry.ts or 0), -hit.entry.number))


def fresh_answers_level(hits: list[Hit], query: Query, now: float) -> list[Hit]:
    """Bring a fresh passage almost level with a very old one of its kind, if both answer, so that decay decides.

    Both answer if the old one has most of the query's words, and the fresh one has those too. All that then
    sets them apart is their length and how often they repeat a word.
    """
    old = [hit for hit in hits if hit.entry.half_life and half_lives(hit.entry, now) >= _MANY_HALF_LIVES]
    fresh = {hit for hit in hits if hit.entry.half_life and half_lives(hit.entry, now) <= 1}
    if not old or not fresh:
        return hits
    best = sorted(old, key=lambda hit: (-hit.score, hit.entry.number))[:_COMPARED]
    rivals = [(hit, words) for hit in best if 2 * len(words := _own_words(hit, query)) > len(query.words)]

    def levelled(hit: Hit) -> Hit:
        own = _own_words(hit, query)
        top = max(
            (each.score for each, words in rivals if each.entry.kind == hit.entry.kind and words <= own), default=0
        )
        return hit._replace(score=hit.score + _GAP_CLOSED * max(top - hit.score, 0))

    return [levelled(hit) if hit in fresh else hit for hit in hits]


def _own_words(hit: Hit, query: Query) -> set[tuple[str, ...]]:
    return query.words_in(set(hit.entry.terms.split()))


def _cited_names(index: Index, entry: Entry) -> list[str]:
    """What others may cite it by."""
    path = index.path(entry.number)
    return [entry.id, file_target(path)] if path.endswith(".md") else [entry.id]


def latest_versions(index: Index, hits: list[Hit], scope: Scope) -> list[Hit]:
    """Replace each superseded hit by its newest version: the one of that time, if the scope has an end."""
    successors = _successors(index, [hit.entry for hit in hits], scope.end)
    best: dict[int, Hit] = {}
    for entry, score in hits:
        newest = _newest(entry, successors)
        if newest.number not in best or best[newest.number].score < score:
            best[newest.number] = Hit(newest, score)
    return [best[number] for number in index.allowed(best, scope)] if successors else hits


def restatements_first(hits: list[Hit], query: Query) -> list[Hit]:
    """Put the later of two similar statements first, if it has every query word that the earlier has."""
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
    while links := index.linking(LinkType.SUPERSEDES, ids):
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
