import pytest

from tests.scratch import ENTITIES, LOG, RELATIONSHIPS, event

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def report(scratch):
    result = scratch.knowlint("report", "--format", "json")
    assert result.code == 0, result.text
    return result.json


def anchors_of(scratch, note):
    counts = next(each for each in report(scratch)["anchors"] if each["path"] == note)
    return {state: count for state, count in counts.items() if count and state != "path"}


def test_it_agrees_with_check_and_status(example):
    example.append("CLAUDE.md", "[t](gone.md)\n")
    data = report(example)
    assert data["findings"] == example.findings() != []
    assert data["rules"].keys() == {"missing-target"}
    assert data["files"] == example.knowlint("status", "--format", "json").json["files"]
    assert data["commit"] == example.git("rev-parse", "HEAD").strip()
    assert str(example.root) not in str(data)


def test_each_anchor_has_one_state(repo):
    lines = [f"def step_{number}(): return {number} * {number + 7}\n" for number in range(9)]
    for name in ("still", "moves", "goes"):
        repo.write(f"src/{name}.py", "".join(lines))
    repo.write(".gitignore", "build/\n")
    anchors = "src/still.py#L2 src/moves.py#L2-3 src/goes.py#L2-3 src/still.py#L90 [t](gone.md) [t](build/out.md)"
    repo.write("CLAUDE.md", f"{anchors} `and/or.py` [t](path/to/x.py)\n")
    repo.commit()
    repo.write("src/moves.py", "import os\n" + "".join(lines))
    repo.write("src/goes.py", "a\nb\nc\nd\n")
    assert anchors_of(repo, "CLAUDE.md") == {"sound": 1, "moved": 1, "lost": 1, "broken": 2, "unchecked": 1}


def test_a_silenced_anchor_is_neither_sound_nor_broken(repo):
    repo.write("src/a.py", "one\n")
    repo.write("CLAUDE.md", "src/a.py#L9 [t](gone.md) <!-- knowlint-ignore line-out-of-range, missing-target -->\n")
    assert anchors_of(repo, "CLAUDE.md") == {"unchecked": 2}


def test_each_format_gives_its_graph(example):
    shop, memory = report(example)["graphs"]
    northwind, onuri, _ = shop["entities"]
    assert northwind["history"] == [
        {"state": "evaluating", "first_day": "2026-03-02", "last_day": "2026-04-01", "trigger": "demo booked"},
        {"state": "negotiating", "first_day": "2026-04-01", "last_day": None, "trigger": "offer received"},
    ]
    assert onuri["history"] == [{"state": "contracted", "first_day": "2026-03-09", "last_day": None, "trigger": ""}]
    assert memory["relationships"] == [
        {"source": "checkout", "target": "배송비 정책", "type": "implements", "label": ""}
    ]


def test_a_relationship_with_no_entity_is_a_finding_and_no_link(example):
    with example.editing(RELATIONSHIPS) as value:
        value["relationships"][0]["target"] = "ent_nobody"
    data = report(example)
    assert data["graphs"][0]["relationships"] == []
    assert "unknown-entity" in data["rules"]


def test_events_are_counted_by_their_day_in_utc(example):
    example.append(LOG, event(1, "2026-04-20") + event(2, "2026-04-21", ts="2026-04-21T01:00:00+09:00"))
    assert report(example)["events"][-1] == {"day": "2026-04-20", "format": "knowledge layer", "count": 2}


def test_a_new_version_and_a_ledger_record_are_not_counted_twice(repo):
    first = repo.knowlint("memory", "add", "Tea", "--kind", "fact", "--format", "json").json["items"][0]["id"]
    assert report(repo)["kinds"] == [{"kind": "fact", "count": 1}]
    assert repo.knowlint("memory", "add", "Coffee", "--kind", "fact", "--supersedes", first).code == 0
    assert repo.knowlint("memory", "add", "Buy beans", "--kind", "decision").code == 0
    assert report(repo)["kinds"] == [{"kind": "fact", "count": 1}, {"kind": "decision", "count": 1}]


@pytest.mark.parametrize("form", ["html", "json"])
def test_no_secret_is_repeated(example, form):
    example.replace(ENTITIES, "demo booked", f"sent {TOKEN}")
    example.replace("memory.jsonl", "module", TOKEN)
    shown = example.knowlint("report", "--format", form, "--output", "-").out
    assert "sent [REDACTED]" in shown
    assert TOKEN not in shown


@pytest.mark.parametrize(
    "damage", [b"", b"{", b"[1]\n7\n", b"\xff\xfe\x00", b'{"entities": {"a": 1}, "relationships": [1]}']
)
def test_damaged_files_are_findings(example, damage):
    for path in example.contents():
        example.write(path, damage)
    assert any(finding["path"] == ENTITIES for finding in report(example)["findings"])
