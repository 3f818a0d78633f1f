"""Which entity a name means."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from knowlint.text.source import fold, nfc
from knowlint.text.values import get_text, get_texts

_LEGAL_FORMS = frozenset({"co", "corp", "corporation", "gmbh", "inc", "llc", "ltd", "주", "주식회사"})


def names_of(entity: Any) -> list[str]:
    return [name for name in (get_text(entity, "name"), *get_texts(entity, "aliases")) if name.strip()]


def exact_matches(entities: Mapping[str, Any], name: str) -> list[str]:
    """The ids of the entities with this id, or else this name or alias, ignoring case, spacing and Unicode form."""
    if nfc(name) in entities:
        return [nfc(name)]
    wanted = fold(name)
    return [key for key, entity in entities.items() if wanted in map(fold, names_of(entity))]


def matches(entities: Mapping[str, Any], name: str, entity_type: str = "") -> list[str]:
    """The exact matches or, failing those, the entities of this type whose names are spelled almost the same."""
    if found := exact_matches(entities, name):
        return found
    words = _words(name)
    return [
        key
        for key, entity in entities.items()
        if entity_type in ("", kind := get_text(entity, "type"))
        and any(_is_close(words, _words(known), is_person=kind == "person") for known in names_of(entity))
    ]


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[\w+#]+", nfc(name).casefold()) if word not in _LEGAL_FORMS]


def _is_close(first: list[str], second: list[str], *, is_person: bool) -> bool:
    """One slip in one long word. Short words and numbers tell entities apart: Project A, Vendor 12, John and Joan."""
    if first and "".join(first) == "".join(second):
        return True
    different = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(different) != 1:
        return False
    one, other = different[0]
    shortest = (8 if is_person else 6) if one.isascii() else 4
    if max(len(one), len(other)) < shortest or not (one + other).isalpha():
        return False
    # Decomposed, a Hangul syllable is its letters, so that one slip is one letter there too.
    return _is_one_slip(unicodedata.normalize("NFD", one), unicodedata.normalize("NFD", other))


def _is_one_slip(one: str, other: str) -> bool:
    same = next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
    one, other = one[same:], other[same:]
    is_swap = one[:2] == other[1::-1] and one[2:] == other[2:]
    return one[1:] in (other, other[1:]) or one == other[1:] or is_swap
