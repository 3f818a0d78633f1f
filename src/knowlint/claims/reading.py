"""A passage as it is read: what in it no longer holds, and whether the code that it cites has changed.

Unlike a rule, this also judges records of the past. They may not be mended, but their reader should know.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from knowlint.claims.cited_code import CitedCode
from knowlint.claims.extract import extract_claims
from knowlint.claims.judge import stale_claims
from knowlint.claims.judge_paths import resolve
from knowlint.claims.model import Claim, ClaimKind, Form, Stale
from knowlint.claims.note import Note
from knowlint.claims.problems import describe
from knowlint.claims.repository import Repository, UnknownContentError
from knowlint.claims.tokens import name_parts
from knowlint.code.files import is_script
from knowlint.engine.parents import parents_of
from knowlint.engine.workspace import ByContent, Workspace
from knowlint.model.document import Document, Syntax
from knowlint.references import reference as references
from knowlint.references.evidence import as_written, is_older_than_log, spell_lines
from knowlint.references.finding import references_in_record
from knowlint.references.history.landing import State, landing
from knowlint.references.in_markdown import references_in_markdown
from knowlint.references.reference import Reference
from knowlint.references.resolve import Match, Target
from knowlint.references.rules.certainty import is_illustration, severity_of_missing_target
from knowlint.references.rules.fragments import heading_problem
from knowlint.references.targets import line_count, resolver, targets
from knowlint.text.markdown import Markdown
from knowlint.text.parsed import Extent
from knowlint.text.source import line_around
from knowlint.tree.paths import folder_of, join

_NAMES = ClaimKind.NAME, ClaimKind.VARIABLE


class Reading:
    """One passage: a part of a Markdown note, or a record with `text` as what it says and `anchors` as evidence."""

    def __init__(self, workspace: Workspace, path: str, extent: Extent, text: str, anchors: Sequence[str]) -> None:
        self._workspace, self._path, self._extent, self._anchors = workspace, path, extent, anchors
        self._is_markdown = workspace.kind(path).syntax is Syntax.MARKDOWN
        self._text = workspace.document(path).text if self._is_markdown else text

    def stale(self, lost_anchors: Sequence[str], may_quote: Callable[[str], bool]) -> list[str]:
        """Describe each thing that no longer holds. `may_quote` says which files the reader may learn from."""
        found: list[Stale] = stale_claims(self._note) if self._note else []
        messages = [
            describe(each) if not each.file or may_quote(each.file) else f"{each.claim.text} no longer holds"
            for each in found
        ]
        gone = {each.claim.text for each in found if each.claim.kind is ClaimKind.PATH}
        for reference, target in self._references:
            if reference.path not in gone and (fault := self._fault(reference, target)):
                messages.append(fault)
                lines = "".join(map(_spell, reference.ranges))
                from_root = target.path or join(folder_of(self._path), reference.path)
                gone.update((self._written(reference), from_root + lines))
        unsaid = (anchor for anchor in lost_anchors if gone.isdisjoint((anchor, anchor.partition("#")[0])))
        return list(dict.fromkeys([*messages, *map(describe_lost, unsaid)]))

    def has_cited_code_changed(self) -> bool:
        with suppress(UnknownContentError):
            is_dated = self._extent[0] < self._extent[1]  # Text that is not in its file as it is shown has no age.
            return bool(is_dated and self._note and any(self._changes(self._note)))
        return False

    @cached_property
    def _note(self) -> Note | None:
        """None without a commit, since only history tells a claim from an example."""
        if not parents_of(self._workspace):
            return None
        if self._is_markdown:
            claims = [claim for claim in all_claims(self._workspace, self._path) if self._has(claim.start)]
        else:
            claims = _claims_in_record(self._text, self._path)
        return Note(Repository(self._workspace), self._path, self._text, claims)

    @cached_property
    def _references(self) -> list[tuple[Reference, Target]]:
        workspace, path = self._workspace, self._path
        if workspace.kind(path).syntax is Syntax.JSONL:
            own = references_in_record(workspace.document(path), *self._extent)
            return list(zip(own, resolver(workspace).resolve_all(path, own), strict=True))
        return [(each, target) for each, target in targets(workspace, path) if self._has(each.start)]

    def _has(self, offset: int) -> bool:
        return self._extent[0] <= offset < self._extent[1]

    def _written(self, reference: Reference) -> str:
        return self._workspace.document(self._path).text[reference.start : reference.end]

    def _may_have_moved(self, reference: Reference, target: Target) -> bool:
        if not reference.ranges or is_illustration(self._workspace, self._path, reference):
            return False
        return not (target.found and is_older_than_log(self._workspace, target.path, self._path))

    def _fault(self, reference: Reference, target: Target) -> str:
        workspace, written = self._workspace, self._written(reference)
        if self._may_have_moved(reference, target):
            found = landing(workspace, self._path, reference, target)
            if found.state is State.LOST:
                return describe_lost(written)
            if found.state is State.DRIFTED:
                # A result lists its `#L` anchors as they are now, but not one that is written `path:10`.
                now = found.path + ", ".join(map(spell_lines, found.ranges))
                return f"{written} is now at {now}" if reference.form is references.Form.COMPILER else ""
        if target.match is Match.MISSING and severity_of_missing_target(workspace, self._path, reference):
            return describe_lost(written)
        if not target.found or is_illustration(workspace, self._path, reference):
            return ""
        if problem := heading_problem(workspace, self._path, reference, target.path):
            return problem.message
        count = line_count(workspace, target.path) if reference.ranges else None
        is_past_the_end = count is not None and any(lines.first > max(count, 1) for lines in reference.ranges)
        return describe_lost(written) if is_past_the_end else ""

    def _changes(self, note: Note) -> Iterator[object]:
        """Test each citation. A line that gives lines or a name cites only those, and not all of their file."""
        cited = CitedCode(note.repository, self._path)
        files: dict[str, list[str]] = {}
        names: dict[str, list[str]] = {}
        by_lines = set()
        for reference, target in self._references:
            line = self._line(reference.start)
            if self._may_have_moved(reference, target):
                yield cited.change_of_lines(reference, line)
                yield is_script(reference.path) and landing(self._workspace, self._path, reference, target).lost
            if reference.ranges:
                by_lines.add(line)
            elif target.found:
                files.setdefault(line, []).append(target.path)
        for claim in note.claims:
            if claim.kind is ClaimKind.PATH and "*" not in claim.text and len(paths := resolve(note, claim)) == 1:
                files.setdefault(self._line(claim.start), []).extend(paths)
            elif claim.kind in _NAMES and name_parts(claim.text):
                names.setdefault(self._line(claim.start), []).append(claim.text)
        if not self._is_markdown:
            for anchor in self._anchors:
                files.setdefault(self._line(0), []).append(as_written(self._workspace, self._path, anchor).anchor)
        for line in names.keys() - by_lines:
            yield from (cited.change_of_name(name, line, files.get(line, ())) for name in names[line])
        for line in files.keys() - by_lines - names.keys():
            yield from (cited.change_of_file(path, line) for path in files[line])

    def _line(self, offset: int) -> str:
        """The text whose age is that of a citation: its line in a note, or all of a record."""
        start, end = line_around(self._text, offset) if self._is_markdown else self._extent
        return self._workspace.document(self._path).text[start:end]


def describe_lost(anchor: str) -> str:
    return f"{anchor} no longer leads to what it cited"


def _spell(lines: references.Lines) -> str:
    return spell_lines((lines.first, lines.last))


@ByContent
def all_claims(note: Document) -> list[Claim]:
    return extract_claims(note.markdown, note.path)


def _claims_in_record(text: str, path: str) -> list[Claim]:
    """A link in a record's text is no reference of its file, so it is judged as a path."""
    markdown = Markdown(text)
    links = (each for each in references_in_markdown(markdown) if each.form is references.Form.LINK and each.path)
    paths = [Claim(ClaimKind.PATH, each.path, each.start, each.path_end, Form.LINK) for each in links]
    return sorted([*extract_claims(markdown, path), *paths], key=lambda claim: claim.start)
