"""The times and days that a sentence names, in either language."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from knowlint.formats.assistant.schedule import EVERY_DAY

GAP = "\ue000"
"""Stands where a phrase has been taken out of a sentence."""

CASELESS = re.IGNORECASE | re.ASCII
"""Without ASCII, a Turkish ı would match i, and then not be found in a table of words."""

DAY_MINUTES = 24 * 60

Hours = frozenset[int]
AM, PM = frozenset(range(12)), frozenset(range(12, 24))
DAWN, MORNING, MIDDAY = frozenset(range(8)), frozenset(range(1, 12)), frozenset(range(10, 18))
AFTERNOON, EVENING, NIGHT = frozenset(range(12, 20)), frozenset(range(16, 24)), frozenset((*range(18, 24), *range(5)))


@dataclass
class When:
    """The times, days and silences that have been found in a sentence."""

    rest: str
    """The sentence without the phrases that have been read."""
    clocks: list[tuple[Hours, int]] = field(default_factory=list)
    """For each time, the hours that it may mean and the minutes past them."""
    parts: list[Hours] = field(default_factory=list)
    """The parts of the day that are named, as the hours that they cover."""
    named_days: set[int] = field(default_factory=set)
    excepted_days: set[int] = field(default_factory=set)
    is_daily: bool = False
    silence: int | None = None
    may_be_once: bool = False
    """It names one day, and nothing says that it comes every week."""

    def take(self, pattern: str, read: Callable[[re.Match[str]], object], count: int = 0) -> None:
        def taken(match: re.Match[str]) -> str:
            read(match)
            return f" {GAP} "

        rest = re.sub(pattern, taken, self.rest, count=count, flags=CASELESS)
        self.rest = " ".join(re.sub(rf"{GAP}(?:[\s,]*{GAP})*[\s,]*", f"{GAP} ", rest).split())

    def add_clock(self, hour: str | int, minutes: int = 0, *, is_exact: bool = False) -> None:
        """Add a time of day.

        `minutes` may be negative, as in "ten to five". An hour with a leading zero is on the 24-hour clock.
        """
        number = int(hour)
        if number > 24 or minutes > 59 or (number == 24 and minutes > 0):
            hours = set()
        elif is_exact or number > 12 or number == 0 or (str(hour).startswith("0") and not self.parts):
            hours = {number % 24}
        else:
            hours = {number % 12, number % 12 + 12}
        self.clocks.append((frozenset(hours), minutes))

    def mark_daily(self, _: object) -> None:
        self.is_daily = True

    @property
    def readings(self) -> list[int]:
        """The minutes of the day that the first time may mean. None are left if it is impossible."""
        hours, minutes = self.clocks[0]
        return sorted((hour * 60 + minutes) % DAY_MINUTES for hour in hours.intersection(*self.parts))

    @property
    def days(self) -> frozenset[int] | None:
        if not (self.named_days or self.excepted_days or self.is_daily):
            return None
        return frozenset(self.named_days or EVERY_DAY) - self.excepted_days

    @property
    def is_empty(self) -> bool:
        return not (self.clocks or self.parts) and self.days is None and self.silence is None

    @property
    def words(self) -> str:
        """What is left, as plain text."""
        return " ".join(self.rest.replace(GAP, " ").split()).strip(" ,")


def reworded(text: str, rewordings: Iterable[tuple[str, str]]) -> str:
    """Replace each pattern in turn, whatever its case, by the form that the grammar knows."""
    for pattern, plain in rewordings:
        text = " ".join(re.sub(pattern, plain, text, flags=re.IGNORECASE).split())
    return text
