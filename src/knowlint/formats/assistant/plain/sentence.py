"""From a message to the requests in its clauses."""

import re

from knowlint.formats.assistant.plain.alteration import read_alteration, target_in_remarks, target_of
from knowlint.formats.assistant.plain.english import ENGLISH
from knowlint.formats.assistant.plain.korean import KOREAN
from knowlint.formats.assistant.plain.language import Language, Sort, Verb
from knowlint.formats.assistant.plain.request import (
    Action,
    Addition,
    Alteration,
    Request,
    Target,
    UnclearError,
    negated,
    not_weekly,
)
from knowlint.formats.assistant.plain.when import GAP
from knowlint.formats.assistant.wording import DeclinedError, language_of
from knowlint.text.source import clip, nfc

_LONGEST, _NAME_LENGTH = 300, 40
_CHANGING = Verb.CHANGE, Verb.SET, Verb.LATER, Verb.EARLIER, Verb.ADD
_STOPPING = Action.DELETE, Action.PAUSE
_ADDING_NOTHING = frozenset({Sort.FILLER, Sort.PRONOUN, Sort.NOUN, Sort.LATER, Sort.EARLIER, Sort.HENCEFORTH})


def read_request(message: str) -> Request | None:
    """Parse a message about rules, or return None. Raises `DeclinedError` if it cannot be acted on."""
    text = " ".join(re.sub("[‘’]", "'", re.sub("[“”]", '"', nfc(message))).replace(GAP, " ").split())
    if len(text) > _LONGEST:
        return None
    language = KOREAN if language_of(text) == "ko" else ENGLISH
    clauses = language.clauses(text)
    asides = [clause.text for clause in clauses if clause.is_remark]
    requests = _read_clauses(language, [clause.text for clause in clauses if not clause.is_remark], asides)
    remarks = " ".join(asides)
    if not requests:
        language.refuse(text)
    if requests and any(isinstance(each, Addition) or each.target.says_rule for each in requests):
        _check_remarks(language, remarks, requests)
    elif requests and re.search(f"{language.one_time}|{language.doubt}", remarks, re.IGNORECASE):
        return None
    return requests or None


def _read_clauses(language: Language, clauses: list[str], asides: list[str]) -> Request:
    """A clause that names no rule is about that of the one before, or else about one that a remark names."""
    requests: Request = []
    earlier, remarks = target_in_remarks(language, asides), " ".join(asides)
    is_kept = is_negated = is_unread = False
    for clause in clauses:
        verb, body = language.verb(clause)
        sorts = {phrase.sort for phrase in language.phrases(body)}
        if verb is Verb.NEGATED or (verb is Verb.KEEP and not {Sort.ONLY, Sort.DAYS} <= sorts):
            target = target_of(language, body)
            is_of_another = target.phrase not in ("", earlier.phrase) and (verb is Verb.KEEP or target.says_rule)
            takes_back = re.search(language.doubt, clause) or not (is_of_another or {Sort.PART, Sort.DAYS} & sorts)
            if requests and takes_back:
                raise negated()
            is_unread |= verb is Verb.NEGATED and not (target.says_rule or earlier.remark) and bool(target.phrase)
            earlier, is_kept, is_negated = target if target.phrase else earlier, True, is_negated or target.says_rule
        elif requests and verb in _CHANGING and sorts <= _ADDING_NOTHING:
            continue  # "It should be at 4, so change it."
        elif request := _read_clause(language, clause, verb, body, remarks):
            if isinstance(request, Alteration):
                if is_kept and request.action is Action.DELETE:  # It is another rule than the one that is kept.
                    remark = earlier.phrase if request.target.phrase else ""
                    request = request._replace(target=request.target._replace(says_rule=True, remark=remark))
                else:
                    request = request._replace(target=_inherited(request, earlier))
                earlier, is_kept = request.target, False
            elif not request.name and (reason := max(asides, key=len, default="")).count(" "):
                request = request._replace(name=clip(reason, _NAME_LENGTH), action=reason)
            if requests and _repeats(request, requests[-1]):
                requests.pop()
            requests.append(request)
        else:
            is_unread = True
    if requests and is_unread:
        raise UnclearError
    if is_negated and not requests:
        raise negated()
    return requests


def _read_clause(language: Language, clause: str, verb: Verb, body: str, remarks: str) -> Addition | Alteration | None:
    if verb not in (Verb.SET, Verb.TELL, Verb.ADD, Verb.NONE):
        return read_alteration(language, verb, body, remarks)
    try:
        addition: Addition | DeclinedError | None = language.addition(clause)
    except DeclinedError as declined:
        addition = declined
    if verb is Verb.ADD and isinstance(addition, Addition) and addition.when.clocks:
        return addition
    if alteration := read_alteration(language, verb, body, remarks):
        return alteration._replace(otherwise=addition if alteration.is_tentative else None)
    if isinstance(addition, DeclinedError):
        raise addition
    return addition


def _repeats(request: Addition | Alteration, last: Addition | Alteration) -> bool:
    """Whether it removes what the last one has removed, as in "I don't need the gym reminder, delete it"."""
    if not (isinstance(request, Alteration) and isinstance(last, Alteration)):
        return False
    return last.action is Action.DELETE and request.action in _STOPPING and request.target.phrase == last.target.phrase


def _inherited(request: Alteration, earlier: Target) -> Target:
    own = request.target
    if own.phrase or request.old.clocks or not (earlier.phrase or earlier.remark):
        return own
    return earlier._replace(says_rule=own.says_rule or earlier.says_rule)


def _check_remarks(language: Language, remarks: str, requests: Request) -> None:
    """Refuse if a remark limits the request: to a date, a condition, or days that the request does not have."""
    is_lasting = all(
        each.when.days if isinstance(each, Addition) else each.action is Action.RESUME for each in requests
    )
    if re.search(language.one_time, remarks, re.IGNORECASE) and not is_lasting:
        raise not_weekly()
    has_days = any(
        each.when.days is not None
        if isinstance(each, Addition)
        else each.added_days or each.dropped_days or each.new.days is not None
        for each in requests
    )
    if re.search(language.doubt, remarks, re.IGNORECASE) or (
        re.search(language.day, remarks, re.IGNORECASE) and not has_days
    ):
        raise UnclearError
