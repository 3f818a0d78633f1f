"""Whether a schedule holds at a moment, and when it next will.

Times of day are read on the wall clock of a zone. As in `datetime`, a zone of None is the machine's.
"""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from knowlint.formats.assistant.schedule import Schedule

_MINUTE = timedelta(minutes=1)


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
    """A time that the clocks skip falls an hour later, and one that they repeat counts once."""
    return datetime.fromtimestamp(datetime.combine(day, clock, zone).timestamp(), UTC)


def _minute_of(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(second=0, microsecond=0)
