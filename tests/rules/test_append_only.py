import pytest

from tests.scratch import LOG, SHOP, event

MARCH = LOG.replace("04", "03")


@pytest.mark.parametrize("path", [LOG, ".memory/items/2026-04.jsonl"])
def test_a_changed_record(example, path):
    example.replace(path, "T08:00", "T09:00")
    assert example.only("log-rewritten")["line"] == 1
    assert example.rules(KNOWLINT_SKIP="log-rewritten") == []


def test_a_removed_record_or_log(example):
    example.write(LOG, example.read(LOG).split("\n", 1)[1])
    (example.root / MARCH).unlink()
    messages = [each["message"] for each in example.findings() if each["rule"] == "log-rewritten"]
    assert "evt_20260302_001 and 1 more" in messages[0]
    assert "evt_20260401_001 was" in messages[1]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"month": "2026-03", "count": 2}, []),
        ({"month": "2026-03", "count": 1}, ["log-rewritten"]),
        ({"month": "2026-02", "count": 2}, ["log-rewritten"]),
    ],
)
def test_a_summary_accounts_for_its_month(example, data, expected):
    (example.root / MARCH).unlink()
    example.append(LOG, event(type="summary", source="knowlint", data=data))
    assert example.rules() == expected


def test_an_old_summary_accounts_for_nothing_more(example):
    example.append(LOG, event(type="summary", data={"month": "2026-03", "count": 2}))
    example.commit()
    (example.root / MARCH).unlink()
    assert example.rules() == ["log-rewritten"]


def test_reordering_reformatting_and_moving_the_project(example):
    example.write(LOG, "\r\n".join(reversed(example.read(LOG).replace('": ', '":').splitlines())))
    assert example.rules() == []
    example.git("checkout", LOG)
    example.git("mv", SHOP, SHOP + "2")
    assert example.rules() == []


def test_faults_may_be_mended(example):
    example.append(LOG, event(1) + event(1, summary="Another") + event(3, source="fax") + "{broken\n")
    example.commit()
    assert example.rules() == ["duplicate-id", "schema-violation", "invalid-syntax"]
    example.write(LOG, example.read(LOG).split(event(1))[0] + event(1) + event(2, summary="Another") + event(3))
    assert example.rules() == []


def test_a_unique_id_may_not_be_renumbered(example):
    example.replace(LOG, "evt_20260401_001", "evt_20260401_002")
    assert example.rules() == ["log-rewritten"]
