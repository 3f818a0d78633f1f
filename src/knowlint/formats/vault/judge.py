"""The judge: which notes have earned a move, and what a person might tidy. It changes nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from knowlint.formats.vault.duplicates import duplicates
from knowlint.formats.vault.notes import Note
from knowlint.formats.vault.results import Directive, Judgement, Recommendation

JUDGE = "knowlint"

_READS_TO_MOVE = {3: 5, 4: 10}
_CONFIDENCE_TO_DERIVE = 0.7
_LEAST_CONFIDENCE_OF_ACTION = 0.5


class _Rank(NamedTuple):
    """What ranks a note that is due to move, the weightiest first."""

    reads: int
    shared_tags: int
    inbound_links: int
    confidence: float

    def __str__(self) -> str:
        return (
            f"accessed {self.reads} times, tags shared with layer 2: {self.shared_tags}, "
            f"inbound links: {self.inbound_links}, confidence: {self.confidence}"
        )


def judge(notes: Collection[Note], inbound: Mapping[str, int], now: datetime) -> Judgement:
    return Judgement(_directives(notes, inbound, now), [*_expired(notes, now), *_merges(notes)])


def has_earned_move(note: Note, now: datetime) -> bool:
    """Whether the note is due to move one layer inward. One that has expired never is."""
    if note.has_expired(now):
        return False
    if note.layer not in _READS_TO_MOVE or note.fields.accessed_count < _READS_TO_MOVE[note.layer]:
        return False
    return note.layer == 4 or confidence_of_move(note) >= _CONFIDENCE_TO_DERIVE


def lacks_confidence(note: Note, layer: int) -> bool:
    """Whether a move would take a note from layer 3 to 2 without the `confidence` that this calls for."""
    return (note.layer, layer) == (3, 2) and note.fields.confidence is None


def confidence_of_move(note: Note) -> float:
    return max(note.fields.confidence or 0, _LEAST_CONFIDENCE_OF_ACTION if note.layer == 4 else 0)


def _directives(notes: Collection[Note], inbound: Mapping[str, int], now: datetime) -> list[Directive]:
    derived = defaultdict[str, set[str]](set)
    for note in notes:
        if note.layer == 2:
            derived[note.vault] |= note.fields.tags

    def merit(note: Note) -> _Rank:
        shared = len(note.fields.tags & derived[note.vault])
        return _Rank(note.fields.accessed_count, shared, inbound.get(note.path, 0), confidence_of_move(note))

    return [
        Directive(
            note.path, note.layer, note.layer - 1, str(merit(note)), confidence_of_move(note), now.isoformat(), JUDGE
        )
        for note in sorted((note for note in notes if has_earned_move(note, now)), key=merit, reverse=True)
    ]


def _expired(notes: Collection[Note], now: datetime) -> Iterator[Recommendation]:
    for note in notes:
        if note.has_expired(now):
            yield Recommendation("delete", note.path, None, f"expired on {note.fields.expires}")


def _merges(notes: Collection[Note]) -> Iterator[Recommendation]:
    for copy, original in sorted(duplicates(notes), key=lambda pair: pair[0].path):
        if copy.layer != 1:
            reason = f'same tags and a similar title: "{copy.fields.title}" and "{original.fields.title}"'
            yield Recommendation("merge", copy.path, original.path, reason)
