"""How a Korean message falls into clauses, and the rest of what the grammar needs of the language."""

import re
import unicodedata

from knowlint.formats.assistant.plain import korean_addition
from knowlint.formats.assistant.plain.korean_addition import ASKING, NEGATION, NOUN, ONE_TIME, PLEASE
from knowlint.formats.assistant.plain.korean_when import read_when, seconds_in
from knowlint.formats.assistant.plain.korean_words import HENCEFORTH, LEXICON, SEND, VERBS
from knowlint.formats.assistant.plain.language import Clause, Language, Phrase, Sort, Verb
from knowlint.formats.assistant.plain.request import Addition, UnclearError, negated
from knowlint.formats.assistant.plain.when import When, reworded

_FILLER = (
    r"(?<!\S)(?:좀|제발|혹시|그냥|걍|있잖아요?|맞다|아무래도|아주|꼭|비나[야님]?[~!]*|아예|완전히|그리고|그럼|"
    r"근데|참|아|음|응|저기|야|나한테|저한테|나에게|저에게|내게|제게|잊지 (?:말고|않게|않도록)|"
    r"(?:안 )?까먹(?:지 않)?게|(?:미안|죄송)(?:한데|하지만)),?(?!\S)"
)
_CLOSING = r"(?:[.!,]? (?:고마워요?|감사합니다|땡큐)|[.!,] ?부탁해요?)?[^가-힣A-Za-z0-9?\"']*$"
_SPELLINGS = (
    # As people type in a chat.
    ("욜", "요일"),
    ("ㄱㄱ", "해줘"),
    (_CLOSING, ""),
    (r"(?:줭|줘[용염잉ㅇ]|조라|주삼|주세염|쥬)(?![가-힣])", "줘"),
    (rf"(?<![는은])({NOUN}|톡|문자) 좀$", r"\1 줘"),
    (_FILLER, " "),
    (r"[ㅠㅜㅋㅎ]+|\^\^", "."),
    # A name that is called first.
    (r"^([가-힣]{2,3}[야아])[~!]* ", r"\1, "),
    # Honorifics, and a time that is said as a sentence of its own.
    (r"(?<=[두우끄켜꾸하기애])시고(?!\S)", "고"),
    (r"(?<=[시반분])(?:입니다|이에요|예요|야|요)$", ""),
    # The verb as a label: 알림 추가: 매일 8시 산책.
    (rf"^(?:새 {NOUN}|(?:새 )?{NOUN}(?: 하나)? (?:추가|등록|만들어)\S*(?: ?줘)?): (.+)", r"\1 알림 추가"),
)
_SUBJECTS = (
    (r"(?<!\S)(?:카?톡|문자|메시지|연락)(?: ?[을를]| 하나| 한 ?번)? ?(?=줘|주|보내|해)", "알림 "),
    (r"(?<!\S)(?:하나만?|새로운?|새|다시|따로|더|또)(?!\S)", " "),
)
_FINAL = r"(?:지 말고|줘요?|주세요|주라|줄래|도 돼요?|야 ?[돼해]|필요 ?없어요?|[추꾸기루리빼끄]자)$"
"""The endings after which a request is over, even with no punctuation."""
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
    "거고": "거야",
    **{f"{noun}하고": f"{noun}해" for noun in ("삭제", "유지", "변경", "추가", "취소")},
}
"""For each verb that leads on to another request, the form in which it would end one."""
_REASON = (
    r"(?:니까|[았었했됐으우]니|[는은인한운른던]데|거든요?|길래|이라|때문에|바뀜|[없있]음|[가-힣]됨|려고요?|"
    r"까 봐|까봐|더라고?|니다|[같싫찮좋많][아어]요?|(?<!필요 )(?<!필요)[없있]어요?|힘들어|하네|이야|이에요|"
    r"예요|네요)"
)
_TOPIC = r"((?<![가-힣])(?!(?:평일|주말|주중|.요일)[은에])[가-힣]*[가-힣]{2}(?<![하주오가자먹에])[은는]) "
"""What is spoken of as known, as a rule that exists would be: 영양제는 1시에 알려줘."""
_PAST = unicodedata.normalize("NFD", "\N{HANGUL JONGSEONG SSANGSIOS}(?:어|다|네|음|대|지)(?:요)?$")
"""The past tense ends a syllable in ㅆ."""
_LINKING_VOWELS = tuple(unicodedata.normalize("NFD", syllable)[-1] for syllable in "아어여애와워왜")
_STATEMENT = r"[줘봐어아야요네다해워져러라돼빠래님씨]"


