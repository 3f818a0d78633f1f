"""From a note or a log to the parts that become items, each with its kind and the time that the text gives it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from knowlint.formats.memory_items.classify import LOG_NAME, classified
from knowlint.formats.memory_items.items import Item
from knowlint.model.document import Document, Syntax
from knowlint.text.dates import Written, times_in, without_times
from knowlint.text.frontmatter_block import Frontmatter
from knowlint.text.markdown import Regions
from knowlint.text.parsed import Extent
from knowlint.text.secrets import find_secrets
from knowlint.text.sections import Section, plain_sections, sections
from knowlint.text.source import nfc
from knowlint.text.values import get_text
from knowlint.tree.paths import name_of

_KEY_HEADER = 200
"""How far before a secret the words that give it away may be."""
_START_OF_LINE = 100

_BULLET = re.compile(r"([ \t]*)(?:[-*+]|\d{1,3}[.)])[ \xa0]+(?:\[([^]\n])\][ \xa0]+)?")
_STATUSES = {" ": "todo", "\xa0": "todo", "x": "done", "X": "done", "/": "doing", "~": "doing"}
_DECISIONS = re.compile(
    r"(?i)(?:(?:key|final|main|our|design|architecture)[ _-])?decisions?(?:[ _-](?:made|log|taken))?"
    r"|(?:what we )?(?:decided|agreed)"
    r"|(?:주요 ?|최종 ?)?(?:결정|의사 ?결정|의결|합의)(?: ?(?:사항|내용)|된 ?(?:것|사항))?"
)
_NUMBERED_DECISION = re.compile(r"DEC-\d")
_TASKS = re.compile(r"(?i)to[ -]?dos?|action items?|next steps?|tasks|할 ?일|액션 ?아이템|후속 ?조치")
_LABELLED = re.compile(r"(?i)\**(?:(?P<decision>decision|decided|결정(?: ?사항)?)|to-?do|할 ?일)\**:\** +(?=\S)")
_NOTHING = re.compile(r"(?i)none(?: yet)?|nothing|n/?a|tbd|(?:해당 ?(?:사항)? ?)?없(?:음|다|습니다)|미정")
_SHORT_DATE = re.compile(r"(?<![^/])(?=\d{6}[ _-][^/]*[가-힣])")
"""Where a Korean file's name starts as in `250306_회의록.md`."""
_DATE_LINE = re.compile(r"(?im)^[-*>| \t]*(?:date|when|held|날짜|일시|일자|작성일)\W{1,6}(.{1,80})")


class Part(NamedTuple):
    """A passage that becomes one item."""

    extent: Extent
    fields: Item
    whole: str
    """The section that it is, or is cut from."""


