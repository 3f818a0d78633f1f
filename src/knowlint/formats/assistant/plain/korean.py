"""Korean: its clauses, the verbs that end them, and its other words."""

import re

from knowlint.formats.assistant.plain import korean_addition
from knowlint.formats.assistant.plain.korean_addition import ASKING, ENDING, NEGATION, NOUN, ONE_TIME, PLEASE, verb
from knowlint.formats.assistant.plain.korean_when import BARE_CLOCK, DAYS, DURATION, read_when, seconds_in
from knowlint.formats.assistant.plain.language import Clause, Language, Phrase, Sort, Verb
from knowlint.formats.assistant.plain.request import Addition, UnclearError, negated
from knowlint.formats.assistant.plain.when import When

_FILLER = (
    r"(?<!\S)(?:좀|제발|혹시|그냥|꼭|항상|아예|완전히|그리고|그럼|근데|참|아|음|응|저기|야|나한테|저한테|나에게|저에게|내게|제게|"
    r"잊지 (?:말고|않게|않도록)|(?:안 )?까먹(?:지 않)?게|(?:미안|죄송)(?:한데|하지만)),?(?!\S)"
)
_HENCEFORTH = r"이제(?:는|부터는?)?|이젠|앞으로는?|(?:오늘|내일|지금)부터는?"
_CLOSING = r"(?:[.!,]? (?:고마워요?|감사합니다|땡큐)|[.!,] ?부탁해요?)?[\s.!~^ㅎㅋㅠㅜ]*$"
_SEND = "보내|알려|울려|깨워|물어봐|말해|챙겨|띄워"
_DO_NOT = r"지[는도]? ?(?:마(?:요|라|세요)?|말아(?: ?줘요?| ?주세요|요)?|않아도 (?:돼요?|됩니다))"
_UNWANTED = (
    r"필요 ?[가는]? ?없(?:어요?|어졌어요?|다|습니다|음|네요?|을 것 같아요?)|안 (?:써요?|쓸래요?|받을래요?|받고 싶어요?)|"
    rf"필요(?:하지|치) ?않(?:아요?|습니다|다)|그만(?: ?(?:{_SEND}|해){ENDING}| ?받을래요?| ?받고 싶어요?|하자)?|"
    rf"안 (?:{_SEND}|해)(?: ?줘| ?주셔)?도 (?:돼요?|됩니다)"
)
_LATER, _EARLIER = "늦춰|미뤄|늘려", "앞당겨|당겨|땡겨|줄여"

# Each pattern has the rest of the clause in its first group. The first that fits wins.
_VERBS = (
    (Verb.PAUSE, rf"(.*?) ?(?:보내|알려 ?주|울리|깨우|물어보|(?<=알림 )하|(?<=알림은 )하){_DO_NOT}"),
    (Verb.NEGATED, rf"(.*?) ?\S+(?:{_DO_NOT}|지 말고)"),
    (Verb.KEEP, verb("(?:그대로 )?(?:놔 ?|냅|내버려 ?)?둬|남겨|살려", "(?:그대로 )?유지")),
    (Verb.DELETE, verb("지워|없애", "삭제|제거", "지우(?:자|세요|고 싶어요?)|지울래요?|없앨래요?")),
    (Verb.DROP, verb("빼|치워", "취소|제외", f"빼자|{_UNWANTED}")),
    (Verb.PAUSE, verb("꺼|멈춰|쉬어", "비활성화|(?:일시 ?)?(?:중지|정지)|중단|해제|오프", "끄(?:자|고 싶어요?)|끌래요?|쉴게요?|쉴래요?")),
    (Verb.RESUME, verb("켜|되살려", "활성화|재개|(?<=다시 )시작|복구", "켜자|켤래요?")),
    (Verb.LATER, verb(_LATER, "연장", "(?:늦추|미루|늘리)자")),
    (Verb.EARLIER, verb(_EARLIER, "단축", "(?:앞?당기|줄이)자")),
    (Verb.CHANGE, verb("바꿔|옮겨|고쳐", "변경|수정|조정|이동|조절", "(?:바꾸|옮기)(?:자|세요|고 싶어요?)|바꿀래요?|옮길래요?")),
    (Verb.ADD, verb("넣어|만들어", "추가|등록|생성|포함")),
    (Verb.TELL, verb(f"{_SEND}|물어|걸어|(?<=라고 )해", "상기|리마인드", r"받고 싶어요?|받을래요?|(?<=[^해] )줘")),
    (Verb.SET, verb("맞춰|잡아|해", "설정|세팅", rf"하자|할래요?|(?:오|울리|했으|하)면 (?:좋겠|돼)\S*|{PLEASE}")),
)  # fmt: skip
_JOINING = {
    "지우고": "지워",
    "없애고": "없애",
    "끄고": "꺼",
    "켜고": "켜",
    "바꾸고": "바꿔",
    "옮기고": "옮겨",
    "늦추고": "늦춰",
    "미루고": "미뤄",
    "당기고": "당겨",
    "두고": "둬",
    "남기고": "남겨",
    "주고": "줘",
    **{f"{noun}하고": f"{noun}해" for noun in ("삭제", "유지", "변경", "추가", "취소")},
}
"""For each verb that leads on to another request, the form in which it would end one."""
_REASON = r"(?:니까|[았었했됐으]니|(?:[아어여해워와라져떠빠돼]|[있없]어)서|[는은인한운른]데|거든요?|길래)"
_STATEMENT = r"(?:[어아야요네다해워져러라돼빠래야님씨]|비나)"

