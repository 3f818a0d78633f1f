"""Telling whether an anchor in one version of a note is the same as one in another."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from knowlint.anchors.reference import Lines, Reference, Spelling
from knowlint.text.source import nfc

_CONTEXT = 120


class Mark(NamedTuple):
    """One range of one anchor."""

    context: int
    """A hash of the words around it, without any anchor's path or numbers."""
    reference: Reference
    lines: Lines

    @property
    def name(self) -> tuple[str, int, int | None]:
        return nfc(self.reference.path).rpartition("/")[2].lower(), self.lines.first, self.lines.last

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.context, self.reference.path, self.lines.first, self.lines.last)

    def spelled(self, way: Spelling) -> "Mark":
        lines = self.lines._replace(first=way.first, last=way.last)
        return Mark(way.context, self.reference._replace(path=way.path), lines)


def marks_of(text: str, references: Iterable[Reference]) -> list[Mark]:
    marks: list[Mark] = []
    for reference in (each for each in references if each.ranges):
        around = (
            text[max(0, reference.start - _CONTEXT) : reference.start].rpartition("\n")[2].split()[-6:],
            text[reference.end : reference.end + _CONTEXT].partition("\n")[0].split()[:6],
        )
        words = " ".join(word for side in around for word in side if not re.search(r"[\d/]", word))
        context = zlib.crc32(nfc(words).encode(errors="replace"))
        marks += (Mark(context, reference, lines) for lines in reference.ranges)
    return marks


def pair_marks(old: Sequence[Mark], new: Sequence[Mark]) -> dict[int, int]:
    """For each new mark that nobody has touched, the index of its old self.

    Equal numbers are not proof: when L10 and L15 become L15 and L20, the L15 is new. So marks are first matched by the
    words around them, and by numbers alone only where nothing looks renumbered. In doubt a mark counts as new, which at
    worst leaves it where it is.
    """
    if _is_only_rewritten(old, new):
        return {at: at for at, mark in enumerate(new) if old[at].name == mark.name and _is_same_path(old[at], mark)}
    pairs: dict[int, int] = {}
    left_old, left_new = list(range(len(old))), list(range(len(new)))
    keys: tuple[Callable[[Mark], Hashable], ...] = (
        lambda mark: (mark.context, mark.name[0]),
        lambda mark: mark.name[0],
    )
    for key in keys:
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (indexes, marks) in enumerate(((left_old, old), (left_new, new))):
            for index in indexes:
                groups[key(marks[index])][side].append(index)
        left_old, left_new = [], []
        for olds, news in groups.values():
            found, unused_old, unused_new = _pair_group(old, new, olds, news)
            pairs |= {b: a for b, a in found.items() if _is_same_path(old[a], new[b])}
            left_old += unused_old
            left_new += unused_new
        left_old.sort()
        left_new.sort()
    return pairs


def pair_rewritten(old: Sequence[Mark], new: Sequence[Mark], rewrites: Mapping[Spelling, Spelling]) -> dict[int, int]:
    """The same, where knowlint has rewritten some since. The author may have put those back, so both are tried."""
    if not rewrites:
        return pair_marks(old, new)
    undone = [mark.spelled(rewrites.get(mark.spelling, mark.spelling)) for mark in new]
    return max(pair_marks(old, new), pair_marks(old, undone), key=len)


def _is_only_rewritten(old: Sequence[Mark], new: Sequence[Mark]) -> bool:
    """Whether the same words surround other anchors. One may then have taken the very path and numbers of another."""
    is_same_text = [mark.context for mark in old] == [mark.context for mark in new]
    return is_same_text and Counter(mark.name for mark in old) != Counter(mark.name for mark in new)


def _pair_group(
    old: Sequence[Mark], new: Sequence[Mark], olds: list[int], news: list[int]
) -> tuple[dict[int, int], list[int], list[int]]:
    """The pairs, and the marks of each side that may yet belong to some other place."""
    waiting = defaultdict(list)
    for index in reversed(olds):
        waiting[old[index].name].append(index)
    by_numbers = {index: waiting[new[index].name].pop() for index in news if waiting[new[index].name]}
    gone, come = (
        [index for left in waiting.values() for index in left],
        [index for index in news if index not in by_numbers],
    )
    if not gone or not come:
        return by_numbers, gone, come
    if len(olds) == len(news):
        return {b: a for a, b in zip(olds, news, strict=True) if old[a].name == new[b].name}, [], []
    # Whatever was renumbered, those above the first difference and below the last are as they were.
    same = dict(_equal_run(old, new, olds, news)) | dict(_equal_run(old, new, olds[::-1], news[::-1]))
    return same, [], []


def _equal_run(old: Sequence[Mark], new: Sequence[Mark], olds: list[int], news: list[int]) -> Iterable[tuple[int, int]]:
    for a, b in zip(olds, news, strict=False):
        if old[a].name != new[b].name:
            return
        yield b, a


def _is_same_path(old: Mark, new: Mark) -> bool:
    """Whether one path is the other written in full, or from another folder."""
    one, other = ("/" + re.sub(r"^(?:\.{0,2}/)+", "", nfc(mark.reference.path)).lower() for mark in (old, new))
    return one.endswith(other) or other.endswith(one)
