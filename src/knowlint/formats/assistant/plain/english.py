"""How an English message falls into clauses, and the rest of what the grammar needs of the language."""

import re

from knowlint.formats.assistant.plain import english_addition
from knowlint.formats.assistant.plain.english_addition import NEGATION, NOUN, ONE_TIME, has, without
from knowlint.formats.assistant.plain.english_when import DAY, DAYS, HOUR, PART, read_when, seconds_in
from knowlint.formats.assistant.plain.english_words import HENCEFORTH, LEXICON, RUNS, VERBS
from knowlint.formats.assistant.plain.language import Clause, Language, Phrase, Sort, Verb
from knowlint.formats.assistant.plain.request import Addition, UnclearError, negated
from knowlint.formats.assistant.plain.when import CASELESS, When, reworded

_POLITE = (
    r"(?:can|could|would|will) (?:you|u)(?: mind)?|(?:can|could) we|(?:is it|would it be) possible to|mind|"
    r"any chance you (?:can|could)|do you think you could|(?:can|could|may) I (?=get|have)|"
    r"(?:how|what) about(?! (?:the|my|it)\b)(?: we)?|I was wondering if you could|"
    r"it(?:'d| would) be (?:great|nice|good) if you (?:could|would)|(?:any|is there a) way to"
)
_OPENING = (
    rf"^(?:(?:{_POLITE}|hey|hi|hello|yo|ok|okay|oh|ugh|hmm|sorry|also(?! (?:do|run|have|set|put|make|schedule|"
    r"send|remind|ping) )|and|but|so|then|now|actually|please|pls|plz|kindly|vina|"
    r"good (?:morning|afternoon|evening)|do(?= (?:re|un|turn|move|delete|change))|yeah|well|alright|honestly|"
    r"btw|lol|I think|I guess|I've decided to|we (?:can|should|need to)|time to|lets|just|maybe|go ahead and|"
    r"let's|I(?:'d| would) (?:like|love)(?: you)? to|I (?:want|need)(?: you)? to|(?:don't|do not) forget to|"
    r"(?:make|be) sure (?:to|you)|you (?:can|may)|feel free to)\b[,!]? ?)+"
)
_CLOSING = (
    r"(?:[,.!?]? (?:please|pls|thanks|thx|thank you|cheers|if you (?:would|could|can|will|don.t mind)|vina|lol|"
    r"haha|for me|(?:will|would|can|could) you|ok(?:ay)?))*[^\w\"']*$"
)

_BOUNDARY = re.compile(
    r"(?i)((?<![ap]\.m)[.!?;]+ | [—–-]+ |—|, (?:(?:and|but|so|then|because|since) )?|"
    r" (?:and|but|so|then|because|since|cause|cuz|lol|(?<!long )as(?= I\b| my | we )) |"
    r"(?<![0-9])(?<!rule)(?<!reminder): (?=[a-z]))"
)
_CALLED_BY_NAME = (
    r"^((?:(?:hey|hi|ok|okay) )?(?!(?:I|we|you|they|not?|never|dont|only|to|did|should|might|would|will|why|"
    r"who)\b)[a-z]+)(?<!day)(?<!days)(?<!ends) (?=(?:can|could) (?:you|u) |please |"
    r"(?:[a-z]+|turn o\w+) (?:the|my|me|an?) )(?=(?:can|could|please|remind|wake|add|set|make|move|change|push|"
    r"delete|remove|turn|pause|stop)\b)"
)
_ASKS_POLITELY = rf"\b(?:please|{_POLITE}|(?:can|could|about) (?:the|my|it)|(?:can|could) .+ be)\b|(?:^|, )remind"
_SPELLINGS = (
    (r"\b(?:(i)(m|ve|d(?= like))|(don|can|won|haven|doesn)(t))\b", r"\1\3'\2\4"),
    (r"\bI should like\b", "I'd like"),
    # "From six hours to four" leaves out the second unit.
    (rf"(from \w+( hours| minutes) to (?:{HOUR}|[0-9]+))\b(?! ?(?:h|min|day|[ap]m|:))", r"\1\2"),
    (rf"^(?:please )?(?:add|create) (?:a new|another) {NOUN}:(?=.* me\b)", ""),
    (_CLOSING, ""),
    (_CALLED_BY_NAME, r"\1, "),
)
_VERB_FORMS = (
    (r"^I(?:'d| would) rather (?=be |you )(?:you )?(.+)", r"\1 instead"),
    (r"^also (.+?)(?: too)?$", r"\1 too"),
    # After "would you mind".
    (r"^(switch|push|shift|add|bring)ing\b|^(drop|set|put|stop)[pt]ing\b", r"\1\2"),
    (r"^(mak|updat|reschedul)ing\b", r"\1e"),
)
_STATEMENT = (
    rf"(?!it (?:{RUNS}|only|also|doesn't|skips|waits|won't)|"
    r"that it)(?:(?:I|we|it|he|she|they|that|there|you)(?:'\w+)? \w|"
    r"(?:[\w':-]+ ){1,5}?(?:is|are|was|were|has|have|got|keeps|feels|starts|moved|changed|comes|isn't|"
    r"doesn't)\b|\w+'s \w)"
)
_ASKING = frozenset({Sort.NOUN, Sort.LATER, Sort.EARLIER, Sort.INSTEAD})
_COMMANDING = (
    r"\b(?:remind|add|set|create|make|put|change|move|shift|push|bring|update|edit|rename|reschedule|delete|"
    r"remove|cancel|stop|skip|snooze|turn|switch|swap|replace|clear|have|give|let|take|drop|pull|bump|delay|"
    r"postpone)\b"
)


