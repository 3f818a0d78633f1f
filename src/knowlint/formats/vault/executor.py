"""The executor: it carries directives out, and reports what it did and did not do."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from knowlint.engine.workspace import Workspace
from knowlint.errors import RefusedError
from knowlint.formats.vault.judge import confidence_of_move, has_earned_move
from knowlint.formats.vault.move import PlannedMove, plan_move
from knowlint.formats.vault.notes import note_at
from knowlint.formats.vault.permissions import movable_note
from knowlint.formats.vault.results import MAX_MOVES, SURE, Directive, Execution, Skip
from knowlint.tree.view import FileEdit, chain

_OVER_CAP = f"at most {MAX_MOVES} notes move in one run"


class Approval(NamedTuple):
    """Which moves a person has approved."""

    of_sure: bool = False
    """Covers every move whose confidence is at least `SURE`."""
    paths: Collection[str] = ()
    """The notes whose moves have an approval of their own."""

    def why_unapproved(self, path: str, confidence: float) -> str:
        """Why a move is not approved. Empty if it is."""
        if path in self.paths or (self.of_sure and confidence >= SURE):
            return ""
        if confidence >= SURE:
            return "it was not approved"
        return f"its confidence of {confidence} is under {SURE}, so it needs its own approval"


def execute(
    workspace: Workspace, directives: Iterable[Directive], approval: Approval, now: datetime
) -> tuple[Execution, list[FileEdit]]:
    """Plan the moves that directives ask for. Each is judged again, against the vault as it is now."""
    report, edits = Execution([], []), list[FileEdit]()
    for directive in directives:
        outcome = _attempt(workspace, directive, approval, now, len(report.moved))
        if isinstance(outcome, Skip):
            report.skipped.append(outcome)
            continue
        report.moved.append(outcome.move)
        workspace = outcome.after
        edits = chain(edits, outcome.edits)
    # Removals go last, so that even between a kill and the recovery every note is on disk under its own name.
    return report, sorted(edits, key=lambda edit: edit.after is None)


def execute_one(
    workspace: Workspace, path: str, layer: int, approval: Approval, now: datetime, moves_made: int = 0
) -> PlannedMove:
    """Plan a move that was asked for. The note need not have earned it, but approval and the cap are the same."""
    note = movable_note(workspace, path, layer)
    try:
        if reason := approval.why_unapproved(path, confidence_of_move(note)) or (moves_made >= MAX_MOVES and _OVER_CAP):
            raise RefusedError(reason)
        return plan_move(workspace, note, layer, now)
    except RefusedError as error:
        raise RefusedError(f"{path} was not moved: {error}") from None


def _attempt(
    workspace: Workspace, directive: Directive, approval: Approval, now: datetime, moves_made: int
) -> PlannedMove | Skip:
    note = note_at(workspace, workspace.tree.paths.spelled(directive.path) or directive.path)
    if not note:
        return Skip(directive.path, "refused", "there is no such note in the four layers")
    if not has_earned_move(note, now) or (directive.from_layer, directive.to_layer) != (note.layer, note.layer - 1):
        return Skip(note.path, "refused", f"the note is not due to move to layer {directive.to_layer}")
    if reason := approval.why_unapproved(note.path, min(directive.confidence, confidence_of_move(note))):
        return Skip(note.path, "unapproved", reason)
    if moves_made >= MAX_MOVES:
        return Skip(note.path, "deferred", _OVER_CAP)
    try:
        return plan_move(workspace, movable_note(workspace, note.path, directive.to_layer), directive.to_layer, now)
    except RefusedError as error:
        return Skip(note.path, "held", str(error))
