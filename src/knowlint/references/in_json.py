"""References in the strings of JSON or JSONL. Works on the text, so a broken file still shows its references."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from knowlint.references.in_text import bare_path, marks, references_in_text
from knowlint.references.reference import Reference
from knowlint.text.json_file import STRING
from knowlint.text.source import line_around

_ESCAPES = {"n": "\n", "t": "\t", "r": "\n", "b": " ", "f": " "}


def references_in_json(text: str) -> Iterator[Reference]:
    line_end = 0
    for mark in marks(text):
        if mark < line_end:
            continue
        line_start, line_end = line_around(text, mark)
        for string in re.compile(STRING).finditer(text, line_start, line_end):
            if "#" in string[0] or ":" in string[0]:
                yield from _in_string(text, *string.span(), _outside_fences)


def paths_in_string(text: str, start: int, end: int) -> Iterator[Reference]:
    """The plain paths in a string, quotes included, that holds one or several joined by `,` or `;`."""
    return _in_string(text, start, end, _joined_paths)


def _joined_paths(value: str) -> Iterator[Reference]:
    for part in re.finditer(r"[^,;\s](?:[^,;]*[^,;\s])?", value):
        if reference := bare_path(value, *part.span()):
            yield reference


def _outside_fences(value: str) -> Iterator[Reference]:
    """A string may hold a whole Markdown note."""
    fences = [fence.end() for fence in re.finditer("```", value)]
    return (found for found in references_in_text(value) if bisect_right(fences, found.start) % 2 == 0)


def _in_string(text: str, start: int, end: int, find: Callable[[str], Iterable[Reference]]) -> Iterator[Reference]:
    value, offsets = _unescape(text, start + 1, end - 1)
    return (placed(found, offsets) for found in find(value))


def placed(found: Reference, offsets: Sequence[int]) -> Reference:
    """Move a reference that was found in a part of a file to its place there. `offsets` has that of each character."""
    ranges = tuple(lines._replace(start=offsets[lines.start], end=offsets[lines.end]) for lines in found.ranges)
    places = offsets[found.start], offsets[found.path_end], offsets[found.end]
    label = (offsets[found.label[0]], offsets[found.label[1]]) if found.label else None
    return found._replace(start=places[0], path_end=places[1], end=places[2], ranges=ranges, label=label)


def _unescape(text: str, start: int, end: int) -> tuple[str, list[int] | range]:
    """A string's value, and the offset in `text` of each of its characters and of its end."""
    if text.find("\\", start, end) < 0:
        return text[start:end], range(start, end + 1)
    parts: list[str] = []
    offsets: list[int] = []
    for escape in re.compile(r"\\(?:u([0-9A-Fa-f]{4})|(.))").finditer(text, start, end):
        char = chr(int(escape[1], 16)) if escape[1] else _ESCAPES.get(escape[2], escape[2])
        parts += text[start : escape.start()], "\ufffd" if "\ud800" <= char <= "\udfff" else char
        offsets += range(start, escape.start() + 1)
        start = escape.end()
    return "".join([*parts, text[start:end]]), [*offsets, *range(start, end + 1)]
