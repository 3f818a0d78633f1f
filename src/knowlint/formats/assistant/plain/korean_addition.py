"""Requests for a new rule in Korean. The verb comes last, and what is left beside the time is the subject."""

import re

from knowlint.formats.assistant.plain.korean_when import DURATION, read_when
from knowlint.formats.assistant.plain.request import Addition, UnclearError, negated, not_weekly
from knowlint.formats.assistant.plain.when import GAP

NOUN = r"(?:(?:알림|알람|리마인더|리마인드)(?: ?규칙)?|규칙)"
ASKING = (
    r"(?: ?(?:놔|놓아|둬|두어|버려|봐))? ?"
    r"(?:줘(?:요|라|봐|야 ?[돼해]요?)?|줄래요?|다오|주(?:라|오|게|구려|렴|세요|세용|셈|십시오|실래요|시기 바랍니다)|"
    r"주시?겠(?:니|어요?|습니까)|"
    r"(?:줄|주실) ?수 ?있(?:어요?|니|나요?|을까요?|으세요|습니까)|"
    r"(?:주면|주시면|줬으면|주셨으면) ?(?:(?:좋겠|좋을 것 같|고맙겠|감사하겠)(?:[어아]요?|다|습니다|"
    r"네요?)|합니다|해요?))"
)
# The bare form is an order too, but with a question mark it asks whether to.
ENDING = rf"(?:{ASKING}[\s?]*|(?: ?(?:놔|둬|버려|봐))?(?:요|라| ?버리세요|도 돼요?|도 됩니다)?)"
PLEASE = r" ?부탁(?:해요?|해줘|합니다|드려요|드립니다|할게요?|드릴게요|해 주세요)?"


def verb(stems: str, nouns: str = "", others: str = "") -> str:
    """A verb that ends a request: one of `stems` as it stands before 줘, or 하다 after one of `nouns`."""
    forms = [rf"(?:{stems}){ENDING}", others]
    if nouns:
        forms.append(
            rf"(?:{nouns})(?:[을를]? ?(?:해|시켜){ENDING}|{PLEASE}|요|하자|하세요|하고 싶(?:어요?|습니다)| 바랍니다)?"
        )
    return rf"(.*?) ?(?:{'|'.join(filter(None, forms))})"


_CREATE = verb(
    "넣어|만들어|걸어|맞춰|잡아|보내|울려|띄워|해",
    "추가|등록|설정|생성|예약|세팅",
    rf"{ASKING}\??|{PLEASE}|받고 싶(?:어요?|습니다|은데요?)|받을래요?|필요(?:해요?|합니다)",
)
_TELL = verb(
    "알려|말 ?해|깨워|물어|챙겨|얘기해|이야기해|일러|찔러|불러|확인해|인사해|말 ?걸어|(?<=말 )걸어|"
    "(?<=[라자]고 )(?:한 ?마디 ?|응원 ?|재촉 ?|권)?(?:해|보내|시켜)",
    "상기|리마인드|잔소리",
)

NEGATION = (
    r"지[는도]? ?(?:마|말|않)|(?<!\S)(?:안|못)(?: |$|돼|된|해|지워|바꿔)|[할울꿀을길앨] 필요|그대로|말아|아니|금지|"
    r"(?i:n't\b|\b(?:not|never)\b)"
)
ONE_TIME = (
    # A particular day.
    r"(?<![가-힣])(?:오늘(?!의| 할| 일정| 날씨)|내일|낼 |모레|글피|금일|이번|다음|담주|이따|크리스마스)|"
    rf"[0-9] ?(?:월|일|주|개월)|[0-9]/[0-9]|{DURATION} ?(?:뒤|후|있다)"
)
_NOT_WEEKLY = (
    rf"{ONE_TIME}|"
    # Another rhythm.
    r"(?<![가-힣])(?:격주|격일|매달|매월|매년|매시|매 ?주|월말|[첫둘셋넷]째|마지막|공?휴일)|마다|간격|"
    r"에 (?:한|두) ?번|"
    r"[0-9] ?[회번](?!\S)|"
    # Only for a while, or in another zone.
    r"당분간|잠깐만|한 ?번만|하루만|(?:일주일|한 ?달|며칠) ?(?:동안|간|만)|시간으로|기준"
)
_QUALIFIED = (
    # A condition, an alternative or a span.
    r"(?<!라)면(?!\S)|때만|경우|말고|대신|빼고|제외|부터|까지|동안만|사이|또는|혹은|"
    rf"(?:날|에) {GAP}|(?:에는|엔|에만|때[는에]?|[는은인운] 날[은에만]?)(?!\S)|"
    r"(?:여름|겨울|봄|가을|방학|휴가|기간)철? ?(?:에|동안|중|때)|"
    # What is left of a time or a day that was not read.
    rf"(?:{GAP}|{DURATION}) ?(?:전|후|이후|이전|넘어서?)(?:에|으로|쯤)?(?![가-힣])|[0-9] ?시(?!간)|[0-9]:|"
    r"요일|평일|주말|"
    rf"{GAP} (?:반[에쯤]?|[0-9]+(?:분?에)?)(?!\S)|(?<!\S)[월화수목금토일] {GAP}|"
    # A second request.
    rf"{NOUN}(?!장)|(?:지우|바꾸|삭제하|없애|넣|추가하|주)고(?!\S)|[.;?!] "
)
_DATE_OF_NOUN = r"(?:오늘|내일|(?:이번|다음) ?주) (?!동안|내내|한정|하루)(?=[가-힣])"
_QUESTION = r"[는인은을할한]지(?!\S)|(?<!\S)(?:뭐|뭔|무슨|언제|어디|누가|누구|몇|어떻게|어떤|왜)"
_AFTER_NOUN = r"(?:[을를도이]|으?로)?"
_SOUNDING = r"(?:오|울리|뜨)(?:게|도록)"


