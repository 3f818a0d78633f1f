"""Where a note's frontmatter is. Separate from parsing it, which most notes never need."""

import re
from typing import NamedTuple

_OPENING = re.compile(r"\s*+(?<![^\n])---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_FIELD = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[\"']?[\w.$-][\w .$-]*[\"']?:(?:\s|\Z)")


class Fences(NamedTuple):
    start: int
    end: int
    """`start` and `end` enclose the YAML."""
    body: int
    """Where the Markdown starts. 0 if the closing fence is missing."""


def find_fences(text: str) -> Fences | None:
    """None if the note has no frontmatter. A rule (`---`) above ordinary prose is not frontmatter."""
    opening = _OPENING.match(text)
    if not opening:
        return None
    start = opening.end()
    if closing := _CLOSING.search(text, start):
        is_yaml = ":" in text[start : closing.start()] or not text[start : closing.start()].strip()
        return Fences(start, closing.start(), closing.end()) if is_yaml else None
    return Fences(start, len(text), 0) if _FIELD.match(text, start) else None


def body_start(text: str) -> int:
    fences = find_fences(text)
    return fences.body if fences else 0
