"""Requests for a new rule in English. The verb comes first, and what follows its time is the subject."""

import re

from knowlint.formats.assistant.plain.english_when import DURATION, read_when
from knowlint.formats.assistant.plain.request import Addition, UnclearError, negated, not_weekly
from knowlint.formats.assistant.plain.when import CASELESS, GAP, When, reworded

_ONE_NOUN = r"(?:reminder|rule|alarm|alert|notification|nudge)s?"
NOUN = rf"\b{_ONE_NOUN}(?: {_ONE_NOUN})?\b"
NEGATION = r"n't\b|\b(?:not|never|dont|cannot|no need|no longer|nevermind)\b"
OPENING = (
    r"(?:set|create|make|schedule|put|give|get|new|need|want|let me know|be reminded|don't let me|"
    r"I(?: need| want|(?:'d| would) (?:like|love)))\b"
)

_REMIND = (
    r"(?P<verb>remind(?:ing)?|ping|nudge|notify|alert|bug|nag|poke|warn|message|text|prompt|tell|ask|wake|"
    r"check (?:in|up) (?:on|with)|check on|check in(?! on| with))(?: me|(?<=check in))(?: up)?"
)
_CREATE = (
    r"(?:add|set(?: up)?|create|make|schedule|put(?: in)?|give|send|get|new|"
    r"need|want|I(?: need| want|(?:'d| would) (?:like|love)))"
    rf"(?: me)?(?: (?:an?|another)\b|(?! (?:the|my|that|this|no)\b))(?: new| recurring)?(?P<name>.*?) {NOUN}"
)
_REWORDINGS = (
    (r"^(?:don't|do not) let me forget\b|^(?:be|get) reminded\b", "remind me"),
    (r"\blet me know\b|\bgive me a (?:shout|buzz|poke)\b", "notify me"),
    (
        r"\b(?:send me a (?:message|text|note)|drop me a line|reach out(?: to me)?|say (?:hi|hello)(?: to me)?)\b",
        "message me",
    ),
    (r"^(?:start|keep) (remind|wak|ask|tell|ping)ing me\b", r"\1 me"),
    (r"^wak me|^get me (?=up)", "wake me "),
    (r"^(?:I(?: want| need|'d like) )?(?:to be|you to) reminded\b|^remind(?= to)", "remind me"),
    (rf"^(?!new )((?:an? )?(?:daily |weekly )?(?:\w+ )?{NOUN}(?: for| to|:|(?<=daily reminder) at))", r"new \1"),
    (rf"^(?:add )?(?:an? )?(?:new |another )?{NOUN}: (?=.*\bme\b)|^also ", ""),
    (rf"^(?:add|create|make|set up) an? (?:new )?{NOUN} that (ask|check|ping|message|wake|nudge)s(?: me)?", r"\1 me"),
    (r"^check me (in|on|up)\b", r"check \1"),
    (r" please(?=:)", ""),
    (r"(?<=, )(?=[0-9]{1,2} (?:every|each) )", "at "),
    (r"(?<=[\w.]): (?=remind|tell|ask|ping)", ", "),
    (r"\b(?:send|give) me an? (?:reminder|nudge|ping|heads[- ]up)\b", "remind me"),
    (
        rf"^((?:add|create|make|set up) an? (?:new )?{NOUN}) (?:that |to )?(?:reminds?|reminding|tells?|"
        r"telling) me\b",
        r"\1",
    ),
)
"""Other ways to say what the grammar has a form for."""

_MONTHS = r"jan(?:uary)?|feb(?:ruary)?|march|april|june|july|aug(?:ust)?|oct(?:ober)?|(?:sept?|nov|dec)(?:ember)?"
ONE_TIME = (
    # A particular day.
    rf"\b(?:today|tonight|tomorrow|tmrw|christmas|(?:in|within) {DURATION}|[0-9]+(?:st|nd|rd|th)|[0-9]+[/-][0-9]+|"
    rf"{_MONTHS}|may [0-9]+|[0-9]+ may|in may|(?:next|this|coming|last|first|second|third) (?:{GAP}|\w+day|weekend)|"
    r"(?:next|this) (?:week|month|year)|this (?:morning|afternoon|evening))(?!['\w])"
)
_NOT_WEEKLY = (
    rf"{ONE_TIME}|\b(?:"
    # Another rhythm.
    r"(?:of the|a|per) (?:week|month|year)|"
    r"twice|times (?:a|per)|hourly|monthly|yearly|annually|biweekly|fortnightly|every|each|alternate|"
    # Only for a while, or in another zone.
    r"once|for \w+ (?:day|week|month)s?|for (?:now|a while|the (?:next|rest|coming|time))|"
    r"utc|gmt|[ecmpkij][sd]t|[ep]t|ces?t|eastern|pacific|central)(?!['\w])"
)
_QUALIFIED = (
    # A condition, an alternative or second thoughts.
    r"\b(?:during|(?:in|over|for|this) (?:the )?(?:summer|winter|spring|autumn|fall)|"
    r"on (?:\w+ )?(?:holiday|day|morning|afternoon|evening|night)s)\b|"
    r"\b(?:as long as|provided|assuming)\b|"
    r"\b(?:if|unless|when|whenever|while|until|till|except|but|instead|rather|only|starting|between|actually|wait)\b|"
    # What is left of a time or a day that was not read.
    rf"\b(?:or|before|after|by|past|than|from) {GAP}|\b{DURATION} (?:before|after|earl|late)|"
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|week)day|weekend)|\b(?:mon|tues?|wed|thur?s?|fri)\b|[0-9] ?[ap]m\b|"
    # A second request.
    rf"[.;?!] |{NOUN}|\bremind(?:ing|ed)?\b"
)
_WEEKLY = r"\b(?:every|each|weekly|recurring|repeating|rule|\w+days|\w+day (?:morning|afternoon|evening|night)s)\b"
_SOUNDING = r"(?:goes off|fires|runs|rings)\b"
_DANGLING = r"\b(?:for|of|to|about|the|a|my|and|or|on|at|in|with|not|no|half|quarter)$|^(?:and|or|[0-9]+$)\b"


