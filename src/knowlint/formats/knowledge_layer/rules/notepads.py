"""Notepad entries that name an entity, a date or a state that cannot be."""

import re
from collections.abc import Iterator
from datetime import date

from knowlint.engine.rule import note_rule
from knowlint.engine.workspace import ByContent, Workspace
from knowlint.formats.knowledge_layer.entities import STATES, UNKNOWN, names_of, records
from knowlint.formats.knowledge_layer.files import ENTITIES, EVENTS, NOTEPAD
from knowlint.model.document import Document
from knowlint.model.problem import Place, Problem, Severity
from knowlint.model.rule import file_rule
from knowlint.text.source import fold, nfc
from knowlint.text.suggest import closest, did_you_mean
from knowlint.text.values import get_text

_DATE = r"(?m)^[-*] \[(?P<date>\d{4}-\d\d-\d\d)\]"
_CHANGE = rf"{_DATE} (?P<name>[^:\n]+): +(?P<old>[a-z][a-z-]*) *(?:->|→) *(?P<new>[a-z][a-z-]*)(?= \(|\.? *$)"
_ID = r"(?<![A-Za-z0-9_./-])ent_\w+(?![\w/*<{]|\.\w)"
_ALL_STATES = {state for _, states in STATES.values() for state in states}
_SUGGESTIONS = 100


@file_rule("impossible-date", Severity.WARNING, NOTEPAD)
def impossible_date(document: Document) -> Iterator[Problem]:
    """A notepad's entry is dated a day that the calendar does not have.

    Recall cannot tell how old such an entry is. Correct the date.

        .omc/notepads/shop/problems.md
         bad | - [2026-02-30] Search is slow
        good | - [2026-02-28] Search is slow
    """
    for entry in _in_prose(document, _DATE):
        try:
            date.fromisoformat(entry["date"])
        except ValueError:
            place = Place(document.path, *entry.span("date"))
            yield Problem(place, f"{entry['date']} is not a date", "correct it, as year-month-day")


@note_rule("unknown-notepad-entity", Severity.WARNING)
def unknown_notepad_entity(workspace: Workspace, note: str) -> Iterator[Problem]:
    """A notepad names an `ent_` id that its project does not have.

    Add the entity or correct the id. An entity that was pruned is not reported while an event still names it.

        .omc/daily-state/shop/knowledge/entities.json
             | {"entities": {"ent_northwind": {"name": "Northwind"}}}
        .omc/notepads/shop/problems.md
         bad | - [2026-04-01] ent_nortwind has not answered
        good | - [2026-04-01] ent_northwind has not answered
    """
    if not (types := _entity_types(workspace, note)):
        return
    known = {name for name in types if name.startswith("ent_")}
    logs = workspace.of_kind(EVENTS, group=workspace.files[note].group)
    for count, word in enumerate(_in_prose(workspace.document(note), _ID)):
        # A Korean particle may follow an id, and an id may itself be Korean.
        readings = [nfc(word[0][: at.start()]) for at in re.finditer(r"[^\x00-\x7f]|$", word[0])]
        if not known.isdisjoint(readings):
            continue
        if all(workspace.facts(log.path).mentions.isdisjoint(readings) for log in logs):
            name = word[0] if readings[0] == "ent_" else readings[0]
            hint = did_you_mean(name, known if count < _SUGGESTIONS else (), "add it, or correct the id")
            yield Problem(Place(note, word.start(), word.start() + len(name)), f"no entity {name}", hint)


@note_rule("unknown-state", Severity.WARNING)
def unknown_state(workspace: Workspace, note: str) -> Iterator[Problem]:
    """A notepad's entry moves an entity from or to a state that its type does not have.

    Use one of the type's states. An entry in which neither side looks like a state is about something else, such as a
    price plan, and is left alone.

        .omc/daily-state/shop/knowledge/entities.json
             | {"entities": {"ent_northwind": {"name": "Northwind", "type": "vendor"}}}
        .omc/notepads/shop/decisions.md
         bad | - [2026-04-01] Northwind: negotiating -> signed (offer accepted)
        good | - [2026-04-01] Northwind: negotiating -> contracted (offer accepted)
    """
    if not (types := _entity_types(workspace, note)):
        return
    for change in _in_prose(workspace.document(note), _CHANGE):
        name = nfc(change["name"].strip("*` "))
        entity_type = types.get(name) or types.get(fold(name), "")
        key, states = STATES.get(entity_type, ("", ()))
        if not any(closest(change[side], _ALL_STATES) for side in ("old", "new")):
            continue
        for side in ("old", "new"):
            if states and change[side] not in (*states, side, UNKNOWN):  # The editor's blanks are called old and new.
                hint = did_you_mean(change[side], states, f"use one of {', '.join(states)}")
                message = f"{'an' if entity_type[0] in 'aeiou' else 'a'} {entity_type} has no {key} {change[side]}"
                yield Problem(Place(note, *change.span(side)), message, hint)


def _entity_types(workspace: Workspace, note: str) -> dict[str, str]:
    """Return the types of a notepad's entities, by id and by name. Empty for any other file."""
    claim = workspace.files[note]
    if claim.kind.name != NOTEPAD.name or not workspace.facts(note).is_readable:
        return {}
    registries = [each.path for each in workspace.of_kind(ENTITIES, group=claim.group)]
    return _types_in(workspace, registries[0]) if registries and workspace.facts(registries[0]).is_sound else {}


@ByContent
def _types_in(registry: Document) -> dict[str, str]:
    entities = records(registry).items()
    return {name: get_text(entity, "type") for key, entity in entities for name in (key, *map(fold, names_of(entity)))}


def _in_prose(document: Document, pattern: str) -> list[re.Match[str]]:
    """Find a pattern outside fenced code and comments."""
    found = list(re.finditer(pattern, document.text))
    if not any(opening in document.text for opening in ("```", "~~~", "<!--")):
        return found
    from knowlint.text.markdown import Markdown

    markdown = Markdown(document.text)
    return [each for each in found if not (markdown.fenced.around(at := each.start()) or markdown.comments.around(at))]
