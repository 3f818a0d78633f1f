"""Decay, the gate, whole queries in a batch, and masking."""

import json

import pytest

NOW = "2026-04-11T09:00:00Z"


def store(repo, *records):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    assert repo.knowlint("memory", "ingest", "-", stdin=lines, KNOWLINT_NOW=NOW).code == 0


def recall(repo, *arguments, **options):
    return repo.knowlint("recall", *arguments, KNOWLINT_NOW=NOW, **options)


def texts(repo, *arguments):
    return [each["text"] for each in recall(repo, *arguments, "--format", "json").json["results"]]


def test_a_fresh_event_beats_a_very_old_one_that_is_worded_better(repo):
    fresh = "Yesterday evening we had a database outage, and the team restored the service from a replica"
    store(repo, {"text": "Database outage", "ts": "2024-04-01"}, {"text": fresh, "ts": "2026-04-09"})
    assert texts(repo, "database outage")[0] == fresh
    assert texts(repo, "database outage in April 2024")[0] == "Database outage"
    assert texts(repo, "database outage", "--boost", "recency=0")[0] == "Database outage"


def test_confidence_counts_and_what_has_expired_is_marked(repo):
    for text, confidence in (("The port is 80", 0.9), ("The port is 81", 0.2)):
        repo.knowlint("memory", "add", text, "--confidence", confidence, KNOWLINT_NOW=NOW)
    assert texts(repo, "port") == ["The port is 80", "The port is 81"]
    store(repo, {"text": "The code is 7", "kind": "fact", "ts": "2026-01-01", "ttl_days": 3})
    assert "(expired)" in recall(repo, "code").out
    assert "(expired)" not in recall(repo, "port").out


def test_several_roles_are_boosted(repo):
    for role in ("ops", "dev", "sales"):
        repo.knowlint("memory", "add", f"Tea for {role}", "--role", role, KNOWLINT_NOW=NOW)
    assert texts(repo, "tea", "--boost", "role=ops", "--boost", "role=sales")[-1] == "Tea for dev"
    assert texts(repo, "tea", "--boost", "role=ops", "--boost", "role=dev")[-1] == "Tea for sales"


@pytest.mark.parametrize(
    ("query", "passes"),
    [
        ("오늘 날씨 어때", False),
        ("what is the weather today", False),
        ("오늘 무슨 일 있었어?", True),
        ("what happened today", True),
        ("오늘 배포 어땠어", True),
    ],
)
def test_the_gate_wants_more_than_a_date(repo, query, passes):
    store(repo, {"text": "오늘 배포를 마쳤다 today", "ts": "2026-04-11T08:00:00Z"}, {"text": "Tea is green"})
    assert bool(texts(repo, query, "--gate")) is passes


def test_a_batch_takes_the_whole_query(repo):
    old, new = {"text": "Old tea", "ts": "2025-01-01"}, {"text": "New tea", "ts": "2026-04-10"}
    store(repo, old, new, {"text": "Green tea leaves", "role": "ops"})
    queries = [
        {"kinds": ["fact"]},
        {"time_range": {"from": None, "to": "2025-12-31"}},
        {"kinds": ["event"], "need_fresh": True, "colour": 1},
        {"k": 1, "boost": {"recency": 0, "centrality": 0, "role": ["ops"]}},
        {"k": "many"},
        {"kinds": ["fcat"]},
    ]
    done = recall(repo, "--batch", "-", stdin="".join(json.dumps({"q": "tea"} | each) + "\n" for each in queries))
    found = [[result["text"] for result in json.loads(line)["results"]] for line in done.out.splitlines()]
    assert found == [["Green tea leaves"], ["Old tea"], ["New tea"], ["Green tea leaves"], [], []]
    assert all(words in done.err for words in ('line 3: "colour"', 'line 5: "k" must be', "did you mean fact?"))


@pytest.mark.parametrize("mode", ["strict", "quarantine"])
def test_recall_masks_personal_data_in_any_note_and_logs_why(repo, mode):
    repo.write("people.md", "Mina is at mina@example.com or 010-1234-5678.\n")
    assert "mina@example.com" in recall(repo, "Mina").out
    repo.write(".knowlint.toml", f'pii = "{mode}"\n')
    for arguments in ((), ("--format", "json", "--refine")):
        shown = recall(repo, "Mina address", *arguments).text
        assert "people.md" in shown
        assert not any(part in shown for part in ("exampl", "1234", "5678"))
    logged = json.loads(repo.read(".git/knowlint/recalls.jsonl").splitlines()[-1])
    assert logged["masked"] == {"people.md#L1": ["email", "phone"]}


def test_the_model_for_two_languages_is_suggested_only_where_there_are_two(repo):
    repo.write("a.md", "Shipping is free.\n")
    assert "multilingual" not in recall(repo, "환불").err
    repo.write("b.md", "배송은 이틀 걸린다.\n")
    assert "multilingual" in recall(repo, "환불").err
    assert recall(repo, "shipping").err == ""
