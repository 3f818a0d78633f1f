"""Building a snapshot within its budget."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.digest import Digest, KeyEntity, digest_of
from knowlint.formats.knowledge_layer.entities import state_key
from knowlint.formats.knowledge_layer.events import Event
from knowlint.formats.knowledge_layer.project import Project
from knowlint.text.json_file import pretty
from knowlint.text.measure import count_bytes, count_tokens
from knowlint.text.secrets import mask
from knowlint.text.source import clip
from knowlint.text.times import instant
from knowlint.text.values import get_number, get_object, get_text, get_texts

AUTHORED = ("project_phase", "pending_actions", "domain_vocabulary")

_DIGEST_LINE = 50
_LONGEST_TEXT = 200


def current_snapshot(project: Project) -> Any:
    """What latest.json should say or, if a source is damaged, what it last said."""
    path = f"{project.knowledge}/snapshots/latest.json"
    previous = project.workspace.document(path).value
    if not (digest := digest_of(project)) or (project.damaged and previous):
        return previous
    return json.loads(build_snapshot(project, digest, previous, project.limits(files.SNAPSHOT, path)))


def build_snapshot(project: Project, digest: Digest, previous: Any, limits: Mapping[str, int]) -> str:
    """Generate the text of a snapshot.

    `previous` is the existing latest.json, which has the authored fields that state.json does not.
    """
    stated = project.state.summary
    authored = (
        get_object(previous, "summary") | {"domain_vocabulary": get_texts(previous, "domain_vocabulary")} | stated
    )
    phase = get_text(authored, "project_phase")
    summary: dict[str, Any] = {
        "project_phase": (_short(phase) if "project_phase" in stated else phase) or None,
        "active_topics": [_short(topic) for topic in digest.topics],
        "pending_actions": [mask(action) for action in get_texts(authored, "pending_actions")],
    }
    snapshot: dict[str, Any] = {
        "version": "1.0",
        "project": _short(project.name),
        "generated_at": digest.as_of,
        "generated_by": "knowlint",
        "token_budget": limits["tokens"],
        "summary": summary,
        "key_entities": [_entity_row(each, limits["entity-tokens"]) for each in digest.entities],
        "recent_events_digest": [_digest_line(event) for event in digest.events],
        "active_patterns": _active_patterns(project.patterns),
        "domain_vocabulary": [mask(term) for term in get_texts(authored, "domain_vocabulary")],
    }
    lists = [snapshot[key] for key in ("key_entities", "recent_events_digest", "active_patterns")]
    # What only latest.json holds is never trimmed: it would be gone for good.
    lists += [(summary | snapshot)[key] for key in AUTHORED[1:] if key in stated]
    days = [get_text(project.state.pending_since, each) or None for each in get_texts(stated, "pending_actions")]

    def render() -> str:
        """The lists are trimmed in the order of importance, and what is left of the events is shown newest first."""
        shown = sorted(digest.events[: len(snapshot["recent_events_digest"])], reverse=True)
        dated = {"pending_since": days[: len(summary["pending_actions"])]} if any(days) else {}
        return pretty(snapshot | {"summary": summary | dated, "recent_events_digest": [*map(_digest_line, shown)]})

    return _fit(snapshot, [*lists, summary["active_topics"]], render, limits)


def _fit(snapshot: dict[str, Any], lists: list[list[Any]], render: Callable[[], str], limits: Mapping[str, int]) -> str:
    def fits() -> bool:
        text = render()
        return count_tokens(text) <= limits["tokens"] and count_bytes(text) <= limits["bytes"]

    if not fits():
        del snapshot["key_entities"][8:], snapshot["recent_events_digest"][7:]
        for items in lists:
            del items[limits["tokens"] // 2 :]  # An item takes two tokens at the least.
    while not fits() and any(lists):
        max(filter(None, lists), key=lambda items: count_tokens(repr(items))).pop()
    return render()


def _short(text: str, length: int = _LONGEST_TEXT) -> str:
    return clip(mask(text), length)


def _entity_row(key_entity: KeyEntity, max_tokens: int) -> dict[str, str]:
    entity, latest, is_urgent = key_entity
    row = {"name": _short(entity.name), "type": entity.type}
    if entity.state:
        row[state_key(entity.type)] = entity.state
    if latest:
        row["latest"] = _short(latest.summary)
    if is_urgent:
        row["attention"] = "high"
    while (excess := count_tokens(pretty([[row]])) - max_tokens) > 0:
        longest = "latest" if len(row.get("latest", "")) > 20 else max(row, key=lambda key: len(row[key]))
        if len(row[longest]) <= 20:
            break
        row[longest] = clip(row[longest], max(len(row[longest]) - excess, 20))
    return row


def _digest_line(event: Event) -> str:
    date, source = f"{int(event.ts[5:7])}/{int(event.ts[8:10])}: ", f" ({clip(event.source.capitalize(), 15)})"
    return date + _short(event.summary, _DIGEST_LINE - len(date) - len(source)) + source


def _active_patterns(patterns: list[Any]) -> list[str]:
    def strength(pattern: Any) -> tuple[float, float, float, str]:
        confirmed = instant(get_text(pattern, "last_confirmed")) or 0
        return (
            -get_number(pattern, "confidence"),
            -get_number(pattern, "occurrences"),
            -confirmed,
            get_text(pattern, "id"),
        )

    descriptions = [get_text(pattern, "description") for pattern in sorted(patterns, key=strength)]
    return [_short(description) for description in descriptions if description][:5]
