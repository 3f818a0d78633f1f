"""Times and days in English."""

import re

from knowlint.formats.assistant.conditions import days_between
from knowlint.formats.assistant.plain.when import AFTERNOON, AM, EVENING, GAP, MORNING, NIGHT, PM, Hours, When
from knowlint.formats.assistant.schedule import ENGLISH_DAYS, WEEKEND, WORKDAYS

_SMALL = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: number for number, word in enumerate(_SMALL.split(), 1)}
_NUMBERS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_NUMBERS |= {"a": 1, "an": 1, "oh": 0, "quarter": 15, "half": 30}
HOUR = rf"(?:[0-9]{{1,2}}|{'|'.join(_SMALL.split())})"
_MINUTES = r"(?:(?:twenty|thirty|forty|fifty)(?:[ -]five)?|fifteen|ten|(?:oh )?five)"
_MERIDIEM = r"[ap]\.?m\b\.?"
_AT = r"(?:(?:\bat|@) ?(?:about |around |exactly )?|\baround )"
CLOCK = (
    rf"(?P<marked>{_AT})?(?<![\w:./$-])"
    rf"(?:(?:a )?(?P<offset>half|quarter|{_MINUTES}|[0-9]{{1,2}}(?= minutes| past))"
    r"(?: minutes)? (?P<side>past|after|to) )?"
    rf"(?P<hour>{HOUR})(?:[:.](?P<digits>[0-9]{{2}})|(?<![0-9])[ -](?P<spelt>{_MINUTES}))?"
    rf"(?P<oclock> o'?clock)?(?: ?(?P<meridiem>{_MERIDIEM}))?(?: sharp|-?ish)?(?![\w:/])"
    # A bare number is a time only if something marks it as one.
    r"(?(marked)|(?(offset)|(?(oclock)|(?(meridiem)|(?(digits)(?<!\.[0-9]{2})|"
    r"(?= in the (?:morn|after|even)| at night))))))"
)

_PARTS = {"morning": MORNING, "afternoon": AFTERNOON, "evening": EVENING, "night": NIGHT}
PART = "|".join(_PARTS)
DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thur?s?|fri|sat|sun)\b"
_GROUP = r"(?:week ?days?|week ?nights?|(?:work|working|business) ?days?|weekends?)\b"
_THROUGH = r"(?: ?[-–~] ?| (?:to|through|thru|till|until) )"
_ITEM = rf"(?:{DAY}(?:{_THROUGH}{DAY})?|{_GROUP})"
DAYS = rf"{_ITEM}(?:(?:,? (?:and|&) |, ?| ?/ ?| )(?:on )?{_ITEM})*(?!')"
# A day can also be what a reminder is about ("plan the weekend"), so it needs a preposition or a place that shows it.
_BEFORE_DAYS = (
    rf"(?:(?:on|every|each|during|from|at) (?:the )?|^(?:the )?|(?<={GAP} )|(?<=, )|for (?=\w+(?:days|ends) {GAP})|"
    rf"(?={DAY} ?(?:[/,&]|and) ?{DAY})|(?<=\bme )|(?<=\ba )|(?<=reminder for )|(?<=rule for )|(?<=alarm for )|"
    rf"(?<!the )(?<!my )(?<!for )(?=\w+(?:days|ends)\b|{DAY}{_THROUGH}{DAY}|\w+day(?: (?:{PART})s?)? {GAP}))"
)

DURATION = (
    r"(?:(?:half an|a half) hour|(?:a )?quarter(?: of an)? hour|"
    rf"(?:an?|{HOUR}) (?:hours? and a half|and a half hours)|[0-9]{{1,2}}\.5 ?(?:hour|hr|h)s?|"
    rf"[0-9]{{1,2}}h|a full day|"
    rf"(?:[0-9]{{1,4}}|{_MINUTES}|{HOUR}|an?)[ -]?(?:min(?:ute)?|hour|hr|day)s?"
    r"(?! a week))\b"
)
_SILENCE = (
    r"\b(?:(?:if|when|whenever|any ?time|once|after) (?:I(?: ever)?(?:'ve| have| am|"
    r"'m)? ?(?:(?:been |go |gone |stay )?(?:silent|quiet|inactive|away|idle|MIA)|disappear|"
    r"(?:haven't|don't|(?:do )?not) (?:messag|writ|text|repl|respond|talk|said anything|"
    r"say anything)\w*(?: to| back| anything)?(?: to)?(?: you)?)|"
    r"you (?:(?:haven't|have not) heard|(?:don't|do not) hear) from me)"
    rf" (?:for|in) (?:over |more than |at least )?({DURATION})(?: or more| straight)?|"
    rf"after ({DURATION}) (?:of (?:silence|inactivity|quiet|no \w+)|"
    r"with(?:out a| no) (?:message|repl)\w*)(?: from me)?)"
)


