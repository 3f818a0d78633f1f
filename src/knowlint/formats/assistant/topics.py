"""Which section of facts.md a fact belongs in, when nobody names one."""

import re
from typing import NamedTuple

from knowlint.formats.assistant.wording import Words, language_of


class Topic(NamedTuple):
    """A common section of facts. Both patterns are matched at the start of a word."""

    title: Words
    headings: str
    """Words in the title of a section about it."""
    signs: str
    """Words in a fact about it."""


_TOPICS = (
    Topic(
        Words("Health", "건강"),
        "health|medical|건강|의료",
        r"allerg|medic|pills?\b|blood|asthma|diabet|intoleran|diagnos|"
        r"\w*알레르기|\w*알러지|복용|\w*혈압|혈액형|천식|당뇨|지병|질환|건강|약[을은]?\b",
    ),
    Topic(
        Words("Pets", "반려동물"),
        r"pets?\b|animals|반려|애완",
        r"(?:pet|cat|dog)s?\b|puppy|kitten|반려[동견묘]|고양이|강아지",
    ),
    Topic(
        Words("Family", "가족"),
        "family|people|relationship|가족|관계",
        r"(?:wife|husband|spouse|son|daughter|mother|father|mom|dad|sister|brother|parent|kid|child|children)s?\b|"
        r"married|가족|아내|남편|배우자|아들|딸[은이]?\b|엄마|아빠|어머니|아버지|부모|\w?동생|언니|누나|오빠|자녀",
    ),
    Topic(
        Words("Preferences", "선호"),
        "prefer|likes|interest|hobb|taste|favou?rite|선호|취향|취미|관심|좋아",
        r"favou?rite|prefer|hobb|(?:likes|dislikes|loves|hates|enjoys)\b|좋아|싫어|선호|취미|취향",
    ),
    Topic(
        Words("Work", "직장"),
        r"work|job|career|profession|직장|직업|업무|회사|일\b",
        r"(?:job|role|employer|company|occupation|office|team|boss|works?)\b|직장|직업|직책|직급|회사|업무|근무|부서",
    ),
    Topic(
        Words("Routine", "생활"),
        "routine|habit|schedule|daily|lifestyle|생활|습관|일과|일정|루틴",
        r"wakes?\b|bedtime|sleeps?\b|routine|commute|기상|취침|수면|습관|루틴",
    ),
    Topic(
        Words("Personal", "기본 정보"),
        "personal|profile|basic|about|identity|기본|개인|프로필|인적|신상",
        r"(?:name|nickname|age|birthday|born|city|address|hometown|lives)\b|"
        r"이름|별명|나이[는가]?\b|생일|생년월일|거주|주소|고향|사는 곳|산다",
    ),
)


def section_for(key: str, text: str, titles: list[str]) -> str:
    """Return one of `titles`, or the title of a new section. Empty if the fact has no clear topic.

    The key says more than the value: `allergy: cats` is about health.
    """
    for said in filter(None, (key, text)):
        if named := [title for title in titles if title and _has(rf"{re.escape(title)}(?![a-z])", said)]:
            return named[0]
        topics = [topic for topic in _TOPICS if _has(topic.signs, said)]
        if existing := [title for topic in topics for title in titles if _has(topic.headings, title)]:
            return existing[0]
        if topics:
            return topics[0].title.said_in(language_of(" ".join(titles) or text))
    return ""


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})", text, re.IGNORECASE))
