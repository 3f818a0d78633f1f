"""From a request to changes of the rules, or to a question back."""

from knowlint.formats.assistant.conditions import Elapsed, runs
from knowlint.formats.assistant.plain.matching import is_named, is_partly_named, matching, waits_for_silence
from knowlint.formats.assistant.plain.request import (
    Action,
    Addition,
    Alteration,
    Request,
    UnclearError,
    once_or_weekly,
)
from knowlint.formats.assistant.plain.rescheduling import new_time, rescheduled, what_time
from knowlint.formats.assistant.plain.when import When
from knowlint.formats.assistant.results import Rule, RuleChange, rule_in_words
from knowlint.formats.assistant.rule_file import rule_added, rule_deleted, rule_edited
from knowlint.formats.assistant.schedule import EVERY_DAY, schedule_of
from knowlint.formats.assistant.wording import DeclinedError, Words, joined, same
from knowlint.text.values import get_text

_LISTED = 10
_UNSURE = Words("I am not sure that you mean this rule", "이 규칙을 말씀하신 것인지 확실하지 않아")


def decide(request: Request, rules: list[Rule]) -> list[RuleChange]:
    """Work out the changes that a request asks for. There are none if it turns out not to be about a rule."""
    changes: list[RuleChange] = []
    for part in request:
        own = _add(part, rules) if isinstance(part, Addition) else _alter(part, rules)
        if not own and len(request) > 1:
            raise UnclearError
        for change in own:
            rules = [rule for rule in rules if rule != change.old] + ([change.new] if change.new else [])
            # Two changes of one rule are one change.
            if earlier := next((each for each in changes if each.new and each.new == change.old), None):
                changes[changes.index(earlier)] = RuleChange(earlier.old, change.new)
            else:
                changes.append(change)
    return changes


def _add(request: Addition, rules: list[Rule]) -> list[RuleChange]:
    when = request.when
    if not when.clocks and (when.silence is None or when.parts):
        raise what_time()
    time = [new_time(when, None, request.name)] if when.clocks else []
    if not request.name:
        raise DeclinedError("What should I remind you of?", "무엇을 알려 드릴까요? 내용을 넣어 다시 말씀해 주세요.")
    if when.may_be_once:
        raise once_or_weekly()
    if when.days == frozenset():
        raise UnclearError
    silence = [] if when.silence is None else [Elapsed(when.silence)]
    changes: list[RuleChange] = []
    for days in [[run] for run in runs(when.days)] if when.days and when.days != EVERY_DAY else [[]]:
        tags = [str(condition) for condition in (*time, *days, *silence)]
        fields = {"name": request.name, "condition_tags": tags, "action_description": request.action}
        changes.append(rule_added(rules + [change.new for change in changes if change.new], fields))
    return changes


def _alter(request: Alteration, rules: list[Rule]) -> list[RuleChange]:
    target, found = request.target, _meant(request, rules)
    if not found and (of_days := _about_some_days(request, rules)):
        return _alter(of_days, rules)
    if not found and isinstance(request.otherwise, DeclinedError):
        raise request.otherwise
    if not found and isinstance(request.otherwise, Addition):
        if named := [rule for rule in rules if is_named(rule, target)]:  # It has a rule's name among other words.
            raise _which(_UNSURE, named)
        return _add(request.otherwise, rules)
    if not found and not target.says_rule:
        return []
    if not found and (request.is_tentative or matching(rules, target._replace(phrase=target.when.words))):
        raise UnclearError  # It may name a rule, but not with the time that it has.
    if not found:
        raise _which(Words("No rule fits that", "해당하는 규칙이 없어"), rules)
    if len(found) > 1 and not _are_one(found):
        raise _which(Words("That fits more than one rule", "해당하는 규칙이 여러 개라"), found)
    if not _is_surely_meant(request, found[0]):
        if request.is_tentative and not (target.says_rule or request.otherwise):
            return []
        raise _which(_UNSURE, found)
    if request.action is Action.CHANGE:
        return rescheduled(request, found, rules)
    if request.action is Action.DELETE:
        return [rule_deleted(rules, get_text(rule, "id")) for rule in found]
    return [rule_edited(rules, {"id": rule["id"], "active": request.action is Action.RESUME}) for rule in found]


def _meant(request: Alteration, rules: list[Rule]) -> list[Rule]:
    """Find the rules that fit the words, and have the time or the silence that the request speaks of."""
    target, is_of_silence = request.target, request.new.silence is not None
    found = matching(rules, target)
    if not (found or target.phrase) and (request.old.clocks or is_of_silence):
        found = rules
    if is_of_silence:
        found = list(filter(waits_for_silence, found))
    if request.old.clocks:
        times = ((rule, schedule.time) for rule in found if (schedule := schedule_of(rule)))
        found = [rule for rule, time in times if time and time.hour * 60 + time.minute in request.old.readings]
    return found


def _is_surely_meant(request: Alteration, rule: Rule) -> bool:
    """Without a word such as "reminder", it takes the rule's name or its very time. A change takes a part of it."""
    target = request.target
    if request.is_everyday and not target.says_rule and request.action is Action.DELETE:
        return False
    if request.otherwise and request.new.clocks and target.phrase:
        # Korean has no "the" to tell a rule that exists, but a particle or the word for a rule does as much.
        is_known = target.phrase.endswith(("은", "는")) or (target.says_rule and not target.phrase.isascii())
        return is_named(rule, target) or (is_known and is_partly_named(rule, target))
    if target.says_rule or is_named(rule, target) or (request.old.clocks and request.new.clocks):
        return True
    is_worded = not request.is_tentative or request.otherwise is None or not request.new.clocks
    return request.action is Action.CHANGE and is_worded and is_partly_named(rule, target)


def _about_some_days(request: Alteration, rules: list[Rule]) -> Alteration | None:
    """Read "delete the weekend water reminder" of a daily rule as dropping those days."""
    when = request.target.when
    if request.action not in (Action.DELETE, Action.PAUSE) or not when.days or not when.words or when.clocks:
        return None
    target = request.target._replace(phrase=when.words, when=When(when.words))
    of_days = request._replace(action=Action.CHANGE, target=target, dropped_days=when.days)
    return of_days if target.says_rule and matching(rules, target) else None


def _are_one(rules: list[Rule]) -> bool:
    """Whether the rules are one reminder, which was added for days that lie apart."""
    wordings = {(get_text(rule, "name"), get_text(rule, "action_description")) for rule in rules}
    return len(wordings) == len({schedule and schedule.time for schedule in map(schedule_of, rules)}) == 1


def _which(reason: Words, rules: list[Rule]) -> DeclinedError:
    lines = [Words(f"{reason.en}, so nothing was changed.", f"{reason.ko} 아무것도 바꾸지 않았어요.")]
    if rules:
        lines.append(
            Words('Which do you mean? Say "the NAME rule".', '어느 규칙인가요? "이름 규칙"처럼 말씀해 주세요.')
        )
        lines += [joined([same("-"), rule_in_words(rule)], " ") for rule in rules[:_LISTED]]
    return DeclinedError(*joined(lines))
