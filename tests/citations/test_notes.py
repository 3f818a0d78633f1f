import pytest

import knowlint
from tests.citations.shop import CODE, write_shop
from tests.llm.server import SECRET
from tests.scratch import LOG, Scratch, event


@pytest.fixture
def shop(repo):
    return write_shop(repo)


def notes(repo, *arguments):
    result = repo.knowlint("notes", "--format", "json", *arguments)
    assert result.code == 0, result.text
    return result.json["notes"]


def lines(repo, *arguments):
    return [note["line"] for note in notes(repo, *arguments)]


def changed(repo, *arguments):
    return sorted(note["line"] for note in notes(repo, *arguments) if note["cited_code_changed"])


def test_a_file_has_the_passages_that_cite_it_by_anchor_name_and_path(shop):
    anchor, *others = notes(shop, "src/cart.py")
    assert anchor == {
        "path": "AGENTS.md",
        "line": 4,
        "text": "- Shipping is free above the limit (src/cart.py#L5-L6).",
        "cites": "src/cart.py#L5-L6",
        "by": "anchor",
        "written": "2026-03-01",
        "cited_code_changed": False,
        "stale": [],
        "diff": None,
    }
    assert [(note["line"], note["by"], note["cites"]) for note in others] == [
        (5, "name", "src/cart.py#L11-L12"),
        (6, "name", "src/cart.py#L1"),
        (3, "path", "src/cart.py"),
    ]
    assert notes(shop, "src/other.py") == []
    assert lines(shop, "src") == [4, 5, 6, 3]


@pytest.mark.parametrize(
    ("place", "order"), [(":1", [6, 4, 5, 3]), (":12", [5, 4, 6, 3]), ("#L6-L7", [4, 5, 6, 3]), (":11:5", [5, 4, 6, 3])]
)
def test_the_nearest_come_first(shop, place, order):
    assert lines(shop, f"src/cart.py{place}") == order
    assert lines(shop, f"src/cart.py{place}", "--limit", 1) == order[:1]


@pytest.mark.parametrize(
    ("name", "found"), [("add_item", [5]), ("Cart.add_item()", [5]), ("Bag.add_item", []), ("fee", [4]), ("nil", [])]
)
def test_a_name_has_its_mentions_and_the_anchors_into_its_definition(shop, name, found):
    assert lines(shop, name) == found


def test_a_path_starts_at_the_current_folder_and_in_python_at_the_root(shop):
    assert lines(Scratch(shop.root / "src"), "cart.py:1") == lines(Scratch(shop.root / "src"), "src/cart.py:1")
    assert [note.line for note in knowlint.notes("src/cart.py:1", root=shop.root / "src")] == [6, 4, 5, 3]


def test_comments_and_formatting_are_no_change(shop):
    shop.write("src/cart.py", "# Carts.\n" + CODE.replace("return 0", "return (0)  # Free."))
    assert changed(shop, "src/cart.py") == []
    assert notes(shop, "src/cart.py")[0]["cites"] == "src/cart.py#L6-L7"


def test_a_change_is_marked_with_its_diff_until_the_note_is_written_again(shop):
    shop.replace("src/cart.py", "return 0", "return 1")
    assert changed(shop, "src/cart.py") == [3, 4]
    shop.commit()
    assert notes(shop, "src/cart.py", "--diff")[0]["diff"].split("\n")[2:] == [
        "@@ -5,2 +5,2 @@",
        "     if total > LIMIT:",
        "-        return 0",
        "+        return 1",
    ]
    assert "has changed since.\n    --- a/src/cart.py" in shop.knowlint("notes", "src/cart.py", "--diff").out
    shop.replace("AGENTS.md", "is free", "is cheap")
    assert notes(shop, "src/cart.py")[0]["written"] is None
    shop.commit()
    assert changed(shop, "src/cart.py") == [3]


def test_since_gives_what_a_change_touches_and_no_more(shop):
    assert lines(shop, "--since", "HEAD") == []
    shop.write("src/cart.py", "import os\n" + CODE.replace("return item", "return [item]"))
    shop.commit()
    assert lines(shop, "--since", "HEAD~") == [5, 3]
    assert lines(shop, "--since", "HEAD~", "Makefile") == []


def test_since_gives_the_notes_of_a_removed_definition_and_a_removed_file(shop):
    shop.replace("src/cart.py", "add_item", "put")
    gone = notes(shop, "--since", "HEAD")[0]
    assert (gone["line"], gone["cited_code_changed"]) == (5, True)
    assert "add_item is no longer defined" in gone["stale"][0]
    assert changed(shop, "add_item") == [5]
    shop.git("rm", "--force", "src/cart.py")
    assert changed(shop, "--since", "HEAD") == [3, 4, 5, 6]
    assert changed(shop, "src/cart.py") == [3, 4, 5, 6]


