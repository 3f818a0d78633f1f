"""The two changes that need no request: regenerating, and applying safe fixes. Both only compute edits."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from knowlint.engine.workspace import Generation, Workspace
from knowlint.model.problem import Finding
from knowlint.text.source import Splice
from knowlint.tree.view import FileEdit, chain

_MAX_PASSES = 8


class Fixed(NamedTuple):
    edits: list[FileEdit]
    applied: int
    remaining: list[Finding]
    workspace: Workspace
    """As it is after the edits."""


def generate(workspace: Workspace, touched: Collection[str] | None = None) -> Generation:
    """Bring generated files up to date: all of them, or those that a change to `touched` gives cause to."""
    if workspace.config.problems:
        # Their content depends on the limits, which may be what is wrong.
        return Generation([], [f"{workspace.config.problems[0].place.path} has an error"])
    results = [each(workspace, touched) for each in workspace.setup.catalog.generators]
    return Generation(
        [edit for each in results for edit in each.edits],
        [obstacle for each in results for obstacle in each.obstacles],
        [warning for each in results for warning in each.warnings],
        frozenset(path for each in results for path in each.upgrades),
    )


def fix(workspace: Workspace, find: Callable[[Workspace], list[Finding]], *, unsafe: bool = False) -> Fixed:
    """Apply the fixes of what `find` reports until none is left, so that a second run changes nothing."""
    edits: list[FileEdit] = []
    count, findings = 0, find(workspace)
    for _ in range(0 if workspace.config.problems else _MAX_PASSES):
        step, applied = _splice(workspace, [each for each in findings if unsafe or each.fixable])
        if not step:
            stale = {finding.path for finding in findings if finding.fix and finding.fix.regenerates}
            step, applied = generate(workspace, stale).edits if stale else [], len(stale)
        if not step:
            break
        edits = chain(edits, step)
        workspace = workspace.edited(step)
        count, findings = count + applied, find(workspace)
    return Fixed(edits, count, findings, workspace)


def _splice(workspace: Workspace, findings: Iterable[Finding]) -> tuple[list[FileEdit], int]:
    """One pass. A fix that overlaps an earlier one waits for the next."""
    chosen: dict[str, list[Splice]] = defaultdict(list)
    count = 0
    for finding in findings:
        if finding.fix and not finding.fix.regenerates:
            wanted = [*((finding.path, splice) for splice in finding.fix.splices), *finding.fix.elsewhere]
            if not any(_overlaps(chosen[path], splice) for path, splice in wanted):
                count += 1
                for path, splice in wanted:
                    insort(chosen[path], splice)
    return [workspace.document(path).edited(splices) for path, splices in chosen.items() if splices], count


def _overlaps(splices: list[Splice], new: Splice) -> bool:
    at = bisect_left(splices, new)
    return any(
        old.start == new.start or (old.start < new.end and new.start < old.end)
        for old in splices[max(at - 1, 0) : at + 1]
    )
