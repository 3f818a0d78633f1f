import base64
import random
from pathlib import Path

import pytest

from knowlint.text.personal import find_personal
from tests.memory.store import AUDIT, TOKEN

MAIL = "mina@example.com"


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("mina.k+tea@mail.example.co.kr", "email"),
        ("010-1234-5678", "phone"),
        ("01012345678", "phone"),
        ("02-123-4567", "phone"),
        ("+82 10-1234-5678", "phone"),
        ("(415) 555-0132", "phone"),
        ("4111 1111 1111 1111", "card"),
        ("378282246310005", "card"),
        ("900101-1234567", "resident-number"),
        ("9001011234568", "resident-number"),
    ],
)
def test_personal_data_is_found_whole(value, kind):
    for text in (f"Use {value}.", f"번호는{value}입니다"):
        assert [(text[start:end], found) for start, end, found in find_personal(text)] == [(value, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "2026-04-11T09:00:00+09:00 or 20260411-090000",
        "1712345678901 and 1701011234560",
        "4111 1111 1111 1112",
        "git@github.com:shop/tea.git, logo@2x.png and react@18.2.0",
        "192.168.100.1000, +1,000,000 won and 0.01012345678",
    ],
)
def test_other_numbers_and_names_are_not(text):
    assert find_personal(text) == []


def everything_written(store):
    return b"".join(path.read_bytes() for path in store.repo.root.rglob("*") if path.is_file())


def test_by_default_personal_data_is_flagged_and_secrets_are_masked(store):
    (item,) = store.feed({"text": f"{MAIL} has {TOKEN}", "note": {TOKEN: TOKEN}})["items"]
    assert (item["text"], item["pii"]) == (f"{MAIL} has [REDACTED]", {"present": True, "redaction": ["secret"]})
    assert TOKEN.encode() not in everything_written(store)
    assert store.repo.findings() == []


def test_a_private_key_is_masked_however_long_it_is(store):
    body = base64.encodebytes(random.Random(0).randbytes(4000)).decode()
    armour = "-----{} RSA PRIVATE" + " KEY-----\n"
    store.ingest("-", stdin=f"Key:\n{armour.format('BEGIN')}{body}{armour.format('END')}")
    assert not any(line.encode() in everything_written(store) for line in body.split())


@pytest.mark.parametrize(("config", "environment"), [('pii = "strict"', {}), ("", {"PII_STRICT": "1"})])
def test_strict_mode_masks_and_no_log_repeats_the_value(store, config, environment):
    store.repo.write(".knowlint.toml", config)
    store.add(f"Write to {MAIL}", "--kind", "decision", "--tag", MAIL, **environment)
    assert store.texts(f"write {MAIL} {TOKEN}") == ["Write to [REDACTED]"]
    assert store.records(AUDIT)[0]["masked"] == ["email"]
    assert MAIL.encode() not in everything_written(store)
    assert TOKEN.encode() not in everything_written(store)


def test_quarantine_keeps_the_item_outside_the_work_tree(store):
    store.repo.write(".knowlint.toml", 'pii = "quarantine"')
    for _ in range(2):
        (held,) = store.feed({"text": f"Write to {MAIL}"}, {"text": "Tea"})["quarantined"]
    assert MAIL in Path(held["path"]).read_text()
    assert not any(MAIL.encode() in data for data in store.repo.contents().values())
    assert [record["quarantined"][0]["reasons"] for record in store.records(AUDIT)] == [["email"]]
    assert store.texts("tea write") == ["Tea"]


def test_a_misspelt_setting_stops_writing(store):
    store.repo.write(".knowlint.toml", 'pii = "strcit"')
    assert "strict" in store.refused("memory", "add", MAIL, code=2)
