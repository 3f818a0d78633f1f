"""Where the names and commands of a note are defined."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from knowlint.citations.keys import name_key
from knowlint.citations.of_note import files_cited
from knowlint.claims.model import Claim, ClaimKind
from knowlint.claims.tokens import name_parts
from knowlint.code.files import is_own, is_test_or_example, language_of
from knowlint.engine.queries import Key, Stored, query
from knowlint.engine.workspace import Workspace
from knowlint.tree.paths import ancestors, folder_of, is_within, join, name_of
from knowlint.tree.view import UnreadableError

if TYPE_CHECKING:
    from knowlint.code.definitions import Definition

_MAX_DEFINERS = 3
"""A name that more files define does not point at any of them, unless the note names the file too."""
_MAX_CANDIDATES = 30
_COMPOUND = re.compile(r"[^\W_]_|[a-z][A-Z]")


class Defined(NamedTuple):
    """The lines of a file that define something, from 1 and inclusive."""

    path: str
    lines: tuple[int, int]


def definitions_of(workspace: Workspace, note: str, claim: Claim) -> list[Defined]:
    """Find what a name in a note stands for. Empty if nothing defines it, or too much does."""
    cited = [each for each in files_cited(workspace, note) if language_of(each.path) and not each.is_gone]
    nearest_first = dict.fromkeys(each.path for each in sorted(cited, key=lambda each: abs(each.start - claim.start)))
    for path in nearest_first:
        if name_key(claim.text) in names_defined(workspace, path) and (found := _in_file(workspace, path, claim)):
            return found
    paths = definers(workspace, name_key(claim.text))
    found = (
        [each for path in paths for each in _in_file(workspace, path, claim)] if len(paths) <= _MAX_CANDIDATES else []
    )
    # A note in one package of several is about that package.
    by_folder = ([each for each in found if is_within(each.path, folder)] for folder in ancestors(note))
    found = next(filter(None, by_folder), [])
    return found if len({each.path for each in found}) <= _MAX_DEFINERS else []


def matching(definitions: Sequence["Definition"], path: str, claim: Claim) -> list["Definition"]:
    """Pick the definitions of a file that a claim may mean."""
    *owners, name = name_parts(claim.text) or [""]
    named = [each for each in definitions if name_key(each.name) == name and each.kind != "alias"]
    is_compound = bool(_COMPOUND.search(name))
    if claim.kind is not ClaimKind.VALUE:
        named = [each for each in named if each.kind != "parameter" and (each.kind != "field" or owners or is_compound)]
    if not owners or owners[-1] in ("self", "this"):
        return [each for each in named if not each.owners] or named
    if not owners[-1].islower():
        return [each for each in named if owners[-1] in each.owners[-1:]]
    # A module or a variable. `json.loads` is not the project's own `loads`.
    owner = owners[-1].replace("_", "")
    places = ((each, "/".join([path, *each.owners]).lower().replace("_", "")) for each in named)
    return [each for each, place in places if is_compound or owner in place]


def command_definition(workspace: Workspace, note: str, claim: Claim) -> Defined | None:
    """Find a script, target or task: in the nearest manifest that has it, or else in the only one that does."""
    from knowlint.claims.shell import manifest_family
    from knowlint.code.commands import MANIFESTS, read_commands

    runner, paths = manifest_family(claim.program), workspace.tree.paths
    names = MANIFESTS[runner]
    defining = []
    for path in dict.fromkeys(path for name in names for path in paths.named(name_of(name)) if is_own(path)):
        commands = read_commands(path, workspace.tree.get(path) or b"", runner)
        is_selected = commands and claim.detail.strip(".^{}/") in ("", commands.package, name_of(folder_of(path)))
        if commands and is_selected and claim.text in commands.bodies:
            defining.append(path)
    nearest = (join(join(folder, claim.folder), name) for folder in ancestors(note) for name in names)
    chosen = next((path for path in nearest if path in defining), defining[0] if len(defining) == 1 else "")
    if not chosen:
        return None
    text, name = (workspace.tree.get(chosen) or b"").decode(errors="replace"), re.escape(claim.text)
    # A dependency of the same name may come before the table of scripts.
    table = re.search(r'"scripts"|scripts]|tasks]', text)
    for pattern in (rf"""(?m)(?:^[ \t@]*|["'.:]|def ){name}["']?(?:[ \t]*[:=(\]]| [^\n]*:)""", rf"\b{name}\b"):
        if found := re.compile(pattern).search(text, table.end() if table else 0) or re.search(pattern, text):
            line = text.count("\n", 0, found.start()) + 1
            return Defined(chosen, (line, line + _length_of_body(text.split("\n")[line - 1 :])))
    return Defined(chosen, (1, 1))


def work_on_definers(workspace: Workspace) -> Iterator[list[Key]]:
    """Yield the stored queries that `definers` needs, in rounds."""
    if workspace.engine.outdated([_definers.key()]):
        yield workspace.engine.outdated([*map(names_defined.key, _sources(workspace))])
        yield [_definers.key()]


@Stored
def definers(workspace: Workspace, key: str) -> list[str]:
    """List the product's source files that define a name. Those of tests and of other people are left out."""
    return _definers(workspace).get(key, [])


@Stored
def names_defined(workspace: Workspace, path: str) -> list[str]:
    """List the keys of all that a file defines."""
    return sorted({name_key(each.name) for each in _outline(workspace, path) if each.kind != "alias"})


def read_definitions(path: str, data: bytes) -> tuple["Definition", ...]:
    from knowlint.code.definitions import read_outline

    outline = read_outline(path, data)
    return outline.definitions if outline else ()


@query
def _outline(workspace: Workspace, path: str) -> tuple["Definition", ...]:
    tree = workspace.tree
    with suppress(UnreadableError):
        if language_of(path) and tree.version(path):
            remember = workspace.setup.cache.remember
            return remember(f"definitions {path}", tree.key(path), lambda: read_definitions(path, tree.read(path)))
    return ()


@Stored
def _definers(workspace: Workspace) -> dict[str, list[str]]:
    paths = defaultdict(list)
    for path in _sources(workspace):
        for key in names_defined(workspace, path):
            paths[key].append(path)
    return dict(paths)


@Stored
def _sources(workspace: Workspace) -> list[str]:
    paths = workspace.tree.paths
    sources = (path for path in paths if language_of(path) and is_own(path) and not is_test_or_example(path))
    return sorted(set(sources) - paths.links)


def _in_file(workspace: Workspace, path: str, claim: Claim) -> list[Defined]:
    return [Defined(path, each.lines) for each in matching(_outline(workspace, path), path, claim)]


def _length_of_body(lines: Sequence[str]) -> int:
    """Count the lines after the first that are indented further than it."""
    depths = [len(line) - len(line.lstrip()) for line in lines]
    return next((count for count, depth in enumerate(depths[1:]) if depth <= depths[0]), len(depths) - 1)
