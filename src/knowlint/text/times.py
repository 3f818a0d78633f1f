"""ISO 8601 times as instants."""

from datetime import UTC, date, datetime

DAY = 86_400


def instant(value: object) -> float | None:
    """Seconds since the epoch, or None if `value` is no time. A time with no zone counts as UTC."""
    if not isinstance(value, str) or value[4:5] != "-" or value[7:8] != "-":
        return None
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def is_day(time: str) -> bool:
    """Whether a time is a bare date."""
    return len(time) == len("YYYY-MM-DD")


def end_of(time: str) -> float | None:
    """The last instant that a time stands for: a bare date lasts to the end of that day."""
    start = instant(time)
    return None if start is None else start + (DAY - 1) * is_day(time)


def day_of(seconds: float) -> str:
    """The UTC date of an instant, as YYYY-MM-DD."""
    ordinal = int(seconds // DAY) + date(1970, 1, 1).toordinal()
    return date.fromordinal(min(max(ordinal, 1), date.max.toordinal())).isoformat()


def later(first: str, second: str) -> str:
    """The later of two times, or the one that is a time."""
    one, other = instant(first), instant(second)
    return first if other is None or (one is not None and one >= other) else second


def earlier(first: str, second: str) -> str:
    one, other = instant(first), instant(second)
    return first if other is None or (one is not None and one <= other) else second
