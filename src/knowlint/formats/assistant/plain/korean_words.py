"""The verbs that end a Korean clause, and its other words."""

from knowlint.formats.assistant.plain.korean_addition import ENDING, NOUN, PLEASE, verb
from knowlint.formats.assistant.plain.korean_when import BARE_CLOCK, DAYS, DURATION
from knowlint.formats.assistant.plain.language import Sort, Verb

HENCEFORTH = r"이제(?:는|부터는?)?|이젠|앞으로는?|(?:오늘|내일|지금)부터는?"
SEND = "보내|알려|울려|깨워|물어봐|말해|챙겨|띄워"
_DO_NOT = r"지[는도]? ?(?:마(?:요|라|세요)?|말아(?: ?줘요?| ?주세요|요)?|않아도 (?:돼요?|됩니다))"
_UNWANTED = (
    r"필요 ?[가는]? ?없(?:어요?|어졌어요?|다|습니다|음|네요?|을 것 같아요?)|"
    r"안 (?:써요?|쓸래요?|받을래요?|받고 싶어요?)|"
    rf"필요(?:하지|치) ?않(?:아요?|습니다|다)|그만(?: ?(?:{SEND}|해){ENDING}| ?받을래요?| ?받고 싶어요?|하자)?|"
    rf"안 (?:{SEND}|해)(?: ?줘| ?주셔)?도 (?:돼요?|됩니다)"
)
_LATER, _EARLIER = "늦춰|미뤄|늘려", "앞당겨|당겨|땡겨|줄여"

# Each pattern has the rest of the clause in its first group. The first that fits wins.
VERBS = (
    (Verb.PAUSE, rf"(.*?) ?(?:보내|알려 ?주|알리|울리|말하|깨우|물어보|(?<=알림 )하|(?<=알림은 )하){_DO_NOT}"),
    (Verb.NEGATED, rf"(.*?) ?\S+(?:{_DO_NOT}|지 말고)"),
    (Verb.KEEP, verb("(?:그대로 )?(?:놔 ?|냅|내버려 ?)?둬|남겨", "(?:그대로 )?유지")),
    (Verb.DELETE, verb("지워|없애", "삭제|제거", "지우(?:자|세요|고 싶어요?)|지울래요?|없앨래요?")),
    (Verb.DROP, verb("빼|치워", "취소|제외", f"빼자|{_UNWANTED}")),
    (
        Verb.PAUSE,
        verb(
            "꺼|멈춰|쉬어",
            "비활성화|(?:일시 ?)?(?:중지|정지)|중단|해제|오프",
            "끄(?:자|고 싶어요?)|끌래요?|쉴게요?|쉴래요?",
        ),
    ),
    (Verb.RESUME, verb("켜|되?살려", "활성화|재개|(?<=다시 )시작|복구", "켜자|켤래요?")),
    (Verb.LATER, verb(_LATER, "연장", "(?:늦추|미루|늘리)자")),
    (Verb.EARLIER, verb(_EARLIER, "단축", "(?:앞?당기|줄이)자")),
    (
        Verb.CHANGE,
        verb("바꿔|옮겨|고쳐", "변경|수정|조정|이동|조절", "(?:바꾸|옮기)(?:자|세요|고 싶어요?)|바꿀래요?|옮길래요?"),
    ),
    (Verb.ADD, verb("넣어|만들어", "추가|등록|생성|포함")),
    (Verb.TELL, verb(f"{SEND}|물어|걸어|(?<=라고 )해", "상기|리마인드", r"받고 싶어요?|받을래요?|(?<=[림람] )줘")),
    (
        Verb.SET,
        verb(
            "맞춰|잡아|(?<=[ 로게록만])해", "설정|세팅", rf"하자|할래요?|(?:오|울리|했으|하)면 (?:좋겠|돼)\S*|{PLEASE}"
        ),
    ),
)

_PARTICLE = r"[을를은는이가도만의]?(?![가-힣])"
_ROLE = (
    r"(?P<at>에|엔|마다)?(?:(?P<drop>[은는을를만]? ?(?:빼고|제외하고|제외한)는?)|"
    r"(?P<old>서| ?말고| ?대신에?|[이가]? 아니라| ?(?:->|→)|[이였]?던|인)|(?P<new>만? ?으?로만?)|(?P<only>만|에만)|"
    r"(?P<also>도|까지)|(?P<at_>[은는을를]))?(?![가-힣])"
)
LEXICON = (
    (Sort.HENCEFORTH, rf"(?:{HENCEFORTH})(?!\S)"),
    (Sort.FOR_NOW, r"(?:잠깐|잠시|당분간|일단|한동안)[만은]?(?!\S)"),
    (Sort.DURATION, rf"(?P<core>{DURATION})(?:짜리| ?(?:동안|이상|넘게|정도|쯤|뒤(?=에|로 바)|후))*{_ROLE}"),
    (Sort.CLOCK, rf"(?P<core>{BARE_CLOCK}){_ROLE}"),
    (Sort.DAYS, rf"(?:매 ?주 ?)?(?P<core>{DAYS}|매일){_ROLE}"),
    (
        Sort.QUIET,
        r"(?:(?:말|연락|메시지|대화|답장?|응답)[이가을도]? ?(?:없|안 ?[하할])\S*(?: 때)?|조용\S+(?: 때)?|침묵|"
        r"무응답|안부(?: 인사)?)"
        rf"{_PARTICLE}",
    ),
    (
        Sort.NOUN,
        rf"{NOUN}(?:에서|에|으로|들)?{_PARTICLE}|(?:\S*(?:주|하|오|울리|보내|깨우|묻|물어보|거)는) ?(?:거|것|"
        rf"건|걸){_PARTICLE}",
    ),
    (Sort.PRONOUN, rf"(?:그거|그것|그건|그걸|이거|그|거|건|걸로){_PARTICLE}"),
    (Sort.PART, rf"(?:시간|시각|요일){_PARTICLE}"),
    (Sort.AGAIN, r"다시(?!\S)"),
    (Sort.NOT, r"안(?= ?(?:오|울리|보내|뜨))|(?:오|울리|보내|뜨)지 ?않(?:게|도록)"),
    (Sort.LATER, r"(?:늦게|뒤로|길게)(?!\S)"),
    (Sort.EARLIER, r"(?:일찍|빨리|빠르게|짧게)(?!\S)"),
    (
        Sort.FILLER,
        r"(?:내|제|나|난|내가|제가|더 ?이상|더는?|(?:오|울리|하|뜨|보내|알려주)(?:게|도록|는|던)|"
        r"(?:물어보|묻|주|거)는|말|"
        r"기준|대기|간격|설정|너무 \S+|기존|원래|똑같이|같이|전부|모두|지금|"
        rf"꺼(?:놨던|놓은|뒀던|둔|진|져 ?있[는던])){_PARTICLE}",
    ),
    (Sort.WORD, rf"[가-힣a-z]+?(?={NOUN})"),
)
