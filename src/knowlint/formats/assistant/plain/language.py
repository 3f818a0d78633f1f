"""What the grammar needs to know of a language."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from knowlint.formats.assistant.plain.request import Addition
from knowlint.formats.assistant.plain.when import CASELESS, When


class Verb(Enum):
    """The verbs of a request, by what they may mean."""

    CHANGE = auto()
    LATER = auto()
    EARLIER = auto()
    SET = auto()
    """"Set" or "make": a change if there is such a rule, and else a new one."""
    TELL = auto()
    """"Remind me": a new rule, unless a word such as "instead" points at one that exists."""
    ADD = auto()
    DELETE = auto()
    DROP = auto()
    """"Cancel" and its like, which are as often said of other things."""
    PAUSE = auto()
    RESUME = auto()
    KEEP = auto()
    NEGATED = auto()
    NONE = auto()


class Sort(Enum):
    """What a phrase of a clause is."""

    CLOCK = auto()
    DAYS = auto()
    DURATION = auto()
    NOUN = auto()
    """A word such as "reminder"."""
    PRONOUN = auto()
    QUIET = auto()
    """A word for the user's silence."""
    PART = auto()
    """"Time" or "days", as a part of a rule."""
    ONLY = auto()
    ALSO = auto()
    INSTEAD = auto()
    HENCEFORTH = auto()
    AGAIN = auto()
    FOR_NOW = auto()
    NOT = auto()
    LATER = auto()
    EARLIER = auto()
    FILLER = auto()
    WORD = auto()


class Phrase(NamedTuple):
    sort: Sort
    text: str
    role: str = ""
    """What the word beside a time makes of it: `old`, `new`, `only`, `also`, `drop`, or `at` if it says no more."""
    core: str = ""
    """The time without that word."""


class Clause(NamedTuple):
    text: str
    is_remark: bool = False
    """It only tells why, or calls the assistant by name."""


class Language(NamedTuple):
    """The words of one language, and the functions that read its sentences."""

    clauses: Callable[[str], list[Clause]]
    verb: Callable[[str], tuple[Verb, str]]
    """Gives a clause's verb, and the rest of it."""
    lexicon: Sequence[tuple[Sort, str]]
    """The first pattern that fits wins. That of a time has the group `core`, and one for each role."""
    addition: Callable[[str], Addition | None]
    read_when: Callable[[str], When]
    read_time: Callable[[Phrase], When]
    seconds_in: Callable[[str], int]
    refuse: Callable[[str], None]
    """Raises if a sentence that was not understood still seems to ask for something of a rule."""
    one_time: str
    """A pattern for a date, or another limit that no rule can hold."""
    doubt: str
    """A pattern for what makes a remark more than one: a condition, second thoughts or hearsay."""
    day: str
    """A pattern for any mention of weekdays."""

    def phrases(self, text: str) -> Iterator[Phrase]:
        at = 0
        while word := re.compile(r"[^\s,:\"]+").search(text, at):
            found = ((sort, re.compile(pattern, CASELESS).match(text, word.start())) for sort, pattern in self.lexicon)
            sort, match = next(((sort, match) for sort, match in found if match and match[0]), (Sort.WORD, word))
            groups = {name.rstrip("_"): value for name, value in match.groupdict().items() if value}
            role = next((name for name in ("drop", "old", "only", "also", "new", "at") if name in groups), "")
            yield Phrase(sort, match[0], role, groups.get("core", ""))
            at = match.end()
