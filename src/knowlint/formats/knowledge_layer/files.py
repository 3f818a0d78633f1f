"""The knowledge layer's kinds of file, and where they are."""

import json
import re
from collections.abc import Iterator

from knowlint.formats.knowledge_layer import entities, events, registries
from knowlint.model.config import Config
from knowlint.model.document import KB, Claim, Document, Gauge, Kind, Policy, Syntax
from knowlint.model.measure import measure_text
from knowlint.places import HOME, SYNC_FILE
from knowlint.text.measure import count_tokens
from knowlint.text.values import get_list, get_text
from knowlint.tree.paths import join, leaves_root
from knowlint.tree.view import Tree

_PRUNE = "run `knowlint prune`"
_SYNC = "run `knowlint sync`"


def _measure_snapshot(document: Document) -> Iterator[Gauge]:
    yield from measure_text(document)
    limit = document.kind.limits["entity-tokens"]
    for index, entity in enumerate(get_list(document.value, "key_entities")):
        if (used := count_tokens(json.dumps(entity, ensure_ascii=False))) > limit:
            yield Gauge("tokens", used, limit, document.at("key_entities", index), get_text(entity, "name"))


STATE = Kind(
    "state",
    Syntax.JSON,
    schema="state",
    limits={"bytes": 100 * KB, "records": 500, "days": 90},
    advice=_PRUNE,
    measure=registries.measure_state,
    read=registries.read_state,
    former_ids=registries.former_ids,
)
ENTITIES = Kind(
    "entities",
    Syntax.JSON,
    schema="entities",
    holds=("entity",),
    limits={"bytes": 200 * KB, "records": 200, "history": 20, "days": 90},
    advice=_PRUNE,
    measure=entities.measure,
    read=entities.read,
    namespace="entity",
    defines=entities.defines,
    former_ids=entities.merged_ids,
)
RELATIONSHIPS = Kind(
    "relationships",
    Syntax.JSON,
    schema="relationships",
    holds=("relationship",),
    limits={"bytes": 50 * KB, "records": 500},
    advice=_PRUNE,
    measure=registries.measure_list("relationships"),
    read=registries.read_list("relationships"),
    mentions=registries.names_in("relationships", "source", "target"),
)
PATTERNS = Kind(
    "patterns",
    Syntax.JSON,
    schema="patterns",
    holds=("pattern",),
    limits={"bytes": 50 * KB, "records": 100, "days": 60},
    advice=_PRUNE,
    measure=registries.measure_list("patterns"),
    read=registries.read_list("patterns"),
    namespace="pattern",
    defines=registries.names_in("patterns", "id"),
    mentions=registries.names_in("patterns", "entities"),
)
EVENTS = Kind(
    "events",
    Syntax.JSONL,
    schema="event",
    holds=("event",),
    policy=Policy.APPEND_ONLY,
    limits={"bytes": 500 * KB, "summary": 200, "months": 6},
    advice=_PRUNE,
    measure=events.measure,
    read=events.read,
    namespace="event",
    defines=events.defines,
    mentions=events.mentions,
    adapt_schema=events.adapt_schema,
)
INDEX = Kind("event-index", Syntax.JSON, "event-index", Policy.GENERATED, {"bytes": 100 * KB}, _SYNC, holds=("event",))
SNAPSHOT = Kind(
    "snapshot",
    Syntax.JSON,
    schema="snapshot",
    holds=("entity", "pattern", "event"),
    policy=Policy.GENERATED,
    limits={"bytes": 5 * KB, "tokens": 1300, "entity-tokens": 80, "days": 7},
    advice=f"move authored text into the summary of state.json, and {_SYNC}",
    measure=_measure_snapshot,
)
NOTEPAD = Kind("notepad", Syntax.MARKDOWN)
PROJECT_SYNC = Kind("project-sync", Syntax.YAML, "project-sync")

KINDS = (STATE, ENTITIES, RELATIONSHIPS, PATTERNS, EVENTS, INDEX, SNAPSHOT, NOTEPAD, PROJECT_SYNC)

_FIXED_NAMES = {
    "entities.json": ENTITIES,
    "relationships.json": RELATIONSHIPS,
    "patterns.json": PATTERNS,
    "events/index.json": INDEX,
    "snapshots/latest.json": SNAPSHOT,
}


def claim(tree: Tree, config: Config) -> Iterator[Claim]:
    for project in project_folders(tree):
        yield from _claim_project(tree, project)
    for home in tree.paths.folders_named(".omc/notepads"):
        for folder in _subfolders(tree, home):
            project = home.removesuffix(".omc/notepads") + HOME + folder[len(home) :]
            yield from (Claim(path, NOTEPAD, project) for path in tree.paths.under(folder) if path.endswith(".md"))
    yield from (Claim(path, PROJECT_SYNC) for path in tree.paths.named(SYNC_FILE))


def project_folders(tree: Tree) -> list[str]:
    return [project for home in tree.paths.folders_named(HOME) for project in _subfolders(tree, home)]


def knowledge_folder(tree: Tree, project: str) -> str | None:
    """Return a project's knowledge folder. None if state.json puts it outside the repository."""
    state = tree.get(f"{project}/state.json") or b""
    # Read from the text, so that damage elsewhere in state.json does not hide the project's other files.
    setting = re.search(rb'"knowledge_path"\s*:\s*"([^"\n]+)"', state) if b"knowledge_path" in state else None
    if not setting:
        return f"{project}/knowledge"
    try:
        written: str = json.loads(b'"%b"' % setting[1]).replace("\\", "/")
    except ValueError:
        return f"{project}/knowledge"
    folder = join(project.rpartition(HOME)[0].rstrip("/") if written.startswith(HOME) else project, written)
    is_outside = written.startswith(("/", "~")) or ":" in written or leaves_root(folder)
    return (
        None
        if is_outside or not folder or ".git" in folder.lower().split("/")
        else tree.paths.spelled(folder) or folder
    )


def _subfolders(tree: Tree, home: str) -> list[str]:
    names = (path[len(home) + 1 :].partition("/") for path in tree.paths.under(home))
    return list(dict.fromkeys(f"{home}/{name}" for name, slash, _ in names if slash))


def _claim_project(tree: Tree, project: str) -> Iterator[Claim]:
    if f"{project}/state.json" in tree.paths:
        yield Claim(f"{project}/state.json", STATE, project)
    if folder := knowledge_folder(tree, project):
        kinds = ((path, kind_of(path[len(folder) + 1 :])) for path in tree.paths.under(folder))
        yield from (Claim(path, kind, project) for path, kind in kinds if kind)


def kind_of(name: str) -> Kind | None:
    """The kind of the file with this path inside a knowledge folder."""
    if re.fullmatch(r"events/\d{4}-\d\d\.jsonl", name):
        return EVENTS
    return SNAPSHOT if re.fullmatch(r"snapshots/\d{4}-\d\d-\d\d\.json", name) else _FIXED_NAMES.get(name)
