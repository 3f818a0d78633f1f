"""Times and days in Korean."""

import re

from knowlint.formats.assistant.conditions import days_between
from knowlint.formats.assistant.plain.when import AM, DAWN, EVENING, GAP, MIDDAY, MORNING, NIGHT, PM, When
from knowlint.formats.assistant.schedule import KOREAN_DAYS, WEEKEND, WORKDAYS

_NATIVE = ("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열", "열한", "열두")
_SINO = "일이삼사오육칠팔구"
_COUNT = rf"(?:[0-9]{{1,3}}|열 ?[한두]|{'|'.join(_NATIVE)})"
_MINUTES = rf"(?:[0-9]{{1,3}}|[이삼사오]?십[{_SINO}]?|오)"
_PARTS = {
    "오전": AM,
    "오후": PM,
    "새벽": DAWN,
    "아침": MORNING,
    "낮": MIDDAY,
    "점심": MIDDAY,
    "저녁": EVENING,
    "밤": NIGHT,
}
_PART = "|".join(_PARTS)
_START, _END = r"(?<![가-힣0-9:])", r"(?![가-힣0-9])"
_PARTICLE = r"(?: ?(?:정각|쯤|경|정도))?(?:에는|에만|에|엔|마다|만|은|는| 되면|[이가] 되면)?"

BARE_CLOCK = (
    rf"(?:(?<![가-힣])(?P<part>{_PART})(?:에|마다)? ?|{_START})"
    rf"(?:(?P<hour>{_COUNT}) ?시(?!간)(?: ?(?P<half>반)| ?(?P<minutes>{_MINUTES}) ?분)?"
    rf"|(?P<digits>[0-9]{{1,2}}):(?P<after>[0-9]{{2}})(?: ?(?P<meridiem>[ap]m))?|"
    r"(?P<word>정오|자정))(?: ?(?:정각|쯤))?"
)
_CLOCK = rf"{BARE_CLOCK}{_PARTICLE}{_END}"
_LETTER = f"[{KOREAN_DAYS}]"
_RANGE = rf"{_LETTER}(?:요일)?(?: ?[-~–] ?|부터 ?|에서 ?(?=\S+까지)){_LETTER}(?:요일)?(?:까지)?"
# Run together, the letters are days only in the order of the week: 월수금, but not 수목 in 수목원 or 금일.
_LETTERS = rf"(?!금일)(?={_LETTER}{{2}})월?화?수?목?금?토?일?(?:요일)?|{_LETTER}(?:(?:[,·/] ?| ){_LETTER})+(?:요일)?"
_ITEM = rf"(?:{_RANGE}|{_LETTER}요일날?|평일|주중|주말|{_LETTERS})"
# A week has seven days. With no bound, a long run of letters could be split in exponentially many ways.
DAYS = rf"{_ITEM}(?:(?:이랑|하고|과|와|랑| 및| 그리고|[,·/])? ?(?>{_ITEM})){{0,6}}"

DURATION = rf"(?:{_COUNT} ?시간(?: ?반| ?{_MINUTES} ?분)?|{_MINUTES} ?분|[0-9]{{1,3}} ?일|하루|이틀|반나절)"
_SILENCE = (
    rf"(?:내가 |제가 |나 )?{_START}({DURATION})(?: ?(?:동안|이상|넘게|넘도록|째|정도))* (?:내가 |제가 |아무 |아무런 )*"
    r"(?:(?:말|연락|메시지|대화|답장?|응답|소식|카?톡|채팅)[이가도을]? ?(?:없으면|없을 (?:때|땐)(?:마다)?|"
    r"안 ?(?:하|걸|보내)면)|"
    r"조용하면|잠수 ?(?:타|하|이)면)"
)


def read_when(text: str) -> When:
    # People often leave out the spaces between these words.
    when = When(
        re.sub(
            rf"(매일|매주|평일|주말|요일|시에|반에|분에)(?=[0-9]|{_PART}|{_LETTER}요일)|([시반분]에)(?=[^는만도서 ])",
            r"\1\2 ",
            text,
        )
    )
    when.take(_SILENCE, lambda match: setattr(when, "silence", seconds_in(match[1])))
    when.take(_CLOCK, lambda match: _add_clock(when, match))
    when.take(
        rf"{_START}({DAYS})(?:[은는을를만])? ?(?:빼고|제외하고|제외한|제외)는?{_END}",
        lambda match: when.excepted_days.update(_days(match[1])),
    )
    # Days are named in one place. After the time, a bare one may start the subject: 6시에 주말 계획 세우라고.
    when.take(
        rf"{_START}(?!(?<={GAP} ){DAYS} (?!알림|알람|{GAP})[가-힣])(?:매 ?주 ?|매 )?({DAYS}){_PARTICLE}{_END}",
        lambda match: when.named_days.update(_days(match[1])),
        count=1,
    )
    if when.named_days:
        when.take(rf"{_START}매 ?주{_END}", str)
    when.take(rf"{_START}(?:매일매일|매일|날마다|맨날){_END}", when.mark_daily)
    when.take(rf"{_START}({_PART})(?:에는|에|엔|마다){_END}", lambda match: when.parts.append(_PARTS[match[1]]))
    return when


def seconds_in(duration: str) -> int:
    if duration == "반나절":
        return 6 * 3600
    if duration.endswith(("일", "하루", "이틀")):
        return 86_400 * ({"하루": 1, "이틀": 2}.get(duration) or int(duration[:-1]))
    hours, _, minutes = duration.replace(" ", "").rpartition("시간")
    return 3600 * _number(hours or "0") + 60 * (30 if minutes == "반" else _number(minutes.rstrip("분") or "0"))


def _number(text: str) -> int:
    text = text.replace(" ", "")
    if text.isdigit() or text in _NATIVE:
        return int(text) if text.isdigit() else _NATIVE.index(text) + 1
    tens, ten, units = text.rpartition("십")
    return (10 * (_SINO.index(tens) + 1) if ten else 0) + (_SINO.index(units) + 1 if units else 0)


def _add_clock(when: When, match: re.Match[str]) -> None:
    if match["part"]:
        when.parts.append(_PARTS[match["part"]])
    if match["meridiem"]:
        when.parts.append(AM if match["meridiem"][0] in "aA" else PM)
    if match["word"]:
        when.add_clock(12 if match["word"] == "정오" else 24, is_exact=True)
        when.parts.append(MIDDAY if match["word"] == "정오" else NIGHT)
        return
    hour = match["hour"] or match["digits"]
    minutes = 30 if match["half"] else _number(match["minutes"] or match["after"] or "0")
    when.add_clock(hour if hour.isdigit() else _number(hour), minutes)


def _days(text: str) -> set[int]:
    days: set[int] = set()
    for item in re.findall(_ITEM, text):
        named = [KOREAN_DAYS.index(letter) + 1 for letter in re.findall(_LETTER, item.replace("요일", ""))]
        if item in ("평일", "주중", "주말"):
            days |= WEEKEND if item == "주말" else WORKDAYS
        else:
            days |= days_between(*named) if re.fullmatch(_RANGE, item) else set(named)
    return days
