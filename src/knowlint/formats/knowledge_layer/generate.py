"""Bringing a project's index and snapshots up to date."""

import json
from collections.abc import Collection
from typing import Any

from knowlint.engine.workspace import Generation, Workspace
from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.digest import Digest, digest_by_time, digest_of
from knowlint.formats.knowledge_layer.index import build_index
from knowlint.formats.knowledge_layer.project import Project, projects
from knowlint.formats.knowledge_layer.snapshot import AUTHORED, build_snapshot
from knowlint.model.rule import Trait
from knowlint.text.secrets import mask
from knowlint.text.times import DAY, instant
from knowlint.text.values import get_text
from knowlint.tree.paths import name_of
from knowlint.tree.view import FileEdit


def generate(workspace: Workspace, touched: Collection[str] | None) -> Generation:
    """Bring the generated files up to date: of every project, or of those with a file among `touched`."""
    results = [generate_project(project) for project in projects(workspace, touched)]
    return Generation(
        [edit for each in results for edit in each.edits],
        [obstacle for each in results for obstacle in each.obstacles],
        upgrades=frozenset(path for each in results for path in each.upgrades),
    )


def generate_project(project: Project) -> Generation:
    if reason := obstacle(project):
        return Generation([], [f"nothing was generated for {project.name}: {reason}"])
    of_index, of_snapshots = _edits(project, _index(project)), _edits(project, _snapshots(project, digest_of(project)))
    is_upgrade = bool(of_snapshots) and _is_as_released(project)
    return Generation(of_index + of_snapshots, [], upgrades=frozenset(each.path for each in of_snapshots if is_upgrade))


def _is_as_released(project: Project) -> bool:
    """Whether the latest snapshot is what release 0.1.0 made of the present sources."""
    latest, digest = f"{project.knowledge}/snapshots/latest.json", digest_by_time(project)
    if not digest or get_text(project.workspace.document(latest).value, "generated_at") != digest.as_of:
        return False
    edits = _edits(project, _snapshots(project, digest))
    return all(edit.path != latest and None in (edit.before, edit.after) for edit in edits)


def _edits(project: Project, wanted: dict[str, str | None]) -> list[FileEdit]:
    edits = (_edit(project.workspace, path, text) for path, text in wanted.items())
    return [edit for edit in edits if edit]


def obstacle(project: Project) -> str:
    """Why the project's files must not be written, if so."""
    if not project.knowledge:
        return "its knowledge_path leaves the repository"
    if project.damaged:
        return _describe_damage(project.workspace, project.damaged[0])
    latest = project.workspace.document(f"{project.knowledge}/snapshots/latest.json")
    if latest.path in project.workspace.files and not latest.is_sound:
        stated = project.state.summary
        if any(key not in stated and (latest.encoding_fault or key in latest.text) for key in AUTHORED):
            return f"{latest.path} does not parse and may hold authored text; mend it or delete it"
    return ""


def _describe_damage(workspace: Workspace, path: str) -> str:
    rules = workspace.setup.catalog.rules
    for name, problem in workspace.facts(path).problems:
        if Trait.DAMAGE in rules[name].traits:
            line, column = workspace.document(path).source.position(problem.place.start)
            return f"{path}:{line}:{column}: {mask(problem.message)}"
    return f"{path} cannot be read"


def _index(project: Project) -> dict[str, str | None]:
    path = f"{project.knowledge}/events/index.json"
    if not project.logs and not project.claims(files.INDEX):
        return {}
    months = project.limits(files.EVENTS, path)["months"]
    return {path: build_index(project, project.limits(files.INDEX, path)["bytes"], months)}


def _snapshots(project: Project, digest: Digest | None) -> dict[str, str | None]:
    """The text that each snapshot should have. None for one that should go."""
    wanted: dict[str, str | None] = {}
    snapshots = f"{project.knowledge}/snapshots"
    if digest:
        latest, today = f"{snapshots}/latest.json", digest.as_of[:10]
        limits = project.limits(files.SNAPSHOT, latest)
        text = build_snapshot(project, digest, project.workspace.document(latest).value, limits)
        wanted[latest] = wanted[f"{snapshots}/{today}.json"] = text
        oldest = (instant(today) or 0) - limits["days"] * DAY
        for claim in project.claims(files.SNAPSHOT):
            taken = instant(name_of(claim.path).removesuffix(".json"))
            if taken is not None and taken < oldest:
                wanted[claim.path] = None
    return wanted


def _edit(workspace: Workspace, path: str, text: str | None) -> FileEdit | None:
    if path not in workspace.tree.paths:
        return FileEdit(path, None, text.encode()) if text else None
    if path not in workspace.files or workspace.tree.get(path) is None:
        return None  # Excluded, a symbolic link, or beyond reading.
    document = workspace.document(path)
    if text is None:
        return FileEdit(path, document.bytes, None)
    if document.text == text:
        return None
    # Another layout, or another name in generated_by, says the same.
    is_same = document.is_sound and _content(document.value) == _content(json.loads(text))
    if is_same and not any(gauge.place for gauge in workspace.facts(path).gauges):
        return None
    return FileEdit(path, document.bytes, text.encode())


def _content(value: Any) -> Any:
    return value | {"generated_by": ""} if isinstance(value, dict) and "generated_by" in value else value
