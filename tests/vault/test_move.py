import os

import pytest

from tests.scratch import ENTITIES, LOG, event
from tests.vault.notes import CORE, add, note, refusal, report


def test_a_move_keeps_sub_folders_and_mends_links_both_ways(vault):
    path = add(vault, "03_External/sub/my note.md", "[b](../b.md#top) ![](pic.png) [[b]] [core](../../01_Core/core.md)")
    vault.write("v/03_External/sub/pic.png", b"\x89PNG")
    add(vault, "03_External/b.md", "[x](sub/my%20note.md) [[my note|x]] [[03_External/sub/my note]]")
    vault.write("v/index.md", "[x](<03_External/sub/my note.md>)\n")
    vault.write("README.md", "[x]: v/03_External/sub/my%20note.md\n")
    assert report(vault, "move", path, 2) == {
        "path": path,
        "newPath": "v/02_Derived/sub/my note.md",
        "relinked": ["README.md", "v/03_External/b.md", "v/index.md"],
    }
    body = "[b](../../03_External/b.md#top) ![](../../03_External/sub/pic.png) [[b]] [core](../../01_Core/core.md)"
    assert vault.read("v/02_Derived/sub/my note.md") == note(2, body, updated="2026-05-01")
    body = "[x](../02_Derived/sub/my%20note.md) [[my note|x]] [[02_Derived/sub/my note]]"
    assert vault.read("v/03_External/b.md") == note(3, body)
    assert vault.read("v/index.md") == "[x](<02_Derived/sub/my note.md>)\n"
    assert path not in vault.contents()
    assert vault.rules() == []


@pytest.mark.skipif(os.name == "nt", reason="it uses POSIX permissions")
def test_a_private_note_stays_private(vault):
    (vault.root / add(vault, "03_External/a.md")).chmod(0o600)
    report(vault, "move", "03_External/a.md", 2)
    assert (vault.root / "v/02_Derived/a.md").stat().st_mode & 0o777 == 0o600


def test_bom_line_ends_comments_and_quotes_survive(vault):
    text = "\ufeff---\r\nlayer: 4 # 할 일\r\ntags: [a]\r\nupdated: '2026-04-01'\r\ncreated: 2026-04-01\r\n---\r\n본문"
    vault.write("v/04_Action/할 일.md", text)
    report(vault, "move", "04_Action/할 일.md", 3)
    assert vault.read("v/03_External/할 일.md") == text.replace("4 #", "3 #").replace("'2026-04", "'2026-05")


@pytest.mark.parametrize(
    ("path", "layer", "reason"),
    [
        (CORE, 2, "in layer 1"),
        ("v/02_Derived/derived.md", 3, "only from layers 3 and 4"),
        ("v/03_External/a.md", 1, "not to layer 1"),
        ("v/03_External/a.md", 5, "not to layer 5"),
        ("v/03_External/a.md", 3, "already"),
        ("v/99_Archive/old.md", 3, "not a note of one of the four layers"),
        ("v/03_External/A.md", 2, "did you mean v/03_External/a.md"),
    ],
)
def test_the_table_of_layers(vault, path, layer, reason):
    add(vault, "03_External/a.md")
    vault.write("v/99_Archive/old.md", "Old\n")
    assert reason in refusal(vault, "move", path, layer)


