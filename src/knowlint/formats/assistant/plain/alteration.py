"""What a clause asks of a rule that exists, from its verb and its phrases. It is the same in every language."""

import re
from itertools import takewhile

from knowlint.formats.assistant.plain.language import Language, Phrase, Sort, Verb
from knowlint.formats.assistant.plain.request import (
    Action,
    Alteration,
    Target,
    UnclearError,
    not_weekly,
    once_or_weekly,
)
from knowlint.formats.assistant.plain.when import When
from knowlint.formats.assistant.wording import DeclinedError

_TIMES = Sort.CLOCK, Sort.DAYS, Sort.DURATION
_ACTIONS = {Verb.DELETE: Action.DELETE, Verb.DROP: Action.DELETE, Verb.PAUSE: Action.PAUSE, Verb.RESUME: Action.RESUME}
_DIRECTIONS = {Verb.LATER: 1, Sort.LATER: 1, Verb.EARLIER: -1, Sort.EARLIER: -1}


def read_alteration(language: Language, verb: Verb, body: str, remarks: str) -> Alteration | None:
    """Read a clause as a request about a rule that exists. None if nothing in it points at one."""
    phrases = _phrases(language, body)
    target, sorts = _target(language, phrases), {phrase.sort for phrase in phrases}
    times = [phrase for phrase in phrases if phrase.sort in _TIMES]
    if not times and verb in (Verb.CHANGE, Verb.SET):  # "Standup has moved to 10, so update the reminder."
        times = [each for each in language.phrases(remarks) if each.sort in _TIMES and each.role in ("new", "only")]
    elif not times and Sort.PRONOUN in sorts and (verb is Verb.ADD or (verb is Verb.DROP and Sort.PART in sorts)):
        # "There is no class on Mondays, so drop that day."
        times = [each for each in language.phrases(remarks) if each.sort is Sort.DAYS]
    request = Alteration(Action.CHANGE, target, When(""), When(""), is_everyday=verb is Verb.DROP)
    is_sure = verb not in (Verb.SET, Verb.TELL, Verb.ADD, Verb.NONE)
    if is_sure and target.says_rule and re.search(language.one_time, target.phrase, re.IGNORECASE):
        raise not_weekly()
    if verb in (Verb.TELL, Verb.SET, Verb.NONE) and not times and Sort.AGAIN in sorts and Sort.NOT not in sorts:
        return request._replace(action=Action.RESUME, is_tentative=True) if target.says_rule else None
    if verb in (Verb.TELL, Verb.SET) and not times and Sort.NOT in sorts and target.says_rule:
        return request._replace(action=Action.PAUSE)
    try:
        if verb in _ACTIONS:
            return _switch(language, request._replace(action=_ACTIONS[verb]), times, sorts)
        request = _change(language, request, verb, times, sorts)
    except DeclinedError as declined:
        if is_sure and (target.says_rule or not isinstance(declined, UnclearError)):
            raise
        return None
    return request if is_sure else _if_marked(request, verb, times, sorts)


def target_of(language: Language, body: str) -> Target:
    return _target(language, _phrases(language, body))


def target_in_remarks(language: Language, remarks: list[str]) -> Target:
    """The rule that remarks speak of: by the words right before one such as "reminder", or else by its whole name."""
    for remark in remarks:
        phrases = _phrases(language, remark)
        for position in (at for at, each in enumerate(phrases) if each.sort is Sort.NOUN):
            before = takewhile(lambda each: each.sort in (Sort.WORD, Sort.QUIET), reversed(phrases[:position]))
            if name := [*before][::-1]:
                return _target(language, [*name, phrases[position]])._replace(remark=remark)
    return Target("", When(""), says_rule=False, remark=" ".join(remarks))


def _phrases(language: Language, body: str) -> list[Phrase]:
    """A bare time or day before the rule's name is a part of that name: "my 8am reminder", "the Friday report"."""
    phrases = list(language.phrases(body))
    for position, phrase in enumerate(phrases):
        after = [each.sort for each in phrases[position + 1 :]]
        is_first = not any(each.sort is Sort.NOUN for each in phrases[:position])
        if phrase.sort in _TIMES[:2] and not phrase.role and is_first and after[:1] in ([Sort.WORD], [Sort.NOUN]):
            phrases[position] = phrase._replace(sort=Sort.WORD)
        elif phrase.sort is Sort.PART and is_first and position and phrases[position - 1].sort is Sort.WORD:
            phrases[position] = Phrase(Sort.FILLER, phrase.text) if re.match("(?i)time|시간", phrase.text) else phrase
    return phrases


def _target(language: Language, phrases: list[Phrase]) -> Target:
    sorts = {phrase.sort for phrase in phrases}
    phrase = " ".join(each.text for each in phrases if each.sort in (Sort.WORD, Sort.QUIET))
    others = " ".join(each.text for each in phrases if each.sort is Sort.WORD) if Sort.QUIET in sorts else None
    return Target(phrase, language.read_when(phrase), bool({Sort.NOUN, Sort.QUIET} & sorts), others)


