"""Whether the repository ever had a path, which tells a stale reference from one that was never about it."""

from knowlint.engine.targets import resolver
from knowlint.engine.workspace import Workspace
from knowlint.tree.paths import ancestors, folder_of, name_of


def once_existed(workspace: Workspace, note: str, path: str) -> bool:
    """A commit cannot wait for the whole history, so in the check of a change only what it removes counts."""
    places = workspace.derive(resolver).candidates(folder_of(note), path)
    for change in workspace.changes:
        paths = change.old.tree.paths
        if any(paths.spelled(place) for place in places) or _ends_one(paths.alike(name_of(path)), path):
            return True
    if workspace.followed is not None:
        return False
    former = workspace.derive(_former_paths)
    return any(place in former.get(name_of(place), ()) for place in places) or _ends_one(
        former.get(name_of(path), []), path
    )


def _ends_one(paths: list[str], shortened: str) -> bool:
    return any(path.endswith("/" + shortened) for path in paths)


def _former_paths(workspace: Workspace) -> dict[str, list[str]]:
    """The files and folders of every commit, by name."""
    history = workspace.setup.history
    if not history or not workspace.sources:
        return {}
    tip = workspace.sources[0].commit

    def read() -> dict[str, list[str]]:
        files = {path for commit in history.first_parents(tip, ()) for path in commit.touched}
        by_name: dict[str, list[str]] = {}
        for path in sorted(files.union(*map(ancestors, files)) - {""}):
            by_name.setdefault(name_of(path), []).append(path)
        return by_name

    return workspace.setup.memo.remember("former paths", f"{tip} {sorted(history.cut_at)}", read)
