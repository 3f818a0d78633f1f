import hashlib

import pytest

from tests.memory.store import TOKEN


def test_evidence_is_copied_once_and_never_changed(store):
    store.repo.write("run.txt", "412 orders\r\n")
    store.json("memory", "evidence", "run.txt", "--label", "March count")
    assert store.repo.read("status/evidence/run.txt") == "412 orders\r\n"
    assert store.recall("march")[0]["anchors"] == ["status/evidence/run.txt"]
    assert store.recall("orders")[0]["kind"] == "evidence"
    assert store.json("memory", "evidence", "run.txt")["changes"] == []
    assert "never changed" in store.refused("memory", "evidence", "-", "--name", "run.txt", stdin="413")
    assert store.repo.findings() == []


def test_a_secret_in_evidence_is_masked(store):
    assert store.json("memory", "evidence", "-", "--name", "a/env.txt", stdin=f"T={TOKEN}")["masked"] == ["secret"]
    assert store.repo.read("status/evidence/a/env.txt") == "T=[REDACTED]"


@pytest.mark.parametrize(("name", "code", "message"), [("../x", 2, "not a name inside"), ("x.json", 1, "not pass")])
def test_evidence_that_would_do_harm_is_refused(store, name, code, message):
    assert message in store.refused("memory", "evidence", "-", "--name", name, stdin="{cut", code=code)


def test_a_snapshot_has_the_items_and_the_hashes_of_their_evidence(store):
    store.repo.write("src/a.py", "one\n")
    store.repo.write("status/evidence/b.txt", "two\n")
    item = store.add("One", "--anchor", "src/a.py#L1")
    first, second = (store.json("memory", "snapshot")["changes"][0]["path"] for _ in range(2))
    assert first != second
    snapshot = store.repo.load(first)
    assert snapshot["items"] == [item]
    assert {each["path"]: each["sha256"] for each in snapshot["evidence"]} == {
        "src/a.py": hashlib.sha256(b"one\n").hexdigest(),
        "status/evidence/b.txt": hashlib.sha256(b"two\n").hexdigest(),
    }
    assert store.repo.findings() == []
