"""Dates and times as people and logs write them, in English and Korean."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)"
_CLOCK = (
    r"(?P<before>오[전후] ?)?(?P<hour>\d\d?)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d{1,9})?)?"
    r"|시(?: ?(?P<분>\d\d?)분)?(?!간))"
    r"(?: ?(?P<after>[ap]m)\b)?(?: ?(?P<zone>Z\b|UTC\b|KST\b|[+-]\d\d:?\d\d(?![\d:])(?<![+-]\d\d:[124-9]\d)))?"
)
_THEN_CLOCK = rf"(?: ?\((?:[월화수목금토일](?:요일)?|[a-z]{{3}})\))?(?:(?:T|,? {{1,2}}(?:at )?|:){_CLOCK})?"
_FORMS = [
    re.compile(rf"(?<![\d:])(?<![\d:][.-]){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?P<mark>[-/_]|\. ?)(?P<month>\d\d?)(?P=mark){_DAY}(?!\d)\.?(?!\d){_THEN_CLOCK}",
        rf"{_YEAR}년[ _-]?(?P<month>\d\d?)월[ _-]?{_DAY}일{_THEN_CLOCK}",
        rf"\b{_MONTH} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}{_THEN_CLOCK}",
        rf"{_DAY}(?:st|nd|rd|th)?[ /]{_MONTH},?[ /]{_YEAR}{_THEN_CLOCK}",
        rf"\b{_MONTH} {{1,2}}{_DAY}(?:st|nd|rd|th)?\b{_THEN_CLOCK}",
        rf"(?P<month>\d\d?)월 ?{_DAY}일{_THEN_CLOCK}",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        _CLOCK,
    )
]
_ZONES = {"z": "Z", "utc": "Z", "kst": "+09:00"}


class Written(NamedTuple):
    """A date, a time of day, or both, and where it stands."""

    start: int
    end: int
    year: int
    """0 if it is not given, and so are the month and the day."""
    month: int
    day: int
    clock: str
    """As ISO 8601 has it after the date, or empty."""

    def iso(self, known: str = "", today: str = "") -> str:
        """Spell it in ISO 8601. What it leaves out comes from `known`, the date of the text around it.

        A missing year is the one that puts it nearest to that, but not after `today`.
        """
        if not self.month:
            return known[:10] + self.clock
        years = [self.year] if self.year else [int(known[:4]) + step for step in (-1, 0, 1)]
        days = [f"{year}-{self.month:02}-{self.day:02}" for year in years]
        if not self.year:
            past = [day for day in days if day <= today] or days[:1]
            days = sorted(past, key=lambda day: abs(date.fromisoformat(day) - date.fromisoformat(known[:10])))
        return days[0] + self.clock


def times_in(text: str) -> list[Written]:
    """Find the dates and times of a text, in order."""
    found: list[Written] = []
    text = text.replace("\xa0", " ")
    if re.search(r"\d[-/_.:년시]\d|\d{4}|\d[시월]|[a-z]\.? +\d", text):
        for each in sorted(_candidates(text), key=lambda each: (each.start, -each.end)):
            if not found or each.start >= found[-1].end:
                found.append(each)
    return found


def without_times(text: str) -> str:
    for each in reversed(times_in(text)):
        text = text[: each.start] + text[each.end :]
    return text


def _candidates(text: str) -> Iterator[Written]:
    for match in (match for form in _FORMS for match in form.finditer(text)):
        parts = match.groupdict(default="")
        month = parts.get("month", "0").lower()
        numbers = int(parts.get("year", 0)), int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        try:
            if "day" in parts:
                date(numbers[0] or 2001, numbers[1], int(parts["day"]))
            yield Written(*match.span(), *numbers, int(parts.get("day", 0)), _clock(parts) if parts.get("hour") else "")
        except ValueError:
            continue


def _clock(parts: dict[str, str]) -> str:
    hour, half = int(parts["hour"]), (parts["before"] + parts["after"]).strip().lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half in ("pm", "오후"))
    zone = _ZONES.get(parts["zone"].lower(), parts["zone"])
    clock = f"T{time(hour, int(parts['minute'] or parts['분'] or 0), int(parts['second'] or 0))}{zone}"
    datetime.fromisoformat(f"2001-01-01{clock}")
    return clock
