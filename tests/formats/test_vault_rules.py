import pytest

CORE = "vault/01_Core/principles.md"
NOTE = "vault/03_External/northwind-offer.md"


@pytest.mark.parametrize(
    ("old", "new", "rule", "at"),
    [
        ("layer: 3", "layer: 2 # was", "layer-mismatch", "2 # was"),
        ("tags: [hosting, vendors]", "tags: []", "schema-violation", "tags: []"),
        ("created: 2026-04-01", "created: 2026-04-31", "schema-violation", "2026-04-31"),
        ("updated: 2026-04-01\n", "", "schema-violation", "---"),
        ("source: mail", "source: mail\nsource: web", "duplicate-key", "source: web"),
        ("accessed_count", "access_count", "misspelled-field", "access_count: 3"),
        ("40k", "[[gone]]", "missing-target", "gone]]"),
    ],
)
def test_a_fault(example, old, new, rule, at):
    example.replace(NOTE, old, new)
    assert example.text_at(example.only(rule)).startswith(at)


def test_the_layer_is_fixed_in_place(example):
    example.replace(NOTE, "layer: 3", "layer:   2 # was")
    assert example.findings("--fix") == []
    assert "layer:   3 # was\n" in example.read(NOTE)


def test_one_layer_is_no_vault_and_other_folders_need_no_frontmatter(example):
    example.write("other/01_Core/a.md", "[t](gone.md)")
    example.write("vault/99_Archive/old.md", "[[principles]] [t](gone.md)")
    assert example.only("missing-target")["path"] == "vault/99_Archive/old.md"


def test_layer_one_is_neither_changed_nor_fixed(example):
    example.write("vault/01_Core/new.md", example.read(CORE).replace("layer: 1", "layer: 2"))
    before = example.contents()
    assert example.rules("--fix") == ["layer-mismatch"]
    assert example.contents() == before
    example.commit()
    example.append(CORE, "More.\n")
    (example.root / "vault/01_Core/new.md").unlink()
    assert example.rules() == ["core-note-changed"] * 2
    assert "KNOWLINT_SKIP=core-note-changed" in example.findings()[0]["message"]


def test_the_whole_vault_may_move(example):
    example.git("mv", "vault", "notes")
    assert "core-note-changed" not in example.rules()
