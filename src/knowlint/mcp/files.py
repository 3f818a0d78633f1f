"""The tools that work on every format."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from knowlint.api.checking import findings_in
from knowlint.api.excerpt import Excerpt, read_anchor
from knowlint.api.note_text import Note
from knowlint.api.notes import notes
from knowlint.api.recall import Answer, recall
from knowlint.api.recall_options import DEFAULT_RESULTS
from knowlint.errors import RefusedError
from knowlint.git.location import locate
from knowlint.mcp.tools import From, To, Tools, reads
from knowlint.model.problem import Severity
from knowlint.results import ReportedFinding
from knowlint.search.corpus import KINDS
from knowlint.search.model_files import model_name, present_model

_MAX_RESULTS = 50


class Checked(NamedTuple):
    errors: int
    warnings: int
    findings: list[ReportedFinding]


class Notes(NamedTuple):
    notes: list[Note]


class FileTools(Tools):
    @reads
    def check(
        self,
        paths: Annotated[Sequence[str], Field(description="Files or folders. By default, all knowledge files.")] = (),
        since: Annotated[str | None, Field(description="Only what is new since this git ref, such as HEAD.")] = None,
    ) -> Checked:
        """List the faults of the knowledge files on disk, errors first, each with its position and how to mend it.

        Knowledge files are CLAUDE.md, AGENTS.md, MEMORY.md, skills, notes, and the stores that the other tools write.
        """
        found = sorted(findings_in(self.root, paths, since), key=lambda each: each.severity is not Severity.ERROR)
        errors = sum(each.severity is Severity.ERROR for each in found)
        return Checked(errors, len(found) - errors, [ReportedFinding.of(each) for each in found])

    @reads
    def recall(
        self,
        q: Annotated[str, Field(description="A question or keywords, in English or Korean.")],
        k: Annotated[int, Field(ge=1, le=_MAX_RESULTS, description="The number of results.")] = DEFAULT_RESULTS,
        kind: Annotated[list[str] | str | None, Field(description=f"Only these of: {', '.join(KINDS)}.")] = None,
        from_: From = None,
        to: To = None,
        boost: Annotated[
            dict[str, Any] | None,
            Field(description="`recency` and `centrality` take a weight such as 1, and `role` roles or vault layers."),
        ] = None,
        fresh: Annotated[bool, Field(description="Only what is within its half-life and ttl_days.")] = False,
        gate: Annotated[bool, Field(description="Give nothing, with the reason, if nothing matches well.")] = False,
        refine: Annotated[bool, Field(description="If the results are poor, reword and search again.")] = False,
        mode: Annotated[
            Literal["keyword", "hybrid"] | None, Field(description="By default, hybrid if a model has been downloaded.")
        ] = None,
    ) -> Answer:
        """Search all stored knowledge and Markdown. Results come best first, with anchors to their evidence."""
        if mode == "hybrid" and not present_model(model_name(None), locate(self.root).state_folder):
            raise RefusedError(
                "there is no model yet, and no tool downloads one; leave out `mode`, "
                "or ask the user to run `knowlint recall --mode hybrid QUERY` once"
            )
        return recall(
            q,
            root=self.root,
            k=k,
            kind=kind,
            since=from_,
            until=to,
            boost=boost,
            fresh=fresh,
            gate=gate,
            refine=refine,
            mode=mode,
        )

    @reads
    def notes(
        self,
        subject: Annotated[
            str | None, Field(description="A file, such as src/app.py or src/app.py:10, a folder, or a name in code.")
        ] = None,
        since: Annotated[str | None, Field(description="Those about all that has changed since this git ref.")] = None,
        diff: Annotated[bool, Field(description="Add how the cited code has changed since each was written.")] = False,
        limit: Annotated[int, Field(ge=1, le=_MAX_RESULTS, description="The number of notes.")] = 10,
    ) -> Notes:
        """List the stored notes about some code, nearest first. Ask before you change code that you do not know."""
        return Notes(notes(subject, since=since, diff=diff, limit=limit, root=self.root))

    @reads
    def read_anchor(
        self,
        anchor: Annotated[str, Field(description="Such as src/app.py#L10-20, src/app.py:10 or docs/a.md#set-up.")],
        note: Annotated[
            str | None,
            Field(description="The file in which the anchor is written. Not for those of `recall`, which are current."),
        ] = None,
    ) -> Excerpt:
        """Read the lines that an anchor names. With `note`, they are followed through git to where they are now."""
        return read_anchor(self.root, anchor, note)