def read_addition(text: str) -> Addition | None:
    """Parse a request for a new rule. None if the text is none."""
    if addition := _addition(text):
        is_weekly = re.search("매 ?주|매 .요일|마다|주간|규칙|반복", text)
        addition.when.may_be_once = len(addition.when.named_days) == 1 and not is_weekly
    return addition


def _addition(text: str) -> Addition | None:
    if (match := re.fullmatch(_TELL, text)) and not re.search(rf"{NOUN} 확인", text):
        when, is_waking = read_when(match[1]), "깨워" in text[match.end(1) :]
        is_bare = not re.search(rf"{ASKING}|{PLEASE}|라$", text[match.end(1) :])
        if is_bare and re.search(r"[가-힣]{2}[은는이가] ", match[1]) and "라고" not in text:
            return None  # Someone else does it: 고양이는 5시에 날 깨워.
        # 알려줘 also asks for information: 오후 3시 회의 장소 알려줘.
        is_timed = when.clocks and re.search(
            r"(?:[시반분오정0-9]|쯤|정각)(?:에|마다)|매일|매주|마다|평일|주말|라고", text
        )
        if not (is_timed or when.silence or is_waking or re.search("라고", text)):
            return None
        if re.search(_QUESTION, match[1]) and when.days is None and not when.silence and "물어" not in text:
            return None
        if re.search(r"(?:한테|에게|께)(?!\S)", match[1]) and "라고" not in text:
            return None
        return _described(match[1], "기상" if is_waking else "")
    if not (match := re.fullmatch(_CREATE, text)):
        return None
    body = re.sub(r"(?<=[시반분일말])으?로(?!\S)", "에", match[1])
    when = read_when(body)
    # Any other word between the noun and the ending is a verb of its own: 알림 보여줘, 알림 확인해줘.
    is_listed = (
        when.clocks
        and when.days
        and re.match(" ?등록", text[match.end(1) :])
        and not re.search("에(?!\\S)", when.words)
    )
    is_called_rule = re.search(rf"{NOUN}{_AFTER_NOUN}(?: {_SOUNDING})?$", when.words)
    if not (is_called_rule or is_listed) or (when.is_empty and "규칙" in body):
        return None
    return _described(body, "기상" if "알람" in text else "")


def _described(text: str, unnamed: str = "") -> Addition:
    when = read_when(text)
    rest = re.sub(rf"{NOUN}[은는]?{_AFTER_NOUN}(?![가-힣])", " ", re.sub(f" {_SOUNDING}$", "", when.rest), count=1)
    # The subject is free text, so a condition that was not read would otherwise end up in it without a word.
    # Of a rule for every day, a date that goes with a noun is the subject: 매일 밤 10시에 내일 일정 알려줘.
    is_regular = re.search("매일|매주|마다", text)
    if re.search(_NOT_WEEKLY, re.sub(_DATE_OF_NOUN, "", rest) if is_regular else rest):
        raise not_weekly()
    if re.search(NEGATION, re.sub(r"지 (?:말라|않게|않도록)", "", rest)):
        raise negated()
    if re.search(_QUALIFIED, rest):
        raise UnclearError
    subject = " ".join(rest.replace(GAP, " ").split()).strip(" ,\"'")
    subject = re.sub(r"^(?:[나저][는를]?|날|난)(?: |$)|(?<=[가-힣]{2})[을를]$", "", subject)
    if re.search("(?:한테|에게|께)$", subject):
        raise UnclearError
    subject = "안부" if when.silence and subject in ("", "말", "먼저", "먼저 말") else subject
    name = re.sub(r"(?:으?라고|으?라는|도록|는 (?:거|것))$", "기", subject) or unnamed
    return Addition(name, f"{subject or name} 알림 보내기", when)
