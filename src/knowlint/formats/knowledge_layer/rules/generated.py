"""Generated files that no longer follow from their sources."""

import json
from collections.abc import Iterator
from typing import Any

from knowlint.engine.rule import group_rule
from knowlint.engine.workspace import Workspace
from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.generate import generate_project
from knowlint.formats.knowledge_layer.project import project_in
from knowlint.model.problem import Fix, Place, Problem, Severity
from knowlint.model.rule import Trait
from knowlint.text.values import Pointer
from knowlint.tree.paths import name_of
from knowlint.tree.view import blob_id

_HINT = "run `knowlint sync`"


@group_rule("stale-generated", Severity.ERROR, traits=Trait.OUT_OF_DATE)
def stale_generated(workspace: Workspace, group: str) -> Iterator[Problem]:
    """The event index or a snapshot is not what its sources give.

    An agent that starts from it starts from the past. `knowlint sync` and `--fix` regenerate it, and the git hook does
    so on every commit that changes a source. A project need not have generated files; if it has only some, the missing
    one is a warning.

        .omc/daily-state/shop/state.json
             | {"version": "2.0", "project": "shop"}
        .omc/daily-state/shop/knowledge/events/index.json
             | {"version": "1.0", "updated_at": null, "by_entity": {}, "by_topic": {}, "by_month": {},
         bad |  "meta": {"total_events": 3, "oldest_month": null, "retention_months": 6}}
        good |  "meta": {"total_events": 0, "oldest_month": null, "retention_months": 6}}
    """
    project = project_in(workspace, group)
    if not project or workspace.config.problems or not project.claims(files.INDEX, files.SNAPSHOT):
        return
    for path, before, after, _ in generate_project(project).overdue:
        if before is not None and after is not None:
            document = workspace.document(path)
            place = document.at(*_first_difference(document.value, json.loads(after)))
            yield Problem(place, "out of date with its sources", _HINT, Fix("Regenerate"), identity=blob_id(after))
        elif name_of(path) in ("index.json", "latest.json") and not workspace.tree.is_ignored(path):
            yield Problem(Place(path), "not generated yet", _HINT, Fix("Generate"), Severity.WARNING)


@group_rule("unsafe-path", Severity.ERROR)
def unsafe_path(workspace: Workspace, group: str) -> Iterator[Problem]:
    """`knowledge_path` in state.json leads out of the repository.

    knowlint reads and writes nothing there, so the project's knowledge goes unchecked. Use a folder inside it.

        .omc/daily-state/shop/state.json
         bad | {"version": "2.0", "project": "shop", "knowledge_path": "/srv/knowledge"}
        good | {"version": "2.0", "project": "shop", "knowledge_path": "knowledge"}
    """
    if (project := project_in(workspace, group)) and not project.knowledge:
        place = workspace.document(f"{project.folder}/state.json").at("knowledge_path")
        yield Problem(place, "knowledge_path leads out of the repository", "name a folder inside it")


def _first_difference(actual: Any, expected: Any) -> Pointer:
    if isinstance(actual, dict) and isinstance(expected, dict):
        for key, value in actual.items():
            if key != "generated_by" and (key not in expected or value != expected[key]):
                return (key, *_first_difference(value, expected.get(key)))
    return ()
