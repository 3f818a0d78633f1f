"""Parsing a query: its terms, and the period of time that it names in English or Korean."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from knowlint.search.index import Index, Period
from knowlint.search.terms import words
from knowlint.text.times import DAY

MAX_WORDS = 64
"""Of a longer query, the rarest words are kept."""

_ASKS_WHEN = re.compile(r"(?i)\b(?:when|how long|(?:what|which) (?:year|month|day|date))\b|언제|며칠|몇 ?(?:년|월|시)")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH = rf"(?P<month>{'|'.join(f'{name}|{name[:3]}' for name in _MONTHS)}|sept)\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_DATES = (
    rf"\b{_YEAR}[-./](?P<month>\d\d?)(?:[-./](?P<day>\d\d?))?(?!\d)",
    rf"(?:{_YEAR}년 ?)?(?<!\d)(?P<month>\d\d?)월(?: ?(?P<day>\d\d?)일)?",
    rf"\b{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
    rf"\b{_MONTH} {_DAY}(?:,? ?{_YEAR})?",
    rf"\b{_MONTH},? (?:of )?{_YEAR}",
    # Alone, "may" and "march" are as likely to be verbs.
    rf"\b(?:in|of|during|last|early|late|mid)[ -]{_MONTH}",
    rf"\b(?:in|of|during) {_YEAR}",
    rf"{_YEAR}년",
)
_DAYS_BACK = {
    r"\btoday\b|오늘": (0, 0),
    r"\byesterday\b|어제": (1, 1),
    r"\bthis week\b|이번 ?주": (6, 0),
    r"\blast week\b(?! of)|지난 ?주": (13, 1),
    r"\bthis month\b|이번 ?달": (30, 0),
    r"\blast month\b(?! of)|지난 ?달": (61, 1),
}


class Query(NamedTuple):
    """A parsed query."""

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


def without_period(text: str) -> str:
    """Take the words that name a time out of a text."""
    for pattern in (*_DATES, *_DAYS_BACK):
        text = re.sub(rf"(?i)(?:{pattern})[가-힣]*", " ", text)
    return text


def period_in(text: str, now: datetime, last: float) -> Period | None:
    """The period that a text names. A date with no year is the latest one up to `last`, the newest memory's time."""
    text = text.lower()
    for pattern in _DATES:
        if (match := re.search(pattern, text)) and (period := _dated(match.groupdict(), min(last, now.timestamp()))):
            return period
    midnight = now.replace(hour=0, minute=0, second=0).timestamp()
    for pattern, (first, final) in _DAYS_BACK.items():
        if re.search(pattern, text):
            return Period(midnight - first * DAY, midnight + (1 - final) * DAY)
    return None


def _dated(parts: dict[str, str | None], last: float) -> Period | None:
    year, month, day = parts.get("year"), parts.get("month"), parts.get("day")
    try:
        latest = datetime.fromtimestamp(last, UTC)
        start = datetime(int(year or latest.year), _month_number(month or "1"), int(day or 1), tzinfo=UTC)
        if not year and start > latest:
            start = start.replace(year=start.year - 1)
    except (ValueError, OverflowError, OSError):
        return None
    end = start + timedelta(1) if day else (start + timedelta(31 if month else 366)).replace(day=1)
    return Period(start.timestamp(), end.timestamp())


def _month_number(month: str) -> int:
    return int(month) if month.isdigit() else [name[:3] for name in _MONTHS].index(month[:3]) + 1
