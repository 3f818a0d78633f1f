"""New ids. A number is new only if no branch or work tree has used it, since a merge must never renumber."""

import re
from collections.abc import Callable, Iterable

from knowlint.formats.knowledge_layer.project import Project
from knowlint.text.source import nfc
from knowlint.tree.view import blob_id


class IdAllocator:
    """Hands out the next free ids of events and patterns."""

    def __init__(self, project: Project, other_versions: Callable[[str], Iterable[bytes]] = lambda path: ()) -> None:
        self._project, self._other_versions = project, other_versions
        self._versions: dict[str, list[bytes]] = {}
        self._highest: dict[str, int] = {}

    def event(self, day: str) -> str:
        """Return a new id for an event on a day, given as YYYY-MM-DD."""
        logs = self._project.logs
        # An event near the turn of a month may be in the log next to it, for its time zone.
        months = {day[:7], *(logs if day[8:] in ("01", "28", "29", "30", "31") else ())}
        pruned = [name for log in logs.values() for summary in log.summaries for name in summary.last_ids]
        return self._next(f"evt_{day.replace('-', '')}_", [f"events/{month}.jsonl" for month in months], pruned)

    def pattern(self) -> str:
        return self._next("pat_", ["patterns.json"], [])

    def _next(self, prefix: str, names: list[str], also: list[str]) -> str:
        if prefix not in self._highest:
            texts = [" ".join(also).encode(), *(text for name in names for text in self._versions_of(name))]
            numbers = (int(number) for text in texts for number in re.findall(prefix.encode() + rb"(\d{1,12})", text))
            self._highest[prefix] = max(numbers, default=0)
        self._highest[prefix] += 1
        return f"{prefix}{self._highest[prefix]:03}"

    def _versions_of(self, name: str) -> list[bytes]:
        path = f"{self._project.knowledge}/{name}"
        if path not in self._versions:
            self._versions[path] = [self._project.workspace.tree.get(path) or b"", *self._other_versions(path)]
        return self._versions[path]


def entity_id(name: str, is_taken: Callable[[str], bool]) -> str:
    """Derive an entity's id from its name, so that two branches that meet the same entity agree on it."""
    slug = re.sub("[\\W_\x80-\xbf\u2000-\u2bff]+", "_", nfc(name).lower())[:60].strip("_") or blob_id(name.encode())[:8]
    candidates = (f"ent_{slug}" + (f"_{number}" if number > 1 else "") for number in range(1, 10**9))
    return next(candidate for candidate in candidates if not is_taken(candidate))
