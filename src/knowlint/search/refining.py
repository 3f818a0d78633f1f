"""Gating and refining a query: whether it needs memory, whether the hits answer it, and how to ask again."""

import re
from collections import Counter

from knowlint.search import threads
from knowlint.search.index import Index
from knowlint.search.query import Query, without_period
from knowlint.search.relevance import Hit, VectorMatches
from knowlint.search.terms import terms, words
from knowlint.text.suggest import closest

POOR, FAIR, GOOD = 0.35, 0.5, 0.9
"""Levels of `coverage`."""

_JUDGED, _MAX_ADDED_TERMS, _EXPANSION_WEIGHT, _ALTERNATIVE_WEIGHT = 3, 4, 0.1, 0.6
_SMALL_TALK = """
hi hello hey thanks thank thx ok okay yes yeah yep nope sure please bye goodbye good great nice cool morning afternoon
evening night lot much got sounds see later continue go ahead plus minus times divided
안녕 안녕하세요 고마워 고마워요 고맙습니다 감사 감사합니다 감사해요 네 응 예 아니 아니요 좋아 좋아요
좋은 아침 알겠어 알겠습니다 계속 수고 수고했어 수고하셨습니다 잘 가 정말 더하기 빼기 곱하기 나누기
"""
_CLEAR_LEAD = 0.3
_WHAT_HAPPENED = re.compile(
    r"(?i)\b(?:happen|go|went|work|talk|discuss|decid|sa[iy]|tell|show|news|event|summar|update|change|anything|recap)\w*"
    r"|\b(?:무슨|어떤|뭐|뭘|무엇|일[이은을들]?\b|있었|했|한\b|하[고기]|알려|보여|정리|요약|소식|얘기|이야기|논의|결정|우리|[내제]가|줘|어땠)\w*"
)
_ARITHMETIC = re.compile(
    r"\d[\d., ]*(?:[+*/×÷^]| - | x |plus|minus|times|divided by|더하기|빼기|곱하기|나누기)[ (]*\d+[은는]?"
)


def needs_memory(text: str) -> bool:
    """Whether a query is more than small talk or arithmetic."""
    rest, sums = _ARITHMETIC.subn(" ", text.lower())
    return any(not (sums and term.isdigit()) for term in set(terms(rest)) - set(terms(_SMALL_TALK)))


def coverage(index: Index, query: Query, hits: list[Hit]) -> float:
    """The greatest share of the query's words, weighed by rarity, that one of the best results has."""
    weights = [index.rarity(word[min(len(word) - 1, 1)]) for word in query.words]
    shares = [0.0]
    for hit in _best(hits):
        found = query.words_in(_terms_around(index, hit))
        shares.append(sum(weight for weight, word in zip(weights, query.words, strict=True) if word in found))
    return max(shares) / (sum(weights) or 1)


def is_answered(index: Index, query: Query, hits: list[Hit], similar: VectorMatches) -> bool:
    """Whether the hits cover enough of the query, or the model finds one much nearer to it than the rest.

    The time that it names counts for nothing, unless it only asks what happened then.
    """
    if query.period:
        subject = set(words(_WHAT_HAPPENED.sub(" ", without_period(query.text))))
        if not subject:
            times = (hit.entry.ts for hit in _best(hits))
            return any(ts is not None and query.period.start <= ts < query.period.end for ts in times)
        query = query._replace(
            words=[word for word in query.words if any(word[: len(each)] == each for each in subject)]
        )
    return coverage(index, query, hits) >= POOR or similar.lead >= _CLEAR_LEAD


def correct_spelling(index: Index, query: Query, hits: list[Hit]) -> Query:
    """Add alternatives for each term that no passage has: the nearest spelling, and other forms of the word."""
    respelled, weights = [], dict(query.weights)
    for word in query.words:
        term = word[0]
        if len(term) >= 4 and term.isalpha() and not index.frequency(term):
            meant = closest(term, index.terms_starting(term[0]), 0.8)
            alternatives = _word_forms(index, term) + ([meant] if meant else [])
            weights = dict.fromkeys(alternatives, _ALTERNATIVE_WEIGHT) | weights
            word = (*word, *alternatives)
        respelled.append(word)
    return query._replace(words=respelled, weights=weights)


def expand(index: Index, query: Query, hits: list[Hit]) -> Query:
    """Add the rare terms that the best hits have in common, at a low weight."""
    best = _best(hits)
    counts = Counter(term for hit in best for term in set(hit.entry.terms.split()) if term not in query.weights)
    shared = sorted(term for term, count in counts.items() if count >= min(len(best), 2))
    added = sorted(shared, key=index.rarity, reverse=True)[:_MAX_ADDED_TERMS]
    return query._replace(weights=query.weights | dict.fromkeys(added, _EXPANSION_WEIGHT))


def _best(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.entry.number))[:_JUDGED]


def _word_forms(index: Index, term: str) -> list[str]:
    """Terms that start with this one or that it starts with, as "config" and "configur" do."""
    alike = (other for other in index.terms_starting(term[:4]) if other.startswith(term) or term.startswith(other))
    return sorted(alike, key=index.frequency, reverse=True)[:_MAX_ADDED_TERMS]


def _terms_around(index: Index, hit: Hit) -> set[str]:
    number, reach = hit.entry.number, threads.REACH
    entries = index.entries(range(number - reach, number + reach + 1))
    numbers = [number, *(other for other, _ in threads.context(hit.entry, entries))]
    return {term for each in numbers for term in entries[each].terms.split()}
