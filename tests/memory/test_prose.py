"""The kinds and times that an import reads from notes and logs."""

import json
import unicodedata

import pytest

from knowlint.formats.memory_items.items import text_hash

NOW = "2026-04-11T09:00:00Z"
MEETING = """# Weekly meeting

Date: March 2, 2025

## Notes

We went over the hosting offers.

## Decisions

- Move to Northwind
  by the summer
- 가격은 유지한다

## Action items

- [x] Send the contract
- [ ] Book the migration
  - [/] Ask for a date
"""


def memory(repo, *arguments, **options):
    result = repo.knowlint("memory", *arguments, "--format", "json", KNOWLINT_NOW=NOW, **options)
    assert result.code == 0, result.text
    return result.json


def ingest(repo, path, text):
    repo.write(path, text)
    return memory(repo, "ingest", path)["items"]


def test_a_meeting_has_its_date_its_decisions_and_its_tasks(repo):
    items = ingest(repo, "weekly.md", MEETING)[-6:]
    assert [(item["kind"], item.get("status"), item["text"]) for item in items] == [
        ("event", None, "## Notes\n\nWe went over the hosting offers."),
        ("decision", None, "Move to Northwind\n  by the summer"),
        ("decision", None, "가격은 유지한다"),
        ("task", "done", "Send the contract"),
        ("task", "todo", "Book the migration"),
        ("task", "doing", "Ask for a date"),
    ]
    assert {item["ts"] for item in items} == {"2025-03-02"}
    assert items[1]["anchors"] == ["weekly.md#L11-12"]
    assert memory(repo, "ingest", "weekly.md")["items"] == []
    assert repo.findings() == []


def test_a_task_that_is_ticked_off_supersedes_itself(repo):
    before = ingest(repo, "weekly.md", MEETING)
    [done] = ingest(repo, "weekly.md", MEETING.replace("[ ] Book", "[x] Book"))
    assert (done["status"], done["supersedes"]) == ("done", [before[-2]["id"]])
    assert [item["text"] for item in memory(repo, "list", "--status", "done")["items"]] == [
        "Book the migration",
        "Send the contract",
    ]
    assert len(memory(repo, "list", "--kind", "decision")["items"]) == 2
    assert memory(repo, "show", before[-2]["id"])["superseded_by"] == [done["id"]]
    assert "Book the migration" in repo.knowlint("memory", "show", done["id"]).out
    assert repo.knowlint("memory", "show", "M5_NONE").code == 1


@pytest.mark.parametrize(
    ("path", "text", "time"),
    [
        ("a.md", "- 2025-03-02 10:15 Disk full\n", "2025-03-02T10:15:00"),
        ("a.md", "-\xa02025-03-02\xa010:15 Disk full\n", "2025-03-02T10:15:00"),
        ("a.md", "## 2025년 3월 2일 회의\n\n예산을 논의했다.\n", "2025-03-02"),
        ("a.md", "## 2025. 3. 2.\n\n- 오후 3:30 배포\n", "2025-03-02T15:30:00"),
        ("a.md", "---\ndate: 2025-03-02\n---\nTea is green.\n", "2025-03-02"),
        ("2024-01-01.md", "---\ncreated: 2025-03-02T08:00:00Z\n---\nTea is green.\n", "2025-03-02T08:00:00Z"),
        ("notes_20250302.txt", "Tea is green.\n", "2025-03-02"),
        ("2025/03/02/a.jsonl", '{"text": "Tea is green"}\n', "2025-03-02"),
        ("a.jsonl", '{"text": "Tea is green", "date": "2025-03-02"}\n', "2025-03-02"),
        ("a.log", '10.0.0.1 - - [02/Mar/2025:10:00:00 +0900] "GET /"\n', "2025-03-02T10:00:00+0900"),
        ("a.log", "Dec  2 10:00:00 host sshd: closed\n", "2025-12-02T10:00:00"),
        ("a.md", "The offer of 2025-03-02 is void.\n", NOW),
        ("a.md", "## Release 2027-01-01\n\nA plan.\n", NOW),
        ("a.md", "2025-02-30 is no day.\n", NOW),
    ],
)
def test_where_a_time_comes_from(repo, path, text, time):
    assert [item["ts"] for item in ingest(repo, path, text)] == [time]


@pytest.mark.parametrize(
    ("path", "text", "days"),
    [
        ("s.log", "Apr  4 03:00:00 a\nApr  5 03:00:00 b\n", ["2026-04-04", "2026-04-05"]),
        ("a.md", "## 2024년 12월 31일\n\n하나\n\n## 1월 2일\n\n둘\n", ["2024-12-31", "2025-01-02"]),
        ("a.md", "- 4월 4일 배포함\n- 12월 5일 점검함\n", ["2026-04-04", "2025-12-05"]),
    ],
)
def test_a_missing_year_is_the_nearest_that_is_not_to_come(repo, path, text, days):
    assert [item["ts"][:10] for item in ingest(repo, path, text)] == days