@pytest.mark.parametrize(
    ("other", "content", "reason"),
    [
        ("v/02_Derived/sub/a.md", note(2), "never overwrites"),
        ("v/02_Derived/SUB/A.md", note(2), "never overwrites"),
        ("v/02_Derived/sub", "", "never overwrites"),
        ("v/02_Derived/sub/a.md/b.md", note(2), "is a folder"),
        (CORE, note(1, "[a](../03_External/sub/a.md)"), "core.md is in layer 1"),
        (CORE, note(1, "[[03_External/sub/a]]"), "would be left dead"),
        ("v/01_Core/README.md", "[a](../03_External/sub/)", "would be left dead"),
        ("v/02_Derived/b.md", note(2, "[a](../03_External/sub/a.md)", title="["), "does not parse"),
        ("v/02_Derived/b.md", note(2, "[한글](../03_External/sub/a.md)").encode("cp949"), "not UTF-8"),
        ("v/03_External/sub/a.md", note(3, title="["), "does not parse"),
        (".gitignore", "02_Derived/\n", "git ignores"),
        (".knowlint.toml", 'frozen = ["03_External"]', "is frozen"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_harmful_move_is_held(vault, other, content, reason):
    path = add(vault, "03_External/sub/a.md")
    vault.write(other, content)
    assert reason in refusal(vault, "move", path, 2)


def test_a_layer_1_wikilink_that_survives_holds_nothing(vault):
    add(vault, "01_Core/core.md", "[[A]]")
    assert report(vault, "move", add(vault, "03_External/a.md"), 2)["relinked"] == []


def test_a_move_that_would_take_over_a_wikilink_is_held(vault):
    add(vault, "02_Derived/reader.md", "[[plan]]")
    add(vault, "03_External/plan.md")
    message = refusal(vault, "move", add(vault, "04_Action/plan.md"), 2)
    assert "its link to plan would lead to v/02_Derived/plan.md" in message


def test_an_append_only_log_holds_a_move(example):
    example.append(LOG, event(summary="See vault/03_External/northwind-offer.md#L1"))
    assert "is append-only" in refusal(example, "move", "03_External/northwind-offer.md", 2)


def test_anchors_in_other_formats_follow_and_snapshots_stay_fresh(example):
    with example.editing(ENTITIES) as registry:
        registry["entities"]["ent_northwind"]["name"] = "vault/03_External/northwind-offer.md#L1"
    example.knowlint("sync")
    assert report(example, "move", "03_External/northwind-offer.md", 2)["relinked"] == [ENTITIES]
    assert example.findings() == []


def test_symbolic_links_are_neither_broken_nor_written_through(vault):
    path = add(vault, "03_External/sub/a.md")
    (vault.root / "v/02_Derived/sub").symlink_to("../01_Core")
    assert "not moved" in refusal(vault, "move", path, 2)
    (vault.root / "latest.md").symlink_to(path)
    assert "symbolic link latest.md" in refusal(vault, "move", path, 4)


def test_an_emptied_layer_is_kept_if_the_vault_or_a_link_needs_it(repo):
    add(repo, "03_External/a.md")
    report(repo, "move", add(repo, "04_Action/b.md"), 3)
    assert "v/04_Action/.gitkeep" in repo.contents()
    repo.write("README.md", "[inbox](v/03_External/)\n")
    for name in "ab":
        assert report(repo, "move", f"03_External/{name}.md", 2)["relinked"] == []
    assert "v/03_External/.gitkeep" in repo.contents()


def test_an_index_follows_a_move_and_does_not_hold_back_an_update(vault):
    path = add(vault, "03_External/b.md")
    vault.write("README.md", "<!-- knowlint-index v -->\n<!-- /knowlint-index -->\n")
    vault.knowlint("sync")
    report(vault, "move", path, 2)
    assert "(v/02_Derived/b.md)" in vault.read("README.md")
    assert vault.rules() == []
    report(vault, "update", "v/02_Derived/b.md", "--set", "title=Bee")
    assert vault.rules() == ["stale-index"]


def test_html_links_follow_a_move(vault):
    html = '<a href="{0}b.md#top">b</a> <img src=\'{0}pic.png\'>\n\n<iframe src="{0}b.md"></iframe>'
    path = add(vault, "03_External/a.md", html.format(""), confidence=1)
    vault.write("v/03_External/pic.png", b"\x89PNG")
    other = add(vault, "03_External/b.md", '<p>\n<A HREF="a.md">a</A>\n</p>')
    report(vault, "move", path, 2)
    assert html.format("../03_External/") in vault.read("v/02_Derived/a.md")
    assert '<A HREF="../02_Derived/a.md">' in vault.read(other)


@pytest.mark.parametrize(
    "value",
    [
        '"[[{}/a]]"',
        "[[{}/a]]",
        "['[[{0}/a|x]]', \"[[{0}/a#Terms]]\"]",
        '\n    - "[[{}/a]]" # 참고',
        '"See [a](../{}/a.md)"',
        '"[../{0}/a.md](../{0}/a.md)"',
        '"<a href=\\"../{}/a.md\\">a</a>"',
    ],
)
def test_links_in_frontmatter_follow_a_move(vault, value):
    path = add(vault, "03_External/a.md", "## Terms", related=value.format("03_External"), confidence=1)
    other = add(vault, "04_Action/b.md", related=value.format("03_External"))
    assert report(vault, "move", path, 2)["relinked"] == [other]
    assert vault.read(other) == note(4, related=value.format("02_Derived"))
    assert "03_External" not in vault.read("v/02_Derived/a.md")
    assert vault.rules() == []


def test_a_wikilink_in_the_frontmatter_of_layer_1_holds_a_move(vault):
    add(vault, "01_Core/core.md", related='"[[03_External/a]]"')
    assert "would be left dead" in refusal(vault, "move", add(vault, "03_External/a.md"), 2)


def test_a_list_of_lists_in_frontmatter_is_no_link(vault):
    add(vault, "03_External/a.md", pairs="[[tea, milk]]")
    vault.write("AGENTS.md", "---\ngroups: [[Tea]]\nabout: Write [text](gone.md)\n---\n")
    assert vault.rules() == []


@pytest.mark.parametrize(("fields", "layer", "warns"), [({}, 2, True), ({"confidence": 0}, 2, False), ({}, 4, False)])
def test_a_move_to_layer_2_with_no_confidence_warns(vault, fields, layer, warns):
    result = vault.knowlint("vault", "move", add(vault, "03_External/a.md", **fields), layer)
    assert (result.code, "moved" in result.out, "needs a `confidence`" in result.err) == (0, True, warns)
