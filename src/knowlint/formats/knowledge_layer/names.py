"""Which entity a name means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from knowlint.formats.knowledge_layer.entities import names_of
from knowlint.text.source import fold, nfc
from knowlint.text.values import get_texts

_INDEXED_LETTERS, _LONG_WORD = 64, 8
_LEGAL_FORMS = frozenset({"co", "corp", "corporation", "gmbh", "inc", "llc", "ltd", "주", "주식회사"})
_KOREAN_TITLES = (
    "대표이사|대표|부회장|회장|부사장|사장|전무|상무|이사|본부장|센터장|실장|팀장|부장|차장|과장|대리|주임|사원|책임|선임|수석"
    "|매니저|교수|박사|선생|변호사|원장|소장|연구원"
)
_KOREAN_PERSON = re.compile(rf"([가-힣]+?)({_KOREAN_TITLES})?(?:님|씨)?")
_ENGLISH_PERSON = re.compile(r"(?:(mrs?|ms|miss|dr|prof)\.? )?(.*)")


class EntityIndex:
    """The entities of a registry by name. A look-up takes the same time however many there are."""

    def __init__(self, registry: Mapping[str, Any]) -> None:
        self.entities: dict[str, Any] = {}
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        self._by_variant: defaultdict[tuple[str, str], list[tuple[str, list[str]]]] = defaultdict(list)
        self._by_former_id: dict[str, str] = {}
        self._by_untitled: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for key, entity in registry.items():
            if isinstance(entity, dict):
                self.add(key, entity)

    def add(self, key: str, entity: Any) -> None:
        self.entities[key] = entity
        self._by_former_id.update(dict.fromkeys(get_texts(entity, "former_ids"), key))
        for name in names_of(entity):
            self.add_name(key, name)

    def add_name(self, key: str, name: str) -> None:
        self._by_name[fold(name)].add(key)
        if self._is_person(key):
            untitled, title, _ = _without_title(name)
            self._by_untitled[untitled].add((key, title))
        words = _words(name)
        for variant in _variants(words):
            self._by_variant[variant].append((key, words))

    def exact(self, name: str, entity_type: str = "") -> list[str]:
        """List the entities with this id, or else this name or alias.

        Case, spacing and Unicode form are ignored, and so is how politely a person is named.
        """
        key = nfc(name) if nfc(name) in self.entities else self._by_former_id.get(nfc(name))
        found = self._of_type([key] if key else [], entity_type)
        found = found or self._of_type(self._by_name.get(fold(name), ()), entity_type)
        untitled, title, is_full_name = _without_title(name)
        # 김 대표 is not 김 과장, but a full name is the same with a title as without one.
        people = self._by_untitled.get(untitled, ())
        same = {key for key, other in people if other == title or (is_full_name and "" in (title, other))}
        return found or self._of_type(same, entity_type)

    def matches(self, name: str, entity_type: str = "") -> list[str]:
        """List the exact matches or, failing those, the things whose names are spelled almost the same."""
        similar = (key for key in self.similar(name, entity_type) if not self._is_person(key))
        return self.exact(name, entity_type) or list(similar)

    def similar(self, name: str, entity_type: str = "") -> list[str]:
        """List the entities whose names differ from this one by a slip, or by a person's title."""
        words, (untitled, _, is_full_name) = _words(name), _without_title(name)
        close = {key for key, _ in self._by_untitled.get(untitled, ()) if is_full_name}
        close.update(
            key
            for variant in _variants(words)
            for key, known in self._by_variant.get(variant, ())
            if _is_close(words, known, is_person=self._is_person(key))
        )
        return self._of_type(close, entity_type)

    def _is_person(self, key: str) -> bool:
        return bool(self.entities[key].get("type") == "person")

    def _of_type(self, keys: Iterable[str], entity_type: str) -> list[str]:
        return sorted(key for key in keys if entity_type in ("", self.entities[key].get("type")))


def _without_title(name: str) -> tuple[str, str, bool]:
    """Split a person's name from the title, without 님 or 씨, and tell whether it is more than a family name."""
    if korean := _KOREAN_PERSON.fullmatch(fold(name)):
        return korean[1], korean[2] or "", len(korean[1]) >= 3
    english = _ENGLISH_PERSON.fullmatch(" ".join(nfc(name).casefold().split()))
    assert english
    return "".join(re.findall(r"\w+", english[2])) or english[2], english[1] or "", " " in english[2]


def _variants(words: list[str]) -> set[tuple[str, str]]:
    """Return keys of which two close names share one: the digits, and the rest with up to one letter left out."""
    text = unicodedata.normalize("NFD", "".join(words))
    digits, letters = re.sub(r"\D", "", text), re.sub(r"\d", "", text)[:_INDEXED_LETTERS]
    return {(digits, letters[:at] + letters[at + 1 :]) for at in range(len(letters) + 1)}


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[\w+#]+", nfc(name).casefold()) if word not in _LEGAL_FORMS]


def _is_close(first: list[str], second: list[str], *, is_person: bool) -> bool:
    """Whether names differ by one slip in one long word. Short words and numbers count: Project A, Vendor 12."""
    if first and "".join(first) == "".join(second):
        return True
    different = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(different) != 1:
        return False
    one, other = different[0]
    shortest = (4 if is_person else 6) if one.isascii() else (3 if is_person else 4)
    if max(len(one), len(other)) < shortest or not (one + other).isalpha():
        return False
    # Decomposed, a Hangul syllable is its letters, so that one slip is one letter there too.
    return _is_one_slip(unicodedata.normalize("NFD", one), unicodedata.normalize("NFD", other))


def _is_one_slip(one: str, other: str) -> bool:
    """Another first letter is no slip, and in a short word nor is any other: Notion and Motion, Stripe and Strike."""
    may_replace = len(one) >= _LONG_WORD
    if one[0] != other[0]:
        return False
    same = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    one, other = one[same:], other[same:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return one[1:] == other or (may_replace and one[1:] == other[1:]) or one == other[1:] or is_swap
