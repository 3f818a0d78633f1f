"""English: its clauses, the verbs that open them, and its other words."""

import re

from knowlint.formats.assistant.plain import english_addition
from knowlint.formats.assistant.plain.english_addition import NEGATION, NOUN, ONE_TIME, has, without
from knowlint.formats.assistant.plain.english_when import CLOCK, DAY, DAYS, DURATION, HOUR, PART, read_when, seconds_in
from knowlint.formats.assistant.plain.language import Clause, Language, Phrase, Sort, Verb
from knowlint.formats.assistant.plain.request import UnclearError, negated
from knowlint.formats.assistant.plain.when import CASELESS, When

_POLITE = (
    r"(?:can|could|would|will) (?:you|u)(?: mind)?|(?:can|could) we|(?:is it|would it be) possible to|mind|"
    r"any chance you (?:can|could)|do you think you could|(?:can|could|may) I (?=get|have)"
)
_OPENING = (
    rf"^(?:(?:{_POLITE}|hey|hi|hello|yo|ok|okay|oh|ugh|hmm|sorry|also|and|but|so|then|now|actually|please|pls|plz|kindly|"
    r"just|maybe|go ahead and|let's|I(?:'d| would) (?:like|love)(?: you)? to|I (?:want|need)(?: you)? to|"
    r"(?:don't|do not) forget to|(?:make|be) sure (?:to|you)|you can|feel free to)\b[,!]? ?)+"
)
_CLOSING = (
    r"(?:[,.!?]? (?:please|pls|thanks|thx|thank you|cheers|for me|(?:will|would|can|could) you|ok(?:ay)?))*[\s.!?]*$"
)
_HENCEFORTH = r"from now on|going forward|(?:starting|from) (?:now|today|tomorrow)(?: on)?|in (?:the )?future"
_TELL = (
    r"(?:remind|ping|nudg|notify|alert|bug|nagg?|bother|tell|ask|messag|text)(?:e|ing)? me(?: (?:to|about|of)\b)?|"
    r"send(?:ing)?(?: me)?|giv(?:e|ing) me"
)
_TELL_OF_SOMETHING = r"wak(?:e|ing) me|check(?:ing)? (?:in|on|up)"
_RUNS = r"(?:be|fires?|runs?|go(?:es)? off|rings?|comes?|happens?|triggers?|pops? up|appl(?:y|ies)|kicks? in)"

# Each pattern has the rest of the clause in its groups. The first that fits wins.
_VERBS = (
    (Verb.DROP, r"(?:I|we) (?:(?:don't|do not|dont|won't) (?:need|want)|no longer (?:need|want)) (?!(?:you )?to )(.+)"),
    (Verb.DROP, rf"(?:I (?:don't|do not|no longer) (?:need|want) you to|no need to|don't|do not) ((?:{_TELL}|{_TELL_OF_SOMETHING}).*(?:any ?more|{DAYS}).*)"),
    (Verb.DROP, r"(?:no(?: more| need for)?|enough (?:with|of)|I'm (?:done|finished) with) (?!need|longer)(.*\b(?:reminder|alarm|rule|alert|notification|nudge|ping).*)|no more (.+)"),
    (Verb.DROP, r"(.+) (?:(?:is|are) (?:no longer|not)|isn't|aren't) (?:needed|necessary)(?: any ?more)?|(.+) can go"),
    (Verb.NEGATED, rf"(?:{NEGATION}|do(?:n't| not)|no|wait)(?: let me(?! forget)| to)?(?! let me forget)(?: \w+)?(.*)"),
    (Verb.KEEP, r"(?:keep|leave) (.+?)(?: (?:alone|as (?:it )?is|on|the same))?"),
    (Verb.DROP, rf"(?:stop|quit) ((?:{_TELL}|{_TELL_OF_SOMETHING}).*)"),
    (Verb.RESUME, r"(?:resum(?:e|ing)|(?:re-?)?enabl(?:e|ing)|(?:re-?)?activate|unpause|unmute|restart|restore|bring back|(?:turn|switch)(?:ing)?(?: back)? on) (.+)"),
    (Verb.RESUME, rf"(?:turn|switch|put)(?:ing)? (.+?)(?: back)? on(?: again)?|bring (.+) back|I(?: want|'d like) (.+) back(?: on)?|start (.+) again|(.*{NOUN}) back on"),
    (Verb.PAUSE, r"(?:paus(?:e|ing)|disabl(?:e|ing)|deactivate|mute|suspend|silence|stop|hold off on|(?:turn|switch|shut)(?:ing)? off) (.+)"),
    (Verb.PAUSE, rf"(?:turn|switch|shut)(?:ing)? (.+) off\b(.*)|put (.+) on (?:hold|pause)|make (.+) stop|((?:the |my )?\w+ {NOUN}) off\b(.*)"),
    (Verb.DELETE, r"(?:delet(?:e|ing)|remov(?:e|ing)|erase) (.+)"),
    (Verb.DROP, rf"(?:cancel|drop|scrap|ditch|clear|kill|nix|axe|lose|cut|get rid of|take away|forget(?: about)?) (?!.* (?:to|by) {DURATION})(.+)"),
    (Verb.DROP, rf"(?:skip|exclude) (.*{DAYS}.*)|take ({DAYS}) (?:off|out)(.*)|(.+) (?:should skip|should ?n[o']t {_RUNS}) (.*{DAYS})"),
    (Verb.EARLIER, r"(?:bring|pull) (.+?) (?:forward|in|up)\b(.*)|(?:move|bump) (.+?) up\b(.*)|(?:bring forward|move up|shorten|reduce|lower|cut) (.+)"),
    (Verb.ADD, rf"(?:add|include) (.+)|extend (.+ {DAYS})"),
    (Verb.LATER, r"(?:push|move|set|bump|shift) (.+?) back\b(.*)|(?:delay|postpone|push back|lengthen|extend|increase|raise) (.+)"),
    (Verb.CHANGE, r"(?:chang(?:e|ing)|mov(?:e|ing)|shift|reschedule|update|switch|swap|push|bring|adjust|edit|bump|limit|restrict) (.+)"),
    (Verb.TELL, rf"((?:only |also )?(?:{_TELL}|{_TELL_OF_SOMETHING}).*)"),
    (Verb.SET, r"(?:set|make|have|do|put|(wait)|I(?: only| also)? (?:want|need)|I(?:'d| would) (?:like|prefer|rather (?:have|get))) (?!(?:up|an?|another|new)\b)(.+)|((?:only |also )?(?:run|fire|ring) .+)"),
    (Verb.SET, r"(.+) (?:should|needs to|has to|ought to) (.+)"),
)  # fmt: skip