_PARTICLE = r"[을를은는이가도만의]?(?![가-힣])"
_ROLE = (
    r"(?P<at>에|엔|마다)?(?:(?P<drop>[은는을를만]? ?(?:빼고|제외하고|제외한)는?)|"
    r"(?P<old>서| ?말고| ?대신에?|[이가]? 아니라| ?(?:->|→)|[이였]?던|인)|(?P<new>만? ?으?로만?)|(?P<only>만|에만)|"
    r"(?P<also>도|까지)|(?P<at_>[은는을를]))?(?![가-힣])"
)
_LEXICON = (
    (Sort.HENCEFORTH, rf"(?:{_HENCEFORTH})(?!\S)"),
    (Sort.FOR_NOW, r"(?:잠깐|잠시|당분간|일단|한동안)[만은]?(?!\S)"),
    (Sort.DURATION, rf"(?P<core>{DURATION})(?:짜리| ?(?:동안|이상|넘게|정도|쯤|뒤(?=에|로 바)|후))*{_ROLE}"),
    (Sort.CLOCK, rf"(?P<core>{BARE_CLOCK}){_ROLE}"),
    (Sort.DAYS, rf"(?:매 ?주 ?)?(?P<core>{DAYS}|매일){_ROLE}"),
    (Sort.QUIET, r"(?:(?:말|연락|메시지|대화|답장?|응답)[이가을도]? ?(?:없|안 ?[하할])\S*(?: 때)?|조용\S+(?: 때)?|침묵|무응답|안부(?: 인사)?)"
     rf"{_PARTICLE}"),
    (Sort.NOUN, rf"{NOUN}(?:에서|에|으로|들)?{_PARTICLE}|(?:\S*(?:주|하|오|울리|보내|깨우|묻|물어보|거)는) ?(?:거|것|건|걸){_PARTICLE}"),
    (Sort.PRONOUN, rf"(?:그거|그것|그건|그걸|이거|그|거|건){_PARTICLE}"),
    (Sort.PART, rf"(?:시간|시각|요일){_PARTICLE}"),
    (Sort.AGAIN, r"다시(?!\S)"),
    (Sort.NOT, r"안(?= ?(?:오|울리|보내|뜨))|(?:오|울리|보내|뜨)지 ?않(?:게|도록)"),
    (Sort.LATER, r"(?:늦게|뒤로|길게)(?!\S)"),
    (Sort.EARLIER, r"(?:일찍|빨리|빠르게|짧게)(?!\S)"),
    (Sort.FILLER, r"(?:내|제|나|난|내가|제가|더 ?이상|더는?|(?:오|울리|하|뜨|보내|알려주)(?:게|도록|는|던)|(?:물어보|묻|주|거)는|말|"
     rf"기준|대기|간격|설정|너무 \S+|기존|원래|지금){_PARTICLE}"),
    (Sort.WORD, rf"[가-힣a-z]+?(?={NOUN})"),
)  # fmt: skip


