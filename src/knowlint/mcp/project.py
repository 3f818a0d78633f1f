"""The tools of a project's entities, events and patterns."""

from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from pydantic import Field, WithJsonSchema

from knowlint.api.context import context, why_empty
from knowlint.formats.knowledge_layer.results import EntityDetails, Report
from knowlint.formats.knowledge_layer.service import projects, recording
from knowlint.mcp.schemas import for_argument
from knowlint.mcp.tools import DryRun, From, Record, To, Tools, changes, reads
from knowlint.results import OMIT_IF_EMPTY

Project = Annotated[str | None, Field(description="The project's name. Needed only if there are several.")]
# The operation validates it, with the configuration's own event types and better messages.
Batch = Annotated[dict[str, Any], WithJsonSchema(for_argument("batch"))]

_MAX_EVENTS = 100


@dataclass(frozen=True)
class Context:
    context: Annotated[str, "Markdown. Empty if nothing has been recorded."]
    reason: Annotated[str, "Why it is empty."] = field(default="", metadata=OMIT_IF_EMPTY)


class Events(NamedTuple):
    total: Annotated[int, "How many fit, whatever the limit."]
    events: list[Record]


class ProjectTools(Tools):
    @reads
    def context(
        self,
        project: Project = None,
        tiers: Annotated[bool, Field(description="Add the start of CLAUDE.md or AGENTS.md, and of the docs.")] = False,
    ) -> Context:
        """A project in brief: its phase, pending actions, key entities, recent events and patterns."""
        text = context(project=project, tiers=tiers, root=self.root)
        return Context(text, "" if text else why_empty(tiers=tiers))

    @changes
    def record(self, batch: Batch, project: Project = None, dry_run: DryRun = False) -> Report:
        """Add entities, relationships, events and patterns to a project, which is created if need be.

        All of the batch goes in or nothing does. Known entities are matched by name or alias and updated, and ids are
        made here. Then records that are too old or over a limit are pruned.
        """
        return recording.record(batch, project=project, root=self.root, dry_run=dry_run)

    @changes
    def correct(
        self,
        action: recording.Correction,
        entity: Annotated[str, Field(description="Its id, name or alias.")],
        value: Annotated[
            str | None,
            Field(description="The entity to merge it into, the alias to split off, the new name, or the state."),
        ] = None,
        reason: str = "",
        since: Annotated[str | None, Field(description="When the state began, if not now.")] = None,
        project: Project = None,
        dry_run: DryRun = False,
    ) -> Report:
        """Correct an entity: merge it into another, split an alias off, rename it, remove it, or set its state.

        Events stay as they are, and are still found.
        """
        return recording.correct(
            action, entity, value, reason=reason, since=since, project=project, root=self.root, dry_run=dry_run
        )

    @reads
    def events(
        self,
        entity: Annotated[str | None, Field(description="Only those about this id, name or alias.")] = None,
        topic: str | None = None,
        from_: From = None,
        to: To = None,
        limit: Annotated[int, Field(ge=1, le=_MAX_EVENTS)] = 20,
        project: Project = None,
    ) -> Events:
        """List a project's events that fit all the filters, newest first. With dates alone, oldest first."""
        found = projects.events(
            entity=entity, topic=topic, start=from_, end=to, limit=None, project=project, root=self.root
        )
        return Events(total=len(found), events=found[:limit])

    @reads
    def entity(
        self, name: Annotated[str, Field(description="Its id, name or alias.")], project: Project = None
    ) -> EntityDetails:
        """One entity of a project, with its state history, relationships, patterns and ten newest events."""
        return projects.entity(name, project=project, root=self.root)
