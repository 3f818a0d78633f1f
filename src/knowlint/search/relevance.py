"""How well passages answer a query.

FTS5 picks the candidates by BM25. They and the passages around them are then scored again with BM25F, in which one
borrows its neighbours' words, so adding a passage never changes an indexed one.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from knowlint.search import threads
from knowlint.search.decay import Decay
from knowlint.search.index import Entry, Index, Period, Scope
from knowlint.search.query import Query
from knowlint.search.terms import is_korean
from knowlint.text.times import DAY

_BM25_K1, _BM25_B = 1.2, 0.4
_SEMANTIC_WEIGHT = 0.95
"""Just under 1, so that the best match of the very words is ahead of one in meaning alone."""
_FOR_WORDS = 0.8
"""Under 1, so that of two passages that mean the same, the one in the query's language is ahead."""
_NEIGHBOUR_WEIGHT = 0.5
_IN_PERIOD, _ONLY_IN_PERIOD = 2.0, 0.1
_TOLD_WITHIN = 7 * DAY
"""Something that happened in a period is often told some days later."""

_CANDIDATES = 30
_POSTINGS = 2000
"""How many passages FTS5 is asked to score at a time, which bounds the time of a query in a large store."""

Contexts = Mapping[int, list[tuple[int, float]]]


class Hit(NamedTuple):
    """A passage that was found, and its score."""

    entry: Entry
    score: float


class VectorMatches(NamedTuple):
    """The passages that are nearest to a query in meaning."""

    scores: Mapping[int, float] = {}
    """From 0 to 1."""
    readable_share: float = 0
    """The share of the query that the model can read."""
    crosses_languages: bool = False
    """The model reads both Korean and English."""
    lead: float = 0
    """By how much the nearest passage's cosine is above the mean."""


def find_relevant(
    index: Index, query: Query, scope: Scope, limit: int, similar: VectorMatches, decay: Decay
) -> list[Hit]:
    """Find and score the passages that answer a query. The best has a score of 1.

    Age has no part in the scores yet. It helps to choose, or many old passages would crowd out a fresh one.
    """
    wanted = _CANDIDATES + 2 * limit
    seeds = {*_candidates(index, query, scope, wanted, decay), *similar.scores}
    entries = index.entries(seeds)
    reach = range(-threads.REACH, threads.REACH + 1)
    entries |= index.entries({each.number + step for each in entries.values() if each.thread for step in reach} - seeds)
    contexts = {number: threads.context(entries[number], entries) for number in index.allowed(entries, scope)}

    scores = _keyword_scores(index, query, entries, contexts)
    if similar.scores:
        semantic, weight = _semantic_scores(similar.scores, contexts), _SEMANTIC_WEIGHT * similar.readable_share
        if similar.crosses_languages and index.has_both_languages:
            # A passage in the other language cannot have the query's words, so its meaning stands in for them.
            others = (each for each in scores if is_korean(entries[each].text) != is_korean(query.text))
            scores |= {each: max(scores[each], _FOR_WORDS * semantic[each] ** 2) for each in others}
        scores = _normalized({number: score + weight * semantic[number] for number, score in scores.items()})
    speakers = {entry.speaker for entry in entries.values()}
    named = {speaker for speaker in speakers if threads.is_named(speaker, query)}
    for number, score in scores.items():
        entry = entries[number]
        score = _by_time(score, entry, query.period) if query.period else score
        scores[number] = score and score * threads.turn_boost(entry, entry.speaker in named)
    aged = [(score * decay.factor(entries[number]), number) for number, score in scores.items() if score]
    kept = [number for _, number in sorted(aged, reverse=True)[:wanted]]
    scores = {each: scores[each] * (threads.date_boost(entries[each]) if query.asks_when else 1) for each in kept}
    return [Hit(entries[number], score) for number, score in _normalized(scores).items()]


def _candidates(index: Index, query: Query, scope: Scope, wanted: int, decay: Decay) -> list[int]:
    found = _matching(index, query, scope, wanted, decay)
    if query.period:
        told = scope.within(Period(query.period.start, query.period.end + _TOLD_WITHIN))
        found += _matching(index, query, told, wanted // 2, decay)
        found += index.latest(scope.within(query.period), wanted // 2)
    return found


def _matching(index: Index, query: Query, scope: Scope, wanted: int, decay: Decay) -> list[int]:
    """Find passages that have one of the rarer terms. The commoner terms get their turn if that finds too few."""
    terms = sorted(filter(index.frequency, query.weights), key=index.frequency)
    found: list[int] = []
    for start, end in _groups([index.frequency(term) for term in terms]):
        found += index.matching(terms[start:end], terms[end:], scope, wanted, decay.now, 1 + decay.weight)
        if len(found) >= wanted:
            break
    return found


def _groups(frequencies: list[int]) -> Iterator[tuple[int, int]]:
    start = 0
    for end in range(1, len(frequencies) + 1):
        if end == len(frequencies) or sum(frequencies[start : end + 1]) > _POSTINGS:
            yield start, end
            start = end


def _keyword_scores(index: Index, query: Query, entries: Mapping[int, Entry], contexts: Contexts) -> dict[int, float]:
    weights = {term: weight * index.rarity(term) for term, weight in query.weights.items()}
    counts = {number: _counts(entry, weights, index.mean_length) for number, entry in entries.items()}
    scores = {}
    for number, context in contexts.items():
        own = dict(counts[number])
        if own or not threads.needs_own_word(entries[number], entries):
            for other, share in context:
                for term, count in counts[other].items():
                    own[term] = own.get(term, 0) + share * count
        scores[number] = sum([weights[term] * count / (count + _BM25_K1) for term, count in own.items()])
    return _normalized(scores)


def _counts(entry: Entry, sought: Mapping[str, float], mean_length: float) -> dict[str, float]:
    terms = entry.terms.split()
    if not (found := sought.keys() & terms):
        return {}
    length = 1 - _BM25_B + _BM25_B * len(terms) / mean_length
    return {term: terms.count(term) / length for term in sorted(found)}


def _semantic_scores(close: Mapping[int, float], contexts: Contexts) -> dict[int, float]:
    scores = {}
    for number, context in contexts.items():
        nearby = max((close.get(other, 0) for other, _ in context), default=0)
        scores[number] = close.get(number, 0) + _NEIGHBOUR_WEIGHT * nearby
    return _normalized(scores)


def _by_time(score: float, entry: Entry, period: Period) -> float:
    if entry.ts is None or not period.start <= entry.ts < period.end + _TOLD_WITHIN:
        return score
    return (score + (_ONLY_IN_PERIOD if entry.ts < period.end else 0)) * _IN_PERIOD


def _normalized(scores: dict[int, float]) -> dict[int, float]:
    best = max(scores.values(), default=0) or 1
    return {number: score / best for number, score in scores.items()}
