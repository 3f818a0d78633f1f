"""From one input to drafts: a record each for JSON, and a section or a line each for text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from knowlint.formats.memory_items.additions import InvalidItemError
from knowlint.formats.memory_items.items import Item
from knowlint.formats.memory_items.prose import Prose
from knowlint.formats.memory_items.records import draft_of
from knowlint.model.config import Config
from knowlint.model.document import PLAIN_KINDS, Document, Syntax
from knowlint.references.evidence import spell_lines
from knowlint.references.spelling import spell_link
from knowlint.text.encoding import decode_input, is_binary
from knowlint.text.parsed import Extent
from knowlint.text.values import get_list
from knowlint.tree.inputs import Input, Skipped
from knowlint.tree.paths import name_of


class Draft(NamedTuple):
    """The fields of an item that is yet to be screened and stored."""

    fields: Item
    line: int
    is_record: bool
    whole: str = ""
    """The section that it is, or is cut from."""


def drafts(given: Input, kind: str | None, today: str) -> Iterator[Draft | Skipped]:
    source, fault = decode_input(given.data)
    if not fault:
        given = given._replace(data=source.text.encode())
    document = _document(given, is_text=not fault)
    if is_binary(given.data):
        yield Skipped(given.name, "it is binary")
    elif document.kind.syntax is Syntax.JSONL and document.encoding_fault:
        yield from _without_bad_bytes(given, kind)
    elif document.encoding_fault:
        yield Skipped(given.name, document.encoding_fault.message)
    elif document.kind.syntax in (Syntax.JSON, Syntax.JSONL):
        yield from _records(given, document, kind)
    elif not document.text.strip():
        yield Skipped(given.name, "it is empty")
    else:
        yield from _prose(given, document, kind, today)


def _document(given: Input, *, is_text: bool) -> Document:
    data, syntax = given.data, Syntax.of(given.name)
    if is_text and ("html" in given.media_type or given.name.endswith((".html", ".htm"))):
        data, syntax = _page_as_markdown(data.decode()).encode(), Syntax.MARKDOWN
    elif syntax is Syntax.JSON or (syntax is Syntax.OPAQUE and _looks_like_json(data)):
        whole = Document(given.name, data, PLAIN_KINDS[Syntax.JSON], Config())
        is_lines = syntax is Syntax.OPAQUE or bool(re.search(rb"\}[ \r]*\n\{", data))
        syntax = Syntax.JSONL if is_lines and not whole.is_readable else Syntax.JSON
    elif syntax is Syntax.OPAQUE:
        # In code, a line that starts with # is a comment.
        syntax = Syntax.TEXT if given.is_file and "." in name_of(given.name) else Syntax.MARKDOWN
    return Document(given.name, data, PLAIN_KINDS[syntax], Config())


def _page_as_markdown(html: str) -> str:
    """The text of a web page, without its navigation, links and images."""
    from bs4 import BeautifulSoup
    from markdownify import MarkdownConverter

    page = BeautifulSoup(html, "html.parser")
    for hidden in page.find_all(["title", "template", "svg", "nav"]):
        hidden.extract()
    converter = MarkdownConverter(
        heading_style="atx", bullets="-", strip=["a", "img"], escape_asterisks=False, escape_underscores=False
    )
    try:
        return converter.convert_soup(page).strip()
    except RecursionError:  # Tags that are never closed nest without end.
        return page.get_text("\n", strip=True)


def _looks_like_json(data: bytes) -> bool:
    """It starts like JSON, or most of its first lines are records."""
    lines = data[:100_000].removeprefix(b"\xef\xbb\xbf").strip().split(b"\n")[:10]
    is_mostly = 2 * sum(line.startswith(b'{"') for line in lines) >= len(lines) and b"```" not in b"".join(lines)
    return is_mostly or bool(re.match(rb'\[?\s*\{\s*"', b"".join(lines)))


def _without_bad_bytes(given: Input, kind: str | None) -> Iterator[Draft | Skipped]:
    lines = given.data.split(b"\n")
    for index, line in enumerate(lines):
        if line.decode(errors="ignore").encode() != line:
            lines[index] = b""
            yield Skipped(given.name, "the line is not UTF-8", index + 1)
    yield from _records(given, Document(given.name, b"\n".join(lines), PLAIN_KINDS[Syntax.JSONL], Config()), kind)


def _records(given: Input, document: Document, kind: str | None) -> Iterator[Draft | Skipped]:
    for fault in document.parsed.faults:
        yield Skipped(given.name, fault.message, document.source.position(fault.start)[0])
    for start, _ in document.conflicts:
        yield Skipped(given.name, "a merge conflict marker", document.source.position(start)[0])
    records = document.records()
    if document.kind.syntax is Syntax.JSON and isinstance(document.value, list):
        records = [((index,), record) for index, record in enumerate(document.value)]
    for pointer, record in records:
        first, last = _lines(document, document.parsed.locate(pointer).value)
        try:
            yield Draft(_placed(draft_of(record, kind), given, first, last), first, is_record=True)
        except InvalidItemError as error:
            yield Skipped(given.name, str(error), first)


def _prose(given: Input, document: Document, kind: str | None, today: str) -> Iterator[Draft]:
    for extent, fields, whole in Prose(document, today).parts():
        if kind and kind != fields["kind"]:
            fields = {"kind": kind} | {key: fields[key] for key in ("text", "ts", "section") if key in fields}
        first, last = _lines(document, extent)
        yield Draft(_placed(fields, given, first, last), first, is_record=False, whole=whole)


def _lines(document: Document, extent: Extent) -> tuple[int, int]:
    return document.source.position(extent[0])[0], document.source.position(extent[1] - 1)[0]


def _placed(fields: Item, given: Input, first: int, last: int) -> Item:
    """Give an item its source and an anchor to its lines. One from another store already has both."""
    if "id" in fields:
        return fields
    source = {"type": "path" if given.is_file else "api", "ref": given.name} | fields.get("source", {})
    anchors = [given.name] if given.is_url else []
    if given.is_file:
        lines = "" if given.name.endswith((".html", ".htm")) else spell_lines((first, last))
        anchors = [spell_link(given.name) + lines]
    anchors += get_list(fields, "anchors")
    return fields | {"source": source} | ({"anchors": anchors} if anchors else {})