def test_the_anchor_of_a_log_follows_its_file(example):
    example.append(LOG, event(summary="Free shipping is src/checkout.py#L7-L11") + event(2, summary="Use `total()`"))
    example.commit()
    example.git("mv", "src/checkout.py", "src/till.py")
    example.commit()
    found = [note for note in notes(example, "src/till.py") if note["path"] == LOG]
    assert [note["cites"] for note in found] == ["src/till.py#L7-L11", "src/till.py#L14-L17"]
    assert "Use `total()`" in found[1]["text"]
    assert "{" not in found[1]["text"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/계산.py", "`src/계산.py`를 보라"),
        ("src/a.py", "src/a.py를 보라"),
        ("src/my file.py", "[it](../src/my%20file.py)"),
        ("app/[id].tsx", "`app/[id].tsx` draws it"),
        ("bin/deploy", "Use bin/deploy."),
        ("Dockerfile", "See `Dockerfile`"),
        (".env.example", "Copy .env.example first"),
        ("docs/guide.md", "[guide](../docs/guide)"),
        ("src/deep/only.py", "`only.py` has it"),
        ("tools/run.sh", "```sh\nbash tools/run.sh --now\n```"),
        ("src/leaf.py", "```\nshop/\n└── src/\n    └── leaf.py\n```"),
        ("src/a.py", "## src/a.py\n\nIt is old."),
    ],
)
def test_every_spelling_of_a_path_is_found(repo, path, text):
    repo.write(path, "x\n")
    repo.write("memory-bank/a.md", f"Other words.\n\n{text}\n")
    assert [note["text"] for note in notes(repo, path)] == [text]


def test_a_name_that_is_common_or_another_library_s_cites_nothing(repo):
    for name in "abcd":
        repo.write(f"src/{name}.py", "def main():\n    pass\n")
    repo.append("src/a.py", "def loads():\n    pass\n")
    repo.write("AGENTS.md", "- Keep `main()` short.\n- Use `json.loads()`.\n")
    repo.write("CLAUDE.md", "In src/b.py:\n\n- `main()` starts it.\n")
    assert notes(repo, "src/a.py") == []
    assert [(note["path"], note["line"]) for note in notes(repo, "src/b.py")] == [("CLAUDE.md", 3), ("CLAUDE.md", 1)]


def test_of_a_long_table_only_the_row_is_shown_and_a_linked_page_counts(repo):
    repo.write("src/a.py", "x\n")
    repo.write("AGENTS.md", "See [the map](docs/map.md).\n")
    repo.write("docs/map.md", "| a | b |\n|---|---|\n" + "| other | row |\n" * 90 + "| `src/a.py` | starts |\n")
    assert [(note["line"], note["text"]) for note in notes(repo, "src/a.py")] == [(93, "| `src/a.py` | starts |")]


def test_it_works_without_git(folder):
    folder.write("a.py", CODE)
    folder.write("AGENTS.md", "- a.py#L4\n- `fee()`\n")
    assert [(note["line"], note["written"]) for note in notes(folder, "a.py")] == [(1, None), (2, None)]


def test_the_answer_follows_each_edit_and_does_not_depend_on_the_cache(shop):
    assert notes(shop, "src/other.py") == []
    shop.write("memory-bank/a.md", "Call `later_one()`.\n")
    assert notes(shop, "src/other.py") == []
    shop.append("src/other.py", "def later_one():\n    pass\n")
    found = notes(shop, "src/other.py")
    assert [note["path"] for note in found] == ["memory-bank/a.md"]
    shop.write(".git/knowlint/cache.sqlite", "damaged")
    assert notes(shop, "src/other.py") == found
    (shop.root / "memory-bank/a.md").unlink()
    assert notes(shop, "src/other.py") == []


def test_a_check_loads_nothing_of_the_look_up(shop):
    notes(shop, "src/cart.py")
    shop.replace("src/cart.py", "return 0", "return 1")
    imported = shop.run("knowlint", "check", PYTHONPROFILEIMPORTTIME="1").err
    assert ("knowlint.engine.check" in imported, "knowlint.citations" in imported) == (True, False)


def test_secrets_and_control_characters_are_not_shown(shop):
    shop.append("AGENTS.md", f"\nsrc/other.py has \x1b[31m {SECRET}\n")
    shop.commit()
    shop.append("src/other.py", f'KEY = "{SECRET}"\n')
    shown = shop.knowlint("notes", "src/other.py", "--diff").out
    assert ("+KEY = " in shown, SECRET in shown, "\x1b" in shown) == (True, False, False)


def test_a_role_gets_only_the_notes_and_the_code_that_it_may_read(shop):
    shop.write("memory-bank/a.md", "See src/cart.py#L5-L6.\n")
    shop.write(".knowlint.toml", '[roles.guest]\nread = { paths = ["memory-bank/**"] }\n')
    shop.commit()
    shop.replace("src/cart.py", "return 0", "return 1")
    found = notes(shop, "src/cart.py", "--diff", "--as", "guest")
    assert [(note["path"], note["diff"]) for note in found] == [("memory-bank/a.md", None)]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ((), 2, "name a file or a name, or give --since"),
        (("src/crat.py",), 1, "did you mean src/cart.py?"),
        (("cart.py:3",), 1, "did you mean src/cart.py?"),
        (("../elsewhere.py",), 1, "outside the work tree"),
        (("--since", "nowhere"), 2, "nowhere"),
        (("--since", "HEAD", "src/crat.py"), 1, "did you mean src/cart.py?"),
        (("src/cart.py", "--limit", "0"), 2, "--limit"),
    ],
)
def test_a_wrong_request_says_what_is_wrong(shop, arguments, code, message):
    result = shop.knowlint("notes", *arguments)
    assert (result.code, result.out) == (code, "")
    assert message in result.err


@pytest.mark.parametrize("name", ["paid?", "Order#paid?"])
def test_a_ruby_method_is_cited_with_its_mark(repo, name):
    repo.write("order.rb", "class Order\n  def paid?\n    true\n  end\nend\n")
    repo.write("AGENTS.md", f"- `{name}` is cached.\n")
    assert [note["cites"] for note in notes(repo, "order.rb")] == ["order.rb#L2-L4"]
    assert lines(repo, name) == [1]
