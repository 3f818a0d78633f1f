"""Recording what refers to entities: relationships, events and patterns."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from knowlint.formats.knowledge_layer import files
from knowlint.formats.knowledge_layer.entities import name_key
from knowlint.formats.knowledge_layer.recording.batch import CONFIDENCE_FIELDS, MIN_CONFIDENCE, confidence_of
from knowlint.formats.knowledge_layer.recording.entities import count_mention, mark_seen
from knowlint.formats.knowledge_layer.recording.notepads import add_entry
from knowlint.formats.knowledge_layer.recording.repeats import Repeats, with_source_id
from knowlint.formats.knowledge_layer.results import Outcome
from knowlint.formats.knowledge_layer.similarity import PatternIndex, absorb
from knowlint.formats.knowledge_layer.store import Store
from knowlint.text.source import clip
from knowlint.text.times import DAY, earlier, instant, later
from knowlint.text.values import get_text


class Linker:
    """Records relationships, events and patterns. It caches what names mean, so the batch's entities come first."""

    def __init__(self, store: Store, counted: Iterable[str], events: Iterable[Any]) -> None:
        """`counted` are the ids whose mention the batch has counted already. An event of theirs is that mention."""
        self._counted, self._repeats = Counter(counted), Repeats(store, events, self._identify)
        self._store, self._entities = store, store.entity_index.entities
        self._relationships = {_ends(each): each for each in reversed(store.relationships.value["relationships"])}
        self._patterns = PatternIndex(store.patterns.value["patterns"])
        self._known_matches: dict[str, list[str]] = {}
        self._events = {
            name
            for claim in store.project.claims(files.EVENTS)
            for name in store.project.workspace.facts(claim.path).ids
        }

    def relationship(self, extracted: dict[str, Any]) -> Iterator[Outcome]:
        store, names = self._store, [extracted["source_name"], extracted["target_name"]]
        words = f"{names[0]} {extracted['type']} {names[1]}"
        if unknown := [name for name in names if len(self._matches(name)) != 1]:
            yield Outcome("relationship", "skipped", "", f"{words}: {self._why_unknown(unknown[0])}")
            return
        source, target = (self._resolve([name], store.stamp)[0][0] for name in names)
        identity = {"source": source, "target": target, "type": extracted["type"]}
        details = {
            key: value for key, value in extracted.items() if key not in (*identity, "source_name", "target_name")
        }
        details = {key: value for key, value in details.items() if key not in ("created_at", "last_confirmed")}
        known = self._relationships.get(_ends(identity))
        if known:
            known.update(details, last_confirmed=later(get_text(known, "last_confirmed"), store.stamp))
        else:
            new = identity | details | {"created_at": store.stamp, "last_confirmed": store.stamp}
            store.relationships.value["relationships"].append(new)
            self._relationships[_ends(new)] = new
        yield Outcome("relationship", "updated" if known else "created", "", words)

    def event(self, extracted: dict[str, Any], run: int) -> Iterator[Outcome]:
        store = self._store
        time, summary = extracted.get("ts", store.stamp), extracted["summary"]
        extracted = with_source_id(extracted)
        if known := self._repeats.stored_as(extracted):
            yield Outcome("event", "skipped", known, f"it is stored already: {summary}")
            return
        log, name = store.log(time[:7]), store.ids.event(time[:10])
        entities, unknown = self._resolve(extracted.get("entities", []), earlier(time, store.stamp))
        data = extracted.get("data", {}) | ({"unknown_entities": unknown} if unknown else {})
        if len(summary) > log.limits["summary"]:
            data, summary = data | {"full_summary": summary}, clip(summary, log.limits["summary"])
        event = {"id": name, "ts": time, "source": extracted["source"], "type": extracted["type"], "entities": entities}
        event |= {"topics": extracted.get("topics", []), "summary": summary} | ({"data": data} if data else {})
        event |= {"run_id": run} | {key: value for key, value in extracted.items() if key not in event}
        if (instant(time) or 0) > store.now.timestamp() + DAY:  # A day's grace, for time zones.
            event["recorded_at"] = store.stamp
        log.append(event)
        self._repeats.add(event)
        for key in entities:
            self._counted[key] -= 1
            if self._counted[key] < 0:
                count_mention(self._entities[key])
        self._events.add(name)
        yield Outcome("event", "created", name, summary)
        yield from (Outcome("entity", "skipped", "", f"in {name}: {self._why_unknown(each)}") for each in unknown)

    def pattern(self, extracted: dict[str, Any]) -> Iterator[Outcome]:
        store, text = self._store, extracted["description"]
        stated = confidence_of(extracted, store.now)
        entities, unknown = self._resolve(extracted.get("entities", []), store.stamp)
        pattern = {key: value for key, value in extracted.items() if key not in ("id", *CONFIDENCE_FIELDS)}
        pattern |= {
            "entities": entities,
            "confidence": MIN_CONFIDENCE if stated is None else stated,
            "occurrences": extracted.get("occurrences", 1),
            "first_seen": store.stamp,
            "last_confirmed": store.stamp,
        }
        yield from (Outcome("entity", "skipped", "", f"in a pattern: {self._why_unknown(each)}") for each in unknown)
        for name in [name for name in pattern.get("source_events", []) if not self._may_exist(name)]:
            pattern["source_events"] = [other for other in pattern["source_events"] if other != name]
            yield Outcome("event", "skipped", name, "a pattern cites it, but there is no such event")

        patterns = store.patterns.value["patterns"]
        if similar := self._patterns.similar(pattern):
            position = max(similar, key=similar.__getitem__)
            known = patterns[position]
            absorb(known, pattern)
            self._patterns.put(position, known)
            yield Outcome("pattern", "updated", get_text(known, "id"), text)
        elif pattern["confidence"] < MIN_CONFIDENCE:
            yield Outcome("pattern", "skipped", "", f"{text} has a confidence under {MIN_CONFIDENCE}")
        else:
            patterns.append({"id": store.ids.pattern()} | pattern)
            self._patterns.put(len(patterns) - 1, patterns[-1])
            add_entry(store, "learnings", f"{text} (confidence: {pattern['confidence']})")
            yield Outcome("pattern", "created", patterns[-1]["id"], text)

    def _may_exist(self, event: str) -> bool:
        return event in self._events or f"{event[4:8]}-{event[8:10]}" < min(self._store.logs, default="9999")

    def _matches(self, name: str) -> list[str]:
        if name not in self._known_matches:
            is_suppressed = name_key(name) in self._store.false_positives
            self._known_matches[name] = [] if is_suppressed else self._store.entity_index.matches(name)
        return self._known_matches[name]

    def _identify(self, name: str) -> str:
        found = self._matches(name) or self._store.former_index.exact(name)
        # An event from before a split has the id that the two shared.
        return (get_text(self._entities.get(found[0]), "split_from") or found[0]) if len(found) == 1 else name_key(name)

    def _resolve(self, names: list[str], time: str) -> tuple[list[str], list[str]]:
        """The ids, and the names that have none.

        Being referred to counts as being seen. Or else another branch could prune the entity from under it.
        """
        ids = list(dict.fromkeys(self._matches(name)[0] for name in names if len(self._matches(name)) == 1))
        for key in ids:
            mark_seen(self._entities[key], time)
        return ids, [name for name in names if len(self._matches(name)) != 1]

    def _why_unknown(self, name: str) -> str:
        if found := self._matches(name):
            return f"{name} could be {' or '.join(found)}"
        if name_key(name) in self._store.false_positives:
            return f"{name} is a known false positive"
        similar = self._store.entity_index.similar(name)
        return f"no entity {name}" + f", a possible duplicate of {' or '.join(similar)}" * bool(similar)


def _ends(relationship: Any) -> tuple[str, ...]:
    return tuple(get_text(relationship, key) for key in ("source", "target", "type"))
