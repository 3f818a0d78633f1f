import pytest

from tests.vault.notes import DUE, add, report


@pytest.mark.parametrize(
    ("layer", "fields", "expected"),
    [
        ("03_External", {"accessed_count": 5, "confidence": 0.7}, [(3, 2, 0.7)]),
        ("03_External", {"accessed_count": 4, "confidence": 1}, []),
        ("03_External", {"accessed_count": 50, "confidence": 0.69}, []),
        ("03_External", {"accessed_count": 50}, []),
        ("03_External", {"accessed_count": 50, "confidence": "true"}, []),
        ("03_External", {"accessed_count": 50, "confidence": 80}, []),
        ("03_External", {"accessed_count": "many", "confidence": 1}, []),
        ("03_External", DUE | {"title": "[never closed"}, []),
        ("04_Action", {"accessed_count": 10}, [(4, 3, 0.5)]),
        ("04_Action", {"accessed_count": 10, "confidence": 0.2}, [(4, 3, 0.5)]),
        ("04_Action", {"accessed_count": 10, "confidence": 0.9}, [(4, 3, 0.9)]),
        ("04_Action", {"accessed_count": 9, "confidence": 0.9}, []),
        ("02_Derived", {"accessed_count": 99, "confidence": 1}, []),
    ],
)
def test_thresholds(vault, layer, fields, expected):
    add(vault, f"{layer}/a.md", **fields)
    directives = report(vault, "reflect")["directives"]
    assert [(each["fromLayer"], each["toLayer"], each["confidence"]) for each in directives] == expected


def test_candidates_are_ranked_and_the_reason_shows_why(vault):
    add(vault, "03_External/a.md", **DUE)
    add(vault, "03_External/b.md", accessed_count=5, confidence=0.9)
    add(vault, "03_External/c.md", "[[c]]", **DUE)
    add(vault, "03_External/d.md", "[[c]] [[c]]", tags="[Derived]", **DUE)
    add(vault, "03_External/e.md", accessed_count=6, confidence=0.7)
    before = vault.contents()
    directives = report(vault, "reflect")["directives"]
    assert [each["path"][-4] for each in directives] == list("edcba")
    assert directives[2] == {
        "path": "v/03_External/c.md",
        "fromLayer": 3,
        "toLayer": 2,
        "reason": "accessed 5 times, tags shared with layer 2: 0, inbound links: 1, confidence: 0.8",
        "confidence": 0.8,
        "requestedAt": "2026-05-01T09:00:00+00:00",
        "requestedBy": "knowlint",
    }
    assert vault.contents() == before


@pytest.mark.parametrize(
    ("layer", "expires", "has_expired"),
    [
        ("04_Action", "2026-04-30", True),
        ("04_Action", "2026-05-01", False),
        ("04_Action", "2026-05-01T17:00+09:00", True),
        ("04_Action", "1 soon", False),
        ("03_External", "2020-01-01", False),
    ],
)
def test_expiry(vault, layer, expires, has_expired):
    path = add(vault, f"{layer}/a.md", expires=expires)
    found = [(each["action"], each["path"]) for each in report(vault, "reflect")["recommendations"]]
    assert found == [("delete", path)] * has_expired


def test_an_expired_note_is_not_due_to_move_even_by_a_saved_plan(vault):
    path = add(vault, "04_Action/a.md", accessed_count=10, confidence=0.9, expires="2026-04-30")
    judgement = report(vault, "reflect")
    assert (judgement["directives"], [each["path"] for each in judgement["recommendations"]]) == ([], [path])
    plan = vault.knowlint("vault", "reflect", "--format", "json", KNOWLINT_NOW="2026-04-29").out
    execution = report(vault, "organize", "--yes", "--from", "-", stdin=plan, code=1)
    assert [(each["path"], each["status"]) for each in execution["skipped"]] == [(path, "refused")]


def merges(vault):
    return [(each["path"], each["into"]) for each in report(vault, "reflect")["recommendations"]]


@pytest.mark.parametrize(
    ("first", "second", "are_alike"),
    [
        ("React hooks guide", "react-hooks Guide (2)", True),
        ("Kubernetes deployment", "Kubernets deployments", True),
        ("Docker guide", "Docker setup guide", True),
        ("Guide to Docker", "Docker guide", True),
        ("계약 검토", "계약서 검토", True),
        ("배포 체크리스트", "배포체크리스트", True),
        ("배포 절차 정리", "배포 방법 정리", True),
        ("리액트 훅 사용법", "React 훅 사용법", True),
        ("배포 절차", "배포 방법", True),
        ("배포 절차 정리", "배포 방법 요약", False),
        ("월요일 팀 회의", "화요일 팀 회의", False),
        ("팀 회의 1차", "팀 회의 2차", False),
        ("Meeting 2026-03-01", "Meeting 2026-03-02", False),
        ("3월 회의록", "4월 회의록", False),
        ("Migration plan A", "Migration plan B", False),
        ("Docker guide", "Python guide", False),
        ("계약 검토", "예산 검토", False),
        ("!!", "??", False),
    ],
)
def test_similar_titles(vault, first, second, are_alike):
    kept = add(vault, "03_External/z.md", f"# {first}", tags="[a, b]")
    copy = add(vault, "04_Action/y.md", title=f'"{second}"', tags="[B, a]")
    assert merges(vault) == [(copy, kept)] * are_alike


def test_other_tags_a_shared_subheading_or_layer_1_are_no_cause_to_merge(vault):
    add(vault, "03_External/a.md", title="Same", tags="[a]")
    add(vault, "03_External/b.md", title="Same", tags="[a, b]")
    for name in ("03_External/apples", "03_External/trains"):
        add(vault, f"{name}.md", "## Summary")
    add(vault, "01_Core/old/core.md", tags="[core]")
    assert merges(vault) == []


def test_a_duplicate_is_found_among_many_notes_with_its_tags(vault):
    for number in range(200):
        add(vault, f"03_External/{number}.md", title=f"{chr(97 + number % 26)} report {number}")
    kept = add(vault, "03_External/x.md", title="Incident response runbook")
    copy = add(vault, "04_Action/y.md", title="Old incident response runbook")
    assert merges(vault) == [(copy, kept)]
