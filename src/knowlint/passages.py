"""Passages, the unit of search, and the readers that split a file into them unless its format has its own."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from knowlint.model.document import Document, Syntax
from knowlint.references.in_text import references_in_text
from knowlint.references.reference import Form
from knowlint.text.parsed import Extent
from knowlint.text.sections import MAX_TOKENS, Section, plain_sections, sections
from knowlint.text.source import nfc
from knowlint.text.times import instant
from knowlint.text.values import Pointer, get_text
from knowlint.tree.paths import name_of


class Passage(NamedTuple):
    """A section or a record that can be found and returned on its own."""

    kind: str
    text: str
    extent: Extent
    """Where it is in its file."""
    id: str = ""
    """Without one, it goes by its place."""
    about: str = ""
    """More words to find it by, such as its headings and tags."""
    ts: float | None = None
    half_life: float | None = None
    """In days."""
    expires: float | None = None
    """When it stops being valid, in seconds since the epoch, as `ts` is."""
    confidence: float | None = None
    speaker: str = ""
    thread: str = ""
    """Passages in a row that share one explain each other: the turns of a conversation, or the parts of an import."""
    roles: tuple[str, ...] = ()
    anchors: tuple[str, ...] = ()
    """Its evidence, as written."""
    source: dict[str, Any] | None = None
    """Where it came from, if it was brought in from elsewhere."""
    cites: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    refutes: tuple[str, ...] = ()
    """These three hold ids."""


Reader = Callable[[Document], Iterable[Passage]]
"""A format's `passages` module has `READERS`, which maps the names of its kinds of file to these."""

EVENT_HALF_LIFE = 14


def read_any(document: Document, kind: str = "note") -> Iterator[Passage]:
    syntax = document.kind.syntax
    if syntax is Syntax.MARKDOWN:
        return read_note(document, kind)
    if syntax is Syntax.JSONL:
        return (read_record(document, pointer, kind, record) for pointer, record in document.records())
    return (_of_section(document, section, kind) for section in plain_sections(document.text))


def read_note(document: Document, kind: str = "note", parts: Iterable[Section] | None = None) -> Iterator[Passage]:
    """A Markdown file by its sections, or else by `parts`."""
    fields = _frontmatter(document)
    about = " ".join(strings([fields.get(key) for key in ("title", "name", "description", "tags", "aliases")]))
    ts = next(filter(None, (instant(get_text(fields, key)) for key in ("updated", "date", "created"))), None)
    body = list(sections(document.markdown) if parts is None else parts)
    for section in body or plain_sections(document.text[: document.markdown.body]):
        passage = _of_section(document, section, kind)
        yield passage._replace(about=f"{passage.about} {about[: 2 * MAX_TOKENS]}", ts=ts)


def read_record(document: Document, pointer: Pointer, kind: str, content: object, **fields: Any) -> Passage:
    """The record at `pointer`, with the strings in `content` as its text."""
    text = "\n".join(strings(content))
    return Passage(kind, text, document.parsed.locate(pointer).value, **{"anchors": _anchors_in(text), **fields})


def confidence_of(record: object) -> float | None:
    """A record's `confidence`, if it has one from 0 to 1."""
    value = record.get("confidence") if isinstance(record, dict) else None
    return value if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 1 else None


def strings(value: object) -> Iterator[str]:
    """Every string in a value that says something, in order."""
    if isinstance(value, str) and value.strip():
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from strings(member)


def _of_section(document: Document, section: Section, kind: str) -> Passage:
    text = nfc(document.text[section.start : section.end])
    about = " ".join([name_of(document.path).rpartition(".")[0], *section.titles])
    prose = "".join(text.split("```")[::2])
    return Passage(kind, text, (section.start, section.end), about=about, anchors=_anchors_in(prose))


def _anchors_in(text: str) -> tuple[str, ...]:
    found = (text[each.start : each.end] for each in references_in_text(text) if each.form is Form.ANCHOR)
    return tuple(dict.fromkeys(found))


def _frontmatter(document: Document) -> dict[str, Any]:
    if not document.markdown.body:
        return {}
    from knowlint.text.frontmatter_block import Frontmatter

    return Frontmatter(document.text, is_forgiving=True).value or {}