def _clauses(message: str) -> list[Clause]:
    """Cut at punctuation and conjunctions, but only where a command or a remark follows."""
    if message.endswith("?") and not has(_ASKS_POLITELY, message):
        return []
    first, *others = _BOUNDARY.split(reworded(message, _SPELLINGS))
    clauses: list[Clause] = []
    for boundary, part in zip(["", *others[::2]], [first, *others[1::2]], strict=True):
        text = without(_OPENING, part)
        if clauses and not clauses[-1].is_remark:
            clauses[-1:] = _after_request(clauses[-1].text, boundary, part)
        elif text:
            clauses.append(Clause(text, bool(others) and _is_remark(text, boundary, None)))
    return clauses


def _after_request(last: str, boundary: str, part: str) -> list[Clause]:
    """Give the clauses that a request, or the start of one, makes with the part that follows it."""
    text = without(_OPENING, part)
    is_correction = boundary == ", " and has(r"^not ", text) and _has_time(text)
    is_command, is_started = _is_command(text) and not is_correction, _is_command(last)
    own = [Clause(text, _is_remark(text, boundary, last))] if text else []
    if not is_started and (has(r"\bso\b", boundary) or (is_command and boundary == ", " and _is_aside(last))):
        return [Clause(last, is_remark=True), *own]
    if (timing := re.match(r"(?i)remind me (.+)", text)) and not read_when(timing[1]).words:
        return [Clause(f"{last} {timing[1]}")]  # "Don't let me forget the bins, remind me at 8pm."
    is_apart = any(each.is_remark for each in own) or (is_command and is_started)
    if is_apart and not (boundary == " and " and _goes_on(last, text)):
        return [Clause(last), *own]
    return [Clause(f"{last}{re.sub('[.!;]+', ',', boundary)}{part if is_started else text}".strip(", "))]


def _goes_on(last: str, text: str) -> bool:
    """Whether "and" continues a negation, or a subject as in "remind me to stop and take a break"."""
    verb = _verb(last)[0]
    has_subject = verb is Verb.TELL or has(rf"^(?:{english_addition.OPENING}|add an?\b).* to ", last)
    return verb is Verb.NEGATED or (has_subject and not has(NOUN, text))


def _is_remark(text: str, boundary: str, request: str | None) -> bool:
    """A statement is one. So is anything else without a time, unless it goes on with the request before it."""
    if _is_command(text) or has(r"^(?:if|when|after)\b", text):
        return False
    sorts = [phrase.sort for phrase in ENGLISH.phrases(text)]
    is_apart = request is None or has(r"[.!;—–-]|because|since|cause|cuz| as ", boundary)
    is_apart = is_apart or (boundary == ", " and not has(r"^(?:to|for|about|that|called|named|only|just|even)\b", text))
    is_wordy = sorts.count(Sort.WORD) >= 2 and _ASKING.isdisjoint(sorts) and not has(r"^(?:to|for|about)\b", text)
    is_item = boundary == ", " and has(rf"{NOUN}:| to \w+$", request or "")  # Of a list, as in "to buy milk, eggs".
    return has(f"^{_STATEMENT}", text) or (is_apart and not is_item and (is_wordy or not _has_time(text)))


def _is_aside(opening: str) -> bool:
    """Whether what stands before a command is more than its time or its rule."""
    sorts = {phrase.sort for phrase in ENGLISH.phrases(opening)}
    return Sort.WORD in sorts and sorts.isdisjoint((Sort.NOUN, Sort.QUIET, Sort.DURATION, Sort.CLOCK))


def _has_time(text: str) -> bool:
    return any(phrase.sort in (Sort.CLOCK, Sort.DAYS, Sort.DURATION) for phrase in ENGLISH.phrases(text))


def _is_command(text: str) -> bool:
    return _verb(text)[0] is not Verb.NONE or has(rf"^(?:{english_addition.OPENING})", text)


def _verb(clause: str) -> tuple[Verb, str]:
    text = without(rf"^(?:{HENCEFORTH}),? ", clause)
    lead = "from now on " * (text != clause)
    if days := re.match(rf"(?i)(?:on|for|at) (?:(?:the )?{DAYS}|(?:the|my) [^,]+{NOUN}),? ", text):
        lead, text = f"{lead}{days[0]}", text[days.end() :]
    text = reworded(text, _VERB_FORMS)
    for verb, pattern in VERBS:
        if match := re.fullmatch(pattern, text, CASELESS):
            limit = " ".join(re.findall(r"^(?:I(?:'d| would)? )?(only|also) (?:want|need|like)", text))
            # An article keeps the parts apart, or a day would be taken for part of the name after it.
            return verb, " the ".join(each.strip() for each in [*match.groups(), limit, lead.strip(", ")] if each)
    return Verb.NONE, "" if has(rf"\b(?=\w+s\b){RUNS}", clause) else clause  # It only says what a rule does.


def _addition(clause: str) -> Addition | None:
    text = without(rf",? ?\b(?:{HENCEFORTH}|always)\b,?", clause)
    if (addition := english_addition.read_addition(text)) and text != clause:
        addition.when.may_be_once = False
    return addition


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
    doubt=r"\b(?:if|unless|until|except|whether|might|mean|meant|kidding|joking|(?:said|says|asked)$|wonder\w*|"
    r"holidays|while|whenever|not sure|never ?mind|scratch)\b|^(?:only|just|for|during|in|on)\b",
    day=DAYS,
)
