"""`read`, `update`, `links` and `status`."""

import subprocess
import unicodedata

import pytest

from knowlint.formats.vault import service as operations
from tests.scratch import BIN
from tests.vault.notes import CORE, add, note, refusal, report


def test_a_read_changes_only_the_count(vault):
    path = add(vault, "02_Derived/a.md", "Text")
    assert vault.knowlint("vault", "read", path).out == note(2, "Text", accessed_count=1)
    assert report(vault, "read", path, "--dry-run")["accessedCount"] == 2
    assert vault.read(path) == note(2, "Text", accessed_count=1)


def test_reads_at_the_same_time_all_count(vault):
    path = add(vault, "03_External/a.md")
    command = [BIN / "knowlint", "vault", "read", path]
    readers = [subprocess.Popen(command, cwd=vault.root, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [reader.wait() for reader in readers] == [0] * 4
    assert vault.read(path) == note(3, accessed_count=4)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CORE, note(1)),
        ("v/05_Context/a.md", note(3)),
        ("v/03_External/a.md", note(3, title="[")),
        ("v/03_External/a.md", note(3, accessed_count="many")),
        ("v/03_External/a.md", "No frontmatter\n"),
    ],
)
def test_what_may_not_be_edited_is_read_uncounted(vault, path, text):
    vault.write(path, text)
    reading = report(vault, "read", path)
    assert (reading["accessedCount"], reading["content"], vault.read(path)) == (None, text, text)


def test_only_notes_of_a_vault_can_be_read(vault):
    vault.write("private.md", "Private\n")
    (vault.root.parent / "outside.md").write_text("Outside\n")
    (vault.root / "v/02_Derived/out.md").symlink_to("../../../outside.md")
    for path in ("private.md", "../outside.md", vault.root.parent / "outside.md", "v/02_Derived/out.md", "v", ""):
        assert "no note" in refusal(vault, "read", path)


def test_a_path_is_from_the_folder_the_root_or_the_vault_in_either_unicode_form(vault):
    path = add(vault, "03_External/한글.md")
    for spelling in (path, "한글.md", unicodedata.normalize("NFD", "03_External/한글.md"), str(vault.root / path)):
        assert operations.read(vault.root / "v/03_External", spelling).path == path


@pytest.mark.parametrize(
    "spelling",
    [
        CORE,
        "v/01_core/CORE.md",
        "v/03_External/../01_Core/core.md",
        "v/03_External/link.md",
        "v/03_External/absolute.md",
        "v/03_External/folder/core.md",
        "v/01_Core/shown.md",
        "v/03_External/shown.md",
    ],
)
def test_layer_1_is_safe_however_it_is_spelled(vault, spelling):
    add(vault, "03_External/shown.md")
    (vault.root / "v/01_Core/shown.md").symlink_to("../03_External/shown.md")
    (vault.root / "v/03_External/link.md").symlink_to("../01_Core/core.md")
    (vault.root / "v/03_External/absolute.md").symlink_to(vault.root / CORE)
    (vault.root / "v/03_External/folder").symlink_to("../01_Core")
    before = vault.contents()
    refusal(vault, "move", spelling, 2)
    refusal(vault, "update", spelling, "--set", "title=x")
    vault.knowlint("vault", "read", spelling)
    assert vault.contents() == before


def test_update_sets_fields_and_the_date(vault):
    path = add(vault, "02_Derived/a.md", "Text", source="mail")
    arguments = "update", path, "--set", "tags=[a, 한]", "--set", "confidence=0.8", "--unset", "source"
    assert report(vault, *arguments, "--dry-run")["changed"]
    assert report(vault, *arguments)["changed"]
    assert vault.read(path) == note(2, "Text", tags="[a, 한]", confidence=0.8, updated="2026-05-01")
    assert not report(vault, *arguments, KNOWLINT_NOW="2026-06-01")["changed"]


