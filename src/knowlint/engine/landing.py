"""Where an anchor in a result leads today."""

from typing import NamedTuple

from knowlint.anchors.reference import Form, Reference, read_ranges
from knowlint.anchors.resolve import Match
from knowlint.anchors.spelling import extension, is_stand_in, read_path, spell_link
from knowlint.engine.targets import line_count, resolver
from knowlint.engine.workspace import Workspace


class Landing(NamedTuple):
    anchor: str
    """From the root, if it leads to a file. Otherwise as it was written."""
    is_lost: bool = False


def land(workspace: Workspace, note: str, written: str) -> Landing:
    """A URL, an id, prose and a path that git ignores cannot be checked, and so are never lost."""
    name, mark, fragment = written.partition("#")
    path = read_path(name)
    if not path or not (extension(path) or "/" in path or mark):
        return Landing(written)
    ranges, _ = read_ranges(written, len(name), len(written)) if mark else ((), 0)
    target = workspace.derive(resolver).resolve(note, Reference(Form.ANCHOR, path, 0, 0, 0, ranges))
    if not target.found:
        is_missing = target.match is Match.MISSING and not is_stand_in(path, is_link=True)
        return Landing(written, is_missing)
    count = workspace.derive(line_count, target.path) if ranges else None
    is_past_the_end = count is not None and any(lines.first > max(count, 1) for lines in ranges)
    return Landing(spell_link(target.path) + mark + fragment, is_past_the_end)
