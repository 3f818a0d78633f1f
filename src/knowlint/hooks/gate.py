"""The two halves of a commit's gate: what joins the commit, and whether it may go through."""

from collections.abc import Collection, Sequence

from knowlint.claims.mending import mend
from knowlint.engine.check import reference_counts
from knowlint.engine.fixes import generate
from knowlint.engine.new_findings import affected_files
from knowlint.engine.workspace import Workspace
from knowlint.indexes.generate import generate as generate_indexes
from knowlint.model.problem import Finding, Severity
from knowlint.model.rule import CHECKED
from knowlint.output.console import Console, plural, printable
from knowlint.tree.view import FileEdit, chain

_MAX_WARNINGS = 10


def additions(console: Console, workspace: Workspace) -> list[FileEdit]:
    """The edits that the staged change gives cause to. Never to a file that git neither tracks nor would."""
    # Indexes come first as well as last: a longer one moves the lines below it, to which anchors may point.
    indexes = generate_indexes(workspace, _changed(workspace))
    first = [edit for edit in indexes.edits if not workspace.tree.is_filtered(edit.path)]
    indexed = workspace.edited(first)
    mends = _unfiltered(console, workspace, mend(indexed, lambda: affected_files(indexed)))
    mended = indexed.edited(mends)
    edits, obstacles, warnings, _ = generate(mended, _changed(mended))
    if not workspace.config.problems:
        for message in dict.fromkeys([*obstacles, *indexes.warnings, *warnings]):
            console.print(f"knowlint: {printable(message)}")
    edits = [edit for edit in edits if edit.before is not None or not workspace.tree.is_ignored(edit.path)]
    return chain(first, [*mends, *_unfiltered(console, workspace, edits)])


def _changed(workspace: Workspace) -> set[str]:
    return {path for base in workspace.bases for path in base.changed}


def _unfiltered(console: Console, workspace: Workspace, edits: list[FileEdit]) -> list[FileEdit]:
    """Without the edits to files under a clean filter. Staging one would put its plain text past the filter."""
    kept = []
    for edit in edits:
        if workspace.tree.is_filtered(edit.path):
            console.print(f"knowlint: {printable(edit.path)} is under a git filter; `knowlint check --fix` updates it")
        else:
            kept.append(edit)
    return kept


def judge(
    console: Console,
    workspace: Workspace,
    findings: Sequence[Finding],
    arguments: Sequence[str] = (),
    paths: Collection[str] | None = None,
) -> bool:
    """Show the findings, and tell whether none is an error.

    `arguments` are those with which `check` finds the same. `paths` are the files that were checked, if not all.
    """
    if not findings:
        return True
    from knowlint.output import text

    groups = text.by_cause(findings)
    hidden = [group for group in groups if group[0].severity is Severity.WARNING][_MAX_WARNINGS:]
    left_out = {id(group) for group in hidden}
    text.print_groups(console, (group for group in groups if id(group) not in left_out))
    references = reference_counts(workspace, paths)
    lines = ["", *text.totals_by_rule(findings), ""]
    lines.append(f"knowlint checked {plural(references[CHECKED], 'reference')}: {text.summary(findings)}.")
    lines += text.unchecked(references)
    if hidden:
        lines.append(f"To see every warning: {text.check_command(*arguments)}")
    if not workspace.config.problems and (commands := text.fix_commands(findings, arguments)):
        lines += [*commands, "Then add the fixed files with `git add`."]
    if broken := sorted({each.rule for each in findings if each.severity is Severity.ERROR}):
        lines.append(f"To commit anyway, once: KNOWLINT_SKIP={','.join(broken)} git commit")
    console.print("\n".join(lines))
    return not broken


def describe(edit: FileEdit) -> str:
    return printable(f"{edit.action} {edit.path}")
