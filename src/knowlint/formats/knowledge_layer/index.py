"""Building events/index.json."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from knowlint.formats.knowledge_layer.events import Log, Tally
from knowlint.formats.knowledge_layer.project import Project
from knowlint.text.json_file import pretty
from knowlint.text.measure import count_bytes
from knowlint.text.secrets import mask


def build_index(project: Project, max_bytes: int, retention_months: int) -> str:
    logs = project.logs
    newest = max((log.recent[-1] for log in logs.values() if log.recent), default=None)
    entities = _rows(logs, lambda log: log.by_entity)
    registered = {key for entity in project.entities.values() for key in (entity.id, *entity.former_ids)}
    topics = {name: row for name, row in _rows(logs, lambda log: log.by_topic).items() if mask(name) == name}
    for row in topics.values():
        del row["first_event"]
    index: dict[str, Any] = {
        "version": "1.0",
        "updated_at": newest.ts if newest else None,
        "by_entity": {name: row for name, row in entities.items() if name in registered},
        "by_topic": topics,
        "by_month": {
            month: {"event_count": log.events, "file": f"{month}.jsonl", "size_bytes": log.size}
            for month, log in logs.items()
        },
        "meta": {
            "total_events": sum(log.events for log in logs.values()),
            "oldest_month": min(logs, default=None),
            "retention_months": retention_months,
        },
    }
    text = pretty(index)
    return text if count_bytes(text) <= max_bytes else _fit(index, max_bytes)


def _rows(logs: dict[str, Log], tallies_of: Callable[[Log], dict[str, Tally]]) -> dict[str, dict[str, Any]]:
    by_name: dict[str, dict[str, Tally]] = defaultdict(dict)
    for month, log in logs.items():
        for name, tally in tallies_of(log).items():
            by_name[name][month] = tally
    return {
        name: {
            "event_count": sum(tally.events for tally in months.values()),
            "months": list(months),
            "last_event": max(tally.last for tally in months.values()).id,
            "first_event": min(tally.first for tally in months.values()).id,
        }
        for name, months in sorted(by_name.items())
    }


def _fit(index: dict[str, Any], max_bytes: int) -> str:
    """Drop the rarest topics. Indentation goes too, but only if dropping them all is not enough."""
    topics = index["by_topic"]
    rarest_first = sorted(topics, key=lambda name: (topics[name]["event_count"], topics[name]["last_event"], name))
    # No row is shorter than this, which spares rendering thousands of them just to learn that they do not fit.
    fewest = max(len(topics) - max_bytes // 50, 0)

    def without(count: int, render: Callable[[object], str]) -> str:
        kept = {name: topics[name] for name in sorted(rarest_first[count:])}
        return render(index | {"by_topic": kept, "meta": index["meta"] | ({"topics_dropped": count} if count else {})})

    render = pretty if count_bytes(without(len(topics), pretty)) <= max_bytes else _compact
    counts = range(len(topics))
    return without(
        bisect_left(counts, True, fewest, key=lambda n: count_bytes(without(n, render)) <= max_bytes), render
    )


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n"
