"""Three-way merges that understand a file's records."""

from collections.abc import Callable
from typing import NamedTuple

from knowlint.engine.document import Document


class Versions(NamedTuple):
    base: Document
    ours: Document
    theirs: Document


class Merged(NamedTuple):
    """The merge twice over, with each true conflict settled our way and theirs. With none, the two are the same."""

    ours: str
    theirs: str


Merger = Callable[[Versions], Merged | None]
"""None leaves the file to git's merge of lines."""