def _clauses(sentence: str) -> list[Clause]:
    """Cut after each verb that ends a request, a reason or a statement. A name that is called first is a remark."""
    clauses, pending = list[Clause](), list[str]()
    for word in _verb_last(reworded(sentence, _SPELLINGS)).split():
        bare, is_marked = word.rstrip(".,!~…"), bool(re.search(r"[.,!~…?]$", word))
        ending = next((each for each in _JOINING if bare.endswith(each)), "")
        said = " ".join([*pending, bare])
        finished = said.removesuffix(ending) + _JOINING.get(ending, "")
        is_request = _verb(finished)[0] is not Verb.NONE
        is_reason = _gives_reason(bare, "".join(pending[-1:]))
        is_final = is_marked or re.search(_FINAL, said) or (ending and (ending != "주고" or "해" in bare))
        if is_request and (is_final or is_reason):
            clauses.append(Clause(finished))
        elif is_reason or re.search(rf"{_STATEMENT}[,~]+$|[가-힣](?<![시분일말에로만])[.!…]+$", word):
            clauses.append(Clause(said, is_remark=True))
        else:
            pending.append(word)
            continue
        pending = []
    if rest := " ".join(pending):
        is_afterthought = clauses and not clauses[-1].is_remark and _verb(rest)[0] is Verb.NONE
        is_bare_time = not read_when(re.sub("(?:만|도|으?로)$", "", rest)).words
        clauses.append(Clause(rest, is_remark=bool(is_afterthought) and not is_bare_time))
    return clauses


def _gives_reason(word: str, before: str) -> bool:
    """Whether a word ends a clause of reason. Before 서, a verb has the vowel 아 or 어, and 에서 has not."""
    stem = unicodedata.normalize("NFD", word.removesuffix("서"))
    is_verb = word.endswith("서") and word not in ("나서", "일어나서") and stem.endswith(_LINKING_VOWELS)
    is_past = bool(re.search(_PAST, unicodedata.normalize("NFD", word))) and "있" not in word
    is_complaint = before == "너무" and unicodedata.normalize("NFD", word).endswith(_LINKING_VOWELS)
    return is_verb or is_past or is_complaint or bool(re.search(rf"{_REASON}$", word))


def _verb_last(text: str) -> str:
    """Move the verb to the end. In speech a time may follow the verb: 복습 알림 넣어줘, 저녁 8시에."""
    if match := re.fullmatch(r"(.+?) (\S+ ?(?:줘요?|주세요|줄래요?)|추가|등록|필요해요?)[,.?!]? (.+)", text):
        sorts = {phrase.sort for phrase in KOREAN.phrases(match[3])}
        if sorts <= {Sort.CLOCK, Sort.DAYS, Sort.DURATION}:
            return f"{match[1]} {match[3]} {match[2]}"
    return text


def _verb(clause: str) -> tuple[Verb, str]:
    for found, pattern in VERBS:
        if match := re.fullmatch(pattern, clause):
            # With a verb of sending, what is sent is a rule even if it is not called one.
            ending = clause[match.end(1) :]
            if found is Verb.TELL and re.fullmatch(" ?울려요?", ending):  # It says what a rule does.
                return Verb.NONE, ""
            is_sent = found in (Verb.DROP, Verb.PAUSE, Verb.TELL) and re.search(f"{SEND}|알리|울리|깨우|그만", ending)
            body = match[1] + " 기상" * ("깨" in ending and found is not Verb.NEGATED) + " 알림" * bool(is_sent)
            return found, re.sub(_TOPIC, r"\1 이제 ", body, count=1) if found is Verb.TELL else body
    return Verb.NONE, "" if clause.endswith("?") else clause


def _addition(clause: str) -> Addition | None:
    text, count = re.subn(rf"(?<!\S)(?:{HENCEFORTH}|항상|늘)(?!\S)", " ", clause)
    addition = korean_addition.read_addition(reworded(text, _SUBJECTS))
    if addition and count:
        addition.when.may_be_once = False
    return addition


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
    LEXICON,
    _addition,
    _read_when,
    _read_time,
    seconds_in,
    _refuse,
    one_time=rf"(?!(?:오늘|내일)부터)(?:{ONE_TIME})",
    doubt=r"아니(?:다|야)|농담|모르겠|[할울꿀]까(?! ?봐)|지 ?[마말]|안 \S+도 돼|빼고|말고|동안만|때만",
    day="요일|평일|주중|주말",
)
