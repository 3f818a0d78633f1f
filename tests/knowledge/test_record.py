import json
import subprocess
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

import knowlint
from tests.knowledge.batches import NOTEPADS, STATE, all_events, happening, pattern, record, vendor
from tests.scratch import ENTITIES, LOG, PATTERNS, RELATIONSHIPS


def entities(repo):
    return repo.load(ENTITIES)["entities"]


def test_it_creates_a_project_that_the_hook_accepts(repo):
    repo.write(".project-sync.yaml", "project_name: shop")
    repo.knowlint("init")
    link = {"source_name": "김민수", "target_name": "acme", "type": "belongs_to"}
    people = [vendor("Acme", "evaluating"), {"name": "김민수", "type": "person"}]
    record(
        repo,
        extracted_entities=people,
        extracted_relationships=[link],
        events=[happening("Met", "Acme")],
        problems=["Slow"],
    )
    assert list(entities(repo)) == ["ent_acme", "ent_김민수"]
    assert repo.load(RELATIONSHIPS)["relationships"][0]["source"] == "ent_김민수"
    assert all_events(repo)[0]["id"] == "evt_20260411_001"
    assert repo.read(f"{NOTEPADS}/problems.md") == "# Problems\n\n- [2026-04-11] Slow\n"
    assert repo.try_commit()[::2] == (0, "")
    assert repo.findings() == []


@pytest.mark.parametrize(
    "extracted",
    [
        vendor("Other", matched_existing_id="ent_northwind"),
        vendor("NORTH wind", matched_existing_id="ent_wrong"),
        vendor(unicodedata.normalize("NFD", "노스 윈드")),
        vendor("Nortwhind"),
        vendor("Northwind, Inc."),
        vendor("북풍", aliases=["NW"]),
    ],
)
def test_a_match(example, extracted):
    record(example, extracted_entities=[extracted | {"new_attributes": {"seats": 3}}])
    found = entities(example)["ent_northwind"]
    assert (len(entities(example)), found["mention_count"], found["last_seen"]) == (3, 4, "2026-04-11T09:00:00Z")
    assert found["attributes"] == {"offer": "40k a year", "seats": 3}
    assert f"{NOTEPADS}/decisions.md" not in str(example.status())


@pytest.mark.parametrize(
    "names", [("Vendor 12", "Vendor 13"), ("Plan A", "Plan B"), ("김민수", "김민서"), ("C++", "C#")]
)
def test_names_that_differ_a_little_but_for_a_reason(example, names):
    record(example, extracted_entities=[vendor(name) for name in names])
    assert len(entities(example)) == 5


def test_what_is_not_created_is_reported(example):
    example.replace(ENTITIES, '"Onuri"', '"Northwinds"')
    report = record(
        example,
        extracted_entities=[vendor("Northwindz"), vendor("Maybe", "evaluating", 0.4), vendor("The Team")],
        false_positives=[{"entity_name": "the team", "reason": "not a name"}],
        extracted_relationships=[{"source_name": "NW", "target_name": "Nobody", "type": "provides"}],
    )
    skipped = [each["detail"] for each in report["outcomes"] if each["action"] == "skipped"]
    reasons = ["ent_northwind or ent_onuri_delivery", "0.4", "false positive", "no entity Nobody"]
    assert all(reason in detail for reason, detail in zip(reasons, skipped, strict=True))
    assert len(entities(example)) == 3


def test_a_state_change_and_the_confidence_formula(example):
    record(example, extracted_entities=[vendor("NW", "rejected", 0.45)])
    update = {
        "new_status": "contracted",
        "evidence": "signed",
        "basis": "direct",
        "support": "single",
        "observed_at": "2026-04-07",
    }
    record(example, "2026-04-12", extracted_entities=[vendor("NW", status_update=update)])
    found = entities(example)["ent_northwind"]
    assert found["current_state"] == {"status": "contracted", "confidence": 0.73, "updated_at": "2026-04-07"}
    assert [row["to"] for row in found["state_history"][1:]] == ["2026-04-07", None]
    assert example.read(f"{NOTEPADS}/decisions.md").endswith(
        ")\n- [2026-04-12] Northwind: negotiating -> contracted (signed)\n"
    )
    assert example.findings() == []


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("회의에서 예산이 논의된다", "회의 예산 논의된다", 2),
        ("The invoices are late on Mondays", "Invoices late Mondays", 2),
        ("Invoices are late on Mondays", "Invoices are not late on Mondays", 3),
    ],
)
def test_patterns_merge_by_their_keywords(example, first, second, count):
    record(example, patterns=[pattern(first)])
    record(example, "2026-04-12", patterns=[pattern(second)])
    patterns = example.load(PATTERNS)["patterns"]
    assert (len(patterns), patterns[-1]["description"], patterns[-1]["occurrences"]) == (count, second, 4 - count)
    assert f"- [2026-04-11] {first} (confidence: 0.8)\n" in example.read(f"{NOTEPADS}/learnings.md")