def _clauses(sentence: str) -> list[Clause]:
    """Cut after each verb that ends a request, a reason or a statement. A name that is called first is a remark."""
    text = re.sub(rf"(?<![는은])({NOUN}) 좀$", r"\1 줘", re.sub(_CLOSING, "", sentence))
    text = re.sub(r"^([가-힣]{2,3}[야아])[~!]* ", r"\1, ", " ".join(re.sub(_FILLER, " ", text).split()))
    clauses, pending = list[Clause](), list[str]()
    for word in _verb_last(text).split():
        bare, is_marked = word.rstrip(".,!~…"), bool(re.search(r"[.,!~…?]$", word))
        ending = next((each for each in _JOINING if bare.endswith(each)), "")
        said = " ".join([*pending, bare])
        finished = said.removesuffix(ending) + _JOINING.get(ending, "")
        is_request = _verb(finished)[0] is not Verb.NONE
        if is_request and (is_marked or said.endswith("지 말고") or (ending and re.search(NOUN, text))):
            clauses.append(Clause(finished))
        elif re.search(rf"{_REASON}$", bare) or (is_marked and re.search(rf"{_STATEMENT}$", bare)):
            clauses.append(Clause(said, is_remark=True))
        else:
            pending.append(word)
            continue
        pending = []
    if rest := " ".join(pending):
        is_afterthought = clauses and not clauses[-1].is_remark and _verb(rest)[0] is Verb.NONE
        clauses.append(Clause(rest, is_remark=bool(is_afterthought and re.search(rf"{_STATEMENT}$", rest))))
    return clauses


def _verb_last(text: str) -> str:
    """Move the verb to the end. In speech a time may follow the verb: 복습 알림 넣어줘, 저녁 8시에."""
    if match := re.fullmatch(r"(.+?) (\S+ ?(?:줘요?|주세요|줄래요?))[,.?]? (.+)", text):
        sorts = {phrase.sort for phrase in KOREAN.phrases(match[3])}
        if sorts <= {Sort.CLOCK, Sort.DAYS, Sort.DURATION}:
            return f"{match[1]} {match[3]} {match[2]}"
    return text


def _verb(clause: str) -> tuple[Verb, str]:
    for found, pattern in _VERBS:
        if match := re.fullmatch(pattern, clause):
            # With a verb of sending, what is sent is a rule even if it is not called one.
            ending = clause[match.end(1) :]
            is_sent = found in (Verb.DROP, Verb.PAUSE, Verb.TELL) and re.search(f"{_SEND}|울리|깨우", ending)
            body = match[1] + " 기상" * ("깨" in ending and found is not Verb.NEGATED) + " 알림" * bool(is_sent)
            return found, re.sub(rf"({NOUN}[은는]) ", r"\1 이제 ", body) if found is Verb.TELL else body
    return Verb.NONE, clause


def _addition(clause: str) -> Addition | None:
    return korean_addition.read_addition(
        " ".join(re.sub(rf"(?<!\S)(?:{_HENCEFORTH}|하나만?|새로|다시)(?!\S)", " ", clause).split())
    )


def _read_when(phrase: str) -> When:
    return read_when(re.sub(r"^(오전|오후|새벽|아침|낮|저녁|밤)$", r"\1에", phrase))


def _read_time(phrase: Phrase) -> When:
    return read_when(phrase.core)


def _refuse(sentence: str) -> None:
    text = re.sub(_CLOSING, "", sentence)
    if re.search(f"{NOUN}|알려|깨우", text) and re.search(rf"(?:{NEGATION})\S*(?: \S+)?$", text):
        raise negated()
    is_asking = re.search(rf"(?:{ASKING}\??|{PLEASE}|좋겠\S+)$", text) or read_when(text).clocks
    if re.search(NOUN, text) and is_asking and not re.search(r"[었았했렸왔웠꿨됐]\S*$", text):
        raise UnclearError


KOREAN = Language(
    _clauses,
    _verb,
    _LEXICON,
    _addition,
    _read_when,
    _read_time,
    seconds_in,
    _refuse,
    one_time=rf"(?!(?:오늘|내일)부터)(?:{ONE_TIME})",
    doubt=r"(?<!라)면(?!\S)|아니(?:다|야)|농담|라고 (?:했|하)|라[던는]데|[라]?래(?!\S)|모르겠|[할울꿀]까",
    day="요일|평일|주중|주말",
)
