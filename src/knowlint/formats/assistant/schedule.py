"""A rule's schedule: what its conditions add up to, and when it fires."""

from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple

from knowlint.formats.assistant.conditions import ConditionError, Elapsed, Time, Weekdays, days_between, parse_condition
from knowlint.formats.assistant.wording import Words, joined, same
from knowlint.text.values import get_list

EVERY_DAY = frozenset(range(1, 8))
WORKDAYS = frozenset(range(1, 6))
WEEKEND = EVERY_DAY - WORKDAYS
ENGLISH_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
KOREAN_DAYS = "월화수목금토일"
_NAMED = {
    EVERY_DAY: Words("every day", "매일"),
    WORKDAYS: Words("weekdays", "평일"),
    WEEKEND: Words("weekends", "주말"),
}
_MINUTE = timedelta(minutes=1)


class Schedule(NamedTuple):
    """All the conditions of one rule, taken together."""

    time: Time | None = None
    days: frozenset[int] = EVERY_DAY
    silence: int | None = None
    """More seconds than this must have passed since the last message."""

    def words(self) -> Words:
        parts = [_days_in_words(self.days)]
        if self.time:
            parts.append(same(f"{self.time.hour:02}:{self.time.minute:02}"))
        if self.silence is not None:
            span = _duration(self.silence)
            parts.append(Words(f"after {span.en} without a message", f"메시지가 {span.ko} 넘게 없을 때"))
        return joined(parts, " ")


def read_schedule(tags: Iterable[str]) -> Schedule:
    """Combine a rule's tags. Raises `ConditionError` for tags that can never all hold."""
    conditions = [parse_condition(tag) for tag in tags]
    if not conditions:
        raise ConditionError("the rule has no condition", "add a tag such as time==09:00")
    times = sorted({each for each in conditions if isinstance(each, Time)})
    if len(times) > 1:
        raise ConditionError(f"{times[0]} and {times[1]} cannot both hold", "make a rule for each time")
    days = EVERY_DAY.intersection(*(days_between(*each) for each in conditions if isinstance(each, Weekdays)))
    if not days:
        raise ConditionError("no day fits all of the weekday tags", "make a rule for each run of days")
    silence = max((each.seconds for each in conditions if isinstance(each, Elapsed)), default=None)
    return Schedule(times[0] if times else None, days, silence)


def _days_in_words(days: frozenset[int]) -> Words:
    if days in _NAMED:
        return _NAMED[days]
    return joined((Words(f"{ENGLISH_DAYS[day - 1]}s", f"{KOREAN_DAYS[day - 1]}요일") for day in sorted(days)), ", ")


def _duration(seconds: int) -> Words:
    units = ((86_400, "day", "일"), (3600, "hour", "시간"), (60, "minute", "분"), (1, "second", "초"))
    size, en, ko = next(unit for unit in units if seconds % unit[0] == 0)
    count = seconds // size
    return Words(f"{count} {en}{'s' * (count != 1)}", f"{count}{ko}")


def schedule_of(rule: Mapping[str, Any]) -> Schedule | None:
    """Return a rule's schedule. None if its tags are in error, so that it never fires."""
    try:
        return read_schedule(map(str, get_list(rule, "condition_tags")))
    except ConditionError:
        return None


def is_active(rule: Mapping[str, Any]) -> bool:
    return str(rule.get("active", True)).lower() == "true"


def fires_at(schedule: Schedule, moment: datetime, zone: tzinfo | None, last_message: datetime | None) -> bool:
    day = moment.astimezone(zone).date()
    if day.isoweekday() not in schedule.days:
        return False
    if schedule.time and _minute_of(moment) != _on(day, time(*schedule.time), zone):
        return False
    if schedule.silence is None:
        return True
    return last_message is not None and moment.timestamp() - last_message.timestamp() > schedule.silence


def next_firing(
    schedule: Schedule, moment: datetime, zone: tzinfo | None, last_message: datetime | None
) -> datetime | None:
    """The first later minute in which it holds, if no message comes before then."""
    try:
        earliest = _minute_of(moment) + _MINUTE
        if schedule.silence is not None:
            if last_message is None:
                return None
            earliest = max(
                earliest, _minute_of(last_message.astimezone(UTC) + timedelta(0, schedule.silence)) + _MINUTE
            )
        return _first_from(schedule, earliest, zone).astimezone(zone)
    except OverflowError:  # After the year 9999.
        return None


def _first_from(schedule: Schedule, earliest: datetime, zone: tzinfo | None) -> datetime:
    days = (earliest.astimezone(zone).date() + timedelta(days=ahead) for ahead in range(9))
    starts = (_on(day, time(*schedule.time or ()), zone) for day in days if day.isoweekday() in schedule.days)
    return next(start for start in starts if start >= earliest) if schedule.time else max(next(starts), earliest)


def _on(day: date, clock: time, zone: tzinfo | None) -> datetime:
    """Return the moment of a time on a day.

    A time that the clocks skip falls an hour later, and one that they repeat counts once.
    """
    return datetime.fromtimestamp(datetime.combine(day, clock, zone).timestamp(), UTC)


def _minute_of(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(second=0, microsecond=0)
