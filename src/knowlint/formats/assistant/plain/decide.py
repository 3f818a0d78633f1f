"""From a sentence to changes of the rules, or to a question back."""

import re

from knowlint.formats.assistant.conditions import Elapsed, Time, Weekdays, parse_condition, runs
from knowlint.formats.assistant.plain.english import read_english
from knowlint.formats.assistant.plain.korean import read_korean
from knowlint.formats.assistant.plain.matching import is_named, matching
from knowlint.formats.assistant.plain.request import Addition, Alteration, Request, UnclearError, Verb
from knowlint.formats.assistant.plain.when import DAY_MINUTES, GAP, NIGHT, When
from knowlint.formats.assistant.results import Rule, RuleChange, rule_in_words
from knowlint.formats.assistant.rule_file import rule_added, rule_deleted, rule_edited
from knowlint.formats.assistant.schedule import EVERY_DAY, schedule_of
from knowlint.formats.assistant.wording import DeclinedError, Words, joined, language_of, same
from knowlint.text.source import nfc
from knowlint.text.values import get_text

_LONGEST = 300
_LISTED = 10


def read_request(message: str) -> Request | None:
    """Parse a message about a rule, or return None. Raises `DeclinedError` if it cannot be acted on."""
    text = " ".join(re.sub("[‘’]", "'", re.sub("[“”]", '"', nfc(message))).replace(GAP, " ").split())
    if len(text) > _LONGEST:
        return None
    return read_korean(text) if language_of(text) == "ko" else read_english(text)


def decide(request: Request, rules: list[Rule]) -> list[RuleChange]:
    """Work out the changes that a request asks for. There are none if it turns out not to be about a rule."""
    if isinstance(request, Addition):
        return _add(request, rules)
    target = request.target
    found = matching(rules, target)
    if not found and request.otherwise:
        return _add(request.otherwise, rules)
    if not found and not target.says_rule:
        return []
    if not found and target.when.words and matching(rules, target._replace(phrase=target.when.words)):
        raise UnclearError  # It names a rule, but only some of its days or another time.
    if not found:
        raise _which(Words("No rule fits that", "해당하는 규칙이 없어"), rules)
    if len(found) > 1 and not _are_one(found, request):
        raise _which(Words("That fits more than one rule", "해당하는 규칙이 여러 개라"), found)
    needs_name = not target.says_rule or request.otherwise
    if (request.is_everyday and not target.says_rule) or (needs_name and not is_named(found[0], target)):
        raise _which(Words("I am not sure that you mean this rule", "이 규칙을 말씀하신 것인지 확실하지 않아"), found)
    return [_alter(request, rule, rules) for rule in found]


def _are_one(rules: list[Rule], request: Alteration) -> bool:
    """Whether the rules are one reminder.

    One reminder on days that lie apart is several rules. They can change together in all but their days.
    """
    schedules = [schedule_of(rule) for rule in rules]
    wordings = {(get_text(rule, "name"), get_text(rule, "action_description")) for rule in rules}
    is_alike = len(wordings) == len({schedule and schedule.time for schedule in schedules}) == 1
    return is_alike and (request.when is None or request.when.days is None)


def _add(request: Addition, rules: list[Rule]) -> list[RuleChange]:
    when = request.when
    if not when.clocks and (when.silence is None or when.parts):
        raise _what_time()
    time = [_time(when, None)] if when.clocks else []
    if not request.name:
        raise DeclinedError("What should I remind you of?", "무엇을 알려 드릴까요? 내용을 넣어 다시 말씀해 주세요.")
    silence = [] if when.silence is None else [Elapsed(when.silence)]
    changes: list[RuleChange] = []
    # All of a rule's tags must hold, so days that are not next to each other need a rule each.
    for days in _day_tags(when):
        tags = [str(condition) for condition in (*time, *days, *silence)]
        fields = {"name": request.name, "condition_tags": tags, "action_description": request.action}
        changes.append(rule_added(rules + [change.new for change in changes if change.new], fields))
    return changes


