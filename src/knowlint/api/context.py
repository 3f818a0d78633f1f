"""What a new conversation starts with."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from knowlint import clock
from knowlint.api.freshness import Freshness, Shown
from knowlint.api.transaction import Folder, Transaction, transaction
from knowlint.formats.knowledge_layer.service.projects import fresh_snapshot, open_project
from knowlint.places import SYNC_FILE
from knowlint.text.measure import count_tokens
from knowlint.text.times import DAY, instant
from knowlint.text.values import get_list, get_object, get_text, get_texts
from knowlint.tree.links import follow_links
from knowlint.tree.paths import ancestors, join

IDENTITY_TOKENS, OPERATIONAL_TOKENS, DEPTH_TOKENS = 500, 2000, 3000

_MAX_MARKS = 5
_MAX_DOCS = DEPTH_TOKENS // 150
"""With more, each would get too few tokens to say anything."""
_MAX_BYTES_OF_A_FILE = 256 * 1024


def context(*, project: str | None = None, tiers: bool = False, root: Folder = ".") -> str:
    """Give a project's phase, topics, entities, events and patterns as Markdown. Empty if there is no knowledge.

    `tiers` puts who the agent is before that, and the beginnings of the docs after it.
    """
    with transaction(root) as current:
        freshness, parts = Freshness(current), []
        if snapshot := fresh_snapshot(current, project):
            # The stored snapshot has the same sentences, so its history tells how old they are.
            path = join(open_project(current, project).knowledge or "", "snapshots/latest.json")
            title, _, body = _operational(snapshot).partition("\n")
            parts.append(_marked(freshness, path, f"{title}\n", body, OPERATIONAL_TOKENS))
        if tiers:
            identity, docs = _identity_and_docs(current)
            parts = [_excerpts(freshness, "Identity", identity, IDENTITY_TOKENS), *parts]
            parts.append(_excerpts(freshness, "Depth", docs, DEPTH_TOKENS))
    return "\n".join(filter(None, parts))


def why_empty(*, tiers: bool) -> str:
    """Say why `context` has given nothing, and what would give something."""
    if tiers:
        return "no project is recorded here, and no CLAUDE.md, AGENTS.md or docs can be read"
    return "no project is recorded here; `knowlint record` starts one, and `--tiers` adds AGENTS.md and the docs"


def _identity_and_docs(current: Transaction) -> tuple[dict[str, str], dict[str, str]]:
    """Read the instructions nearest to the caller's folder, and the outermost pages of the nearest `docs`."""
    here, paths = current.repository.here, current.workspace.tree.paths
    around, identity = [here, *ancestors(here)], dict[str, str]()
    for names in (("CLAUDE.md", "AGENTS.md"), (SYNC_FILE,)):
        identity.update(islice(_texts(current, (join(folder, name) for folder in around for name in names)), 1))
    folders = (follow_links(current.workspace.tree, join(folder, "docs")) for folder in around)
    docs = next((paths.under(folder) for folder in folders if folder and paths.is_folder(folder)), [])
    pages = sorted((path for path in docs if path.endswith(".md")), key=lambda path: path.count("/"))
    return identity, dict(islice(_texts(current, pages), _MAX_DOCS))


def _texts(current: Transaction, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Read those of the files that exist, are not blank, and that the role may read."""
    tree = current.workspace.tree
    for path in paths:
        if (target := follow_links(tree, path)) and (data := tree.get(target)) and current.may("read", target):
            text = data[:_MAX_BYTES_OF_A_FILE].decode("utf-8-sig", "replace").replace("\r\n", "\n")
            if text.strip():
                yield path, text


def _operational(snapshot: Any) -> str:
    summary, as_of = get_object(snapshot, "summary"), get_text(snapshot, "generated_at")
    facts = {
        "Phase": get_text(summary, "project_phase"),
        "Topics": ", ".join(get_texts(summary, "active_topics")),
        "Vocabulary": ", ".join(get_texts(snapshot, "domain_vocabulary")),
    }
    days = chain(get_list(summary, "pending_since"), repeat(None))
    lists = {
        "Pending": [
            f"{action} (since {day})" if day else action
            for action, day in zip(get_texts(summary, "pending_actions"), days, strict=False)
        ],
        "Entities": [_entity(each) for each in get_list(snapshot, "key_entities") if isinstance(each, dict)],
        "Recent events": get_texts(snapshot, "recent_events_digest"),
        "Patterns": get_texts(snapshot, "active_patterns"),
    }
    lines = [f"# Project {get_text(snapshot, 'project')}", "", f"Knowledge as of {as_of[:10]} ({_age(as_of)})."]
    lines += (f"{name}: {text}" for name, text in facts.items() if text)
    for title, items in lists.items():
        lines += ["", f"## {title}", *(f"- {item}" for item in items)] if items else []
    return "".join(" ".join(line.split()) + "\n" for line in lines)


def _entity(entity: dict[str, Any]) -> str:
    traits = (str(value) for key, value in entity.items() if key not in ("name", "latest", "attention"))
    latest = f": {entity['latest']}" if "latest" in entity else ""
    return f"{entity.get('name')} ({', '.join(traits)}){latest}{' [needs attention]' * ('attention' in entity)}"


def _age(as_of: str) -> str:
    days = int((clock.now().timestamp() - (instant(as_of) or 0)) // DAY)
    return "today" if days < 1 else f"{days} day{'s' * (days > 1)} old"


def _excerpts(freshness: Freshness, title: str, files: dict[str, str], budget: int) -> str:
    """The start of each file. What a short one leaves of its share goes to the others."""
    heading = f"# {title}\n"
    left, excerpts = budget - count_tokens(heading) - 1, {}
    for done, path in enumerate(sorted(files, key=lambda path: len(files[path]))):
        share = left // (len(files) - done)
        excerpts[path] = _marked(freshness, path, f"\n## {path}\n", f"{files[path].strip()}\n", share)
        left -= count_tokens(excerpts[path])
    return heading + "".join(excerpts[path] for path in files) if files else ""


def _marked(freshness: Freshness, path: str, heading: str, body: str, budget: int) -> str:
    """As much of a text as fits, with what no longer holds in that part ahead of it."""
    stale, has_changed = freshness.marks(Shown.at_start(path, _within(body, budget).removesuffix("…\n")), ())
    marks = [f"> Stale: {message}\n" for message in stale[:_MAX_MARKS]]
    if len(stale) > _MAX_MARKS:
        marks.append(f"> Stale: {len(stale) - _MAX_MARKS} more\n")
    if has_changed:
        marks.append("> Code that this cites has changed since it was written.\n")
    return _within(heading + "".join(marks) + body, budget)


def _within(text: str, budget: int) -> str:
    if count_tokens(text) < budget:
        return text
    text = text[: 4 * budget]
    while text and (excess := count_tokens(text) + 3 - budget) > 0:
        text = text[:-excess]
    end = text.rfind("\n") + 1
    return (text[:end] if 2 * end > len(text) else text) + "…\n"
