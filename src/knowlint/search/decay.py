"""How age counts against a passage."""

import math
from typing import NamedTuple

from knowlint.search.index import Entry
from knowlint.text.times import DAY

DEFAULT_WEIGHT, TIE_BREAK = 0.6, 0.02


class Decay(NamedTuple):
    """Age as seen from one moment. What is old keeps `1 / (1 + weight)` of its score, so it can still be found."""

    now: float
    weight: float

    def factor(self, entry: Entry) -> float:
        """What a passage's score is multiplied by."""
        return (1 + self.weight * math.pow(0.5, half_lives(entry, self.now))) / (1 + self.weight)


def half_lives(entry: Entry, now: float) -> float:
    """A passage's age in half-lives: 0 if it has none, and infinite once it has expired."""
    if has_expired(entry, now):
        return math.inf
    if entry.ts is None or not entry.half_life:
        return 0
    return max(now - entry.ts, 0) / DAY / entry.half_life


def has_expired(entry: Entry, now: float) -> bool:
    return entry.expires is not None and entry.expires < now
