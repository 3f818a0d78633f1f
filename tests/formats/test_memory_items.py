import json

import pytest

from knowlint.formats.memory_items.ledger import record_hash

ITEMS = ".memory/items/2026-04.jsonl"
LEDGER = "status/checkpoints/decisions.jsonl"
EVIDENCE = "status/evidence/march-orders.txt"
FACT = "M5_01KN6K3V00Q4W8E2R6T0Y4A8S2"


def item(**fields):
    record = {
        "schema": "memory.item.v1",
        "kind": "fact",
        "id": "M5_" + "1" * 26,
        "ts": "2026-04-05T00:00:00Z",
        "text": "t",
    }
    return json.dumps({key: value for key, value in (record | fields).items() if value is not None}) + "\n"


def ledger_record(previous, **fields):
    record = {
        "run_id": "r",
        "scope": "s",
        "decision": "결정",
        "next_step": "n",
        "evidence": "by word",
        "prev_hash": previous,
    }
    return json.dumps(record | {"this_hash": record_hash(record)} | fields) + "\n"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"supersedes": FACT, "refutes": [FACT]}, []),
        ({"kind": "anchor", "text": None, "href": "src/checkout.py#L1"}, []),
        ({"text": None}, ["schema-violation"]),
        ({"schema": "memory.task.v1"}, ["schema-violation"]),
        ({"kind": "decision", "ckpt_ref": LEDGER}, ["schema-violation"]),
        ({"id": FACT}, ["duplicate-id"]),
        ({"supersedes": "M5_" + "2" * 26}, ["unknown-item"]),
        ({"hash": {"algo": "sha256", "value": "0" * 64}}, ["hash-mismatch"]),
        ({"kind": "decision", "ckpt_ref": LEDGER, "run_id": "other"}, ["unknown-run"]),
        ({"kind": "decision", "ckpt_ref": "status/none.jsonl", "run_id": "other"}, ["unknown-run"]),
        ({"anchors": ["src/checkout.py#L90", "src/gone.py"]}, ["line-out-of-range?", "missing-target?"]),
    ],
)
def test_a_new_item(example, fields, expected):
    example.append(ITEMS, item(**fields))
    assert example.rules() == expected


def test_items_are_recognized_in_any_json_file(repo):
    repo.write("export/a.json", f"[{item(kind='rumour')}, {{}}]")
    repo.write("export/b.json", "{broken, and nobody's business")
    repo.git("add", "--all")
    assert repo.rules() == repo.rules("--staged") == ["schema-violation"]


def test_the_chain_allows_branches_and_records_with_no_hash(example):
    first = json.loads(example.read(LEDGER))["this_hash"]
    old = '{"run_id": "r", "scope": "s", "decision": "d", "next_step": "n", "evidence": ["src/checkout.py"]}\n'
    example.append(LEDGER, ledger_record(first) + old + ledger_record(first) + ledger_record("0" * 64))
    assert example.findings() == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (ledger_record("0" * 64, decision="changed"), ["hash-mismatch"]),
        (ledger_record("1" * 64), ["broken-chain"]),
        ("{broken\n" + ledger_record("1" * 64), ["invalid-syntax"]),
    ],
)
def test_a_faulty_ledger(example, line, expected):
    example.append(LEDGER, line)
    assert example.rules() == expected


def test_evidence_is_added_never_changed_and_its_logs_grow(example):
    example.write("status/evidence/run.log", "one\n")
    example.write("status/evidence/shot.png", b"\x89PNG\0a")
    example.commit()
    example.append("status/evidence/run.log", "two\n")
    example.write("status/evidence/new.json", "{captured as it came")
    assert example.rules() == ["invalid-syntax?"]
    example.commit()
    example.write("status/evidence/run.log", "two\n")
    example.append(EVIDENCE, "more\n")
    example.write("status/evidence/shot.png", b"\x89PNG\0b")
    (example.root / "status/evidence/new.json").unlink()
    assert example.rules() == ["evidence-changed"] * 4


def test_locations_are_configurable(repo):
    repo.write(".knowlint.toml", '[memory]\nledger = "book"')
    repo.write("book/a.jsonl", ledger_record("1" * 64))
    assert repo.rules() == ["broken-chain"]