def read_when(text: str) -> When:
    when = When(text)
    when.take(_SILENCE, lambda match: setattr(when, "silence", seconds_in(match[1] or match[2])))
    when.take(rf"{_AT}?\b(?:12 )?(noon|midday|midnight)\b", lambda match: _add_noon(when, match[1]))
    when.take(CLOCK, lambda match: _add_clock(when, match))
    when.take(
        rf"\b(?:except|but not|but|apart from|other than|excluding)(?: for| on)?(?: the)? ({DAYS})",
        lambda match: when.excepted_days.update(_days(match[1])),
    )
    when.take(
        rf"\b(?:only )?(?:weekly |every week )?{_BEFORE_DAYS}({DAYS})(?: ({PART})s?\b)?(?: only\b)?",
        lambda match: _add_days(when, match),
    )
    when.take(rf"\b(?:every|each) ({PART})\b|\b(night)ly\b", lambda match: when.mark_daily(_add_part(when, match)))
    when.take(rf"\b(?:in the ({PART})s?|at (night))\b", lambda match: _add_part(when, match))
    # "Daily" before a noun is part of a name, as in "the daily report".
    when.take(r"\b(?:(?:every|each) ?(?:single )?day|(?<!the )(?<!my )daily|all week)\b", when.mark_daily)
    if when.named_days:
        when.take(r"\b(?:(?:every|each) week|(?<!the )(?<!my )weekly)\b", str)
    return when


def seconds_in(duration: str) -> int:
    duration = duration.lower()
    if "quarter" in duration or "full" in duration:
        return 900 if "quarter" in duration else 86_400
    if "half" in duration or ".5" in duration:
        return 1800 + 3600 * (_number(re.split("[ .]", duration)[0]) if re.search(r"and|\.", duration) else 0)
    amount, unit, _ = re.split(r"[ -]?(min|hour|hr?|day)(?:ute)?s?$", duration)
    return _number(amount) * {"min": 60, "day": 86_400}.get(unit, 3600)


def _number(text: str) -> int:
    return int(text) if text.isdigit() else sum(_NUMBERS[word] for word in re.split("[ -]", text.lower()))


def _add_noon(when: When, word: str) -> None:
    when.add_clock(24 if word.lower() == "midnight" else 12, is_exact=True)
    if word.lower() == "midnight":
        when.parts.append(NIGHT)


def _add_clock(when: When, match: re.Match[str]) -> None:
    if match["meridiem"]:
        when.parts.append(AM if match["meridiem"][0] in "aA" else PM)
    minutes = _number(match["digits"] or match["spelt"] or "0")
    if match["offset"]:
        minutes += _number(match["offset"]) * (-1 if match["side"].lower() == "to" else 1)
    when.add_clock(match["hour"] if match["hour"].isdigit() else _number(match["hour"]), minutes)


def _add_part(when: When, match: re.Match[str]) -> Hours:
    when.parts.append(_PARTS[(match[1] or match[2]).lower()])
    return when.parts[-1]


def _add_days(when: When, match: re.Match[str]) -> None:
    when.named_days.update(_days(match[1]))
    if part := match[2] or ("night" if "night" in match[1].lower() else ""):
        when.parts.append(_PARTS[part.lower()])


def _days(text: str) -> set[int]:
    days: set[int] = set()
    for item in re.findall(rf"\b{_ITEM}", text.lower()):
        ends = [[name[:3].lower() for name in ENGLISH_DAYS].index(day[:3]) + 1 for day in re.findall(rf"\b{DAY}", item)]
        days |= days_between(ends[0], ends[-1]) if ends else WEEKEND if "weekend" in item else WORKDAYS
    return days
