"""Condition tags: `time==15:30`, `weekday==1-5`, `last_message_elapsed>3600`."""

import re
from typing import NamedTuple

from knowlint.text.suggest import did_you_mean


class Time(NamedTuple):
    """The condition `time==HH:MM`."""

    hour: int
    minute: int

    def __str__(self) -> str:
        return f"time=={self.hour:02}:{self.minute:02}"


class Weekdays(NamedTuple):
    """From `first` to `last`, wrapping past Sunday. 1 is Monday."""

    first: int
    last: int

    def __str__(self) -> str:
        return f"weekday=={self.first}" + (f"-{self.last}" if self.last != self.first else "")


class Elapsed(NamedTuple):
    """The condition `last_message_elapsed>SECONDS`."""

    seconds: int

    def __str__(self) -> str:
        return f"last_message_elapsed>{self.seconds}"


Condition = Time | Weekdays | Elapsed


class ConditionError(ValueError):
    """A condition that cannot be read or cannot hold, with a hint on how to mend it."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


_DAYS = "[0-9]{1,2}(?:[~–-][0-9]{1,2})?"
_FORMS = {
    "time": "time==HH:MM",
    "weekday": "weekday==N or weekday==N-M",
    "last_message_elapsed": "last_message_elapsed>SECONDS",
}


def parse_condition(tag: str) -> Condition:
    """Parse a tag, even in a loose spelling such as `time=8:00`. `str` of the result gives the proper one."""
    text = re.sub(r" ?([=>:,~–-]) ?", r"\1", " ".join(tag.lower().split()))
    if match := re.fullmatch(r"time==?([0-9]{1,2}):([0-9]{2})(?::00)?", text):
        if int(match[1]) > 23 or int(match[2]) > 59:
            raise ConditionError(f"{tag} is not a time of day", "write a time from 00:00 to 23:59")
        return Time(int(match[1]), int(match[2]))
    if match := re.fullmatch(rf"weekday==?({_DAYS}(?:,{_DAYS})*)", text):
        return _weekdays(tag, match[1].split(","))
    if match := re.fullmatch(r"last_message_elapsed>([0-9]{1,12})", text):
        return Elapsed(int(match[1]))
    name = re.split(r"\W", text)[0]
    if name in _FORMS:
        raise ConditionError(f"{tag} cannot be read", f"write {_FORMS[name]}")
    raise ConditionError(f"unknown condition {tag}", did_you_mean(name, _FORMS, f"use one of {', '.join(_FORMS)}"))


def _weekdays(tag: str, items: list[str]) -> Weekdays:
    """Read days or ranges. A list such as `6,7` is a loose spelling of a range, if its days follow each other."""
    ranges = [Weekdays(int(ends[0]), int(ends[-1])) for ends in (re.split("[~–-]", item) for item in items)]
    if not all(1 <= day <= 7 for each in ranges for day in each):
        raise ConditionError(f"{tag} is not a day of the week", "write 1 for Monday up to 7 for Sunday")
    if len(ranges) > 1:
        ranges = runs(frozenset(day for each in ranges for day in days_between(*each)))
    if len(ranges) > 1:
        hint = f"make a rule for each of {', '.join(map(str, ranges))}"
        raise ConditionError(f"{tag} lists days that do not follow each other", hint)
    return ranges[0]


def days_between(first: int, last: int) -> frozenset[int]:
    return frozenset((first - 1 + step) % 7 + 1 for step in range((last - first) % 7 + 1))


def runs(days: frozenset[int]) -> list[Weekdays]:
    """The fewest ranges that make up `days`. A tag holds only one."""
    found = []
    for first in sorted(day for day in days if (day - 2) % 7 + 1 not in days):
        last = first
        while last % 7 + 1 in days:
            last = last % 7 + 1
        found.append(Weekdays(first, last))
    return found or [Weekdays(1, 7)]