def read_addition(text: str) -> Addition | None:
    """Parse a request for a new rule. None if the text is none."""
    text = reworded(text, _REWORDINGS)
    when = read_when(text)
    when.may_be_once = len(when.named_days) == 1 and not has(_WEEKLY, text)
    is_regular = bool(when.clocks) and when.days is not None
    lead = rf"(?:{GAP} (?:[:–—-] )?(?:please |(?:can|could) you )?)?"
    if match := _match(rf"{lead}{_REMIND}\b(?P<rest>.*)", when.rest):
        verb = match["verb"].lower()
        if verb == "tell" and is_regular and has(rf"^[ {GAP}]+(?:an?|the|my) ", match["rest"]):
            return _delivery(when, verb, match["rest"])
        unnamed = "wake up" if verb == "wake" else "check in" if verb.startswith("check") or when.silence else ""
        return _described(when, match["rest"], unnamed=unnamed) if _is_scheduling(verb, match["rest"], when) else None
    # Once, "send me the weather" is a question. Every day, it is a rule.
    match = _match(rf"{lead}(?P<verb>send|give|show|read|wish|say)(?: me|(?<=say)) (?P<rest>.+)", when.rest)
    if match and (is_regular or when.silence) and not has(NOUN, text):
        return _delivery(when, match["verb"], match["rest"])
    match = _match(rf"(?:add|schedule) (?!.*\b(?:to|the|my|it)\b)(?P<name>[^{GAP}]+) (?:for )?{GAP}", when.rest.strip())
    if match and is_regular and not has(NOUN, text):
        return _described(when, f"about {match['name']}")
    if match := _match(rf"{lead}{_CREATE}(?P<rest>.*)", when.rest):
        name = match["name"].replace(GAP, "").strip()
        if has(rf"{NEGATION}|\b(?:to|the|my|of|all|it|you|sure)\b", name) or (has(r"\brule", text) and when.is_empty):
            return None
        unnamed = "wake up" if has(r"\balarm\b", text) else "check in" if when.silence else ""
        return _described(when, match["rest"], name, unnamed)
    return None


def _delivery(when: When, verb: str, rest: str) -> Addition:
    thing = rest.strip(f" ,{GAP}")
    return _described(when, f"about {thing}")._replace(action=f"{verb.capitalize()} the user {thing}")


def _is_scheduling(verb: str, rest: str, when: When) -> bool:
    """Whether it asks for a reminder, and not for information as in "remind me what she said"."""
    opening = rest.strip(f" {GAP}")
    if when.days is None and not when.silence and has(r"^(?:wh(?:at|o|en|ere|ich|y|ether)|how)\b", opening):
        return False
    if verb == "tell" and when.days is None and not has("^to ", opening):
        return False
    return verb == "remind" or bool(when.clocks or when.silence)


def _described(when: When, rest: str, name: str = "", unnamed: str = "") -> Addition:
    """`rest` follows the verb or the noun, and `name` stands before the noun, as in "a water reminder"."""
    if (when.days is not None or when.silence) and has(r"\b(?:ask|check)", when.rest):  # "Ask me if I ate."
        rest = re.sub(rf"(?i)^([\s,{GAP}]*)(?:(?:to|and) (?:see|ask) )?if (?=I\b)", r"\1whether ", rest)
    _refuse_qualified(f"{name} {rest}", when.rest, is_regular=when.days is not None)
    rest = without(
        rf"^(?:[ ,]|(?:that )?{_SOUNDING}|(?:for |to )?{GAP})+|(?:[ ,]|(?:\b(?:for|on) )?{GAP})+$", rest.strip()
    )
    match = _match(
        r"((?:not )?to |about |of |that |for |called |named |saying |: |- |with |and |"
        r"(?=how |what |whether |it's ))(.+)",
        rest,
    )
    link, subject = (match[1].lower(), match[2].strip(" ,\"'")) if match else ("", "")
    if (rest and not match) or GAP in subject or has(_DANGLING, subject):
        raise UnclearError
    title = f"Do not {subject}" if link == "not to " else name or subject or unnamed
    if link in ("to ", "not to ", "that "):
        action = link + subject
    else:
        action = f"to {title}" if title == unnamed else f"about {subject or title}"
    return Addition(title[:1].upper() + title[1:], f"Remind the user {action}", when)


def _refuse_qualified(subject: str, sentence: str, *, is_regular: bool) -> None:
    """Refuse a subject with a condition that was not read, which would otherwise end up in it unnoticed."""
    if has(
        _NOT_WEEKLY,
        without(r"\bto (?:\w+ ){1,4}for tomorrow\b|\bplan (?:tomorrow|next week)\b", sentence)
        if is_regular
        else sentence,
    ):
        raise not_weekly()
    if has(NEGATION, without(r"\bnot to\b", subject)):
        raise negated()
    if has(_QUALIFIED, subject):
        raise UnclearError


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, CASELESS)


def has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def without(pattern: str, text: str) -> str:
    return " ".join(re.sub(pattern, " ", text, flags=re.IGNORECASE).split())
