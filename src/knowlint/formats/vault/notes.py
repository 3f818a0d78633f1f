"""The notes in a workspace's vaults, and which of them a path names."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from knowlint.engine.discovery import VENDORED
from knowlint.engine.unreadable import could_not_read, unreadable_files
from knowlint.engine.workspace import Workspace
from knowlint.errors import RefusedError
from knowlint.formats.vault.fields import Fields
from knowlint.formats.vault.files import CORE_NOTE, LAYERS, NOTE, layer_of, vaults
from knowlint.model.document import Syntax
from knowlint.notices import Notice
from knowlint.text.suggest import did_you_mean
from knowlint.text.times import instant, is_day
from knowlint.tree.globs import Globs
from knowlint.tree.links import follow_links
from knowlint.tree.paths import is_within, join, name_of

FOLDERS = {layer: name for name, layer in LAYERS.items()}


class Note(NamedTuple):
    """A Markdown file in one of the four layers."""

    path: str
    vault: str
    layer: int
    """That of its folder, whatever the frontmatter says."""
    fields: Fields
    is_sound: bool
    """If not, its frontmatter could not be read and `fields` is empty."""

    @property
    def inside(self) -> str:
        """Its path from its layer's folder."""
        return self.path[len(layer_folder(self.vault, self.layer)) + 1 :]

    def has_expired(self, now: datetime) -> bool:
        """Whether a note of layer 4 is past its `expires`. A date with no time lasts to the end of that day."""
        expires = self.fields.expires
        if self.layer != 4 or not expires:
            return False
        return expires < now.date().isoformat() if is_day(expires) else (instant(expires) or 0) < now.timestamp()


def layer_folder(vault: str, layer: int) -> str:
    return join(vault, FOLDERS[layer])


def note_at(workspace: Workspace, path: str) -> Note | None:
    """Return the note at a path. None for any file that is not in one of the four layers."""
    claim = workspace.files.get(path)
    if not claim or claim.kind.name not in (NOTE.name, CORE_NOTE.name) or not (layer := layer_of(path, claim.group)):
        return None
    facts = workspace.facts(path)
    return Note(path, claim.group, layer, facts.model if facts.is_sound else Fields(), facts.is_sound)


def all_notes(workspace: Workspace) -> list[Note]:
    return [note for path in workspace.files if (note := note_at(workspace, path))]


def unreadable_notes(workspace: Workspace, notes: Iterable[Note]) -> Iterator[Notice]:
    """A notice for each note whose fields cannot be read, and which is therefore neither judged nor counted."""
    for note in notes:
        if not note.is_sound:
            notices = list(unreadable_files(workspace, [note.path]))
            yield from notices or [could_not_read(note.path, "it has a merge conflict or a repeated field")]


def with_all_markdown(workspace: Workspace) -> Workspace:
    """Widen a workspace to all Markdown. A README is not knowledge, but its links must survive a move too."""
    excluded = Globs(workspace.config.listed("exclude"), VENDORED)
    named = tuple(path for path in workspace.tree.paths.ending(*Syntax.MARKDOWN.value) if not excluded.match(path))
    return Workspace(workspace.tree, workspace.setup._replace(named=named))


def find_file(workspace: Workspace, path: str, start: str = "") -> str:
    """The Markdown file of a vault that `path` names: from the folder `start`, else the root, else a vault.

    The result is the tree's own spelling of the real file, so that no other spelling gets past a check of its layer.
    """
    homes = vaults(workspace.tree)
    for folders in ([start], [""], homes):
        found = sorted(_files_at(workspace, (join(folder, path) for folder in folders)))
        found = [file for file in found if any(is_within(file, home) for home in homes)]
        if len(found) > 1:
            raise RefusedError(f"several vaults have {path}; write {' or '.join(found)}")
        if found:
            return found[0]
    namesakes = [file for file in workspace.tree.paths.alike(name_of(path)) if file in workspace.files]
    hint = f"did you mean {namesakes[0]}?" if namesakes else did_you_mean(path, workspace.files, "check the path")
    raise RefusedError(f"no note {path} in a vault; {hint}")


def _files_at(workspace: Workspace, places: Iterable[str]) -> set[str]:
    tree = workspace.tree
    real = (follow_links(tree, tree.paths.spelled(place) or place) for place in places)
    files = (tree.paths.spelled(place) for place in real if place)
    return {file for file in files if file and file in workspace.files and Syntax.of(file) is Syntax.MARKDOWN}
