"""How an English message falls into clauses, and the rest of what the grammar needs of the language."""

import re

from knowlint.formats.assistant.plain import english_addition
from knowlint.formats.assistant.plain.english_addition import NEGATION, NOUN, ONE_TIME, has, without
from knowlint.formats.assistant.plain.english_when import DAY, DAYS, PART, read_when, seconds_in
from knowlint.formats.assistant.plain.english_words import HENCEFORTH, LEXICON, RUNS, VERBS
from knowlint.formats.assistant.plain.language import Clause, Language, Phrase, Sort, Verb
from knowlint.formats.assistant.plain.request import Addition, UnclearError, negated
from knowlint.formats.assistant.plain.when import CASELESS, When

_POLITE = (
    r"(?:can|could|would|will) (?:you|u)(?: mind)?|(?:can|could) we|(?:is it|would it be) possible to|mind|"
    r"any chance you (?:can|could)|do you think you could|(?:can|could|may) I (?=get|have)"
)
_OPENING = (
    rf"^(?:(?:{_POLITE}|hey|hi|hello|yo|ok|okay|oh|ugh|hmm|sorry|also|and|but|so|then|now|actually|please|"
    r"pls|plz|kindly|"
    r"just|maybe|go ahead and|let's|I(?:'d| would) (?:like|love)(?: you)? to|I (?:want|need)(?: you)? to|"
    r"(?:don't|do not) forget to|(?:make|be) sure (?:to|you)|you can|feel free to)\b[,!]? ?)+"
)
_CLOSING = (
    r"(?:[,.!?]? (?:please|pls|thanks|thx|thank you|cheers|for me|(?:will|would|can|could) you|ok(?:ay)?))*[\s.!?]*$"
)

_BOUNDARY = re.compile(
    r"(?i)((?<![ap]\.m)[.!?;]+ | [—–-]+ |—|, (?:(?:and|but|so|then|because|since) )?|"
    r" (?:and|but|so|then|because|since) )"
)
_CALLED_BY_NAME = (
    r"(?i)^((?:(?:hey|hi|ok|okay) )?(?!(?:I|we|you|they|not?|never|dont|only|to|did|should|might|would|"
    r"will|why|who)\b)[a-z]+)"
    r"(?<!day)(?<!days)(?<!ends) (?=(?:can|could) you |please |(?:[a-z]+|turn o\w+) (?:the|my|me|an?) )"
    r"(?=(?:can|could|please|remind|wake|add|set|make|move|change|push|delete|remove|turn|pause|stop)\b)"
)
_STATEMENT = (
    rf"(?!it (?:{RUNS}|only|also|doesn't|skips|waits|won't)|"
    r"that it)(?:(?:I|we|it|he|she|they|that|there|you)(?:'\w+)? \w|"
    r"(?:[\w':-]+ ){1,5}?(?:is|are|was|were|has|have|got|keeps|feels|starts|moved|changed|comes|isn't|"
    r"doesn't)\b|\w+'s \w)"
)
_COMMANDING = (
    r"\b(?:remind|add|set|create|make|put|change|move|shift|push|bring|update|edit|rename|reschedule|delete|remove|"
    r"cancel|stop|skip|snooze|turn|switch|swap|replace|clear|have|give|let|take|drop|pull|bump|delay|postpone)\b"
)


def _clauses(message: str) -> list[Clause]:
    """Cut at punctuation and conjunctions, but only where a command or a remark follows."""
    if message.endswith("?") and not has(rf"\b(?:please|{_POLITE}|(?:can|could) (?:the|my))\b|^remind", message):
        return []
    message = re.sub(_CALLED_BY_NAME, r"\1, ", without(_CLOSING, message))
    first, *others = _BOUNDARY.split(message)
    clauses: list[Clause] = []
    for boundary, part in zip(["", *others[::2]], [first, *others[1::2]], strict=True):
        text, last = without(_OPENING, part), clauses[-1] if clauses else Clause("", is_remark=True)
        is_command = _is_command(text) and not (
            boundary == ", " and has(r"^not (?:at |on )?", text) and _has_time(text)
        )
        # "Remind me to stop and take a break" is one request, and a time may come before its verb.
        is_subject = boundary == " and " and _verb(last.text)[0] is Verb.TELL and not has(NOUN, text)
        is_opening = not last.is_remark and not _is_command(last.text)
        is_remark = not is_command and bool(others) and _is_remark(text, boundary, last)
        if not last.is_remark and (is_subject or not (is_remark or (is_command and not is_opening))):
            clauses[-1] = Clause(
                f"{last.text}{re.sub('[.!;]+', ',', boundary)}{text if is_opening else part}".strip(", ")
            )
        elif text:
            clauses.append(Clause(text, is_remark))
    return clauses