def test_another_task_or_decision_supersedes_none(repo):
    ingest(repo, "a.md", "- [ ] call Kim\n\n# Decisions\n\n- Use Postgres for billing\n")
    items = ingest(repo, "a.md", "- [ ] call Park\n\n# Decisions\n\n- Use Redis for sessions\n")
    assert [item.get("supersedes") for item in items] == [None, None]


def test_a_text_with_no_date_has_that_of_its_commit(repo):
    repo.write("a.md", "# Tea\n\nIt is green.\n")
    repo.git("add", "--all")
    repo.git("commit", "--message", "tea", GIT_AUTHOR_DATE="2025-03-02T12:00Z")
    items = ingest(repo, "a.md", "# Tea\n\nIt is green.\n\n# Cups\n\nThey chip.\n")
    assert [item["ts"] for item in items] == ["2025-03-02T12:00:00Z", NOW]
    repo.commit()
    assert memory(repo, "ingest", "a.md")["items"] == []


def test_log_lines_that_differ_only_in_their_time_become_a_fact(repo):
    lines = [f"[2026-04-0{day} 03:1{day}:00] ERROR backup failed\n" for day in (1, 2, 3)]
    log = "".join(lines) + "2026-04-04 01:00:00 ERROR crash\nTraceback:\n  File x\n"
    items = ingest(repo, "app.log", log)
    assert [(item["kind"], item["text"].count("\n")) for item in items] == [("event", 0)] * 3 + [("event", 2)]
    [fact] = memory(repo, "promote", "--all")["items"]
    assert (fact["text"], len(fact["anchors"])) == ("ERROR backup failed", 3)
    [later] = ingest(repo, "app.log", log + "2026-04-05 01:00:00 ERROR crash\n")
    assert "supersedes" not in later


def test_a_section_that_was_stored_whole_and_undated_is_not_added_again(repo):
    text = "## Todo 2025-03-02\n\n- [ ] Call\n- [ ] Pay"
    repo.write("a.md", text)
    [item] = memory(repo, "add", text)["items"]
    item |= {"source": {"type": "path", "ref": "a.md"}, "section": "Todo 2025-03-02"}
    assert item["hash"]["value"] == text_hash(text)
    repo.write(".memory/items/2026-04.jsonl", json.dumps(item) + "\n")
    assert memory(repo, "ingest", "a.md")["items"] == []
    call, pay = ingest(repo, "a.md", text.replace("[ ] Pay", "[x] Pay"))
    assert (call["supersedes"], pay["status"]) == ([item["id"]], "done")


def test_the_reason_for_masking_is_kept_as_evidence(repo):
    written = memory(repo, "add", "Write to mina@example.com", PII_STRICT="1")
    [path] = [path for path in written["files"] if path.startswith("status/evidence/")]
    assert repo.load(path)["masked"] == {written["items"][0]["id"]: ["email"]}
    assert repo.findings() == []


@pytest.mark.parametrize(
    "name", [unicodedata.normalize("NFD", "2025년 3월 7일.md"), "2025년_3월_7일.md", "250307_회의록.md"]
)
def test_a_korean_file_name_gives_the_date(repo, name):
    [item] = ingest(repo, name, "# 회의록\n\n배송사를 비교했다.\n")
    assert item["ts"].startswith("2025-03-07")


@pytest.mark.parametrize("text", ["## Decisions\nNone.\n", "## 결정 사항\n- 없음\n", "Decision: n/a\n"])
def test_none_is_no_decision(repo, text):
    [item] = ingest(repo, "a.md", text)
    assert item["kind"] != "decision"


@pytest.mark.parametrize("label", ["**결정 사항**", "결정사항:", "Decisions:"])
def test_a_label_heads_a_list_of_decisions(repo, label):
    items = ingest(repo, "a.md", f"{label}\n- Use Redis\n- Drop IE\n\nPresent:\n- Mina\n")
    assert [(item["kind"], item["text"]) for item in items[:2]] == [("decision", "Use Redis"), ("decision", "Drop IE")]
    assert [item["kind"] for item in items[2:]] == ["fact"]


def test_a_date_that_is_said_makes_another_statement(repo):
    ingest(repo, "a.log", "".join(f"2025-03-0{day} lease ends 202{day + 1}-01-31\n" for day in (1, 2, 3)))
    assert memory(repo, "promote", "--all")["items"] == []
