"""Small batches, and a way to record them."""

import json

from tests.scratch import SHOP

NOTEPADS = ".omc/notepads/shop"
STATE = f"{SHOP}/state.json"


def record(repo, day="2026-04-11", *arguments, **batch):
    now = day if "T" in day else f"{day}T09:00:00Z"
    result = repo.knowlint("record", "-", "--format", "json", *arguments, stdin=json.dumps(batch), KNOWLINT_NOW=now)
    assert result.code == 0, result.text
    return result.json


def vendor(name, state=None, confidence=0.9, **fields):
    update = {"status_update": {"new_status": state, "confidence": confidence, "evidence": "mail"}} if state else {}
    return {"name": name, "type": "vendor"} | update | fields


def happening(summary, *entities, **fields):
    return {"source": "manual", "type": "message", "summary": summary, "entities": list(entities)} | fields


def pattern(description, **fields):
    return {"description": description, "type": "recurring", "confidence": 0.8} | fields


def all_events(repo):
    logs = sorted((repo.root / SHOP / "knowledge/events").glob("*.jsonl"))
    return [json.loads(line) for log in logs for line in log.read_text("utf-8-sig").split("\n") if line.strip()]
