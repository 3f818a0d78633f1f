"""How an English message falls into clauses, and the rest of what the grammar needs of the language."""

import re

from knowlint.formats.assistant.plain import english_addition
from knowlint.formats.assistant.plain.english_addition import NEGATION, NOUN, ONE_TIME, has, without
from knowlint.formats.assistant.plain.english_when import DAY, DAYS, HOUR, PART, read_when, seconds_in
from knowlint.formats.assistant.plain.english_words import HENCEFORTH, LEXICON, RUNS, VERBS
from knowlint.formats.assistant.plain.language import Clause, Language, Phrase, Sort, Verb
from knowlint.formats.assistant.plain.request import Addition, UnclearError, negated
from knowlint.formats.assistant.plain.when import CASELESS, When

_POLITE = (
    r"(?:can|could|would|will) (?:you|u)(?: mind)?|(?:can|could) we|(?:is it|would it be) possible to|mind|"
    r"any chance you (?:can|could)|do you think you could|(?:can|could|may) I (?=get|have)|"
    r"(?:how|what) about(?! (?:the|my|it)\b)(?: we)?|"
    r"I was wondering if you could|it(?:'d| would) be (?:great|nice|good) if you (?:could|would)|"
    r"(?:any|is there a) way to"
)
_OPENING = (
    rf"^(?:(?:{_POLITE}|hey|hi|hello|yo|ok|okay|oh|ugh|hmm|sorry|"
    r"also(?! (?:do|run|have|set|put|make|schedule|send|remind|ping) )|and|but|so|then|now|actually|"
    r"please|"
    r"pls|plz|kindly|vina|good (?:morning|afternoon|evening)|do(?= (?:re|un|turn|move|delete|change))|"
    r"yeah|well|alright|honestly|btw|lol|I think|I guess|I've decided to|"
    r"we (?:can|should|need to)|time to|lets|"
    r"just|maybe|go ahead and|let's|I(?:'d| would) (?:like|love)(?: you)? to|"
    r"I (?:want|need)(?: you)? to|"
    r"(?:don't|do not) forget to|(?:make|be) sure (?:to|you)|you (?:can|may)|feel free to)\b[,!]? ?)+"
)
_CLOSING = (
    r"(?:[,.!?]? (?:please|pls|thanks|thx|thank you|cheers|if you (?:would|could|can|will|don.t mind)|"
    r"vina|lol|haha|for me|"
    r"(?:will|would|can|could) you|ok(?:ay)?))*[^\w\"']*$"
)

_BOUNDARY = re.compile(
    r"(?i)((?<![ap]\.m)[.!?;]+ | [—–-]+ |—|, (?:(?:and|but|so|then|because|since) )?|"
    r" (?:and|but|so|then|because|since|cause|cuz|lol|(?<!long )as(?= I\b| my | we )) |"
    r"(?<![0-9])(?<!rule)(?<!reminder): (?=[a-z]))"
)
_CALLED_BY_NAME = (
    r"(?i)^((?:(?:hey|hi|ok|okay) )?(?!(?:I|we|you|they|not?|never|dont|only|to|did|should|might|would|"
    r"will|why|who)\b)[a-z]+)"
    r"(?<!day)(?<!days)(?<!ends) (?=(?:can|could) (?:you|u) |please |(?:[a-z]+|turn o\w+) (?:the|my|me|an?) )"
    r"(?=(?:can|could|please|remind|wake|add|set|make|move|change|push|delete|remove|turn|pause|stop)\b)"
)
_STATEMENT = (
    rf"(?!it (?:{RUNS}|only|also|doesn't|skips|waits|won't)|"
    r"that it)(?:(?:I|we|it|he|she|they|that|there|you)(?:'\w+)? \w|"
    r"(?:[\w':-]+ ){1,5}?(?:is|are|was|were|has|have|got|keeps|feels|starts|moved|changed|comes|isn't|"
    r"doesn't)\b|\w+'s \w)"
)
_ASKING = frozenset({Sort.NOUN, Sort.LATER, Sort.EARLIER, Sort.INSTEAD})
_COMMANDING = (
    r"\b(?:remind|add|set|create|make|put|change|move|shift|push|bring|update|edit|rename|reschedule|delete|remove|"
    r"cancel|stop|skip|snooze|turn|switch|swap|replace|clear|have|give|let|take|drop|pull|bump|delay|postpone)\b"
)


