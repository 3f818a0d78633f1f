import pytest

from tests.memory.store import AUDIT, LEDGER, LOG, Store, jsonl
from tests.scratch import Scratch

NOTE = """# Shop

## Prices

Prices are whole won.

```sh
# not a heading
```

## Next

- [ ] Ask for an offer

## Weekly meeting

We chose Northwind.
"""


def test_markdown_is_split_at_headings_and_anchored(store):
    store.repo.write("노트 1.md", "\ufeff" + NOTE.replace("\n", "\r\n"))
    items = store.ingest("노트 1.md")["items"]
    assert [(item["kind"], *item["anchors"]) for item in items] == [
        ("fact", "노트%201.md#L1-9"),
        ("task", "노트%201.md#L13"),
        ("event", "노트%201.md#L15-17"),
    ]
    assert store.repo.findings() == []


def test_long_text_is_split_and_nothing_is_lost(store):
    words = [f"word{number}" for number in range(3000)]
    items = store.ingest("-", stdin=" ".join(words))["items"]
    assert len(items) > 10
    assert [word for item in items for word in item["text"].split()] == words


def test_the_same_content_again_changes_nothing(store):
    store.repo.write("in/a.md", NOTE)
    store.repo.write("in/b.jsonl", jsonl({"text": "Yes", "ts": "2026-01-01"}, {"text": "Yes"}, {"text": "Yes"}))
    assert len(store.ingest("in")["items"]) == 6
    before = store.repo.contents()
    assert store.ingest(".", KNOWLINT_NOW="2026-05-01")["known"] == 6
    assert store.ingest("-", stdin=NOTE)["known"] == 3
    assert store.repo.contents() == before


def test_a_changed_section_supersedes_its_last_version_even_when_changed_back(store, tmp_path):
    for unit in ("won", "dollars", "won"):
        (tmp_path / "outside.md").write_text(NOTE.replace("won", unit))
        store.ingest(tmp_path / "outside.md")
        assert [unit in text for text in store.texts("whole")] == [True]
    assert len(store.records()) == 5
    assert store.repo.findings() == []


def test_records_keep_their_order_time_speaker_and_id(store):
    turns = [{"id": f"D{n}", "ts": f"2023-0{9 - n}-01T10:00:00Z", "speaker": "Mina", "text": "Hi"} for n in (1, 2)]
    items = store.feed(*turns)["items"]
    assert [
        {"id": item["source"]["ref"], **{key: item[key] for key in ("ts", "speaker", "text")}} for item in items
    ] == turns
    assert len(store.recall("mina")) == 2


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"id": "e", "ts": "2026-01-01", "summary": "Demo", "entities": []}, {"kind": "event", "text": "Demo"}),
        ({"role": "user", "content": "Hi", "time": 1700000000}, {"speaker": "user", "ts": "2023-11-14T22:13:20Z"}),
        ({"title": "Tea", "about": {"notes": ["green"], "grams": 5}}, {"kind": "fact", "text": "Tea\ngreen"}),
        ({"text": "Sign", "kind": "task", "status": "open"}, {"status": "todo", "extra": {"status": "open"}}),
        ({"text": "Tea", "kind": ["memo"], "tags": ["a"]}, {"tags": ["a"], "extra": {"kind": ["memo"]}}),
        ({"text": "https://example.com/a"}, {"kind": "anchor", "href": "https://example.com/a"}),
        ({"run_id": "r", "scope": "s", "decision": "Go", "evidence": "none"}, {"kind": "decision", "ckpt_ref": LEDGER}),
    ],
)
def test_records_of_other_shapes(store, record, expected):
    (item,) = store.feed(record)["items"]
    assert {key: item[key] for key in expected} == expected
    assert store.repo.findings() == []
    assert store.feed(record)["known"] == 1


def test_a_ledger_of_the_repository_is_cited_not_copied(store):
    path = "status/checkpoints/old.jsonl"
    store.repo.write(path, jsonl({"run_id": "r", "scope": "s", "decision": "Go", "next_step": "", "evidence": ""}))
    assert store.ingest(path)["items"][0]["ckpt_ref"] == path
    assert LEDGER not in store.repo.contents()
    assert store.repo.findings() == []


def test_items_of_another_store_keep_their_ids_and_links(store, tmp_path):
    other = Store(Scratch(tmp_path / "other"))
    other.add("Tea is green", "--supersedes", other.add("Tea is black"))
    store.ingest(other.repo.root / LOG)
    assert store.records() == other.records()


def test_bad_lines_are_reported_by_number_and_the_rest_goes_in(store):
    lines = [
        b"oops",
        b'{"text": "a"}',
        b'{"text": "cut',
        b"",
        b"7",
        b'{"text": "\xff"}',
        b'{"text": "b", "ts": "soon"}',
    ]
    store.repo.write("in.jsonl", b"\n".join([*lines, b'{"text": "c", "n": 1e999}', b'{"text": "d"}']))
    result = store.run("memory", "ingest", "in.jsonl", "--format", "json")
    assert [each["line"] for each in result.json["skipped"]] == [1, 3, 5, 6, 7, 8]
    assert [item["text"] for item in store.records()] == ["a", "d"]
    assert "in.jsonl, line 3" in result.err


def test_a_folder_says_what_it_left_out(store, tmp_path):
    (tmp_path / "private.md").write_text("Private")
    files = {
        "a.png": b"\x89PNG\0\0",
        "big.txt": b"x" * (21 << 20),
        "b.txt": "한글 메모".encode("cp949"),
        "c.md": "Kept",
    }
    for name, content in (files | {"d.tmp": "Ignored", ".env": "KEY=1"}).items():
        store.repo.write(f"in/{name}", content)
    store.repo.write(".gitignore", "*.tmp\n")
    (store.repo.root / "in/link.md").symlink_to(tmp_path / "private.md")
    result = store.ingest("in")
    assert [item["text"] for item in result["items"]] == ["Kept"]
    reasons = ["hidden", "binary", "not UTF-8", "20 MB", "git ignores", "symbolic link"]
    assert all(word in each["reason"] for word, each in zip(reasons, result["skipped"], strict=True))
    assert store.ingest("in/link.md")["items"] == []
    assert len(store.records(AUDIT)) == 1


def test_a_missing_file_stops_the_whole_import(store):
    store.repo.write("a.md", "Text")
    assert "no file b.md" in store.refused("memory", "ingest", "a.md", "b.md", code=2)


def test_a_page_becomes_markdown_without_its_furniture(store):
    page = (
        "<title>Shop</title><style>p {}</style><nav><a href='/'>Home</a></nav><h2>Fees</h2>"
        "<p>See <a href='/x'>free_shipping</a><img src='a.png'>.</p><ul><li>One</li><li>Two</li></ul>"
    )
    store.repo.write("page.html", page)
    assert [item["text"] for item in store.ingest("page.html")["items"]] == [
        "## Fees\n\nSee free_shipping.\n\n- One\n- Two"
    ]


def test_a_page_whose_tags_never_close_keeps_its_text(store):
    store.repo.write("page.html", "<div>" * 3000 + "Deep down")
    assert [item["text"] for item in store.ingest("page.html")["items"]] == ["Deep down"]
