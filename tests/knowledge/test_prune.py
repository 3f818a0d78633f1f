import json
import random
from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.knowledge.batches import STATE, all_events, happening, pattern, record, vendor
from tests.scratch import ENTITIES, LOG, PATTERNS, RELATIONSHIPS, event


def prune(repo, day, *arguments):
    result = repo.knowlint("prune", "--format", "json", *arguments, KNOWLINT_NOW=f"{day}T09:00:00Z")
    assert result.code == 0, result.text
    return result.json


def test_nothing_is_due(example):
    assert prune(example, "2026-06-01")["files"] == example.status() == []


def test_an_unseen_entity_goes_with_its_links_and_its_events_stay(example):
    record(
        example, "2026-06-01", patterns=[pattern("Late", entities=["Host move"])], extracted_entities=[vendor("Onuri")]
    )
    example.commit()
    assert prune(example, "2026-07-15", "--dry-run")["pruned"]
    assert example.status() == []
    report = prune(example, "2026-07-15")
    assert [each["why"] for each in report["pruned"]] == [
        "unseen for 90 days",
        "its entity is gone",
        "unconfirmed for 60 days",
    ]
    assert list(example.load(ENTITIES)["entities"]) == ["ent_onuri_delivery", "ent_host_move"]
    assert (example.load(RELATIONSHIPS)["relationships"], len(all_events(example)), report["copy"]) == ([], 5, None)
    assert len(example.knowlint("events", "--entity", "ent_northwind", "--format", "json").json["events"]) == 3
    assert example.findings() == []


def test_an_old_log_becomes_a_summary_that_the_hook_accepts(example):
    example.knowlint("init")
    prune(example, "2026-10-01")
    summary = all_events(example)[-1]
    assert (summary["type"], summary["data"]["month"], summary["data"]["count"]) == ("summary", "2026-03", 2)
    assert len(all_events(example)) == 4
    assert example.try_commit().code == 0


@pytest.mark.parametrize("has_git", [True, False])
def test_what_git_does_not_hold_is_copied_first(folder, has_git):
    folder.copy_example()
    if has_git:
        folder.git("init")
        folder.commit()
    folder.append(LOG, event(summary="Never committed"))
    copy = Path(folder.root, prune(folder, "2027-01-01")["copy"]).read_text("utf-8")
    assert "Never committed" in copy
    assert ("booked a demo" in copy) != has_git


def test_a_full_log_keeps_its_decisions_and_gives_no_id_twice(example):
    example.write(".knowlint.toml", "[limits.events]\nbytes = 6000")
    example.append(LOG, "".join(event(n, type="decision" if n < 20 else "message") for n in range(1, 41)))
    example.commit()
    assert "knowlint prune" in example.only("too-large")["message"]
    prune(example, "2026-04-12")
    record(example, "2026-04-12", events=[happening("Late", ts="2026-04-11T10:00:00Z")])
    assert sum(each["type"] == "decision" for each in all_events(example)) == 19
    assert all_events(example)[-1]["id"] == "evt_20260411_041"
    assert example.findings() == []


def test_history_folds_and_duplicates_merge(example):
    for day in range(11, 31):
        record(
            example, f"2026-04-{day}", extracted_entities=[vendor("NW", ["evaluating", "negotiating"][day % 2 == 0])]
        )
    rows = example.load(ENTITIES)["entities"]["ent_northwind"]["state_history"]
    assert (len(rows), rows[0]["from"], rows[0]["folded"]) == (20, "2026-03-02T08:00:00Z", 3)
    with example.editing(PATTERNS) as registry:
        registry["patterns"].append(registry["patterns"][0] | {"id": "pat_002"})
    prune(example, "2026-05-01")
    assert [(each["id"], each["occurrences"]) for each in example.load(PATTERNS)["patterns"]] == [("pat_001", 4)]
    assert example.findings() == []


@pytest.mark.parametrize(("count", "size", "left"), [(510, 1, 500), (100, 1500, 50)])
def test_the_cache_loses_its_oldest(example, count, size, left):
    with example.editing(STATE) as state:
        entries = {f"k{n}": {"text": "x" * size} for n in range(count)}
        state["cache"] = {"attachments": {"old": {"cached_at": "2025-01-01"}} | entries}
    prune(example, "2026-04-11")
    assert list(example.load(STATE)["cache"]["attachments"]) == [f"k{n}" for n in range(count - left, count)]


# The real limits would take a real two years' worth of time to reach. These are reached within weeks.
SMALL_LIMITS = """
[limits]
state = {bytes = 2500, records = 12}
entities = {bytes = 14000, records = 15, history = 4}
relationships = {bytes = 2500, records = 12}
patterns = {bytes = 5000, records = 8}
events = {bytes = 14000}
event-index = {bytes = 6000}
"""
WORDS = [
    "offer",
    "invoice",
    "delay",
    "launch",
    "review",
    "budget",
    "계약",
    "배송이",
    "회의에서",
    "견적을",
    "검토",
    "일정",
]


def daily_batch(chance, day):
    names = [f"{chance.choice(['Vendor', '업체'])} {day // 10 + chance.randrange(8)}" for _ in range(3)]

    def words():
        return " ".join(chance.sample(WORDS, 4))

    kinds = ["message", "decision", "email_sent"]
    return {
        "extracted_entities": [
            vendor(name, chance.choice(["evaluating", "negotiating", "contracted"])) for name in names
        ],
        "extracted_relationships": [{"source_name": names[0], "target_name": names[1], "type": "provides"}],
        "events": [
            happening(words(), name, type=chance.choice(kinds), topics=[f"{WORDS[day % 12]} {day % 50}"])
            for name in names
        ],
        "patterns": [pattern(words(), entities=names[:1])] * (day % 3 == 0),
        "action_feedback": [{"type": "edit", "original": words(), "correction": words(), "pattern": words()}]
        * (day % 5 == 0),
        "cache": {"attachments": {f"file {day}": {"text": words()}}},
    }


def test_two_years_of_daily_batches(repo):
    repo.write(".knowlint.toml", SMALL_LIMITS)
    repo.write(".project-sync.yaml", "project_name: shop")
    chance, recorded, seen = random.Random(1), [], set()
    for day in range(730):
        report = record(repo, str(date(2026, 1, 1) + timedelta(day)), **daily_batch(chance, day))
        recorded += [each["id"] for each in report["outcomes"] if each["subject"] == "event"]
        assert repo.findings() == [], day
        events = all_events(repo)
        assert sum(each["data"]["total"] if each["type"] == "summary" else 1 for each in events) == len(recorded)
        seen.update(each["id"] for each in events)
        repo.commit()
    copies = "".join(path.read_text("utf-8") for path in repo.root.glob(".git/knowlint-pruned/*/*"))
    copied = {json.loads(line)["record"].get("id") for line in copies.splitlines() if line}
    assert len(set(recorded)) == 730 * 3
    assert set(recorded) <= seen | copied
