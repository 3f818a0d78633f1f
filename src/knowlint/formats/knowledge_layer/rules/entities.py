"""Entities that contradict themselves or each other."""

from collections.abc import Iterator
from typing import Any

from knowlint.formats.knowledge_layer.entities import STATES, name_key, records, state_of
from knowlint.formats.knowledge_layer.files import ENTITIES
from knowlint.model.document import Document
from knowlint.model.problem import Problem, Severity
from knowlint.model.rule import file_rule
from knowlint.text.times import instant
from knowlint.text.values import Pointer, get_list, get_object, get_text, texts_at


@file_rule("id-mismatch", Severity.ERROR, ENTITIES)
def id_mismatch(document: Document) -> Iterator[Problem]:
    """An entity's `id` is not the key that it is filed under.

    Some readers go by the one and some by the other. Make them the same, keeping the one that other files use.

        .omc/daily-state/shop/knowledge/entities.json
         bad | {"entities": {"ent_northwind": {"id": "ent_nw"}}}
        good | {"entities": {"ent_northwind": {"id": "ent_northwind"}}}
    """
    for key, entity in records(document).items():
        if (name := get_text(entity, "id")) not in ("", key):
            yield Problem(document.at("entities", key, "id"), f"{name} is filed under {key}", "make the two the same")


@file_rule("shared-name", Severity.WARNING, ENTITIES)
def shared_name(document: Document) -> Iterator[Problem]:
    """Two entities have the same name or alias, ignoring case and spacing.

    A mention of it could mean either. Merge them if they are one, or else drop the alias.

        .omc/daily-state/shop/knowledge/entities.json
         bad | {"entities": {"ent_northwind": {"name": "Northwind"}, "ent_nw": {"name": "northwind"}}}
        good | {"entities": {"ent_northwind": {"name": "Northwind", "aliases": ["NW"]}}}
    """
    owners: dict[str, str] = {}
    for key, entity in records(document).items():
        for name, pointer in (
            found for field in ("name", "aliases") for found in texts_at(entity, field, ("entities", key))
        ):
            if name.strip() and (owner := owners.setdefault(name_key(name), key)) != key:
                yield Problem(document.at(*pointer), f"{name} also names {owner}", "merge the two, or drop the alias")


@file_rule("inconsistent-history", Severity.ERROR, ENTITIES)
def inconsistent_history(document: Document) -> Iterator[Problem]:
    """An entity's `state_history` is out of order, overlaps, or does not end in its current state.

    When the state changes, close the open row by setting its `to`, and add a row whose `to` is null.

        .omc/daily-state/shop/knowledge/entities.json
             | {"entities": {"ent_northwind": {"state_history": [
         bad |   {"status": "evaluating", "from": "2026-03-02T08:00:00Z", "to": null},
        good |   {"status": "evaluating", "from": "2026-03-02T08:00:00Z", "to": "2026-04-01T08:00:00Z"},
             |   {"status": "negotiating", "from": "2026-04-01T08:00:00Z", "to": null}]}}}
    """
    for key, entity in records(document).items():
        rows = get_list(entity, "state_history")
        if rows and all(isinstance(row, dict) for row in rows):
            for pointer, message, hint in (*_disorder(rows), *_disagreement(entity, rows)):
                yield Problem(document.at("entities", key, "state_history", *pointer), f"{key}: {message}", hint)


def _disorder(rows: list[Any]) -> Iterator[tuple[Pointer, str, str]]:
    previous_end = None
    for index, row in enumerate(rows):
        start, end, is_last = instant(row.get("from")), instant(row.get("to")), index == len(rows) - 1
        if start is not None and previous_end is not None and start < previous_end:
            yield (index, "from"), "this row starts before the one above ends", "put the rows in order, with no overlap"
        elif start is not None and end is not None and end < start:
            yield (index, "to"), "this row ends before it starts", "correct from or to"
        elif row.get("to") is None and not is_last:
            yield (index, "to"), "a row before the last is still open", "set to to the next row's from"
        elif end is not None and is_last:
            yield (index, "to"), "the last row is closed", "set to to null, or add a row for the current state"
        previous_end = end


def _disagreement(entity: Any, rows: list[Any]) -> Iterator[tuple[Pointer, str, str]]:
    current, last = state_of(entity, get_object(entity, "current_state")), state_of(entity, rows[-1])
    key, legal = STATES.get(get_text(entity, "type"), ("", ()))
    if current != last and current in legal and last in legal and rows[-1].get("to") is None:
        pointer = len(rows) - 1, key if key in rows[-1] else "status"
        yield pointer, f"the history ends in {last}, but the current state is {current}", f"add a row for {current}"
