"""Finding the citations of a file, of a name, or of all that a change touches."""

from collections.abc import Iterable, Iterator

from knowlint.citations.definitions import (
    definers,
    definitions_of,
    matching,
    names_defined,
    read_definitions,
    work_on_definers,
)
from knowlint.citations.index import notes_with, work_on_index
from knowlint.citations.keys import file_key, name_key
from knowlint.citations.model import By, Citation
from knowlint.citations.of_note import files_cited, names_cited
from knowlint.claims.model import Claim, ClaimKind, Form
from knowlint.claims.tokens import name_parts
from knowlint.engine.queries import Key, Stored
from knowlint.engine.workspace import Base, Workspace
from knowlint.tree.paths import join


def work_on_file(workspace: Workspace, path: str) -> Iterator[list[Key]]:
    """Yield the stored queries that `citations_of_file` needs, in rounds. Each must be run before the next is asked."""
    yield from work_on_index(workspace)
    if workspace.engine.outdated([citations_of_file.key(path)]):
        naming = notes_with(workspace, names_defined(workspace, path))
        notes = {*naming, *notes_with(workspace, [file_key(path)])}
        yield workspace.engine.outdated([*map(files_cited.key, notes), *map(names_cited.key, naming)])
        if naming:
            yield from work_on_definers(workspace)


@Stored
def citations_of_file(workspace: Workspace, path: str) -> list[Citation]:
    """List the citations of a file or folder, which need not exist any more, and of what it defines."""
    is_there = path in workspace.tree.paths
    citations = [
        each._replace(path=path)
        for note in notes_with(workspace, [file_key(path)])
        for each in files_cited(workspace, note)
        if each.path == path or (each.is_gone and not is_there and _may_have_named(each, path))
    ]
    keys = set(names_defined(workspace, path))
    if keys:
        for note in notes_with(workspace, keys):
            for claim in names_cited(workspace, note):
                if name_key(claim.text) in keys:
                    citations += (each for each in _of_claim(workspace, note, claim) if each.path == path)
    return [each for each in citations if each.note != path]


def citations_of_name(workspace: Workspace, name: str) -> list[Citation]:
    """List the places that have a name, defined or not, and the anchors into its definition."""
    key, wanted = name_key(name), name_parts(name)
    citations: list[Citation] = []
    for note in notes_with(workspace, [key]):
        for claim in names_cited(workspace, note):
            if all(a == b for a, b in zip(name_parts(claim.text)[::-1], wanted[::-1], strict=False)):
                undefined = Citation(note, claim.start, By.NAME, "", None, claim.text, is_past=claim.is_past)
                citations += _of_claim(workspace, note, claim) or [undefined]
    sought = Claim(ClaimKind.NAME, name, 0, 0, Form.SPAN)
    for path in definers(workspace, key):
        for found in matching(read_definitions(path, workspace.tree.get(path) or b""), path, sought):
            anchors = (each for each in citations_of_file(workspace, path) if each.by is By.ANCHOR)
            citations += (each for each in anchors if not distance(each, *found.lines))
    return citations


def citations_of_change(workspace: Workspace, base: Base, path: str) -> Iterator[Citation]:
    """List the citations of a changed file, but not those of lines that are as they were."""
    citations, old_path = citations_of_file(workspace, path), _old_path(base, path)
    before, now = base.tree.get(old_path) or b"", workspace.tree.get(path) or b""
    shifts = _shifts(before, now) if any(each.lines for each in citations) else {}
    for each in citations:
        moved_by = {shifts.get(line) for line in range(each.lines[0], each.lines[1] + 1)} if each.lines else {None}
        if None in moved_by or len(moved_by) > 1:
            yield each
    yield from citations_of_lost_names(workspace, path, [before])


def citations_of_lost_names(workspace: Workspace, path: str, versions: Iterable[bytes]) -> Iterator[Citation]:
    """List the places that name what some earlier versions of a file defined, and that nothing defines now."""
    kept = {each.qualified_name for each in read_definitions(path, workspace.tree.get(path) or b"")}
    removed = [each for data in versions for each in read_definitions(path, data) if each.qualified_name not in kept]
    if removed:
        for note in notes_with(workspace, (name_key(each.name) for each in removed)):
            for claim in names_cited(workspace, note):
                if matching(removed, path, claim) and not _is_defined(workspace, note, claim):
                    yield Citation(note, claim.start, By.NAME, path, None, claim.text, True, claim.is_past)


def _is_defined(workspace: Workspace, note: str, claim: Claim) -> bool:
    """A name without its type counts as defined even where too many files define it to tell which is meant."""
    is_bare = len(name_parts(claim.text)) == 1
    return bool((is_bare and definers(workspace, name_key(claim.text))) or definitions_of(workspace, note, claim))


def distance(citation: Citation, first: int, last: int) -> float:
    """Count the lines between a citation and a range. Infinite for one that has no lines."""
    return max(citation.lines[0] - last, first - citation.lines[1], 0) if citation.lines else float("inf")


def _of_claim(workspace: Workspace, note: str, claim: Claim) -> list[Citation]:
    found = definitions_of(workspace, note, claim)
    return [Citation(note, claim.start, By.NAME, *each, claim.text, is_past=claim.is_past) for each in found]


def _may_have_named(citation: Citation, path: str) -> bool:
    from_folder = join(citation.note.rpartition("/")[0], citation.path)
    return path == from_folder or f"/{path}".endswith("/" + join("", citation.path))


def _shifts(before: bytes, now: bytes) -> dict[int, int]:
    """Map each line that is as it was to how far it has moved."""
    from knowlint.references.follow.diff import paired

    old, new = ([line.rstrip() for line in data.decode(errors="replace").split("\n")] for data in (before, now))
    return {at + 1: at - old_at for old_at, at in paired(old, new)}


def _old_path(base: Base, path: str) -> str:
    return next((old for old, new in base.renames.items() if new == path), path)
