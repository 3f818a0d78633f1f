"""Telling git which files the merge driver is for. This is kept in the clone, like the driver, and not committed."""

import re
from pathlib import Path

from knowlint.engine.kind import Syntax
from knowlint.formats import facets
from knowlint.repo.disk import from_git, to_git
from knowlint.repo.repository import Repository
from knowlint.tree.globs import Globs

DRIVER = "knowlint"

_START, _END = "# knowlint: start\n", "# knowlint: end\n"


def write_attributes(repository: Repository) -> list[str]:
    """Returns the patterns and files that are left to a merge attribute of the user's own."""
    common = Path(repository.location.common_folder)
    remove_attributes(common)
    workspace = repository.on_disk(history=False)
    patterns = [pattern for facet in facets("merging") for pattern in facet.PATTERNS]
    covered = Globs(patterns)
    mergeable = [path for path, claim in workspace.files.items() if claim.kind.syntax is not Syntax.OPAQUE]
    # Files in places of their own, such as those that the configuration names, are listed one by one.
    exact = {path: _quoted(path) for path in mergeable if not covered.match(path)}
    samples = {pattern.replace("**/", "").replace("*", "sample"): pattern for pattern in patterns}
    own = _own_attributes(repository, [*samples, *mergeable])

    lines = [f"{pattern} merge={DRIVER}\n" for path, pattern in (samples | exact).items() if path not in own]
    # This file outranks every .gitattributes, so what the user has said of single files is said again.
    lines += [f"{_quoted(path)} {own[path]}\n" for path in mergeable if path in own and path not in exact]
    file = common / "info" / "attributes"
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(to_git("".join([_START, *lines, _END])) + (file.read_bytes() if file.exists() else b""))
    return [pattern for path, pattern in samples.items() if path in own] or sorted(own)[:5]


def remove_attributes(common: Path) -> None:
    file = common / "info" / "attributes"
    if file.exists() and _START.encode() in (data := file.read_bytes()):
        if rest := re.sub(f"{_START}.*?{_END}".encode(), b"", data, flags=re.DOTALL):
            file.write_bytes(rest)
        else:
            file.unlink()


def _own_attributes(repository: Repository, paths: list[str]) -> dict[str, str]:
    answer = repository.git.run(
        "check-attr", "--stdin", "-z", "merge", stdin=to_git("".join(f"{path}\0" for path in paths))
    )
    fields = from_git(answer).split("\0")
    values = {
        path: value
        for path, value in zip(fields[::3], fields[2::3], strict=False)
        if value not in ("unspecified", DRIVER)
    }
    return {path: {"set": "merge", "unset": "-merge"}.get(value, f"merge={value}") for path, value in values.items()}


def _quoted(path: str) -> str:
    pattern = "/" + re.sub(r"[][*?\\]", r"\\\g<0>", path)
    return '"' + pattern.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
