"""The new time, days and silence of a rule."""

import re

from knowlint.formats.assistant.conditions import Elapsed, Time, Weekdays, days_between, runs
from knowlint.formats.assistant.plain.request import Alteration, UnclearError
from knowlint.formats.assistant.plain.when import DAY_MINUTES, EVENING, MIDDAY, NIGHT, When
from knowlint.formats.assistant.results import Rule, RuleChange
from knowlint.formats.assistant.rule_file import rule_deleted, rule_edited
from knowlint.formats.assistant.schedule import EVERY_DAY, Schedule, schedule_of
from knowlint.formats.assistant.wording import DeclinedError

_USUAL_HOURS = {
    r"^wake up$|\bbreakfast\b|^기상$|출근|^아침": frozenset(range(4, 12)),
    r"\blunch\b|점심": MIDDAY,
    r"\b(?:dinner|supper)\b|^저녁|퇴근": EVENING,
    r"\bgo to (?:bed|sleep)\b|\bbedtime\b|취침": frozenset(range(20, 24)),
}
"""The subjects that tell whether a bare hour is before or after noon."""


def rescheduled(request: Alteration, found: list[Rule], rules: list[Rule]) -> list[RuleChange]:
    """Change the rules of one reminder. If its days change, the first gets them all, and the others go."""
    schedules = [schedule for schedule in map(schedule_of, found) if schedule]
    if len(schedules) < len(found):
        raise DeclinedError(
            "That rule has an invalid condition, so nothing was changed. `!memory validate` shows it.",
            "그 규칙의 조건에 오류가 있어 바꾸지 않았어요. `!메모리 검증`으로 확인해 주세요.",
        )
    present = frozenset(day for schedule in schedules for day in schedule.days)
    days, changes = _new_days(request, present), list[RuleChange]()
    for rule, schedule in zip(found, schedules, strict=True):
        if changes and days != present:
            changes.append(rule_deleted(rules, rule["id"]))
        else:
            tags = _tags(_moved(request, schedule)._replace(days=schedule.days if days == present else days))
            changes.append(rule_edited(rules, {"id": rule["id"], "condition_tags": tags}))
    return changes


def new_time(when: When, present: Time | None, subject: str = "") -> Time:
    """Choose among the readings of a time: the nearest to the `present` one, or the one that suits the subject."""
    if len(when.clocks) > 1:
        raise DeclinedError(
            "That names more than one time, and a rule has one. Which should it be?",
            "시각이 여러 개예요. 규칙 하나에는 시각이 하나만 들어가는데, 몇 시로 할까요?",
        )
    readings = when.readings
    if not readings:
        raise DeclinedError("There is no such time. What time should it be?", "그런 시각은 없어요. 몇 시로 할까요?")
    if present:
        nearest = min(_distance(reading, present) for reading in readings)
        readings = [reading for reading in readings if _distance(reading, present) == nearest]
    for pattern, hours in _USUAL_HOURS.items():
        if re.search(pattern, subject, re.IGNORECASE) and (len(subject.split()) <= 3):
            readings = [reading for reading in readings if reading // 60 in hours] or readings
    first, last = (f"{reading // 60:02}:{reading % 60:02}" for reading in (readings[0], readings[-1]))
    if first != last:
        raise DeclinedError(
            f"Do you mean {first} or {last}? Please say it again with am or pm.",
            f"{first}인가요, {last}인가요? 오전이나 오후를 붙여 다시 말씀해 주세요.",
        )
    if NIGHT in when.parts and readings[0] < DAY_MINUTES // 2 and when.days not in (None, EVERY_DAY):
        raise DeclinedError(
            f"{first} at night is already the next day. On which days should it be {first}?",
            f"밤 {first}이면 날짜가 바뀐 뒤예요. 무슨 요일 {first}인지 다시 말씀해 주시겠어요?",
        )
    return Time(*divmod(readings[0], 60))


def what_time() -> DeclinedError:
    return DeclinedError(
        "At what time? Please say it again with the time in it.", "몇 시로 할까요? 시각을 넣어 다시 말씀해 주세요."
    )


def _new_days(request: Alteration, present: frozenset[int]) -> frozenset[int]:
    old, new = request.old.days, request.new.days
    if new and new < present and not (old or request.is_exclusive) and (request.new.clocks or request.shift):
        raise DeclinedError(
            "That could mean these days only, or all days as before, so nothing was changed. "
            "Could you change the time and the days one after the other?",
            "그 요일에만 울릴지, 그 요일의 시각만 바꿀지 알 수 없어 바꾸지 않았어요. "
            "시각과 요일을 따로 말씀해 주시겠어요?",
        )
    days = new or present
    if old and not (new and request.is_exclusive):
        if not old <= present or (new and new <= present - old != new):
            raise UnclearError
        days = (present - old) | (new or frozenset())
    days = (days | request.added_days) - request.dropped_days
    if not days:
        raise DeclinedError(
            "That would leave the rule no day, so nothing was changed. Should it be deleted, or turned off?",
            "그러면 울릴 요일이 남지 않아 바꾸지 않았어요. 규칙을 지울까요, 꺼 둘까요?",
        )
    return days


def _moved(request: Alteration, schedule: Schedule) -> Schedule:
    time, _, silence = schedule
    if request.new.clocks:
        time = new_time(request.new, time)
    if request.shift and time and 0 <= (moved := time.hour * 60 + time.minute + request.shift) < DAY_MINUTES:
        time = Time(*divmod(moved, 60))
    elif request.shift and not time and silence and silence + 60 * request.shift > 0:
        silence += 60 * request.shift
    elif request.shift:
        raise what_time()
    return Schedule(time, schedule.days, silence if request.new.silence is None else request.new.silence)


def _tags(schedule: Schedule) -> list[str]:
    """All of a rule's tags must hold, so days that lie apart are a tag for each gap, which has every day but those."""
    gaps = runs(EVERY_DAY - schedule.days) if schedule.days != EVERY_DAY else []
    days = [each for gap in gaps for each in runs(EVERY_DAY - days_between(*gap))]
    silence = [] if schedule.silence is None else [Elapsed(schedule.silence)]
    return [str(each) for each in (*filter(None, [schedule.time]), *sorted(days), *silence)] or [str(Weekdays(1, 7))]


def _distance(reading: int, time: Time) -> int:
    ahead = (reading - time.hour * 60 - time.minute) % DAY_MINUTES
    return min(ahead, DAY_MINUTES - ahead)