_ROLE = (
    r"(?:(?P<drop>(?:except|but not|but|not(?= on)|apart from|other than|excluding|minus|without|skips?|exclude)(?: for)? )|"
    r"(?P<old>(?:from|instead of|rather than|not) )|(?P<only>(?:only|just) )|(?P<also>(?:also|plus|includes?|including) )|"
    r"(?P<new>(?:to|for|into|until) |(?:->|→) ?))?"
    r"(?P<at>(?:at|on|every|each|during|after|by|over)(?: around| about| the)? )?"
)
_END = r"(?![\w'/:-])"
_BARE_HOUR = rf"(?(old)|(?(new)|(?(at)|(?<=it )))){HOUR}"
_LEXICON = (
    (Sort.INSTEAD, r"instead(?! of)\b"),
    (Sort.HENCEFORTH, rf"(?:{_HENCEFORTH}|now)\b"),
    (Sort.FOR_NOW, r"(?:for (?:now|a (?:while|bit)|the (?:time being|moment))|temporarily|until further notice)\b"),
    (Sort.DURATION, rf"{_ROLE}(?P<core>{DURATION})"),
    (Sort.DURATION, rf"(?P<old>from )(?P<core>{HOUR})(?= to {DURATION})"),
    (Sort.CLOCK, rf"(?P<old>from )(?P<core>{HOUR})(?= to )"),
    (Sort.CLOCK, rf"{_ROLE}(?P<core>(?:(?:12 )?(?:noon|midday|midnight)|{CLOCK}|{_BARE_HOUR})(?: in the (?:{PART})| at night)?){_END}"),
    (Sort.DAYS, rf"(?<!run )(?<!to )(?P<old>from )(?P<core>{DAY})(?= to {DAY})"),
    (Sort.DAYS, rf"{_ROLE}(?P<core>{DAYS}|every ?day|(?<=every )day|daily|all week|(?:seven|7) days a week)(?P<only_> only)?(?P<also_> too| as well)?{_END}"),
    (Sort.QUIET, r"(?:(?:been |go |gone )?(?:silent|quiet|inactive|idle)|silence|inactivity|check(?:ing)?[- ]?(?:ins?|up)|check(?:ing)?(?= on me)|(?:haven't|don't|not) (?:messag|text|writ|repl|talk|respond)\w*|without (?:a )?messages?)\b"),
    (Sort.NOUN, rf"(?:{NOUN}|{_TELL}|ping|prompt|(?<=\w )(?:one|thing))s?(?:'s)?\b"),
    (Sort.PRONOUN, r"(?:it|that|this|them)\b(?! (?:week|month|year|morning|evening|afternoon|\w+day|time))"),
    (Sort.PART, r"(?:time|days?|schedule)\b"),
    (Sort.ONLY, r"(?:only|just)\b"),
    (Sort.ALSO, r"(?:also|too|as well)\b"),
    (Sort.AGAIN, r"again\b"),
    (Sort.NOT, r"(?:not|doesn't|does not|won't|never|no longer|stops?)\b"),
    (Sort.LATER, r"(?:later|longer)\b"),
    (Sort.EARLIER, r"(?:earlier|sooner|shorter)\b"),
    (Sort.FILLER, rf"(?:{_RUNS}|go(?:ing)? off|the|my|an?|to|for|of|from|on|in|with|me|you|about|so|up|called|named|any ?more|"
     r"completely|entirely|altogether|permanently|good|please|whole|waits?|before|after|when|if(?= I(?:'m|'ve)? (?:haven't|been|go|quiet|silent))|"
     r"I(?:'m|'ve)?|threshold|timer|timeout|length|delay)(?![\w'-])"),
)  # fmt: skip

