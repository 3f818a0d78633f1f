"""The parts of a Markdown note that matter to references: code, links, quotes, comments and headings."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import pyromark

from knowlint.text.fences import body_start
from knowlint.text.parsed import Extent

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_WIKILINKS
_DESTINATION = re.compile(r"\s*(?:<([^<>\n]*)>|((?:[^\s()\\]|\\.|\((?:[^\s()]|\([^\s()]*\))*\))*+))")
_TAG = re.compile(r"""(?i)<(?:a|img|source|video|audio|iframe|embed)(?=\s)(?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+>""")
_ATTRIBUTE = re.compile(r"""\s([\w:.@-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))""")
_RAW_TEXT = re.compile(r"(?i)\s*<(?:script|style|textarea)\b")


class Link(NamedTuple):
    """Where a link is, and where its destination is written."""

    whole: Extent
    destination: Extent


class Regions(list[Extent]):
    """Extents in order of their start, none inside another."""

    def around(self, offset: int) -> Extent | None:
        """The region that holds an offset, if any."""
        index = bisect_right(self, offset, key=lambda extent: extent[0]) - 1
        return self[index] if index >= 0 and offset < self[index][1] else None

    def add(self, extent: Extent) -> None:
        if not self or extent[0] >= self[-1][1]:
            self.append(extent)


class Markdown:
    """A parsed Markdown note: the offsets of its code, links, quotes, comments and headings."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.body = body_start(text)
        self.fenced, self.indented, self.quotes = Regions(), Regions(), Regions()
        self.code_spans, self.comments, self.block_comments = Regions(), Regions(), Regions()
        self.wikilinks, self.headings, self.html_blocks = Regions(), Regions(), Regions()
        self.links: list[Link] = []
        """Inline links, images, link definitions, and the `href` and `src` of HTML's links and media."""

        elements = list(_elements(text[self.body :]))
        offsets = _character_offsets(text[self.body :], {byte for element in elements for byte in element[1:]})
        for kind, first, last in elements:
            self._add(kind, self.body + offsets[first], self.body + offsets[last])

    def in_code(self, offset: int) -> bool:
        return bool(self.fenced.around(offset) or self.indented.around(offset) or self.code_spans.around(offset))

    @cached_property
    def obsidian_comments(self) -> Regions:
        """What stands between two `%%` that are not in code."""
        marks = [
            each.start() for each in re.compile("%%").finditer(self.text, self.body) if not self.in_code(each.start())
        ]
        return Regions((start, end + 2) for start, end in zip(marks[::2], marks[1::2], strict=False))

    @cached_property
    def heading_texts(self) -> dict[int, str]:
        """The text of each heading as GitHub shows it, by its offset. Tags, images and destinations have none."""
        texts = dict(_heading_texts(body := self.text[self.body :]))
        return {self.body + offset: texts[byte] for byte, offset in _character_offsets(body, set(texts)).items()}

    def _add(self, kind: str, start: int, end: int) -> None:
        if kind == "link":
            self._add_link(start, end, _opening_parenthesis(self.text, start, end) + 1)
        elif kind == "definition":
            self._add_link(start, end, self.text.index("]:", start) + 2)
        elif kind in ("html_block", "html"):
            if kind == "html_block":
                self.html_blocks.add((start, end))
            for comment in re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL).finditer(self.text, start, end):
                self.comments.add(comment.span())
                if kind == "html_block":
                    self.block_comments.add(comment.span())
            if not _RAW_TEXT.match(self.text, start, end):
                self._add_html_links(start, end)
        else:
            getattr(self, kind).add((start, end))

    def _add_html_links(self, start: int, end: int) -> None:
        for tag in _TAG.finditer(self.text, start, end):
            for attribute in _ATTRIBUTE.finditer(self.text, *tag.span()):
                if attribute[1].lower() in ("href", "src") and not self.comments.around(tag.start()):
                    self.links.append(Link(tag.span(), attribute.span(attribute.lastindex or 0)))

    def _add_link(self, start: int, end: int, at: int) -> None:
        if match := _DESTINATION.match(self.text, at, end):
            self.links.append(Link((start, end), match.span(1 if match[1] is not None else 2)))


_COMMON_TAGS = ("TableCell", "Item", "Paragraph", "TableRow")
_SIMPLE_TAGS = {"BlockQuote": "quotes", "Heading": "headings"}


def _elements(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind, and the first and last byte offset, of each element that matters."""
    event: Any
    # The cost is by event, and bold text makes many that nothing here needs.
    for event, at in pyromark.events_with_range(text if "***" in text else text.replace("**", "++"), options=_OPTIONS):
        if "Text" in event or "End" in event or type(event) is str:
            continue
        if "Start" in event:
            kind = None if event["Start"] in _COMMON_TAGS else _kind_of(event["Start"])
        else:
            kind = "code_spans" if "Code" in event else "html" if "InlineHtml" in event else None
        if kind:
            yield kind, at["start"], at["end"]
    if "]:" in text:
        for definition in pyromark.reference_definitions(text, options=_OPTIONS).values():
            yield "definition", definition["span"]["start"], definition["span"]["end"]


def _heading_texts(text: str) -> Iterator[tuple[int, str]]:
    """The first byte offset and the text of each heading."""
    event: Any
    parts, images = list[str](), 0
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES | pyromark.Options.ENABLE_STRIKETHROUGH
    for event, at in pyromark.events_with_range(text, options=options):
        ((name, detail),) = event.items() if type(event) is dict else ((event, "\n"),)
        tag = next(iter(detail)) if type(detail) is dict else detail
        if name in ("Text", "Code", "SoftBreak", "HardBreak") and not images:
            parts.append(detail)
        elif name in ("Start", "End") and tag == "Image":
            images += 1 if name == "Start" else -1
        elif name == "Start" and tag == "Heading":
            parts = []
        elif name == "End" and tag == "Heading":
            yield at["start"], "".join(parts)


def _kind_of(tag: Any) -> str | None:
    if type(tag) is str:
        return "html_block" if tag == "HtmlBlock" else None
    ((name, detail),) = tag.items()
    if name == "CodeBlock":
        return "indented" if detail == "Indented" else "fenced"
    if name in ("Link", "Image"):
        link_type = detail["link_type"]
        return "link" if link_type == "Inline" else "wikilinks" if "WikiLink" in link_type else None
    return _SIMPLE_TAGS.get(name)


def _character_offsets(text: str, byte_offsets: set[int]) -> dict[int, int]:
    if text.isascii():
        return {offset: offset for offset in byte_offsets}
    data, offsets, last, characters = text.encode(), {}, 0, 0
    for offset in sorted(byte_offsets):
        characters += len(data[last:offset].decode())
        offsets[offset], last = characters, offset
    return offsets


def _opening_parenthesis(text: str, start: int, end: int) -> int:
    """The `(` after a link's text. Both the text, with an image in it, and the title may hold a `](` of their own."""
    title = re.compile(r"""\s(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*\)$""").search(text, start, end)
    at = text.rfind("](", start, title.start() if title else end)
    return (at if at >= 0 else text.rindex("](", start, end)) + 1
