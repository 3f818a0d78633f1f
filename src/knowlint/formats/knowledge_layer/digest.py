"""Choosing what a snapshot shows of the last seven days."""

import re
from collections import Counter
from typing import NamedTuple

from knowlint.formats.knowledge_layer.entities import Entity, name_key
from knowlint.formats.knowledge_layer.events import RECENT, Event
from knowlint.formats.knowledge_layer.project import Project
from knowlint.text.values import get_texts

_MIN_CONFIDENCE = 0.7
_MAX_ENTITIES, _MAX_EVENTS, _MAX_TOPICS = 10, 10, 5


class KeyEntity(NamedTuple):
    """An entity that a snapshot shows, with its newest event."""

    entity: Entity
    latest: Event | None
    is_urgent: bool


class Digest(NamedTuple):
    """What is worth showing. Each list has the most important first."""

    as_of: str
    topics: list[str]
    entities: list[KeyEntity]
    events: list[Event]


def digest_of(project: Project) -> Digest | None:
    """Choose by importance. None if the sources have no time."""
    if not project.as_of:
        return None
    since = project.as_of[0] - RECENT
    recent = [event for event in _events_since(project, since) if not event.is_of_pruning]
    urgent = {name for event in recent if event.is_urgent for name in (*event.entities, *event.unknown_names)}
    mentioned = Counter(name for event in recent for name in (*event.entities, *event.unknown_names))
    ranked = []
    for entity in filter(_is_sure, project.entities.values()):
        latest = max((tally.last for tally in project.tallies(entity)), default=None)
        is_seen = (entity.seen or 0) >= since or (latest and latest.instant >= since)
        if is_seen and name_key(entity.name) not in project.false_positives:
            # An event that was written straight into a log has not added to the stored count.
            names = {entity.id, *entity.former_ids, *map(name_key, entity.names)}
            mentions = max(entity.mention_count, sum(mentioned[name] for name in names))
            ranked.append((-mentions, entity.id, KeyEntity(entity, latest, not urgent.isdisjoint(names))))
    authored = get_texts(project.state.summary, "active_topics")
    topics = list(dict.fromkeys([*authored, *_frequent_topics(recent)]))[: max(len(authored), _MAX_TOPICS)]
    entities = [each for _, _, each in sorted(ranked)[:_MAX_ENTITIES]]
    return Digest(project.as_of[1], topics, entities, _by_importance(recent)[:_MAX_EVENTS])


def digest_by_time(project: Project) -> Digest | None:
    """Choose as release 0.1.0 did, which took the newest events. It only serves to recognize that one's snapshots."""
    as_of = project.newest_time(log.recent[-1] for log in project.logs.values() if log.recent)
    if not as_of:
        return None
    since = as_of[0] - RECENT
    recent = _events_since(project, since)
    urgent = {name for event in recent if event.is_urgent for name in event.entities}
    seen = (each for each in project.entities.values() if _is_sure(each) and (each.seen or 0) >= since)
    entities = []
    for entity in sorted(seen, key=lambda each: (-each.mention_count, each.id))[:_MAX_ENTITIES]:
        events = (log.by_entity[entity.id].last for log in project.logs.values() if entity.id in log.by_entity)
        entities.append(KeyEntity(entity, max(events, default=None), entity.id in urgent))
    return Digest(as_of[1], _frequent_topics(recent), entities, recent[:_MAX_EVENTS])


def _is_sure(entity: Entity) -> bool:
    return entity.confidence >= _MIN_CONFIDENCE and bool(entity.name)


def _events_since(project: Project, since: float) -> list[Event]:
    """List them newest first."""
    return sorted((each for log in project.logs.values() for each in log.recent if each.instant >= since), reverse=True)


def _frequent_topics(newest_first: list[Event]) -> list[str]:
    # Counter keeps the order of first sight among equals, so the newer topic wins a tie.
    counts = Counter(topic for event in newest_first for topic in event.topics)
    return [topic for topic, _ in counts.most_common(_MAX_TOPICS)]


def _by_importance(newest_first: list[Event]) -> list[Event]:
    """Rank events and drop repeats. Among equals the days take turns, so that a busy one does not hide the others."""
    said, per_day = set[str](), Counter[tuple[int, str]]()
    ranked: list[tuple[tuple[int, int, int], Event]] = []
    for event in sorted(newest_first, key=lambda event: -event.importance):
        if (words := " ".join(re.findall(r"\w+", event.summary.casefold())) or event.summary) not in said:
            said.add(words)
            per_day[event.importance, event.ts[:10]] += 1
            ranked.append(((-event.importance, per_day[event.importance, event.ts[:10]], len(ranked)), event))
    return [event for _, event in sorted(ranked)]
