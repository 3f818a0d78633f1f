"""The tools of what a chat assistant knows about its user. None calls a model: the agent is one."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from knowlint.errors import RefusedError
from knowlint.formats.assistant.results import Firing, NoteChange, RuleChange, Sections
from knowlint.formats.assistant.service.memory import AssistantMemory
from knowlint.mcp.tools import DryRun, Tools, changes, given, reads

Folder = Annotated[str | None, Field(description="The assistant's folder. Needed only if there are several.")]

_TAGS = "All must hold: time==HH:MM, weekday==N or N-M (1 is Monday), last_message_elapsed>SECONDS."


class Overview(NamedTuple):
    facts: Annotated[Sections, "By section."]
    contextual_rules: Sections
    explicit_rules: list[Firing]
    problems: Annotated[list[str], "The files that could not be read."]


class Noted(NamedTuple):
    notes: list[NoteChange]


class AssistantTools(Tools):
    @reads
    def assistant_read(self, folder: Folder = None) -> Overview:
        """What is known about the user: facts, rules of behaviour, and timed rules with when each fires next."""
        memory = AssistantMemory(self.root, folder)
        contents = memory.show()
        firings = memory.due().rules if contents.explicit_rules else []
        return Overview(contents.facts, contents.contextual_rules, firings, contents.problems)

    @changes
    def assistant_note(
        self,
        kind: Literal["fact", "contextual-rule"],
        text: Annotated[str, Field(description="One line: `key: value`, or a sentence.")],
        section: Annotated[str, Field(description="The heading that it goes under.")] = "",
        replace: Annotated[bool, Field(description="It has changed: erase the line with the same key.")] = False,
        delete: Annotated[bool, Field(description="Delete the line with this text, key or value.")] = False,
        folder: Folder = None,
        dry_run: DryRun = False,
    ) -> Noted:
        """Store, replace or delete a fact about the user, or a rule on how to behave."""
        if replace and delete:
            raise RefusedError("give `replace` or `delete`, not both")
        memory = AssistantMemory(self.root, folder, dry_run)
        if delete:
            changed = (memory.delete_fact if kind == "fact" else memory.delete_contextual_rule)(text, section)
        else:
            changed = (memory.add_fact if kind == "fact" else memory.add_contextual_rule)(
                text, section, replace=replace
            )
        return Noted(changed.notes)

    @changes
    def assistant_rule(
        self,
        action: Literal["add", "edit", "delete"],
        id: Annotated[str | None, Field(description="Needed to edit or delete. A new rule is given one.")] = None,
        name: str | None = None,
        condition_tags: Annotated[list[str] | None, Field(description=_TAGS)] = None,
        action_description: Annotated[str | None, Field(description="What to do when it fires.")] = None,
        active: bool | None = None,
        folder: Folder = None,
        dry_run: DryRun = False,
    ) -> RuleChange:
        """Add, edit or delete a timed rule, such as a reminder. An edit changes only the fields that are given.

        A new rule needs `name`, `condition_tags` and `action_description`.
        """
        if action != "add" and not id:
            raise RefusedError(f"give the `id` of the rule to {action}; `assistant_read` lists them")
        memory = AssistantMemory(self.root, folder, dry_run)
        rule = given(id=id, name=name, condition_tags=condition_tags, action_description=action_description)
        if action == "delete":
            changed = memory.delete_rule(rule["id"])
        else:
            changed = (memory.add_rule if action == "add" else memory.edit_rule)(rule | given(active=active))
        return changed.rules[0]
