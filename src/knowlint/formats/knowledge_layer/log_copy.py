"""A working copy of one month's log. It is parsed only if its events are asked for."""

from collections.abc import Collection
from typing import Any

from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.project import Project
from knowlint.text.json_edit import one_line
from knowlint.text.measure import count_bytes
from knowlint.text.source import Source, Splice, line_around
from knowlint.tree.view import FileEdit


class LogCopy:
    """One month's events, with those that are to be added and removed."""

    def __init__(self, project: Project, month: str) -> None:
        self.month, self.path = month, f"{project.knowledge}/events/{month}.jsonl"
        self.limits = project.limits(files.EVENTS, self.path)
        self._workspace = project.workspace
        self._exists = self.path in self._workspace.tree.paths
        self.added: list[Any] = []
        self._removed: set[int] = set()
        gauges = self._workspace.facts(self.path).gauges if self._exists else ()
        self.size = next((gauge.used + 1 for gauge in gauges if gauge.unit == "bytes"), 0)
        """In bytes, allowing for a last newline that may have to be supplied."""

    def append(self, event: Any) -> None:
        self.added.append(event)
        self.size += count_bytes(one_line(event)) + 1

    def events(self) -> dict[int, Any]:
        """Return the events that are left, each under a number by which it can be removed."""
        return {index: event for index, event in enumerate([*self.stored(), *self.added]) if index not in self._removed}

    def size_of(self, index: int) -> int:
        if index >= len(self.stored()):
            return count_bytes(one_line(self.added[index - len(self.stored())])) + 1
        start, end = self._line(index)
        return count_bytes(self._workspace.document(self.path).text[start:end])

    def remove(self, indexes: Collection[int]) -> None:
        self.size -= sum(map(self.size_of, indexes))
        self._removed.update(indexes)

    def edit(self) -> FileEdit | None:
        if not self.added and not self._removed:
            return None
        document = self._workspace.document(self.path)
        before = document.bytes if self._exists else None
        if self._removed and not self.events():
            return FileEdit(self.path, before, None) if self._exists else None
        old = len(self.stored()) if self._removed else 0
        cuts = [Splice(*self._line(index), "") for index in self._removed if index < old]
        kept = Source(document.source.spliced(cuts).decode()) if cuts else document.source
        lines = [one_line(event) + "\n" for index, event in enumerate(self.added, old) if index not in self._removed]
        return FileEdit(self.path, before, kept.appended("".join(lines)))

    def stored(self) -> list[Any]:
        """Return the events that the file has."""
        events: list[Any] = self._workspace.document(self.path).value
        return events

    def _line(self, index: int) -> tuple[int, int]:
        document = self._workspace.document(self.path)
        start, end = line_around(document.text, document.at_name(index).start)
        return start, min(end + 1, len(document.text))