class Prose:
    """Cuts one text into parts. A time comes from the line, the headings, the frontmatter or the file's name."""

    def __init__(self, document: Document, today: str) -> None:
        self._document, self._text, self._today = document, document.text, today
        self._is_markdown = document.kind.syntax is Syntax.MARKDOWN
        self._is_log = bool(LOG_NAME.search(name_of(document.path)))
        self._fenced = document.markdown.fenced if self._is_markdown else Regions()
        self._headings = document.markdown.headings if self._is_markdown else Regions()
        fields = Frontmatter(self._text).value if self._is_markdown else {}
        stated = (get_text(fields, key) for key in ("date", "created", "created_at", "updated"))
        self._last_date = ""
        """The last that the text has given, for one that has no year."""
        self._of_file = self._first_date([*stated, date_in_path(document.path)])
        self._of_line = ""

    def parts(self) -> Iterator[Part]:
        text, stated = self._text, dict[tuple[str, ...], str]()
        secrets = [(secret.start, secret.end) for secret in find_secrets(text)]
        found = list(sections(self._document.markdown)) if self._is_markdown else []
        for section in _keeping_whole(found or list(plain_sections(text)), secrets):
            whole, titles = text[section.start : section.end], section.titles
            # A line such as "Date: ..." holds for its section and those under that.
            if day := self._first_date(_DATE_LINE.findall(whole)):
                stated[titles] = day
            above = (
                each for depth in range(len(titles), 0, -1) for each in (stated.get(titles[:depth]), titles[depth - 1])
            )
            time = self._first_date([*filter(None, above), stated.get((), "")]) or self._of_file
            pieces = list(self._pieces(section, time))
            if sum(len(find_secrets(fields["text"])) for _, fields in pieces) < len(find_secrets(whole)):
                pieces = [self._rest(section, section.start, section.end, time)]
            under = {"section": " > ".join(titles)} if titles else {}
            yield from (Part(extent, fields | under, whole) for extent, fields in pieces)

    def _pieces(self, section: Section, time: str) -> Iterator[tuple[Extent, Item]]:
        """Take out each line that is an item by itself. What is between them stays together."""
        text, done = self._text, section.start
        heading = of_section = self._topic(section.titles)
        for start, end in self._entries(section):
            if not _BULLET.match(text, start):  # A line such as "**Decisions**" heads the list right after it.
                heading = _kind_under(text[start:end]) or of_section
            if fields := self._entry(text[start:end], heading, time):
                yield from self._between(section, done, start, time)
                yield (start, end), fields
                done = end
        if done == section.start:
            yield self._rest(section, done, section.end, time)
        else:
            yield from self._between(section, done, section.end, time)

    def _entries(self, section: Section) -> Iterator[Extent]:
        """Cut a section into lines, each with those that continue it. Headings and fenced code are left out."""
        starts, depth, is_stamped = list[int](), -1, False
        for line in re.compile(r"(?m)^([ \t]*)\S.*").finditer(self._text, section.start, section.end):
            bullet, indent = _BULLET.match(line[0]), len(line[1])
            has_stamp = bool(self._stamp(line[0][bullet.end() if bullet else 0 :]))
            if self._is_log:  # What has no time after a line that has one, such as a trace, belongs to that.
                is_new = has_stamp or not (is_stamped or indent)
            else:
                is_new = indent <= depth or depth < 0 or bool(bullet and bullet[2] in _STATUSES)
            if is_new or not starts:
                starts.append(line.start())
                depth, is_stamped = indent, has_stamp
        for start, end in pairwise([*starts, section.end]):
            if not self._fenced.around(start) and not self._headings.around(start):
                yield start, start + len(self._text[start:end].rstrip())

    def _entry(self, written: str, heading: str, time: str) -> Item | None:
        """Return the item that a line is by itself, if it is one."""
        bullet = _BULLET.match(written)
        is_box = bool(bullet and bullet[2] in _STATUSES)
        text = written[bullet.end() if bullet and (is_box or not bullet[2]) else 0 :].strip()
        stamp = self._stamp(text)
        if stamp and (stamp.month or time or self._is_log):
            time = self._of_line = stamp.iso(time or self._of_line or self._today, self._today)
        elif self._is_log:
            time = self._of_line or time
        else:
            stamp = None
        fields = {"text": text} | ({"ts": time} if time else {})
        if self._is_log:
            return fields | {"kind": "event", "topic": "log"}
        if bullet and is_box:
            return fields | {"kind": "task", "status": _STATUSES[bullet[2]]}
        label = _LABELLED.match(text)
        if _NOTHING.fullmatch(_words(text[label.end() if label else 0 :])):
            return None
        if label:
            return fields | ({"kind": "decision"} if label["decision"] else {"kind": "task", "status": "todo"})
        if bullet and heading:
            return fields | {"kind": heading} | ({"status": "todo"} if heading == "task" else {})
        return (
            fields | ({"kind": "decision"} if heading == "decision" else {"kind": "event", "topic": "log"})
            if stamp
            else None
        )

    def _between(self, section: Section, start: int, end: int, time: str) -> Iterator[tuple[Extent, Item]]:
        """Give the text between two entries, unless it is only headings, or the label of a list."""
        text = self._text[start:end]
        lines = [line for line in text.split("\n") if re.search(r"\w", line) and not line.startswith("#")]
        is_label = len(lines) == 1 and (lines[0].rstrip("* ").endswith(":") or _kind_under(lines[0]))
        if lines and not is_label and not (len(lines) == 1 and _DATE_LINE.match(lines[0])):
            yield self._rest(section, end - len(text.lstrip()), start + len(text.rstrip()), time)

    def _rest(self, section: Section, start: int, end: int, time: str) -> tuple[Extent, Item]:
        text, titles = self._text[start:end], section.titles
        fields = classified(text, " ".join([name_of(self._document.path), *titles]))
        is_decision = bool(titles) and (
            _DECISIONS.fullmatch(_words(titles[-1])) or _NUMBERED_DECISION.match(titles[-1])
        )
        if is_decision and (start, end) == section[:2] and not _NOTHING.fullmatch(_words(text.split("\n")[-1])):
            fields = {"kind": "decision"}
        return (start, end), fields | {"text": text} | ({"ts": time} if time else {})

    def _topic(self, titles: tuple[str, ...]) -> str:
        """The kind that the nearest heading, dates aside, or else the file's name gives to the items of a list."""
        names = (_words(each) for each in (*reversed(titles), name_of(self._document.path).partition(".")[0]))
        return _kind_under(next(filter(None, names), ""))

    def _stamp(self, line: str) -> Written | None:
        """The time at which a line starts. In a log file, its level or its address may come first."""
        first = next(iter(times_in(line[:_START_OF_LINE])), None)
        if not first or (first.year and first.iso()[:10] > self._today):
            return None
        if not re.search(r"\w", line[: first.start]):
            return None if re.match("[가-힣]", line[first.end : first.end + 1]) or line.startswith("|") else first
        return first if self._is_log and first.month and first.clock and not line[0].isspace() else None

    def _first_date(self, texts: list[str]) -> str:
        """A date that is still to come is a plan, and not when the text was written."""
        known = self._last_date or self._today
        dates = (each.iso(known, self._today) for text in texts for each in times_in(text) if each.month)
        found = next((each for each in dates if each[:10] <= self._today), "")
        self._last_date = found or self._last_date
        return found


def date_in_path(path: str) -> str:
    """The last date in a path, also where folders spell it. Empty if it has none."""
    return next((each.iso() for each in reversed(times_in(_SHORT_DATE.sub("20", nfc(path)))) if each.year), "")


def _kind_under(title: str) -> str:
    """The kind of the items in a list with this title. Empty if it does not tell."""
    name = _words(title[:_START_OF_LINE])
    return "decision" if _DECISIONS.fullmatch(name) else "task" if _TASKS.fullmatch(name) else ""


def _words(title: str) -> str:
    return re.sub(r"^[\W\d_]+|[\W\d_]+$", "", " ".join(without_times(nfc(title)).split()))


def _keeping_whole(parts: list[Section], secrets: list[Extent]) -> list[Section]:
    """Join the parts that a secret spans, since half of a private key would not be recognised."""
    joined: list[Section] = []
    for part in parts:
        if joined and any(start - _KEY_HEADER < part.start < end for start, end in secrets):
            joined[-1] = joined[-1]._replace(end=part.end)
        else:
            joined.append(part)
    return joined