def _clauses(message: str) -> list[Clause]:
    """Cut at punctuation and conjunctions, but only where a command or a remark follows."""
    if message.endswith("?") and not has(
        rf"\b(?:please|{_POLITE}|(?:can|could|about) (?:the|my|it)|(?:can|could) .+ be)\b|(?:^|, )remind", message
    ):
        return []
    message = re.sub(r"(?i)\b(?:(i)(m|ve|d(?= like))|(don|can|won|haven|doesn)(t))\b", r"\1\3'\2\4", message)
    message = re.sub(r"(?i)\bI should like\b", "I'd like", message)
    message = re.sub(
        rf"(?i)(from \w+( hours| minutes) to (?:{HOUR}|[0-9]+))\b(?! ?(?:h|min|day|[ap]m|:))", r"\1\2", message
    )
    message = without(rf"^(?:please )?(?:add|create) (?:a new|another) {NOUN}:(?=.* me\b)", message)
    message = re.sub(_CALLED_BY_NAME, r"\1, ", without(_CLOSING, message))
    first, *others = _BOUNDARY.split(message)
    clauses: list[Clause] = []
    for boundary, part in zip(["", *others[::2]], [first, *others[1::2]], strict=True):
        text, last = without(_OPENING, part), clauses[-1] if clauses else Clause("", is_remark=True)
        is_command = _is_command(text) and not (
            boundary == ", " and has(r"^not (?:at |on )?", text) and _has_time(text)
        )
        # "Remind me to stop and take a break" is one request, and a time may come before its verb.
        is_told = _verb(last.text)[0] is Verb.TELL or has(
            rf"^(?:{english_addition.OPENING}|add an?\b).* to ", last.text
        )
        is_subject = boundary == " and " and (_verb(last.text)[0] is Verb.NEGATED or (is_told and not has(NOUN, text)))
        is_opening = not last.is_remark and not _is_command(last.text)
        is_remark = not is_command and bool(others) and _is_remark(text, boundary, last)
        if is_opening and (has(r"\bso\b", boundary) or (is_command and boundary == ", " and _is_aside(last.text))):
            clauses[-1], last, is_opening = Clause(last.text, is_remark=True), Clause("", is_remark=True), False
        if not last.is_remark and (timing := re.match(r"(?i)remind me (.+)", text)) and not read_when(timing[1]).words:
            clauses[-1] = Clause(f"{last.text} {timing[1]}")  # "Don't let me forget the bins, remind me at 8pm."
        elif is_opening and is_command and boundary == " and ":
            clauses[-1] = Clause(f"{last.text} and {part}")
        elif not last.is_remark and (is_subject or not (is_remark or (is_command and not is_opening))):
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
    sorts = [phrase.sort for phrase in ENGLISH.phrases(text)]
    is_apart = last.is_remark or has(r"[.!;—–-]|because|since|cause|cuz| as ", boundary)
    is_apart = is_apart or (boundary == ", " and not has(r"^(?:to|for|about|that|called|named|only|just|even)\b", text))
    is_wordy = sorts.count(Sort.WORD) >= 2 and _ASKING.isdisjoint(sorts) and not has(r"^(?:to|for|about)\b", text)
    is_item = boundary == ", " and has(rf"{NOUN}:| to \w+$", last.text)  # Of a list, as in "to buy milk, eggs".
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
    text = re.sub(r"(?i)^I(?:'d| would) rather (?=be |you )(?:you )?(.+)", r"\1 instead", text)
    text = re.sub(
        r"(?i)^(switch|push|shift|add|dropp|bring|mak|sett|putt|updat|reschedul|stopp)ing\b", _infinitive, text
    )
    text = re.sub(r"(?i)^also (.+?)(?: too)?$", r"\1 too", text)
    for verb, pattern in VERBS:
        if match := re.fullmatch(pattern, text, CASELESS):
            limit = " ".join(re.findall(r"^(?:I(?:'d| would)? )?(only|also) (?:want|need|like)", text))
            # An article keeps the parts apart, or a day would be taken for part of the name after it.
            return verb, " the ".join(each.strip() for each in [*match.groups(), limit, lead.strip(", ")] if each)
    return Verb.NONE, "" if has(rf"\b(?=\w+s\b){RUNS}", clause) else clause  # It only says what a rule does.


def _infinitive(gerund: re.Match[str]) -> str:
    """For a verb after "would you mind"."""
    stem = gerund[1].lower()
    return stem + "e" if stem in ("mak", "updat", "reschedul") else re.sub(r"([tp])\1$", r"\1", stem)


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
    r"holidays|while|whenever|"
    r"not sure|never ?mind|scratch)\b|"
    r"^(?:only|just|for|during|in|on)\b",
    day=DAYS,
)