_BOUNDARY = re.compile(
    r"(?i)((?<![ap]\.m)[.!?;]+ | [—–-]+ |—|, (?:(?:and|but|so|then|because|since) )?| (?:and|but|so|then|because|since) )"
)
_STATEMENT = (
    rf"(?!it (?:{_RUNS}|only|also|doesn't|skips|waits|won't)|that it)(?:(?:I|we|it|he|she|they|that|there|you)(?:'\w+)? \w|"
    r"(?:[\w':-]+ ){1,5}?(?:is|are|was|were|has|have|got|keeps|feels|starts|moved|changed|comes|isn't|doesn't)\b|\w+'s \w)"
)
_COMMANDING = (
    r"\b(?:remind|add|set|create|make|put|change|move|shift|push|bring|update|edit|rename|reschedule|delete|remove|"
    r"cancel|stop|skip|snooze|turn|switch|swap|replace|clear|have|give|let|take|drop|pull|bump|delay|postpone)\b"
)


def _clauses(sentence: str) -> list[Clause]:
    """Cut at punctuation and conjunctions, but only where a command or a statement follows."""
    is_polite = has(rf"\b(?:please|{_POLITE})\b|^remind", sentence)
    if sentence.endswith("?") and not is_polite:
        return []
    sentence = re.sub(r"(?i)^((?:hey|hi|ok|okay) (?-i:[A-Z])\w+) ", r"\1, ", without(_CLOSING, sentence))
    first, *others = _BOUNDARY.split(sentence)
    clauses: list[Clause] = []
    for boundary, part in zip(["", *others[::2]], [first, *others[1::2]], strict=True):
        text = without(_OPENING, part)
        is_command = _is_command(text)
        is_name = bool(others) and not clauses and bool(re.fullmatch(r"\w+", text)) and not has(DAYS, text)
        is_remark = (
            not is_command and not has(r"^(?:if|when|after)\b", text) and (is_name or has(f"^{_STATEMENT}", text))
        )
        last = clauses[-1] if clauses else Clause("", is_remark=True)
        # "Remind me to stop and take a break" is one request, and a time may come before its verb.
        is_subject = boundary == " and " and _verb(last.text)[0] is Verb.TELL and not has(NOUN, text)
        is_opening = not last.is_remark and not _is_command(last.text)
        if not last.is_remark and (is_subject or (is_opening and not is_remark) or not (is_command or is_remark)):
            clauses[-1] = Clause(f"{last.text}{boundary}{text if is_opening else part}".strip(", "))
        elif text:
            clauses.append(Clause(text, is_remark))
    return clauses


def _is_command(text: str) -> bool:
    return _verb(text)[0] is not Verb.NONE or has(rf"^(?:{english_addition.OPENING})", text)


def _verb(clause: str) -> tuple[Verb, str]:
    text = without(rf"^(?:{_HENCEFORTH}),? ", clause)
    lead = "from now on " * (text != clause)
    if days := re.match(rf"(?i)(?:on|for|at) (?:the )?{DAYS},? ", text):
        lead, text = f"{lead}{days[0]}", text[days.end() :]
    for verb, pattern in _VERBS:
        if match := re.fullmatch(pattern, text, CASELESS):
            limit = " ".join(re.findall(r"^I (only|also) ", text))
            return verb, " ".join(filter(None, [*match.groups(), limit, lead.strip(", ")]))
    return Verb.NONE, clause


def _addition(clause: str) -> english_addition.Addition | None:
    return english_addition.read_addition(without(rf",? ?\b(?:{_HENCEFORTH})\b,?", clause))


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
    _LEXICON,
    _addition,
    _read_when,
    _read_time,
    seconds_in,
    _refuse,
    one_time=ONE_TIME,
    doubt=r"\b(?:if|unless|until|except|whether|might|maybe|mean|meant|kidding|joking|said|says|told|wonder\w*|not sure|mind)\b",
    day=DAYS,
)
