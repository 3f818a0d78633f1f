"""Globs in the manner of .gitignore."""

import re
from collections.abc import Iterable

from knowlint.text.source import nfc


class Globs:
    """A glob with no slash matches a name at any depth; one that matches a folder covers all that is in it."""

    def __init__(self, globs: Iterable[str]) -> None:
        self._globs = [_segments(glob) for glob in globs]

    def __bool__(self) -> bool:
        return bool(self._globs)

    def match(self, path: str) -> bool:
        return any(_matches(glob, nfc(path).split("/")) for glob in self._globs)


_Segment = re.Pattern[str] | None
"""None is `**`."""


def _segments(glob: str) -> list[_Segment]:
    from fnmatch import translate

    glob = nfc(glob).rstrip("/")
    parts = glob.removeprefix("./").lstrip("/").split("/") if "/" in glob else ["**", glob]
    return [None if part == "**" else re.compile(translate(part)) for part in parts]


def _matches(glob: list[_Segment], parts: list[str]) -> bool:
    # Tracking every depth that the glob can have reached, rather than backtracking, keeps a hostile glob cheap.
    depths = {0}
    for segment in glob:
        if segment is None:
            depths = set(range(min(depths), len(parts)))
        else:
            depths = {depth + 1 for depth in depths if depth < len(parts) and segment.match(parts[depth])}
        if not depths:
            return False
    return True