def test_a_repeat_changes_nothing_that_day(example):
    batch = {"events": [happening("Again")], "urgent_actions": ["Call"], "cursors": {"slack": {"ts": "1"}}}
    record(example, **batch)
    before = example.contents()
    assert record(example, "2026-04-11T23:00:00Z", **batch)["repeated"]
    assert record(example, "2026-04-12", "--dry-run", **batch)["files"]
    assert example.contents() == before
    record(example, "2026-04-12", **batch)
    assert [event["summary"] for event in all_events(example)].count("Again") == 2
    assert example.read(f"{NOTEPADS}/issues.md").count("[URGENT] Call") == 1
    assert (example.load(STATE)["run_count"], list(example.load(STATE)["cursors"])) == (7, ["gmail", "slack"])


def test_the_way_that_files_were_saved_survives(example):
    with example.editing(ENTITIES) as registry:
        registry["entities"]["ent_northwind"]["colour"] = "red"
    example.write(ENTITIES, "\ufeff" + json.dumps(example.load(ENTITIES), indent="\t").replace("\n", "\r\n"))
    example.write(LOG, example.read(LOG).rstrip())
    example.write(f"{NOTEPADS}/problems.md", "<remember>\r\nthis\r\n</remember>")
    before = example.read(ENTITIES).split("\r\n")
    record(example, extracted_entities=[vendor("NW")], events=[happening("x" * 300)], problems=["Two\nlines"])
    changed = [new for old, new in zip(before, example.read(ENTITIES).split("\r\n"), strict=True) if old != new]
    assert [line.split('"')[1] for line in changed] == ["updated_at", "last_seen", "mention_count"]
    assert all_events(example)[-1]["data"]["full_summary"] == "x" * 300
    assert (
        example.read(f"{NOTEPADS}/problems.md") == "<remember>\r\nthis\r\n</remember>\r\n- [2026-04-11] Two lines\r\n"
    )
    assert example.findings() == []


def test_secrets_are_masked(example):
    token = "ghp_" + "q7Zt3KpW9xLm2Vb8Nc4Rd6Hs1Yf5Gj0Ue123"
    report = record(example, events=[happening(f"key {token}", data={token: token})], problems=[token])
    assert token not in json.dumps(report)
    assert not any(token.encode() in data for data in example.contents().values())


@pytest.mark.parametrize(
    ("batch", "words"),
    [
        ('{\n "events": [}', "2:13: expected a value"),
        ('{"event": []}', "1:2: unknown key event; did you mean events?"),
        (json.dumps({"problems": ["fine"], "extracted_entities": [vendor("A", "active")]}), "new_status is"),
        ('{"events": [{"source": "fax", "type": "message", "summary": "s"}]}', "1:24: source"),
    ],
)
def test_an_invalid_batch_is_refused(example, batch, words):
    result = example.knowlint("record", "-", stdin=batch)
    assert (result.code, example.status()) == (1, [])
    assert words in result.err


def test_a_damaged_project_is_refused(example):
    example.append(LOG, "{cut")
    before = example.contents()
    with pytest.raises(knowlint.RefusedError, match=r"2026-04\.jsonl:4:2"):
        knowlint.record({"problems": ["x"]}, root=example.root)
    assert example.contents() == before


def test_which_project(example):
    record(example, "2026-04-11", "--project", "web")
    assert "shop, web" in example.knowlint("events").err
    assert example.knowlint("record", "-", "--project", "../up", stdin="{}").code == 1
    example.write("web/x/a.txt", "")
    assert knowlint.record({}, root=example.root / "web/x", dry_run=True).project == "web"
    example.write("web/x/.project-sync.yaml", "project_name: shop")
    assert knowlint.record({}, root=example.root / "web/x", dry_run=True).project == "shop"


def test_sixteen_processes_and_four_threads_lose_nothing(example, monkeypatch):
    monkeypatch.setenv("KNOWLINT_NOW", "2026-04-11T09:00:00Z")

    def batch(number):
        return {"extracted_entities": [vendor("NW")], "events": [happening(f"Run {number}")]}

    for number in range(16):
        example.write(f".git/{number}.json", batch(number))
    processes = [subprocess.Popen(["knowlint", "record", f".git/{n}.json"], cwd=example.root) for n in range(16)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: knowlint.record(batch(number), root=example.root), range(16, 20)))
    assert [process.wait() for process in processes] == [0] * 16
    assert len({event["id"] for event in all_events(example)}) == len({e["summary"] for e in all_events(example)}) == 25
    assert entities(example)["ent_northwind"]["mention_count"] == 23
    assert example.findings() == []


KILLED = """
import os, sys, knowlint
left = int(sys.argv[1])
def die(event, arguments):
    global left
    is_write = event == "os.rename" or (event == "open" and arguments[1] == "x")
    if is_write and (left := left - 1) < 0:
        os._exit(9)
sys.addaudithook(die)
knowlint.record({"events": [{"source": "manual", "type": "message", "summary": "Once", "entities": ["NW"]}]})
"""


def test_after_a_kill_at_any_step_the_next_run_carries_on(example, monkeypatch):
    monkeypatch.setenv("KNOWLINT_NOW", "2026-04-11T09:00:00Z")
    counts = []
    while example.run("python", "-c", KILLED, len(counts)).code == 9:
        assert example.findings() == []
        counts.append(len(all_events(example)))
        assert bool(example.status()) == (counts[-1] == 6)
        example.git("stash", "--include-untracked")
        example.git("stash", "clear")
    assert counts == sorted(counts)
    assert (counts[0], counts[-1]) == (5, 6)
