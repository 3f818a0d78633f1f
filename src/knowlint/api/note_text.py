"""From a citation to what its reader is shown: the passage, its age, and what has become of the code."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, NamedTuple

from knowlint.api.transaction import Transaction
from knowlint.citations.model import By, Citation
from knowlint.engine.parents import parents_of
from knowlint.engine.workspace import ByContent
from knowlint.formats.registry import FORMATS
from knowlint.model.document import Document, Syntax
from knowlint.references.finding import references_of
from knowlint.text.secrets import mask
from knowlint.text.source import line_around

if TYPE_CHECKING:
    from knowlint.claims.cited_code import CitedCode, Versions
    from knowlint.code.comparison import Code

_LONG_BLOCK = 800
"""Of a drawn tree or a script with more characters, only the citing line is shown, as it is of any table."""
_MAX_CHARACTERS = 2000


class Note(NamedTuple):
    """A passage about some code."""

    path: Annotated[str, "The note that has the passage."]
    line: int
    text: str
    cites: Annotated[str, "The code that it is about, where that is now."]
    by: By
    written: Annotated[str | None, "The day of its commit. Null if it is not committed, or the clone cannot tell."]
    cited_code_changed: Annotated[bool, "Since it was written, comments and formatting aside."]
    stale: Annotated[list[str], "What in it no longer holds."]
    diff: Annotated[str | None, "That change, if it was asked for and the code is still there."] = None


class Quote(NamedTuple):
    """A passage with its citations of the code that was asked about. It takes no history to make."""

    path: str
    line: int
    text: str
    extent: tuple[int, int]
    citations: Sequence[Citation]
    """The nearest first."""


class _Block(NamedTuple):
    start: int
    end: int
    text: str = ""
    """What a record says. Empty for Markdown, which is shown as it is written."""


class NoteReader:
    """Reads the passages of one transaction. Secrets are masked."""

    def __init__(self, current: Transaction) -> None:
        self._current, self._workspace = current, current.workspace

    def quotes(self, citations: Sequence[Citation]) -> Iterator[Quote]:
        """Give each passage once, in the order of the citations. A note is read only when its turn comes."""
        by_note = defaultdict(list)
        for citation in citations:
            by_note[citation.note].append(citation)
        blocks: dict[Citation, _Block] = {}
        pending: dict[tuple[str, _Block], list[Citation]] = defaultdict(list)
        for citation in citations:
            note = citation.note
            for each in by_note.pop(note, ()):
                blocks[each] = self._block(each)
                pending[note, blocks[each]].append(each)
            if together := pending.pop((note, blocks[citation]), None):
                (start, end, said), source = blocks[citation], self._workspace.document(note).source
                text = mask(said or source.text[start:end])
                text = text if len(text) <= _MAX_CHARACTERS else text[:_MAX_CHARACTERS] + "…"
                yield Quote(note, source.position(start)[0], text, (start, end), together)

    def count(self, citations: Sequence[Citation]) -> int:
        """Count the passages that have these citations. Only a note with several of them is read."""
        per_note = Counter(each.note for each in citations)
        return len({(each.note, per_note[each.note] > 1 and self._block(each)) for each in citations})

    def note(self, quote: Quote, *, diff: bool = False) -> Note:
        """Date a passage and judge it."""
        from knowlint.claims.reading import Reading

        current, nearest = self._current, quote.citations[0]
        reading = Reading(self._workspace, quote.path, quote.extent, quote.text, ())
        stale = [current.redacted(mask(each)) for each in reading.stale((), lambda path: current.may("read", path))]
        written, change = self._history(quote) if parents_of(self._workspace) else (None, None)
        is_changed = bool(change) or (bool(stale) and any(each.is_gone or not each.path for each in quote.citations))
        shown = _diff(*change) if diff and change and change[1].data and current.may("read", change[1].path) else None
        return Note(
            quote.path, quote.line, quote.text, _spelled(nearest), nearest.by, written, is_changed, stale, shown
        )

    def _history(self, quote: Quote) -> "tuple[str | None, Versions | None]":
        from knowlint.claims.age import Ages
        from knowlint.claims.cited_code import CitedCode
        from knowlint.claims.repository import Repository, UnknownContentError

        repository, history, day = Repository(self._workspace), self._workspace.setup.history, None
        with suppress(UnknownContentError):
            written = Ages(repository, quote.path).written(self._citing_text(quote, quote.citations[0]))
            commit = repository.commit(written.position) if written else None
            if commit and history and commit.id not in history.cut_at:
                day = datetime.fromtimestamp(commit.time, UTC).date().isoformat()
            # A passage that gives lines or a name is about those, and not all of their file.
            exact = {(each.path, each.by is not By.PATH) for each in quote.citations}
            compared = (each for each in quote.citations if each.by is not By.PATH or (each.path, True) not in exact)
            cited = CitedCode(repository, quote.path)
            return day, next(filter(None, (self._change(cited, quote, each) for each in compared)), None)
        return day, None

    def _change(self, cited: "CitedCode", quote: Quote, citation: Citation) -> "Versions | None":
        line = self._citing_text(quote, citation)
        if citation.by is By.NAME:
            return cited.change_of_name(citation.name, line, [citation.path] if citation.path else [])
        if citation.is_gone or not citation.path:
            return None
        if citation.by is By.PATH:
            return cited.change_of_file(citation.path, line)
        reference = next(each for each in references_of(self._workspace, quote.path) if each.start == citation.start)
        return cited.change_of_lines(reference, line)

    def _citing_text(self, quote: Quote, citation: Citation) -> str:
        """The text whose age is that of a citation: its line, or all of a record that has several."""
        document = self._workspace.document(quote.path)
        start, end = quote.extent if document.kind.syntax is Syntax.JSON else line_around(document.text, citation.start)
        return document.text[start:end]

    def _block(self, citation: Citation) -> _Block:
        blocks, text = _blocks(self._workspace, citation.note), self._workspace.document(citation.note).text
        after = bisect_right(blocks, citation.start, key=lambda block: block.start)
        line = _Block(*line_around(text, citation.start))
        if after and citation.start < (block := blocks[after - 1]).end:
            if block.text:
                return block
            if text.startswith("|", line.start) or block.end - block.start > _LONG_BLOCK:
                return line
            is_announced = text.endswith(":", 0, block.end) and after < len(blocks)
            if is_announced and text.startswith(("```", "~~~"), blocks[after].start):
                return _Block(block.start, blocks[after].end)
            return block
        if after < len(blocks) and text.startswith("#", line.start) and not blocks[after].text:
            return _Block(line.start, blocks[after].end)  # A heading says nothing without what follows it.
        return line


@ByContent
def _blocks(note: Document) -> list[_Block]:
    """Split a note into paragraphs and list items, and any other file into the passages that search finds."""
    if note.kind.syntax is Syntax.MARKDOWN:
        from knowlint.text.sections import blocks

        return [_Block(block.start, block.end) for block in blocks(note.markdown)]
    from knowlint.passages import read_any

    readers = {name: reader for each in FORMATS for name, reader in each.passages().items()}
    return sorted(_Block(*each.extent, mask(each.text)) for each in readers.get(note.kind.name, read_any)(note))


def _spelled(citation: Citation) -> str:
    if not citation.lines:
        return citation.name or citation.path
    first, last = citation.lines
    return f"{citation.path}#L{first}" + (f"-L{last}" if last > first else "")


def _diff(before: "Code", after: "Code") -> str:
    """Write a unified diff of the cited lines, numbered as they are in their files."""
    import difflib

    old, new = _masked_lines(before), _masked_lines(after)
    lines = [f"--- a/{before.path}", f"+++ b/{after.path}"]
    for hunk in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        old_range = f"{before.first + old_start},{old_end - old_start}"
        lines.append(f"@@ -{old_range} +{after.first + new_start},{new_end - new_start} @@")
        for action, old_first, old_stop, new_first, new_stop in hunk:
            lines += ((" " if action == "equal" else "-") + line for line in old[old_first:old_stop])
            lines += ("+" + line for line in new[new_first:new_stop] if action != "equal")
    return "\n".join(lines)


def _masked_lines(code: "Code") -> list[str]:
    from knowlint.api.excerpt import masked

    return masked(code.data).text.removesuffix("\n").split("\n")[code.first - 1 : code.last]
