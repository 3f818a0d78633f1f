"""What the memory store's operations return."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from knowlint.formats.memory_items.items import Item
from knowlint.results import FileChange
from knowlint.tree.inputs import Skipped


class ItemDetails(NamedTuple):
    """One item, with its log and the ids of those that replace or contradict it."""

    item: Item
    path: str
    superseded_by: list[str]
    refuted_by: list[str]


class Quarantined(NamedTuple):
    path: str
    reasons: list[str]


class Written(NamedTuple):
    """What was added to the store or, in a dry run, would be."""

    items: list[Item]
    files: list[str]
    changes: Annotated[list[FileChange], "What happened to each of the files."]
    masked: Annotated[list[str], "The kinds of secret or personal data that were masked."]
    quarantined: Annotated[list[Quarantined], "What was held back and not stored."]
    known: Annotated[int, "How many imported items the store already had."] = 0
    skipped: Sequence[Skipped] = ()
