"""From text to the terms that are indexed and sought. A term has only letters and digits, so none is search syntax."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_WORD = re.compile(rf"([{_UNSPACED}]+)|[^\W_{_UNSPACED}]+")
_KOREAN_WORD, _OTHER_WORD = re.compile("[\uac00-\ud7a3]+"), re.compile("[A-Za-z]+")
_PARTICLES = "은|는|이|가|을|를|의|에|에서|로|으로|와|과|도"
_CLITIC = re.compile(rf"n['’]t\b|['’](?:s|m|re|ve|ll|d)\b|(?<=[A-Za-z])(?:{_PARTICLES})\b")
_CAMEL_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

_STOP_WORDS = """
a about after again all also am an and any are as at be because been before being both but by ca can could did do does
doing during each for from had has have having he her here hers herself him himself his how i if in into is it its
itself just me might my myself no nor not of on once or other our ours out own s shall she should so some such t
than that the their theirs them themselves then there these they this those through to too up us very was we
were what when where which while who whom whose why will with wo would you your yours yourself
누가 누구 무슨 무엇 무엇을 무엇인가요 뭐 뭐야 뭐지 뭔가요 어느 어디 어디서 어디야 어디에
어떤 어떻게 언제 언제야 얼마 얼마야 왜
"""
_SKIPPED = frozenset(_STOP_WORDS.split())

# A stemmer only strips endings, so it cannot know that "bought" is a form of "buy".
_IRREGULAR_FORMS = """
become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
choose:chose,chosen come:came deal:dealt draw:drew,drawn drink:drank,drunk drive:drove,driven eat:ate,eaten
fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown foot:feet forget:forgot,forgotten
freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hear:heard hide:hid,hidden
hold:held keep:kept know:knew,known lead:led learn:learnt lend:lent lose:lost make:made man:men mean:meant meet:met
mouse:mice pay:paid person:people ride:rode,ridden run:ran say:said see:saw,seen seek:sought sell:sold send:sent
shoot:shot show:shown sing:sang,sung sit:sat sleep:slept speak:spoke,spoken spend:spent stand:stood
steal:stole,stolen swim:swam,swum take:took,taken teach:taught tell:told think:thought throw:threw,thrown
tooth:teeth understand:understood wake:woke,woken wear:wore,worn win:won woman:women write:wrote,written
"""
_BASE_FORMS = {
    form: base for base, forms in (entry.split(":") for entry in _IRREGULAR_FORMS.split()) for form in forms.split(",")
}


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in word]


def words(text: str) -> list[tuple[str, ...]]:
    """The terms of each word. English is stemmed; Korean becomes pairs of syllables, which no particle disturbs."""
    found = _WORD.finditer(_CLITIC.sub("", unicodedata.normalize("NFKC", text)))
    return [each for word in found if (each := _pairs(word[0]) if word[1] else _stems(word[0]))]


def is_korean(text: str) -> bool:
    """Whether a text is written in Korean. One that is may well have more names and terms in Latin letters."""
    return not text.isascii() and 3 * len(_KOREAN_WORD.findall(text)) > len(_OTHER_WORD.findall(text))


def _pairs(word: str) -> tuple[str, ...]:
    # The first syllable stands in for the stems that have only one.
    return () if word in _SKIPPED else (word[0], *(word[at : at + 2] for at in range(len(word) - 1)))


@lru_cache(maxsize=50_000)
def _stems(word: str) -> tuple[str, ...]:
    parts = _CAMEL_PART.findall(word) if re.search("[a-z][A-Z]", word) else []
    words = [_without_accents(each.casefold()) for each in (word, *parts)]
    # A stemmer may not be shared between threads, and costs little to make.
    stemmer = Stemmer.Stemmer("english", 0)
    return tuple(stemmer.stemWords([_BASE_FORMS.get(each, each) for each in words if each and each not in _SKIPPED]))


def _without_accents(word: str) -> str:
    return word if word.isascii() else "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word)))
