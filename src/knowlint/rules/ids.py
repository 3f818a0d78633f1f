"""Ids that are defined twice, or not at all."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from knowlint.engine.queries import query
from knowlint.engine.rule import group_rule
from knowlint.engine.workspace import Change, Workspace
from knowlint.model.document import Claim, Document, Policy
from knowlint.model.problem import Problem, Severity
from knowlint.model.rule import Scope, Trait
from knowlint.text.source import nfc
from knowlint.text.suggest import did_you_mean
from knowlint.text.values import Pointer, get_text

_SUGGESTIONS = 100


@group_rule("duplicate-id", Severity.ERROR)
def duplicate_id(workspace: Workspace, group: str) -> Iterator[Problem]:
    """Two records have the same id, or two entities of an MCP memory file the same name.

    Whatever refers to it could mean either. Give the later record an id of its own; an append-only log allows that.
    Two clones can pick the same id for an event or a pattern. `--fix` then renumbers the later one, together with the
    references that were committed with it.

        .omc/daily-state/shop/knowledge/events/2026-04.jsonl
             | {"id": "evt_20260401_001", "summary": "Offer received"}
         bad | {"id": "evt_20260401_001", "summary": "Offer accepted"}
        good | {"id": "evt_20260401_002", "summary": "Offer accepted"}
    """
    for namespace, claims in _files_by_namespace(workspace, group).items():
        ids = [name for claim in claims for name in workspace.facts(claim.path).ids]
        if len(set(ids)) == len(ids):
            continue
        repeated = {name for name, count in Counter(ids).items() if count > 1}
        first: dict[str, str] = {}
        for claim in claims:
            if not claim.kind.defines or repeated.isdisjoint(workspace.facts(claim.path).ids):
                continue
            document = workspace.document(claim.path)
            for name, pointer in claim.kind.defines(document):
                if name in first:
                    hint = f"the first is at {first[name]}; give this one its own"
                    owner = workspace.setup.catalog.format_of(claim.kind)
                    fix = owner.renumber(workspace, claim, name, pointer) if owner and owner.renumber else None
                    yield Problem(document.at(*pointer), f"a second {namespace} is called {name}", hint, fix)
                elif name in repeated:
                    first[name] = f"{claim.path}:{document.source.position(document.at(*pointer).start)[0]}"


@group_rule("unknown-entity", Severity.ERROR)
def unknown_entity(workspace: Workspace, group: str) -> Iterator[Problem]:
    """A relationship, pattern or event names an entity that is not in the registry.

    Readers skip such a link without a word. Add the entity or correct the id. Events outlive the entities that they
    name, so in an event this is a warning, and only on a line that is not yet committed.

        .omc/daily-state/shop/knowledge/entities.json
             | {"entities": {"ent_northwind": {"name": "Northwind"}}}
        .omc/daily-state/shop/knowledge/relationships.json
         bad | {"relationships": [{"target": "ent_nortwind"}]}
        good | {"relationships": [{"target": "ent_northwind"}]}
    """
    for claim in _with_ids(workspace, group):
        if claim.kind.mentions and claim.kind.policy is not Policy.APPEND_ONLY:
            for document, name, pointer, hint in _unknown_mentions(workspace, claim):
                yield Problem(document.at(*pointer), f"no entity {name}", hint)


@unknown_entity.also(Scope.CHANGE)
def _on_new_lines(change: Change) -> Iterator[Problem]:
    """Warn of unknown entities in the records that a change appends to a log."""
    workspace, old_paths = change.new, {new: old for old, new in change.base.renames.items()}
    for claim in change.new_files():
        if not claim.kind.mentions or claim.kind.policy is not Policy.APPEND_ONLY:
            continue
        if not _files_by_namespace(workspace, claim.group).get("entity"):
            continue
        old_path = old_paths.get(claim.path, claim.path)
        committed = set(change.old.facts(old_path).ids if old_path in change.old.files else ())
        for document, name, pointer, hint in _unknown_mentions(workspace, claim, committed):
            if name not in _former_ids(workspace, claim.group):
                yield Problem(document.at(*pointer), f"no entity {name}", hint, severity=Severity.WARNING)


@query
def _former_ids(workspace: Workspace, group: str) -> set[str]:
    claims = workspace.of_kind(*(kind for kind in workspace.setup.catalog.kinds if kind.former_ids), group=group)
    return {name for path, kind, _ in claims if kind.former_ids for name in kind.former_ids(workspace.document(path))}


def _with_ids(workspace: Workspace, group: str) -> list[Claim]:
    """List the files of a group that define or mention ids."""
    kinds = {kind.name: kind for kind in workspace.setup.catalog.kinds if kind.defines or kind.mentions}
    return sorted(workspace.of_kind(*kinds.values(), group=group), key=lambda claim: claim.path)


@query
def _files_by_namespace(workspace: Workspace, group: str) -> dict[str, list[Claim]]:
    """List the files of a group that define ids, by namespace."""
    claims = defaultdict(list)
    for claim in _with_ids(workspace, group):
        if claim.kind.defines:
            claims[claim.kind.namespace].append(claim)
    return dict(claims)


def _unknown_mentions(
    workspace: Workspace, claim: Claim, excused: Collection[str] = ()
) -> Iterator[tuple[Document, str, Pointer, str]]:
    """Yield each mention of an unknown entity, with a hint, except in the log records whose ids are `excused`."""
    registries = [each.path for each in _files_by_namespace(workspace, claim.group).get("entity", [])]
    known = {name for path in registries for name in workspace.facts(path).ids}
    unknown = {
        name
        for name in workspace.facts(claim.path).mentions - known
        if not any(_may_be_in_damaged_part(workspace, path, name) for path in registries)
    }
    if not unknown or not claim.kind.mentions:
        return
    document = workspace.document(claim.path)
    hints: dict[str, str] = {}
    for name, pointer in claim.kind.mentions(document):
        if name in unknown and not (excused and get_text(document.value[pointer[0]], "id") in excused):
            if name not in hints:
                hints[name] = did_you_mean(
                    name, known if len(hints) < _SUGGESTIONS else (), "add it, or correct the id"
                )
            yield document, name, pointer, hints[name]


def _may_be_in_damaged_part(workspace: Workspace, registry: str, name: str) -> bool:
    """Tell whether the entity may be in a damaged part of the registry, which has a finding of its own."""
    facts = workspace.facts(registry)
    if not facts.is_readable:
        return True
    is_misshapen = any(Trait.DAMAGE in workspace.setup.catalog.rules[name].traits for name, _ in facts.problems)
    return is_misshapen and f'"{name}":' in nfc(workspace.document(registry).text)