def _switch(language: Language, request: Alteration, times: list[Phrase], sorts: set[Sort]) -> Alteration:
    """Read a request to delete, pause or resume. With days, it is about those days alone."""
    days, clocks = ([each for each in times if each.sort is sort] for sort in (Sort.DAYS, Sort.CLOCK))
    if len(days) + len(clocks) < len(times) and Sort.QUIET not in sorts and request.target.says_rule:
        raise not_weekly()
    objects_to_time = clocks and request.target.phrase and request.is_everyday
    if objects_to_time or Sort.NOT in sorts or (Sort.PART in sorts and not days) or len(clocks) > 1:
        raise UnclearError
    if any(each.role == "drop" for each in days) or (len(days) + len(clocks) < len(times) and Sort.QUIET not in sorts):
        raise UnclearError
    if clocks:
        request = request._replace(old=language.read_time(clocks[0]))
    if not days:
        is_paused = request.action is Action.DELETE and Sort.FOR_NOW in sorts
        return request._replace(action=Action.PAUSE) if is_paused else request
    named = _days(language, days)
    if request.action is not Action.RESUME:
        return request._replace(action=Action.CHANGE, dropped_days=named, is_everyday=False)
    if Sort.ALSO in sorts or any(each.role == "also" for each in days):
        return request._replace(action=Action.CHANGE, added_days=named)
    raise UnclearError


def _change(language: Language, request: Alteration, verb: Verb, times: list[Phrase], sorts: set[Sort]) -> Alteration:
    if not times:
        raise UnclearError
    clocks, days, durations = ([each for each in times if each.sort is sort] for sort in _TIMES)
    (old_clock, new_clock), (old_duration, duration) = _old_and_new(clocks), _old_and_new(durations)
    if old_duration and new_clock:
        raise UnclearError
    old_clock = None if duration and not new_clock else old_clock  # "Ten hours instead of five."
    old, new = (language.read_time(each) if each else When("") for each in (old_clock, new_clock))
    directions = {_DIRECTIONS[each] for each in (verb, *sorts) if each in _DIRECTIONS}
    if duration and directions and duration.role != "new":
        if len(directions) > 1 or new_clock:
            raise UnclearError
        request = request._replace(shift=directions.pop() * language.seconds_in(duration.core) // 60)
    elif duration:
        new.silence = language.seconds_in(duration.core)
    if Sort.NOT in sorts and (new_clock or duration or not days):
        raise UnclearError

    is_only = Sort.ONLY in sorts or any(each.role == "only" for each in days)
    is_whole_schedule = any(each.role == "new" or (not each.role and len(_days(language, [each])) > 2) for each in days)
    for each in days:
        named = _days(language, [each])
        if each.role == "old":
            old.named_days |= named
        elif each.role == "drop" or Sort.NOT in sorts:
            request = request._replace(dropped_days=request.dropped_days | named)
        elif each.role == "also" or Sort.ALSO in sorts or verb is Verb.ADD:
            request = request._replace(added_days=request.added_days | named)
        else:
            new.named_days |= named
    if (request.added_days and new_clock) or (new.is_empty and old.days is None and not (days or request.shift)):
        raise UnclearError  # Other days at another time are a rule of their own.
    # "At 5 on Fridays only" may leave the other days as they are.
    is_exclusive = is_only if old.days else is_whole_schedule or (is_only and not (new_clock or request.shift))
    return request._replace(old=old, new=new, is_exclusive=is_exclusive)


def _if_marked(request: Alteration, verb: Verb, times: list[Phrase], sorts: set[Sort]) -> Alteration | None:
    """Keep a change whose verb could also add a rule, or that has none, if another word shows it to be a change."""
    roles = {each.role for each in times}
    has_time = bool(request.new.clocks) or request.new.silence is not None
    if verb is Verb.ADD:
        return request if request.added_days and not has_time else None
    if verb is Verb.NONE and Sort.NOT in sorts:
        return None
    if Sort.INSTEAD in sorts or "old" in roles or request.shift:
        is_certain = verb is not Verb.NONE and not (request.old.days and has_time)
        return request._replace(is_tentative=not is_certain)
    is_only = Sort.ONLY in sorts or "only" in roles
    is_of_days = not has_time and (request.added_days or request.dropped_days or is_only)
    is_of_silence = request.new.silence is not None and bool({Sort.ONLY, Sort.HENCEFORTH} & sorts)
    is_restated = Sort.HENCEFORTH in sorts and has_time and request.new.days is None
    is_marked = verb is Verb.SET or ("new" in roles and (verb is Verb.NONE or request.new.silence is None))
    return request._replace(is_tentative=True) if is_of_days or is_of_silence or is_restated or is_marked else None


def _old_and_new(phrases: list[Phrase]) -> tuple[Phrase | None, Phrase | None]:
    """Of two times, one must be marked as the old or the new one."""
    old = [each for each in phrases if each.role in ("old", "drop")]
    new = [each for each in phrases if each not in old]
    if len(new) == 2 and not old and new[1].role == "new" != new[0].role:
        old = [new.pop(0)]
    if len(old) > 1 or len(new) > 1:
        raise UnclearError
    return next(iter(old), None), next(iter(new), None)


def _days(language: Language, phrases: list[Phrase]) -> frozenset[int]:
    whens = list(map(language.read_time, phrases))
    if any(when.may_be_once for when in whens):
        raise once_or_weekly()
    return frozenset(day for when in whens for day in when.days or ())
