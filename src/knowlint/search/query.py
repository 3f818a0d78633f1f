"""A query, read for its terms and for what it says about time."""

import re
from datetime import datetime
from typing import NamedTuple

from knowlint.search.index import Index
from knowlint.search.periods import Period, period_in
from knowlint.search.terms import words

MAX_WORDS = 64
"""Of a longer query, the rarest words are kept."""

_ASKS_WHEN = re.compile(r"(?i)\b(?:when|how long|(?:what|which) (?:year|month|day|date))\b|언제|며칠|몇 ?(?:년|월|시)")


class Query(NamedTuple):
    text: str
    words: list[tuple[str, ...]]
    """The terms of each word."""
    weights: dict[str, float]
    """Of each term that is sought."""
    period: Period | None
    asks_when: bool

    def words_in(self, terms: set[str]) -> set[tuple[str, ...]]:
        """Those of its words that a passage has. A first syllable alone is too common to stand for a longer word."""
        return {word for word in self.words if not terms.isdisjoint(word[len(word[0]) == 1 :] or word)}


def read_query(text: str, index: Index, now: datetime) -> Query:
    found = list(dict.fromkeys(words(text)))
    if len(found) > MAX_WORDS:
        known = [word for word in found if any(map(index.frequency, word))]
        found = sorted(known, key=lambda word: sum(map(index.frequency, word)))[:MAX_WORDS]
    period = None if index.last_time is None else period_in(text, now, index.last_time)
    weights = {term: 1.0 for word in found for term in word[:MAX_WORDS]}
    return Query(text, found, weights, period, bool(_ASKS_WHEN.search(text)))
