"""Pruning event logs. Events that go are counted by a `summary` event, which is what lets the commit through."""

from collections import Counter
from typing import Any

from knowlint.formats.knowledge_layer.events import MILESTONES, importance, is_urgent, kept_decisions
from knowlint.formats.knowledge_layer.log_copy import LogCopy
from knowlint.formats.knowledge_layer.store import Removal, Store
from knowlint.text.json_edit import one_line
from knowlint.text.measure import count_bytes
from knowlint.text.source import clip
from knowlint.text.times import instant
from knowlint.text.values import get_number, get_object, get_text, get_texts

# A log is cut to this share of its limit, so that the next batch does not add a summary again.
_REFILL = 0.9
_SUMMARY_BYTES = 2000
_SHARES_OF_A_LOG = 10
"""The decisions kept of a month that is pruned whole may fill a log's limit divided by this."""


def prune_logs(store: Store) -> None:
    current = store.today[:7]
    # The current month gets the summaries of the others, so it goes last.
    for month in sorted({*store.logs, current}, key=lambda month: (month == current, month)):
        log = store.log(month)
        months, limit = log.limits["months"], log.limits["bytes"]
        if _month_number(current) - _month_number(month) > months:
            _replace_with_summary(store, log, list(log.events()), f"older than {months} months", keeps_ids=False)
        elif log.size - 1 > limit:
            excess = log.size - min(int(limit * _REFILL), limit - _SUMMARY_BYTES)
            _replace_with_summary(
                store, log, _least_important(log, excess), f"over the limit of {limit:,} bytes", keeps_ids=True
            )


def _month_number(month: str) -> int:
    return int(month[:4]) * 12 + int(month[5:])


def _least_important(log: LogCopy, excess: int) -> list[int]:
    events, chosen = log.events(), []
    for index in sorted(events, key=lambda index: _importance(events[index])):
        if excess <= 0:
            break
        excess -= log.size_of(index)
        chosen.append(index)
    return chosen


def _importance(event: Any) -> tuple[int, float]:
    return importance(get_text(event, "type"), is_urgent=is_urgent(event)), instant(get_text(event, "ts")) or 0


def _replace_with_summary(store: Store, log: LogCopy, indexes: list[int], why: str, *, keeps_ids: bool) -> None:
    if not indexes:
        return
    events = log.events()
    gone = [events[index] for index in sorted(indexes)]
    log.remove(indexes)
    data = {"month": log.month, "count": len(gone), "total": sum(map(_events_represented, gone))}
    data |= {field: _most_common(gone, field) for field in ("entities", "topics")}
    data |= _decisions(gone, _SUMMARY_BYTES // 4 if keeps_ids else log.limits["bytes"] // _SHARES_OF_A_LOG)
    if keeps_ids:
        names = sorted((get_text(event, "id") for event in gone), key=lambda name: (len(name), name))
        data["last_ids"] = sorted({name[:12]: name for name in names if name}.values())
    summary = {"id": store.ids.event(store.today), "ts": store.stamp, "source": "knowlint", "type": "summary"}
    words = clip(f"{len(gone):,} events of {log.month} pruned", log.limits["summary"])
    store.log(store.today[:7]).append(summary | {"entities": [], "topics": [], "summary": words, "data": data})
    store.removals.append(
        Removal(log.path, f"{len(gone):,} events of {log.month}", f"{why}; see {summary['id']}", gone)
    )


def _decisions(events: list[Any], room: int) -> dict[str, Any]:
    """Keep the decisions and changes of state, also those of earlier summaries: the newest, as far as there is room."""
    found = [event for event in events if get_text(event, "type") in MILESTONES]
    found += (each for event in events for each in kept_decisions(event))
    kept = []
    for event in sorted(found, key=lambda event: instant(get_text(event, "ts")) or 0, reverse=True):
        short = {field: get_text(event, field) for field in ("id", "ts", "source", "type", "summary")}
        room -= count_bytes(one_line(decision := short | {"entities": get_texts(event, "entities")})) + 2
        if room >= 0:
            kept.append(decision)
    dropped = {"decisions_dropped": len(found) - len(kept)} if len(kept) < len(found) else {}
    return {"decisions": kept[::-1]} | dropped if found else {}


def _events_represented(event: Any) -> int:
    """How many recorded events this is, counting through the summaries of earlier prunings."""
    data = get_object(event, "data")
    is_ours = get_text(event, "type") == "summary" and get_text(event, "source") == "knowlint"
    return int(get_number(data, "total") or get_number(data, "count")) if is_ours else 1


def _most_common(events: list[Any], field: str) -> list[str]:
    return [
        clip(name, 64)
        for name, _ in Counter(name for event in events for name in get_texts(event, field)).most_common(5)
    ]
