"""Telling an agent what its edit has brought into a knowledge file, or has made stale in the notes about its code."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from knowlint.citations.keys import keys_at_risk, may_break_any_note
from knowlint.hooks.conversation import Conversation, conversation_of
from knowlint.hooks.edits import Edit, Payload
from knowlint.storage.screen import Screen, git_places, load_screen

if TYPE_CHECKING:
    from knowlint.model.problem import Finding

_SHOWN = 20
_MESSAGE_CHARACTERS = 400


def describe_edits(payload: Payload, edits: Sequence[Edit], project: str) -> list[str]:
    """Return the lines that the agent is told, which are none if there is nothing to say."""
    by_repository = defaultdict(list)
    for edit in edits:
        by_repository[git_places(edit.file)].append(edit)
    lines: list[str] = []
    for (root, state_folder), own in by_repository.items():
        screen, of_code = load_screen(root, state_folder) if root else None, []
        for edit in own:
            told = None if screen and edit.file not in screen.files else _of_knowledge_file(edit, project)
            if told is not None:
                lines += told
            elif not screen or _may_make_stale(screen, edit):
                of_code.append(edit)
        if of_code:
            lines += _of_code(of_code, project, screen, conversation_of(payload, state_folder))
    return lines


def _may_make_stale(screen: Screen, edit: Edit) -> bool:
    path, after = screen.path_of(edit.file), screen.read(edit.file)
    text = edit.undo(after.decode(errors="replace").replace("\r\n", "\n"))
    if text is None:
        return True
    before = text.encode(errors="replace")
    return may_break_any_note(path, before, after) or bool(keys_at_risk(path, before, after, screen.keys))


def _of_knowledge_file(edit: Edit, project: str) -> list[str] | None:
    """None if it is no knowledge file."""
    from knowlint.api.one_edit import check_edit

    path, findings = check_edit(edit.file, project, edit.undo)
    if not findings:
        return [] if path else None
    from knowlint.output.text import summary

    return _listed(f"knowlint: this edit of {path} brought in {summary(findings)}. The edit is saved.", findings)


def _of_code(edits: Sequence[Edit], project: str, screen: Screen | None, told: Conversation) -> list[str]:
    from knowlint.api.agent_edit import OutOfTimeError, made_stale
    from knowlint.output.console import plural

    try:
        paths, findings = made_stale([(edit.file, edit.undo) for edit in edits], project, screen)
    except OutOfTimeError:
        return []
    keys = [f"{each.path} {each.rule} {each.identity}" for each in findings]
    # A write that does not tell what was there is compared with HEAD, so earlier edits count as its own.
    if any(not edit.replaced and edit.undo("") is None for edit in edits):
        findings = [each for each, key in zip(findings, keys, strict=True) if key not in told]
    if not findings:
        return []
    told.add(*keys)
    count = plural(len({(each.path, each.line) for each in findings}), "line")
    title = f"knowlint: this edit of {', '.join(paths)} made {count} of the stored notes stale. The edit is saved."
    return _listed(title, findings, with_text=True)


def _listed(title: str, findings: "Sequence[Finding]", *, with_text: bool = False) -> list[str]:
    from knowlint.model.problem import Severity
    from knowlint.text.source import clip

    lines = [title]
    for each in sorted(findings, key=lambda finding: finding.severity is not Severity.ERROR)[:_SHOWN]:
        message = clip(each.full_message, _MESSAGE_CHARACTERS)
        lines.append(f"{each.path}:{each.line}:{each.column}: {each.severity}[{each.rule}] {message}")
        if with_text:
            lines.append(f"> {each.excerpt.text.strip()}")
    if len(findings) > _SHOWN:
        lines.append(f"and {len(findings) - _SHOWN:,} more, which `knowlint check` lists")
    return lines
