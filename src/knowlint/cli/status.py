"""`knowlint status`."""

from collections import Counter
from typing import Any

import click

from knowlint.cli.options import output_format, print_json, stdout
from knowlint.engine.kind import Gauge
from knowlint.engine.workspace import Workspace
from knowlint.output.console import Console, plural, printable
from knowlint.repo.install import Hooks, State
from knowlint.repo.repository import Repository
from knowlint.repo.work_tree import WorkTree
from knowlint.tree.paths import ancestors

_FULLEST = 20


@click.command("status")
@click.option("--all", "show_all", is_flag=True, help=f"List every limited file, not only the fullest {_FULLEST}.")
@output_format
def command(show_all: bool, output: str) -> int:
    """Show how full each file is, and whether the hooks are active."""
    with Repository() as repository:
        workspace = repository.on_disk(history=False)
        state = Hooks(repository).state if repository.has_git else State.ABSENT
        gauges = {path: [each for each in workspace.facts(path).gauges if not each.subject] for path in workspace.files}
        ignored = ignored_knowledge(workspace)
    if output == "json":
        files = [_file_json(workspace, path, found) for path, found in gauges.items()]
        print_json({"root": repository.root, "hooks": state.value, "ignored": ignored, "files": files})
        return 0

    console = stdout()
    advice = (
        "" if state is not State.ABSENT else "; run `knowlint init`" if repository.has_git else "; there is no git here"
    )
    console.print(f"{console.style('Hooks:', 'bold')} {state}{advice}")
    formats = Counter(_format_name(workspace, path) for path in workspace.files)
    found = ", ".join(f"{name} ({plural(count, 'file')})" for name, count in sorted(formats.items()))
    console.print(f"{console.style('Found:', 'bold')} {found or 'no knowledge files'}")
    for problem in workspace.config.problems[:1]:
        console.print(f"{problem.place.path} has an error; `knowlint check` shows it.")
    for path in ignored:
        console.print(printable(f"Git ignores {path}, so commits will not see it."))
    _print_room(console, {path: found for path, found in gauges.items() if found}, show_all)
    return 0


def ignored_knowledge(workspace: Workspace) -> list[str]:
    """The outermost ignored folder, or else the file, of all knowledge that git does not see."""
    tree, found = workspace.tree, set()
    if isinstance(tree, WorkTree):
        for path in workspace.files.keys() - tree.tracked.keys() - set(tree.untracked):
            around = [f"{folder}/" for folder in ancestors(path) if folder][::-1]
            found.add(next((part for part in (*around, path) if tree.is_ignored(part)), ""))
    return sorted(found - {""})


def _format_name(workspace: Workspace, path: str) -> str:
    name = workspace.kind(path).name
    owners = (each.name for each in workspace.setup.catalog.formats if any(kind.name == name for kind in each.kinds))
    return next(owners, "configured")


def _file_json(workspace: Workspace, path: str, gauges: list[Gauge]) -> dict[str, Any]:
    limits = [
        {"unit": each.unit, "used": each.used, "limit": each.limit, "left": each.limit - each.used} for each in gauges
    ]
    return {"path": path, "format": _format_name(workspace, path), "kind": workspace.kind(path).name, "limits": limits}


def _print_room(console: Console, gauges: dict[str, list[Gauge]], show_all: bool) -> None:
    fullness = {path: max(gauge.used / gauge.limit for gauge in found) for path, found in gauges.items()}
    paths = sorted(gauges, key=lambda path: -fullness[path])
    if paths:
        console.print()
    for path in paths if show_all else paths[:_FULLEST]:
        share = fullness[path]
        percent = console.style(f"{share:>5.0%}", "error" if share > 1 else "warning" if share >= 0.9 else "good")
        room = "; ".join(_room(gauge) for gauge in gauges[path])
        console.print(f"{percent}  {printable(path)}  {console.style(room, 'dim')}")
    if not show_all and len(paths) > _FULLEST:
        console.print(f"       and {len(paths) - _FULLEST:,} more, which --all lists")


def _room(gauge: Gauge) -> str:
    left = gauge.limit - gauge.used
    return f"{gauge.used:,} of {gauge.limit:,} {gauge.unit}, {abs(left):,} {'left' if left >= 0 else 'over'}"
