"""Merging the lines of a note that git could not: anchors that both sides renumbered, and entries that both added."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from knowlint.anchors.follow.diff import paired
from knowlint.anchors.reference import Reference
from knowlint.engine.document import Document
from knowlint.engine.facts import references_in
from knowlint.engine.merge import Merged, Versions
from knowlint.engine.merge.markers import lines_of

IsMechanical = Callable[[int, Reference, Reference], bool]
"""Whether a side (1 ours, 2 theirs) changed an anchor of the base only to keep it on the same lines."""


class _Line(NamedTuple):
    words: tuple[str, ...]
    """The text between its anchors."""
    anchors: tuple[tuple[str, Reference], ...]

    @property
    def text(self) -> str:
        return (
            "".join(word + anchor for word, (anchor, _) in zip(self.words, self.anchors, strict=False)) + self.words[-1]
        )


class _Edit(NamedTuple):
    """One side's replacement for the base's lines from `start` up to `end`."""

    start: int
    end: int
    lines: list[_Line]


class _ConflictError(Exception):
    pass


def merge_note(versions: Versions, is_mechanical: IsMechanical, *, has_entries: bool) -> Merged | None:
    """With `has_entries`, what both sides add at one place is kept, ours first."""
    if any(each.encoding_fault or each.conflicts for each in versions):
        return None
    try:
        text = "".join(_NoteMerge(versions, is_mechanical, has_entries).lines())
    except _ConflictError:
        return None
    return Merged(text, text)


class _NoteMerge:
    def __init__(self, versions: Versions, is_mechanical: IsMechanical, has_entries: bool) -> None:
        self._base, *sides = map(_split, versions)
        self._is_mechanical, self._has_entries = is_mechanical, has_entries
        self._sides = dict(enumerate(sides, 1))
        self._same = {number: dict(_pair(self._base, lines)) for number, lines in self._sides.items()}

    def lines(self) -> Iterator[str]:
        edits = sorted(((edit, side) for side in (1, 2) for edit in self._edits(side)), key=lambda each: each[0][:2])
        done = 0
        while edits:
            edit, side = edits.pop(0)
            yield from map(self._kept, range(done, edit.start))
            if edits and _collide(edit, edits[0][0]):
                other, _ = edits.pop(0)
                if edits and (_collide(edit, edits[0][0]) or _collide(other, edits[0][0])):
                    raise _ConflictError
                yield from self._both(*((edit, other) if side == 1 else (other, edit)))
                done = max(edit.end, other.end)
            else:
                self._check_overwritten(edit, 3 - side)
                yield from (line.text for line in edit.lines)
                done = edit.end
        yield from map(self._kept, range(done, len(self._base)))

    def _edits(self, side: int) -> Iterator[_Edit]:
        lines, a, b = self._sides[side], 0, 0
        for next_a, next_b in [*self._same[side].items(), (len(self._base), len(lines))]:
            if (a, b) != (next_a, next_b):
                yield _Edit(a, next_a, lines[b:next_b])
            a, b = next_a + 1, next_b + 1

    def _kept(self, at: int) -> str:
        """A line whose words nobody changed."""
        base, ours, theirs = self._base[at], *(self._sides[side][self._same[side][at]] for side in (1, 2))
        anchors = (self._anchor(*versions) for versions in zip(base.anchors, ours.anchors, theirs.anchors, strict=True))
        return base._replace(anchors=tuple(anchors)).text

    def _anchor(
        self, base: tuple[str, Reference], ours: tuple[str, Reference], theirs: tuple[str, Reference]
    ) -> tuple[str, Reference]:
        """Either side's numbers will do where both only followed the code: history says what they meant."""
        if theirs[0] in (base[0], ours[0]):
            return ours
        if ours[0] == base[0]:
            return theirs
        if self._is_mechanical(2, base[1], theirs[1]):
            return ours
        if self._is_mechanical(1, base[1], ours[1]):
            return theirs
        raise _ConflictError

    def _check_overwritten(self, edit: _Edit, side: int) -> None:
        """A rewording may overwrite the other side's renumbering, but not its correction."""
        for at in range(edit.start, edit.end):
            for base, other in zip(
                self._base[at].anchors, self._sides[side][self._same[side][at]].anchors, strict=True
            ):
                if base[0] != other[0] and not self._is_mechanical(side, base[1], other[1]):
                    raise _ConflictError

    def _both(self, ours: _Edit, theirs: _Edit) -> list[str]:
        mine, other = ([line.text for line in edit.lines] for edit in (ours, theirs))
        if ours[:2] == theirs[:2] and mine == other:
            return mine
        if not self._has_entries or (ours.start < ours.end and theirs.start < theirs.end):
            raise _ConflictError
        known = {entry.strip() for entry in _entries(mine)}
        return mine + [entry for entry in _entries(other) if entry.strip() not in known]


def _collide(first: _Edit, second: _Edit) -> bool:
    """For two edits in order. Edits of neighbouring lines do not, unlike in git."""
    return second.start < first.end or (first.start == first.end == second.start == second.end)


def _pair(base: list[_Line], side: list[_Line]) -> list[tuple[int, int]]:
    # In a list of bare anchors all lines have the same words, so the names of the files tell them apart first.
    def key(line: _Line, with_names: bool) -> str:
        return "\0".join([*line.words, *(each.path.rpartition("/")[2] for _, each in line.anchors if with_names)])

    pairs, a, b = [], 0, 0
    for next_a, next_b in [
        *paired([key(line, True) for line in base], [key(line, True) for line in side]),
        (len(base), len(side)),
    ]:
        between = paired([key(line, False) for line in base[a:next_a]], [key(line, False) for line in side[b:next_b]])
        pairs += [*((a + i, b + j) for i, j in between), (next_a, next_b)]
        a, b = next_a + 1, next_b + 1
    return pairs[:-1]


def _split(document: Document) -> list[_Line]:
    anchors = [each for each in references_in(document) if each.ranges][::-1]
    texts, lines = lines_of(document.text), []
    for text, start in zip(texts, accumulate(map(len, texts), initial=0), strict=False):
        words, found, done = [], [], 0
        while anchors and anchors[-1].end < start + len(text):
            anchor = anchors.pop()
            # A link's text often repeats the numbers, and changes with them.
            first = (
                anchor.label[0]
                if anchor.label and re.search(r"\d", document.text[slice(*anchor.label)])
                else anchor.start
            ) - start
            if first >= done:
                words.append(text[done:first])
                found.append((text[first : anchor.end - start], anchor))
                done = anchor.end - start
        lines.append(_Line((*words, text[done:]), tuple(found)))
    return lines


def _entries(lines: list[str]) -> list[str]:
    """A heading with all that follows it, or else an item of a list with its continuation."""
    entries: list[str] = []
    for line in lines:
        is_in_section = bool(entries) and entries[-1].lstrip().startswith("#")
        starts = line.startswith("#") or (not is_in_section and re.match(r"[-*+] |\d+\. |<remember", line))
        if not entries or (starts and entries[-1].strip()):
            entries.append("")
        entries[-1] += line
    return entries