def _alter(request: Alteration, rule: Rule, rules: list[Rule]) -> RuleChange:
    rule_id = get_text(rule, "id")
    if request.verb is Verb.DELETE:
        return rule_deleted(rules, rule_id)
    if request.verb is Verb.CHANGE:
        return rule_edited(rules, {"id": rule_id, "condition_tags": _new_tags(request, rule)})
    return rule_edited(rules, {"id": rule_id, "active": request.verb is Verb.RESUME})


def _new_tags(request: Alteration, rule: Rule) -> list[str]:
    """The rule's tags, with those of the kinds that the request names replaced."""
    if not (schedule := schedule_of(rule)):
        raise DeclinedError(
            "That rule has an invalid condition, so nothing was changed. `!memory validate` shows it.",
            "그 규칙의 조건에 오류가 있어 바꾸지 않았어요. `!메모리 검증`으로 확인해 주세요.",
        )
    conditions = [parse_condition(tag) for tag in rule["condition_tags"]]
    times, days, silences = ([each for each in conditions if type(each) is kind] for kind in (Time, Weekdays, Elapsed))
    when = request.when
    if when is None:
        times = [_shifted(schedule.time, request.shift)]
    elif when.clocks:
        times = [_time(when, schedule.time)]
    elif when.parts:
        raise _what_time()
    if when and when.clocks and when.days and len(when.days) == 1 and when.days < schedule.days:
        raise DeclinedError(
            "That could mean this day only, or all days as before, so nothing was changed. "
            "Could you change the time and the days one after the other?",
            "그 요일에만 울릴지, 그 요일의 시각만 바꿀지 알 수 없어 바꾸지 않았어요. "
            "시각과 요일을 따로 말씀해 주시겠어요?",
        )
    if when and when.days is not None:
        if when.excepted_days and not (when.named_days or when.is_daily):
            when.named_days.update(schedule.days)
        first, *others = _day_tags(when)
        if others:
            raise DeclinedError(
                "One rule holds one run of days, so nothing was changed. Could you add a rule for each of the others?",
                "규칙 하나에는 이어진 요일만 담을 수 있어 바꾸지 않았어요. 떨어진 요일은 따로 추가해 주시겠어요?",
            )
        days = [*first]
    if when and when.silence is not None:
        silences = [Elapsed(when.silence)]
    return [str(condition) for condition in (*times, *days, *silences)]


def _day_tags(when: When) -> list[list[Weekdays]]:
    if when.days is None or when.days == EVERY_DAY:
        return [[]]
    if not when.days:
        raise UnclearError
    return [[run] for run in runs(when.days)]


def _time(when: When, present: Time | None) -> Time:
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


def _distance(reading: int, time: Time) -> int:
    ahead = (reading - time.hour * 60 - time.minute) % DAY_MINUTES
    return min(ahead, DAY_MINUTES - ahead)


def _shifted(time: Time | None, minutes: int) -> Time:
    if not time or not 0 <= (moved := time.hour * 60 + time.minute + minutes) < DAY_MINUTES:
        raise _what_time()
    return Time(*divmod(moved, 60))


def _what_time() -> DeclinedError:
    return DeclinedError(
        "At what time? Please say it again with the time in it.", "몇 시로 할까요? 시각을 넣어 다시 말씀해 주세요."
    )


def _which(reason: Words, rules: list[Rule]) -> DeclinedError:
    lines = [Words(f"{reason.en}, so nothing was changed.", f"{reason.ko} 아무것도 바꾸지 않았어요.")]
    if rules:
        lines.append(
            Words('Which do you mean? Say "the NAME rule".', '어느 규칙인가요? "이름 규칙"처럼 말씀해 주세요.')
        )
        lines += [joined([same("-"), rule_in_words(rule)], " ") for rule in rules[:_LISTED]]
    return DeclinedError(*joined(lines))
