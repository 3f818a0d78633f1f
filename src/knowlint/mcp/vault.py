"""The tools of a vault, under the names that agents written for that format call."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from knowlint.errors import KnowlintError
from knowlint.formats.vault import service as vault
from knowlint.formats.vault.results import (
    MAX_MOVES,
    STALE_DAYS,
    Directive,
    Links,
    Move,
    Reading,
    Recommendation,
    Update,
    VaultStatus,
)
from knowlint.mcp.tools import DryRun, Tools, adds, changes, reads

NotePath = Annotated[str, Field(description="The note's path, from the root of the repository or of the vault.")]


class Status(NamedTuple):
    vaults: list[VaultStatus]
    directives: Annotated[list[Directive], "The moves that are due, the strongest first."]
    recommendations: Annotated[list[Recommendation], "For a person: no tool deletes or merges."]
    moves_left: int


class VaultTools(Tools):
    camel_case = True

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self._moves_made = 0
        """The life of the server counts as one run."""

    def is_offered(self) -> bool:
        try:
            return vault.exists(self.root)
        except (KnowlintError, OSError):
            return True  # A call then says what is wrong, where a missing tool would not.

    @adds
    def coffaen_read(self, path: NotePath) -> Reading:
        """Read a note of the vault. In layers 2 to 4 this raises its `accessed_count`, which is how it earns a move."""
        return vault.read(self.root, path)

    @changes
    def coffaen_move(
        self,
        path: NotePath,
        target_layer: Annotated[int, Field(description="2 is 02_Derived, 3 is 03_External, 4 is 04_Action.")],
        approved: Annotated[bool, Field(description="Only if the user has approved this very move.")] = False,
        dry_run: DryRun = False,
    ) -> Move:
        """Move a note out of layer 3 or 4, and rewrite every link to and from it. Nothing moves into or out of layer 1.

        A note whose confidence is under 0.7 needs `approved`. From layer 3 to 2 the note must have a `confidence`,
        approved or not. At most 5 notes move while this server runs.
        """
        moved = vault.move(
            self.root,
            path,
            target_layer,
            approved=approved,
            moves_made=self._moves_made,
            needs_confidence=True,
            dry_run=dry_run,
        )
        self._moves_made += not dry_run
        return moved

    @changes
    def coffaen_update(
        self,
        path: NotePath,
        frontmatter: Annotated[dict[str, Any] | None, Field(description="Fields to set. The others stay.")] = None,
        unset: Annotated[Sequence[str], Field(description="Fields to remove.")] = (),
        body: Annotated[str | None, Field(description="Replaces all the text after the frontmatter.")] = None,
        dry_run: DryRun = False,
    ) -> Update:
        """Change a note in layers 2 to 4, and set its `updated`. A change that would bring in an error is refused."""
        return vault.update(self.root, path, frontmatter or {}, unset=unset, body=body, dry_run=dry_run)

    @reads
    def kg_navigate(self, path: NotePath) -> Links:
        """List the files that link to a note of the vault, and those that it links to."""
        return vault.links(self.root, path)

    @reads
    def kg_status(
        self,
        stale_days: Annotated[int, Field(ge=0, description="Days without an update.")] = STALE_DAYS,
    ) -> Status:
        """Count the vault's notes by layer, and list the stale ones, the moves that are due, and duplicates."""
        vaults = vault.status(self.root, stale_days=stale_days)
        return Status(vaults, *vault.reflect(self.root), moves_left=MAX_MOVES - self._moves_made)
