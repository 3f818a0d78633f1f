import math
import shutil

import pytest

from tests.scratch import ENTITIES, INDEX, LATEST, LOG, SHOP, event

STATE = f"{SHOP}/state.json"


def tokens(text):
    return math.ceil(sum(0.25 if char.isascii() else 1 for char in text))


def test_sync_recomputes_the_same_bytes_at_any_time(example):
    before = example.contents()
    (example.root / INDEX).unlink()
    assert example.rules() == []
    assert [each["severity"] for each in example.findings()] == ["warning"]
    shutil.rmtree((example.root / LATEST).parent)
    assert example.findings() == []
    assert example.knowlint("sync", "--check").code == 1
    assert example.knowlint("sync", "--dry-run").code == 0
    assert INDEX not in example.contents()
    assert example.knowlint("sync", KNOWLINT_NOW="2031-01-01T00:00:00Z", TZ="Asia/Seoul").code == 0
    assert example.contents() == before


def test_the_index_goes_by_instant_and_lists_registered_entities(example):
    example.append(
        LOG,
        event(1, ts="2026-04-11T23:00:00Z")
        + event(2, ts="2026-04-12T07:00:00+09:00", entities=["ent_northwind", "ent_x"]),
    )
    assert {each["rule"] for each in example.findings() if each["fixable"]} == {"stale-generated"}
    example.knowlint("sync")
    index = example.load(INDEX)
    assert index["updated_at"] == "2026-04-11T23:00:00Z"
    assert "ent_x" not in index["by_entity"]
    assert index["by_entity"]["ent_northwind"] == {
        "event_count": 5,
        "months": ["2026-03", "2026-04"],
        "last_event": "evt_20260411_001",
        "first_event": "evt_20260302_001",
    }
    assert index["by_month"]["2026-04"] == {
        "event_count": 5,
        "file": "2026-04.jsonl",
        "size_bytes": len(example.contents()[LOG]),
    }


def test_a_full_index_drops_the_rarest_topics(example):
    example.append(LOG, "".join(event(n, topics=["common", f"드문 주제 {n}"]) for n in range(1, 1500)))
    example.knowlint("sync")
    index = example.load(INDEX)
    assert 100_000 < len(example.contents()[INDEX]) <= 102_400
    assert "common" in index["by_topic"]
    assert len(index["by_topic"]) + index["meta"]["topics_dropped"] == 1503
    assert example.findings() == []


@pytest.mark.parametrize("word", ["word ", "한국어로 쓴 말 "])
def test_a_crowded_snapshot_keeps_to_its_budget(example, word):
    with example.editing(ENTITIES) as registry:
        del registry["meta"]
        for n in range(30):
            changes = {"id": f"ent_{n}", "name": f"{n} {word * 9}", "aliases": [], "mention_count": 100 + n}
            registry["entities"][f"ent_{n}"] = registry["entities"]["ent_northwind"] | changes
    with example.editing(STATE) as state:
        state["summary"]["pending_actions"] = [word * 5] * 200
    events = (event(n + 1, entities=[f"ent_{n}"], type="decision", summary=f"{n} {word * 20}") for n in range(30))
    example.append(LOG, "".join(events))
    example.knowlint("sync")
    snapshot = example.load(LATEST)
    assert 1100 < tokens(example.read(LATEST)) <= 1300 or len(example.contents()[LATEST]) > 4800
    assert snapshot["key_entities"][0]["name"].startswith("29 ")
    assert 0 < len(snapshot["recent_events_digest"]) <= 7
    assert all(len(line) <= 50 and line.endswith("… (Manual)") for line in snapshot["recent_events_digest"])
    assert example.findings() == []


def test_the_snapshot_holds_only_the_last_seven_days(example):
    example.append(LOG, event(1, "2026-04-15"))
    example.knowlint("sync")
    assert [entity["name"] for entity in example.load(LATEST)["key_entities"]] == ["Host move", "Northwind"]
    assert example.load(LATEST)["recent_events_digest"] == [
        "4/15: Event 1 (Manual)",
        "4/10: The offer lapses on 17 April (Gmail)",
    ]
    example.append(LOG, event(1, "2026-04-22"))
    example.knowlint("sync")
    assert sorted(path.stem for path in (example.root / LATEST).parent.iterdir()) == [
        "2026-04-15",
        "2026-04-22",
        "latest",
    ]


def test_authored_fields_are_carried_over_and_never_lost(example):
    with example.editing(STATE) as state:
        del state["summary"]
    example.append(LOG, event())
    example.knowlint("sync")
    assert example.load(LATEST)["domain_vocabulary"] == ["우전", "first flush"]
    example.write(LATEST, broken := example.read(LATEST)[:-10])
    assert example.knowlint("sync").code == 1
    assert example.read(LATEST) == broken


def test_a_damaged_index_is_regenerated_and_another_writer_is_no_fault(example):
    example.write(INDEX, "{")
    example.replace(LATEST, '"generated_by": "knowlint"', '"generated_by": "an agent"')
    assert example.knowlint("sync", "--format", "json").json["changes"] == [{"path": INDEX, "action": "updated"}]
    assert example.findings() == []
