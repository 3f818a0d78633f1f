"""Whether the code that a note cites has changed since the citing line was written."""

from collections.abc import Sequence
from functools import cached_property

from knowlint.claims.age import Ages, Written
from knowlint.claims.repository import Repository
from knowlint.claims.tokens import name_parts
from knowlint.code.comparison import Code, definitions_in, has_changed
from knowlint.code.files import PROSE_EXTENSIONS, extension_of, is_own, is_script, is_test_or_example, language_of
from knowlint.code.syntax import may_define_word
from knowlint.references.history.follower import Follower, Meaning
from knowlint.references.history.landing import old_content
from knowlint.references.in_text import references_in_text
from knowlint.references.reference import Reference

_MAX_DEFINERS = 10
"""A name that more files may define does not point at any of them."""

Versions = tuple[Code, Code]
"""Some code as it was and as it is, where the two differ."""


class CitedCode:
    """Compares what one note cites with what was there. `line` is always the text that has the citation."""

    def __init__(self, repository: Repository, note: str) -> None:
        self._repository, self._note, self._ages = repository, note, Ages(repository, note)

    def change_of_lines(self, reference: Reference, line: str) -> Versions | None:
        """For an anchor. Lines that are lost are stale, which says more than that they changed."""
        follower = self._repository.workspace.derive(Follower, self._note)
        for lines in reference.ranges:
            followed = follower.follow(reference, lines)
            if followed and (now := followed.now) and extension_of(now.path) not in PROSE_EXTENSIONS:
                if (written := self._ages.written(line)) and not self._is_touched(now.path, written.position):
                    continue  # The line was written again after the last change, with the anchor as it was.
                before = self._first_cited(reference, line, followed.meaning) or self._meant(followed.meaning)
                after = Code(now.path, self._repository.read(now.path), now.first, now.last)
                if before and has_changed(before, after):
                    return before, after
        return None

    def change_of_file(self, path: str, line: str) -> Versions | None:
        written = self._ages.written(line) if is_script(path) else None
        if not written or not self._is_touched(path, written.position):
            return None
        versions = self._then(path, written), self._now(path)
        return versions if self._repository.existed(path, written.position) and has_changed(*versions) else None

    def change_of_name(self, name: str, line: str, files: Sequence[str]) -> Versions | None:
        """For a definition: in one of `files` if the line names any, and else anywhere."""
        if not (written := self._ages.written(line)):
            return None
        parts = name_parts(name)
        # A lower-case owner is a module or a variable, which no definition is in.
        name = ".".join([*(owner for owner in parts[-2:-1] if not owner.islower()), parts[-1]])
        touched = [path for path in files or self._sources if self._is_touched(path, written.position)]
        paths = [path for path in touched if may_define_word(self._now(path).data, parts[-1])]
        if len(paths) > _MAX_DEFINERS:
            return None
        now = {path: found for path in paths if (found := definitions_in(self._now(path), name))}
        if not now:
            losers = set(self._repository.lost_by(parts[-1])).intersection(touched).union(paths)
            return self._removal(name, [path for path in losers if files or not is_test_or_example(path)], written)
        before = {path: definitions_in(self._then(path, written), name) for path in now}
        pairs = ((old, now[path][each]) for path in now for each, old in before[path].items() if each in now[path])
        return next((pair for pair in pairs if has_changed(*pair)), None)

    def _removal(self, name: str, paths: Sequence[str], written: Written) -> Versions | None:
        """Give a definition that one of these files had, beside nothing."""
        if len(paths) <= _MAX_DEFINERS:
            for path in sorted(paths):
                for before in definitions_in(self._then(path, written), name).values():
                    return before, Code(path, b"", before.first)
        return None

    def _then(self, path: str, written: Written) -> Code:
        return Code(path, self._repository.read(path, written.position))

    def _first_cited(self, reference: Reference, line: str, meaning: Meaning) -> Code | None:
        """What the anchor named when its line was written, if the hook has moved its numbers since."""
        if len(reference.ranges) > 1 or not (written := self._ages.written(line)):
            return None
        lines = reference.ranges[0]
        for old, new in zip(references_in_text(written.lines), references_in_text(line), strict=False):
            is_same = new.ranges and new.ranges[0][:2] == lines[:2] and reference.path.endswith(new.path)
            if is_same and old.ranges and old.ranges[0][:2] != lines[:2]:
                path, (first, last) = meaning.lines.path, old.ranges[0][:2]
                data = self._repository.read(path, written.position)
                return Code(path, data, first, last) if data else None
        return None

    def _meant(self, meaning: Meaning) -> Code | None:
        data, (path, first, last) = old_content(self._repository.workspace, meaning), meaning.lines
        return Code(path, data, first, last) if data else None

    def _is_touched(self, path: str, since: int) -> bool:
        return any(change.position > since for change in self._repository.changes(path)[-1:])

    def _now(self, path: str) -> Code:
        return Code(path, self._repository.read(path))

    @cached_property
    def _sources(self) -> list[str]:
        return [path for path in self._repository.workspace.tree.paths if language_of(path) and is_own(path)]