def _is_remark(text: str, boundary: str, last: Clause) -> bool:
    """A statement is one. So is anything else without a time, unless it goes on with the request before it."""
    if has(r"^(?:if|when|after)\b", text):
        return False
    is_apart = (
        last.is_remark or has(r"[.!;—–-]|because|since", boundary) or (boundary == ", " and has(r"^(?:my|our) ", text))
    )
    return has(f"^{_STATEMENT}", text) or (is_apart and not _has_time(text))


def _has_time(text: str) -> bool:
    return any(phrase.sort in (Sort.CLOCK, Sort.DAYS, Sort.DURATION) for phrase in ENGLISH.phrases(text))


def _is_command(text: str) -> bool:
    return _verb(text)[0] is not Verb.NONE or has(rf"^(?:{english_addition.OPENING})", text)


def _verb(clause: str) -> tuple[Verb, str]:
    text = without(rf"^(?:{HENCEFORTH}),? ", clause)
    lead = "from now on " * (text != clause)
    if days := re.match(rf"(?i)(?:on|for|at) (?:the )?{DAYS},? ", text):
        lead, text = f"{lead}{days[0]}", text[days.end() :]
    for verb, pattern in VERBS:
        if match := re.fullmatch(pattern, text, CASELESS):
            limit = " ".join(re.findall(r"^I (only|also) ", text))
            return verb, " ".join(filter(None, [*match.groups(), limit, lead.strip(", ")]))
    return Verb.NONE, clause


def _addition(clause: str) -> Addition | None:
    return english_addition.read_addition(without(rf",? ?\b(?:{HENCEFORTH})\b,?", clause))


def _read_when(phrase: str) -> When:
    return read_when(re.sub(rf"(?i)^(?=(?:{PART})$)", "in the ", phrase))


def _read_time(phrase: Phrase) -> When:
    if phrase.sort is Sort.CLOCK:
        return read_when(f"at {phrase.core}")
    when = read_when(f"on {phrase.core}") if has(DAYS, phrase.core) else When("", is_daily=True)
    when.may_be_once = phrase.role in ("at", "") and has(rf"^on {DAY}(?<!days)$", phrase.text)
    return when


def _refuse(sentence: str) -> None:
    text = without(_CLOSING, without(_OPENING, sentence))
    is_polite = has(r"\b(?:please|you|(?:can|could) we)\b", sentence)
    is_question = (sentence.endswith("?") and not is_polite) or has(r"^remind me (?:wh|how)", text)
    if is_question or not has(rf"{NOUN}|\bremind(?:ing|ed)?\b", text):
        return
    if has(rf"(?:{NEGATION}).*{_COMMANDING}|^(?:keep|leave) ", text):
        raise negated()
    is_asking = rf"(?:^(?:only )?|, ){_COMMANDING}|\b(?:should|instead|can go)\b|^I(?: want| need|'d like) "
    if is_polite or has(is_asking, text):
        raise UnclearError


ENGLISH = Language(
    _clauses,
    _verb,
    LEXICON,
    _addition,
    _read_when,
    _read_time,
    seconds_in,
    _refuse,
    one_time=ONE_TIME,
    doubt=r"\b(?:if|unless|until|except|whether|might|maybe|mean|meant|kidding|joking|said|says|told|wonder\w*|"
    r"not sure|never ?mind|scratch)\b|"
    r"^(?:only|just|for|during|in|on)\b",
    day=DAYS,
)
