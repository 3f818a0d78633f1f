"""Checking the files and folders that were named, or all if none was."""

from collections.abc import Sequence

from knowlint.engine.baseline import brought_in
from knowlint.engine.check import check
from knowlint.engine.problem import Finding
from knowlint.engine.workspace import Workspace
from knowlint.tree.paths import is_within


def files_in(workspace: Workspace, scope: Sequence[str]) -> list[str]:
    return [path for path in workspace.files if _covers(scope, path)]


def check_scope(workspace: Workspace, scope: Sequence[str] = (), *, only_new: bool = False) -> list[Finding]:
    """A fault of the configuration is in every scope."""
    paths = files_in(workspace, scope)
    workspace.setup.work_ahead(paths, workspace.facts, "Reading file")
    findings = brought_in(workspace) if only_new else check(workspace, paths if scope else None)
    return [each for each in findings if _covers(scope, each.path) or each.rule == "invalid-config"]


def _covers(scope: Sequence[str], path: str) -> bool:
    return not scope or any(is_within(path, named) for named in scope)
