"""Ranking the passages of a conversation or an import: their neighbours, their speakers and their dates."""

import re
from collections.abc import Mapping

from knowlint.search.index import Entry
from knowlint.search.query import Query
from knowlint.search.terms import words

REACH = 2
"""How many passages on each side explain one."""
PAUSE = 3600
"""A longer silence, in seconds, ends a conversation."""

_STEPS = (-1, -2), (1, 2)
_SHARES, _ANSWER = {-2: 0.2, -1: 0.2, 1: 0.3, 2: 0.2}, 0.6
_NAMED_SPEAKER, _DATED_ANSWER, _QUESTION = 1.8, 1.5, 0.9

_NO_NAMES = ("user", "assistant", "system")
_TELLS_WHEN = re.compile(
    r"(?i)\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|\w{3,6}day|(?:19|20)\d\d"
    r"|(?:year|month|week|weekend)s?|(?:last|next|this|past) (?:night|spring|summer|autumn|fall|winter))\b"
    r"|어제|오늘|내일|지난|작년|내년|요일|주말|다음 ?[주달]|\d ?[년월일시]"
)


def context(entry: Entry, entries: Mapping[int, Entry]) -> list[tuple[int, float]]:
    """The passages around one, each with how much its words count as that one's."""
    if not entry.thread:
        return []
    found = []
    number, thread, ts = entry.number, entry.thread, entry.ts or 0
    for steps in _STEPS:
        for step in steps:
            other = entries.get(number + step)
            if not other or other.thread != thread or (entry.speaker and abs((other.ts or 0) - ts) > PAUSE):
                break
            found.append((number + step, _ANSWER if _answers(entry, other) else _SHARES[step]))
    return found


def needs_own_word(entry: Entry, entries: Mapping[int, Entry]) -> bool:
    """Whether its neighbours' words alone do not make a passage a result.

    A reply seldom repeats what it replies to, but the next record of a file may be about anything.
    """
    before = entries.get(entry.number - 1)
    return not entry.speaker and not (before and _answers(entry, before))


def _answers(entry: Entry, other: Entry) -> bool:
    return other.number == entry.number - 1 and ("?" in other.text if other.speaker else other.text.endswith("?"))


def is_named(speaker: str, query: Query) -> bool:
    """Whether the query has a word of the speaker's name. A particle after it only adds terms."""
    is_name = speaker.lower() not in _NO_NAMES
    return is_name and any(all(term in query.weights for term in word) for word in words(speaker))


def turn_boost(entry: Entry, is_by_named: bool) -> float:
    """How much likelier than another with the same words this turn is to hold the answer."""
    factor = _NAMED_SPEAKER if is_by_named else 1.0
    if entry.thread and entry.text.endswith("?"):
        factor *= _QUESTION
    return factor


def date_boost(entry: Entry) -> float:
    """How much likelier a passage is to answer a query that asks when."""
    return _DATED_ANSWER if entry.thread and _TELLS_WHEN.search(entry.text) else 1.0
