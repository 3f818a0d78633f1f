"""How far to trust a passage that is about to be shown. History is opened only for one that may cite something."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from knowlint.api.transaction import Transaction
from knowlint.engine.workspace import Base, Workspace
from knowlint.model.document import Syntax
from knowlint.text.secrets import mask
from knowlint.tree.view import blob_id

if TYPE_CHECKING:
    from knowlint.claims.reading import Reading

_CITATION = re.compile(r"`|~~~|\[\[|\]\(|(?<!\w)@\w|\w/(?![\w/])|#L\d|(?:npm|yarn|mise|bun) run ")
_NO_CODE = re.compile(r"://|\.(?:jsonl|log|md|txt)#L\d")
"""A URL, or lines of a note or a log. Following such an anchor has told all that there is to know of it."""
_FILE_OR_FOLDER = re.compile(r"\w\.([a-z]\w*)|(?<![\w/.])([\w.-]+)/\w")
_DEPENDENCY = re.compile(
    r"\b([A-Za-z]\w++)(?:\.js)?\** v?\d{1,3}\b|(?:[Uu]s(?:es?|ing)|uilt (?:on|with)) \**([A-Z]\w+)"
)


class Shown(NamedTuple):
    """A passage, and where it is in its file."""

    path: str
    text: str
    line: int
    start: int
    end: int
    anchors: tuple[str, ...] = ()

    @classmethod
    def at_start(cls, path: str, text: str) -> "Shown":
        return cls(path, text, 1, 0, len(text) if Syntax.of(path) is Syntax.MARKDOWN else 0)


class Freshness:
    """Judges and dates passages for one transaction, and tells its role nothing of a file that it may not read."""

    def __init__(self, current: Transaction) -> None:
        self._current, self._workspace = current, current.workspace
        self.with_history = cache(current.repository.on_disk)

    def forget_documents(self) -> None:
        """Free the files that were read for judging. In a long-lived process they would pile up between collections."""
        if self.with_history.cache_info().currsize:
            self.with_history().forget_documents()

    def marks(self, shown: Shown, lost_anchors: Sequence[str]) -> tuple[list[str], bool]:
        """Describe what no longer holds in a passage, and tell whether the code that it cites has changed."""
        if not lost_anchors and not self._may_cite(shown):
            return [], False
        reading = self._reading(shown)
        return self._stale(reading, lost_anchors), reading.has_cited_code_changed()

    def written_at(self, shown: Shown) -> int | None:
        """When a section of a note was committed, in seconds since 1970. None if this clone cannot tell."""
        repository = self._current.repository
        if Syntax.of(shown.path) is not Syntax.MARKDOWN or not repository.history or not repository.head:
            return None
        version = f"{repository.head} {repository.history.completeness} {blob_id(ascii(shown.text).encode())}"
        return repository.cache.remember(f"date of {shown.path} {shown.line}", version, lambda: self._date(shown))

    def _date(self, shown: Shown) -> int | None:
        from knowlint.claims.age import Ages
        from knowlint.claims.repository import Repository, UnknownContentError

        repository, history = Repository(self._at_head), self._at_head.setup.history
        text = self._workspace.document(shown.path).text[shown.start : shown.end]
        with suppress(UnknownContentError):
            written = Ages(repository, shown.path).written(text)
            commit = repository.commit(written.position) if written else None
            if commit and history and commit.id not in history.cut_at:
                return commit.time
        return None

    @cached_property
    def _at_head(self) -> Workspace:
        """The history up to HEAD. A date needs no more, and comparing the work tree with HEAD is slow."""
        tree, head = self._workspace.untracked_tree, self._current.repository.head or ""
        return Workspace(tree, self._workspace.setup, (), [Base(tree, frozenset(), commit=head)])

    def _stale(self, reading: "Reading", lost_anchors: Sequence[str]) -> list[str]:
        messages = reading.stale(lost_anchors, lambda path: self._current.may("read", path))
        return [self._current.redacted(mask(message)) for message in messages]

    def _reading(self, shown: Shown) -> "Reading":
        from knowlint.claims.reading import Reading

        workspace, extent = self.with_history(), (shown.start, shown.end)
        if workspace.kind(shown.path).syntax is Syntax.JSONL:
            extent = workspace.document(shown.path).source.line_range(shown.line)
        return Reading(workspace, shown.path, extent, shown.text, shown.anchors)

    def _may_cite(self, shown: Shown) -> bool:
        """Tell from the look of a passage. "Either/or" is no path, and "Phase 2" no package of a manifest."""
        text = " ".join([shown.text, *(anchor for anchor in shown.anchors if not _NO_CODE.search(anchor))])
        if _CITATION.search(text):
            return True
        for extension, folder in _FILE_OR_FOLDER.findall(text):
            from knowlint.claims.tokens import FILE_EXTENSIONS

            if extension in FILE_EXTENSIONS or (folder and self._workspace.tree.paths.is_folder(folder)):
                return True
        products = ("".join(names).lower() for names in _DEPENDENCY.findall(text))
        return any(product in self._words_of_manifests for product in products)

    @cached_property
    def _words_of_manifests(self) -> set[str]:
        from knowlint.code.files import is_manifest, words_in

        tree = self._workspace.tree
        manifests = (path for path in tree.paths if path.count("/") < 3 and is_manifest(path))
        return words_in(b" ".join(tree.get(path) or b"" for path in manifests).lower())
