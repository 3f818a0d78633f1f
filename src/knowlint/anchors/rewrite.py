"""Pointing a reference somewhere else, in its author's own spelling."""

import json
import re
from collections.abc import Sequence

from knowlint.anchors.reference import Form, Lines, Reference
from knowlint.anchors.spelling import spell_link
from knowlint.text.source import Splice, nfc
from knowlint.tree.paths import name_of

LineRange = tuple[int, int | None]


def repath(text: str, reference: Reference, extra: int, path: str, *, in_json: bool) -> list[Splice]:
    """Edits that give the reference another path. `extra` is how much of its lead belongs to the old one."""
    start = reference.start - extra
    written = text[start : reference.path_end]
    new = path + "/" * (reference.path.endswith("/") and not path.endswith("/"))
    if (reference.form is Form.LINK and text[start - 1] != "<") or "%20" in written:
        new = spell_link(new)
    elif reference.form is Form.LINK:
        new = new.replace("%", "%25").replace("#", "%23")
    if written.startswith("file://"):
        new = "file://" + new.lstrip("/")
    elif "/" not in written and re.search(r"\\\\" if in_json else r"\\\w", written):
        new = new.replace("/", "\\")
    if in_json:
        new = json.dumps(new, ensure_ascii="\\u" in written)[1:-1].replace("/", "\\/" if "\\/" in written else "/")
    return [Splice(start, reference.path_end, new), *_relabel_path(text, reference, path)]


def renumber(text: str, reference: Reference, ranges: Sequence[LineRange]) -> list[Splice]:
    """Edits that give the reference other lines, one range for each that it has."""
    splices = []
    for lines, new in zip(reference.ranges, ranges, strict=True):
        if new != (lines.first, lines.last):
            splices.append(Splice(lines.start, lines.end, _spell_range(text[lines.start : lines.end], new)))
            splices += _relabel_lines(text, reference, lines, new)
    return splices


def _spell_range(written: str, new: LineRange) -> str:
    first, last = new
    match = re.fullmatch(r"(L?)\d+([C:]\d+)?(?:(\\u\w{4}| ?[^\w ] ?)(?:(L?)\d+(C\d+)?)?)?", written)
    letter, column, dash, end_letter, end_column = match.groups("") if match else ("",) * 5
    if last is None:
        return f"{letter}{first}{column}{dash}"
    if last == first and not dash:
        return f"{letter}{first}{column}"
    if not dash:
        return f"{letter}{first}-{letter}{last}"
    return f"{letter}{first}{column}{dash}{end_letter}{last}{end_column}"


def _relabel_lines(text: str, reference: Reference, lines: Lines, new: LineRange) -> list[Splice]:
    if not reference.label:
        return []
    end = rf"(?: ?[-–—~] ?L?{lines.last}){'?' if lines.last == lines.first else ''}" if lines.last else ""
    pattern = re.compile(rf"(?:(?<=[:#])L?|\bL|(?<=[Ll]ine )|(?<=[Ll]ines )){lines.first}{end}(?![\d–-])")
    return [Splice(*match.span(), _spell_range(match[0], new)) for match in pattern.finditer(text, *reference.label)]


def _relabel_path(text: str, reference: Reference, path: str) -> list[Splice]:
    """A link's text follows if it is the path or the file's name, with or without lines and backticks."""
    match = reference.label and re.compile(r"!?\[`?([^`#]+?)(?:[:#]L?\d[^`]*)?`?$").match(text, *reference.label)
    if not match:
        return []
    old = nfc(reference.path)
    for was, now in ((name_of(old), name_of(path)), (old, path), (old.lstrip("./"), path.lstrip("./"))):
        if nfc(match[1]) == was:
            return [Splice(*match.span(1), now)] if was != now else []
    return []