def test_a_new_body_takes_the_note_s_line_ends(vault):
    vault.write("v/04_Action/a.md", note(4, "Old").replace("\n", "\r\n"))
    report(vault, "update", "04_Action/a.md", "--body", "-", stdin="\nNew\n")
    assert vault.read("v/04_Action/a.md") == note(4, "New", updated="2026-05-01").replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("arguments", "body", "reason"),
    [
        (("--set", "confidence=3"), "", "confidence is 3"),
        (("--set", "layer=2"), "", "move the note"),
        (("--unset", "tags"), "", "tags"),
        (("--set", "title=a", "--unset", "title"), "", "both"),
        (("--body", "-"), "[x](gone.md)\n", "no file gone.md"),
        (("--body", "-"), "", "is empty"),
        (("--body", "-"), note(3), "starts with frontmatter"),
    ],
)
def test_an_update_that_would_be_wrong_is_refused(vault, arguments, body, reason):
    assert reason in refusal(vault, "update", add(vault, "03_External/a.md"), *arguments, stdin=body)


def test_an_error_that_was_there_stops_neither_an_update_nor_a_move(vault):
    path = add(vault, "03_External/a.md", "[x](gone.md)", tags="[]")
    assert report(vault, "update", path, "--set", "title=A")["changed"]
    assert report(vault, "move", path, 2)["newPath"] in vault.contents()


def test_links(vault):
    path = add(vault, "03_External/a.md", "[[core]]\n[x](gone.md) [y](https://example.com) [[a]]")
    vault.write("v/99_Archive/old.md", "Old\n[[a]]\n")
    assert report(vault, "links", path) == {
        "path": path,
        "inbound": [{"path": "v/99_Archive/old.md", "line": 2, "found": True}],
        "outbound": [{"path": CORE, "line": 8, "found": True}, {"path": "gone.md", "line": 9, "found": False}],
    }
    assert "gone.md (line 9, leads nowhere)" in vault.knowlint("vault", "links", path).out


def test_status(vault):
    add(vault, "01_Core/lasting.md", updated="2020-01-01")
    old, expired = (
        add(vault, "03_External/a.md", updated="2026-01-30"),
        add(vault, "04_Action/b.md", expires="2026-04-02"),
    )
    add(vault, "03_External/recent.md", updated="2026-01-31")
    broken = add(vault, "04_Action/c.md", title="[")
    (status,) = report(vault, "status")["vaults"]
    assert [layer["notes"] for layer in status["layers"]] == [2, 1, 2, 2]
    assert ([stale["path"] for stale in status["stale"]], status["unreadable"]) == ([old, expired], [broken])
    assert "Stale (1)" in vault.knowlint("vault", "status", "--stale-days", 365).out


def test_a_note_that_a_symbolic_link_brings_in_is_checked_but_not_judged(vault):
    vault.write("docs/a.md", note(3))
    (vault.root / "v/02_Derived/a.md").symlink_to("../../docs/a.md")
    assert vault.rules() == []
    assert [layer["notes"] for layer in report(vault, "status")["vaults"][0]["layers"]] == [1, 1, 0, 0]


def test_a_vault_inside_a_layer_has_its_own_layers(vault):
    vault.write("v/04_Action/inner/02_Derived/a.md", note(2))
    vault.write("v/04_Action/inner/03_External/b.md", note(3))
    assert report(vault, "move", "v/04_Action/inner/03_External/b.md", 2)["newPath"].endswith("inner/02_Derived/b.md")
    assert vault.rules() == []


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("home", [".", "docs/내 노트"])
def test_empty_layer_folders_are_a_vault(repo, home, has_git):
    if not has_git:
        (repo.root / ".git").rename(repo.root / ".old")
    for folder in (home, "node_modules/kit"):
        for layer in ("01_Core", "02_Derived", "03_External", "04_Action"):
            (repo.root / folder / layer).mkdir(parents=True)
    (found,) = report(repo, "status")["vaults"]
    assert (found["path"], [layer["notes"] for layer in found["layers"]]) == (home, [0, 0, 0, 0])
    assert report(repo, "organize", "--yes") == {"moved": [], "skipped": []}
    assert list(repo.root.rglob(".gitkeep")) == []
