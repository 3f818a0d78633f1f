"""Which rules a phrase points at."""

import re
from itertools import pairwise

from knowlint.formats.assistant.plain.request import Target
from knowlint.formats.assistant.plain.when import When
from knowlint.formats.assistant.results import Rule
from knowlint.formats.assistant.schedule import schedule_of
from knowlint.text.values import get_text

_IGNORED = {"the", "a", "an", "my", "to", "for", "of", "up", "in", "on", "time", "reminder", "rule", "alarm"}
_IGNORED |= {"about", "with", "me", "you", "take", "do", "go", "get", "have", "알림", "알람", "규칙", "시간"}
_SYNONYMS = (
    {"meds", "medication", "medicine", "pill", "pills"},
    {"wake", "waking", "wakeup", "기상", "모닝콜", "일어나"},
    {"bed", "bedtime", "sleep", "취침", "잠", "자"},
    {"workout", "exercise"},
)
_PARTICLES = ("", "을", "를", "은", "는", "이", "가", "의", "에", "에서", "도", "만")
_VERB_ENDING = r"(?<=[가-힣])(?:하기|하는|하라는|하라고|하자는|으?라는|으?라고|기|는|기[은는를을도])$"


def is_named(rule: Rule, target: Target) -> bool:
    """Whether the phrase, or else the remark, has all of the rule's id or name."""
    said, names = target.phrase or target.remark, [get_text(rule, key) for key in ("id", "name")]
    return any(_is_whole(said, name) or (_words(name) and _holds(said, name)) for name in names)


def is_partly_named(rule: Rule, target: Target) -> bool:
    name = f"{get_text(rule, 'id')} {get_text(rule, 'name')}"
    return _holds(name, target.phrase) if target.phrase else _has_head(rule, target)


def matching(rules: list[Rule], target: Target) -> list[Rule]:
    """The rules that fit best. Every word of the phrase must be found, so an unread condition fits no rule."""
    if not target.phrase and target.remark:
        return _named_in([rule for rule in rules if is_named(rule, target) or _has_head(rule, target)], target.remark)
    found = _fitting(rules, target)
    if len(found) > 1:  # "Keep the morning walk, and delete the evening one."
        found = _named_in(found, target.remark) or found
    if found or target.besides_silence is None:
        return found
    waiting = list(filter(waits_for_silence, rules))
    found = _fitting(waiting, target._replace(phrase=target.besides_silence)) if target.besides_silence else waiting
    return _named_in(found, target.phrase) or found


def waits_for_silence(rule: Rule) -> bool:
    return bool((schedule := schedule_of(rule)) and schedule.silence is not None)


def _has_head(rule: Rule, target: Target) -> bool:
    """Whether a remark has the first word of a Korean name, which is its subject unless it is a time of day."""
    head = "".join(_words(get_text(rule, "name"))[:1])
    return not head.isascii() and head not in ("아침", "점심", "저녁", "밤") and _holds(target.remark, head)


def _named_in(rules: list[Rule], remark: str) -> list[Rule]:
    """The rules of whose name or id a remark has the most words."""
    said = {form for word in _words(remark) for form in _forms(word)}
    names = (_words(f"{get_text(rule, 'id')} {get_text(rule, 'name')}") for rule in rules)
    counts = [sum(not said.isdisjoint(_forms(word)) for word in set(words)) for words in names]
    return [rule for rule, count in zip(rules, counts, strict=True) if count and count == max(counts)]


def _fitting(rules: list[Rule], target: Target) -> list[Rule]:
    if any(_is_whole(target.phrase, get_text(rule, "name")) for rule in rules):
        return [rule for rule in rules if any(_is_whole(target.phrase, get_text(rule, key)) for key in ("id", "name"))]
    timed = [rule for rule in rules if _keeps(rule, target.when)]
    if not _words(target.when.words) and not target.when.is_empty:
        # "The evening reminder" may be any that fires then, not only the one that has the word in its name.
        return [rule for rule in rules if rule in timed or _holds(get_text(rule, "name"), target.phrase)]
    for keys in (("id", "name"), ("id", "name", "action_description")):
        for pool, phrase in ((rules, target.phrase), (timed, target.when.words)):
            found = [rule for rule in pool if _holds(" ".join(get_text(rule, key) for key in keys), phrase)]
            if found and _words(phrase):
                return found
    return []


def _keeps(rule: Rule, when: When) -> bool:
    """Whether a rule has the times and days that are named.

    Days must be the very same: "delete it on Fridays" does not ask to delete a rule for all weekdays.
    """
    schedule = schedule_of(rule)
    if not schedule or when.days not in (None, schedule.days) or len(when.clocks) > 1 or when.silence:
        return False
    if not schedule.time:
        return not (when.clocks or when.parts)
    hour, minute = schedule.time
    return hour * 60 + minute in when.readings if when.clocks else all(hour in part for part in when.parts)


def _is_whole(phrase: str, name: str) -> bool:
    said, wanted = "".join(_words(phrase)), "".join(_words(name))
    return bool(wanted) and any(said == wanted + particle for particle in _PARTICLES)


def _holds(text: str, phrase: str) -> bool:
    """Whether a text has a word. Whole words only, or 약 (medicine) would find 약속 (appointment)."""
    words = _words(text)
    known = {form for word in (*words, *map("".join, pairwise(words))) for form in _forms(word)}
    known.update(*(group for group in _SYNONYMS if group & known))
    said = _words(phrase)
    return all(_forms(word) & known for word in said) or "".join(said) in known


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[a-z0-9]+|[^\W_a-z0-9]+", text.casefold()) if word not in _IGNORED]


def _forms(word: str) -> set[str]:
    """The word, and what it may be without its ending."""
    if word.isascii():
        stems = (re.sub(ending, "", word) for ending in (r"(?<=...)(?:ing|es|s|e)$", r"(?<=...)s$", r"(?<=(.))\1ing$"))
        return {word, *stems}
    return {word.removesuffix(particle) for particle in _PARTICLES} - {""} | {re.sub(_VERB_ENDING, "", word)}
