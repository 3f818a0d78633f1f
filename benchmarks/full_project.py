"""A knowledge-layer project at its limits: 200 entities and 12,000 events over six months."""

import json
import random
from datetime import datetime, timedelta
from pathlib import Path

KNOWLEDGE = ".omc/daily-state/shop/knowledge"
LAST_DAY = "2026-06-28"

_WORDS = ["offer", "contract", "delay", "invoice", "review", "launch", "계약", "배송", "견적", "회의", "검토", "일정"]


def write_project(root: Path, events_per_month: int = 2000) -> None:
    chance, folder = random.Random(1), root / KNOWLEDGE
    (folder / "events").mkdir(parents=True)
    ids = [f"ent_vendor_{number}" for number in range(200)]
    time = {"version": "1.0", "updated_at": f"{LAST_DAY}T00:00:00Z"}
    _dump(folder.parent / "state.json", {"version": "2.0", "project": "shop"})
    _dump(folder / "entities.json", time | {"project": "shop", "entities": {id_: _entity(id_, chance) for id_ in ids}})
    _dump(folder / "relationships.json", time | {"relationships": [_relationship(ids, n) for n in range(199)]})
    _dump(folder / "patterns.json", time | {"patterns": [_pattern(number, ids, chance) for number in range(80)]})
    for month in range(1, 7):
        times = (datetime(2026, month, 1) + timedelta(days=27 * n / events_per_month) for n in range(events_per_month))
        lines = [_event(when.isoformat(timespec="seconds"), n, ids, chance) for n, when in enumerate(times)]
        (folder / "events" / f"2026-{month:02}.jsonl").write_text("".join(lines), "utf-8")


def add_event(root: Path) -> None:
    log = root / KNOWLEDGE / "events" / "2026-06.jsonl"
    number = log.read_bytes().count(b"\n")
    with log.open("a", encoding="utf-8") as file:
        file.write(_event(f"{LAST_DAY}T12:00:00", number, ["ent_vendor_1", "ent_vendor_2"], random.Random(number)))


def write_anchors(root: Path, modules: int) -> None:
    """Modules of 20 functions, and notes of 50 anchors that between them cite every function."""
    (root / "src").mkdir(parents=True)
    (root / "memory-bank").mkdir()
    anchors = []
    for module in range(modules):
        functions = (f"def task_{module}_{n}(order):\n    return price(order, {n})\n\n\n" for n in range(20))
        (root / "src" / f"module_{module}.py").write_text("".join(functions))
        anchors += (f"- See src/module_{module}.py#L{4 * n + 1}-{4 * n + 2}\n" for n in range(20))
    random.Random(1).shuffle(anchors)
    for start in range(0, len(anchors), 50):
        (root / "memory-bank" / f"note_{start // 50}.md").write_text("".join(anchors[start : start + 50]))


def _dump(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", "utf-8")


def _entity(id_: str, chance: random.Random) -> dict:
    start, change = "2026-01-01T00:00:00Z", "2026-03-01T00:00:00Z"
    return {
        "id": id_,
        "name": f"Vendor {id_.rpartition('_')[2]}",
        "type": "vendor",
        "aliases": [f"업체{id_.rpartition('_')[2]}"],
        "created_at": start,
        "last_seen": f"2026-06-{chance.randint(10, 27)}T00:00:00Z",
        "mention_count": chance.randint(1, 200),
        "current_state": {"status": "negotiating", "confidence": 0.85, "updated_at": change},
        "state_history": [
            {"status": "evaluating", "from": start, "to": change, "trigger": "demo booked"},
            {"status": "negotiating", "from": change, "to": None, "trigger": "offer received"},
        ],
        "attributes": {"offer": f"{chance.randint(10, 90)}k a year"},
    }


def _relationship(ids: list[str], number: int) -> dict:
    times = {"created_at": "2026-01-01T00:00:00Z", "last_confirmed": "2026-06-01T00:00:00Z"}
    return {"source": ids[number], "target": ids[number + 1], "type": "competes_with", **times}


def _pattern(number: int, ids: list[str], chance: random.Random) -> dict:
    return {
        "id": f"pat_{number + 1:03}",
        "description": " ".join(chance.sample(_WORDS, 5)),
        "type": "recurring",
        "entities": chance.sample(ids, 2),
        "confidence": 0.8,
        "occurrences": chance.randint(2, 9),
        "first_seen": "2026-01-01T00:00:00Z",
        "last_confirmed": "2026-06-01T00:00:00Z",
    }


def _event(time: str, number: int, ids: list[str], chance: random.Random) -> str:
    event = {
        "id": f"evt_{time[:10].replace('-', '')}_{number:03}",
        "ts": f"{time}Z",
        "source": "slack",
        "type": "message",
        "entities": chance.sample(ids, 2),
        "topics": [f"{chance.choice(_WORDS)}-{chance.randint(1, 10)}"],
        "summary": " ".join(chance.sample(_WORDS, 6)),
    }
    return json.dumps(event, ensure_ascii=False) + "\n"
