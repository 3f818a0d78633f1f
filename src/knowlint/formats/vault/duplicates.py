"""Notes with the same tags and a similar title, found without comparing every pair.

Notes are grouped by their tags. Each group is sorted in three ways, each of which brings one kind of likeness together,
and a title is compared only with its neighbours. Korean titles that differ in one word are found by an index.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from knowlint.formats.vault.notes import Note

NEIGHBOURS = 5
MIN_SHARED_PAIRS = 0.8
MIN_SHARED_WORDS = 2 / 3
MAX_WORDS = 20

_HANGUL = re.compile("[가-힣]")
_PERIOD = re.compile("[월화수목금토일]요일|[상하]반기|오[전후]$")


class _Title(NamedTuple):
    rank: int
    """Its note's place in the group. Of two duplicates, the earlier is the one to keep."""
    letters: str
    pairs: frozenset[tuple[str, str]]
    words: frozenset[str]
    in_order: tuple[str, ...]
    marks: list[str]
    """The numbers, single letters and names of periods that tell the parts of a series apart."""


_ORDERS: tuple[Callable[[_Title], str], ...] = (
    lambda title: title.letters,
    lambda title: title.letters[::-1],
    lambda title: " ".join(sorted(title.words)),
)


def duplicates(notes: Iterable[Note]) -> Iterator[tuple[Note, Note]]:
    """Each duplicate once, with a note like it that is further in, or more often read."""
    groups = defaultdict(list)
    for note in sorted(notes, key=lambda note: (note.layer, -note.fields.accessed_count, note.path)):
        if note.fields.tags:
            groups[note.vault, note.fields.tags].append(note)
    for group in groups.values():
        if len(group) > 1:
            originals = _originals([_title(rank, note.fields.title) for rank, note in enumerate(group)])
            yield from ((group[copy], group[original]) for copy, original in originals.items())


def _originals(titles: list[_Title]) -> dict[int, int]:
    originals: dict[int, int] = {}
    for pair in chain(_similar_neighbours(titles), _one_word_apart(titles)):
        original, copy = sorted(pair)
        originals[copy] = min(original, originals.get(copy, original))
    return originals


def _similar_neighbours(titles: list[_Title]) -> Iterator[tuple[int, int]]:
    for order in _ORDERS:
        row = sorted(titles, key=order)
        for index, title in enumerate(row):
            neighbours = row[index + 1 : index + 1 + NEIGHBOURS]
            yield from ((title.rank, other.rank) for other in neighbours if _are_similar(title, other))


def _one_word_apart(titles: list[_Title]) -> Iterator[tuple[int, int]]:
    """Pair the Korean titles that differ in one word, which is too much of so short a title for the other measures.

    The first of only two words is the subject, so it may not be the one that differs.
    """
    first_with: dict[tuple[tuple[str, ...], ...], int] = {}
    for title in titles:
        words = title.in_order
        if 2 <= len(words) <= MAX_WORDS and any(map(_HANGUL.search, words)):
            shorter = [words[:index] + words[index + 1 :] for index in range(len(words) == 2, len(words))]
            for rest in (words, *shorter):
                if (rank := first_with.setdefault((rest, tuple(title.marks)), title.rank)) != title.rank:
                    yield rank, title.rank


def _title(rank: int, text: str) -> _Title:
    # Decomposed, a Hangul syllable is two or three letters, so one measure suits both languages.
    words = re.findall(r"\d+|[^\W\d_]+[+#]*", unicodedata.normalize("NFKC", text).casefold())
    letters = unicodedata.normalize("NFD", "".join(words))
    marks = [word.lstrip("0") for word in words if word.isdigit()]
    marks += [word for word in words[-1:] if len(word) == 1 and "a" <= word <= "z"]
    marks += filter(_PERIOD.match, words)
    spaced = tuple(re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold()))
    return _Title(rank, letters, frozenset(pairwise(f" {letters} ")), frozenset(words), spaced, marks)


def _are_similar(first: _Title, second: _Title) -> bool:
    if not first.letters or (first.marks and second.marks and first.marks != second.marks):
        return False
    if 2 * len(first.pairs & second.pairs) >= MIN_SHARED_PAIRS * (len(first.pairs) + len(second.pairs)):
        return True
    fewer, more = sorted((first.words, second.words), key=len)
    return fewer <= more and len(fewer) >= MIN_SHARED_WORDS * len(more)
