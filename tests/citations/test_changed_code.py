"""What the notes about some code say once that code is changed, removed or moved."""

import pytest

import knowlint
from tests.citations.shop import CODE, write_shop
from tests.citations.test_notes import changed, lines, notes


@pytest.fixture
def shop(repo):
    return write_shop(repo)


@pytest.mark.parametrize(
    "code",
    [
        CODE.replace("class Cart:", "class Cart:\n    pass\n\n\nclass Order:"),
        CODE.replace("def add_item", "def put") + "\n\nCart().add_item(1)\n",
        CODE.replace("    def add_item", "    @retry(3)\n    def add_item"),
    ],
    ids=["only a namesake is left", "only a call is left", "a decorator"],
)
def test_a_definition_that_is_gone_or_decorated_has_changed(shop, code):
    shop.write("src/cart.py", code)
    assert 5 in changed(shop, "--since", "HEAD")
    shop.commit()
    assert 5 in changed(shop, "src/cart.py")
    assert changed(shop, "Cart.add_item") == [5]


def test_recall_marks_a_definition_that_only_a_call_keeps_alive(repo):
    repo.write("pay.py", "def charge_card():\n    pass\n\n\ncharge_card()\n")
    repo.write("AGENTS.md", "Payments go through `charge_card()`.\n")
    repo.commit()
    assert not knowlint.recall("payments", root=repo.root)[0].cited_code_changed
    repo.write("pay.py", "charge_card()\n")
    assert knowlint.recall("payments", root=repo.root)[0].cited_code_changed
    assert "> Code that this cites has changed" in knowlint.context(tiers=True, root=repo.root)


def test_a_definition_that_moved_as_it_was_has_not_changed(shop):
    start = CODE.index("class Cart")
    shop.write("src/cart.py", CODE[:start])
    shop.write("src/basket.py", CODE[start:])
    assert changed(shop, "Cart.add_item") == []


@pytest.mark.parametrize("command", [("rm", "src/cart.py"), ("mv", "src/cart.py", "src/basket.py")])
def test_a_file_that_is_gone_still_has_its_notes(shop, command):
    shop.git(*command)
    assert sorted(lines(shop, "src/cart.py")) == [3, 4, 5, 6]
    shop.commit()
    assert sorted(lines(shop, "src/cart.py")) == [3, 4, 5, 6]


def test_a_name_in_a_file_and_a_path_object(shop):
    assert lines(shop, "src/cart.py::add_item") == [5]
    assert len(knowlint.notes(shop.root / "src/cart.py", root=shop.root)) == 4


def test_a_note_of_a_package_is_about_that_package(repo):
    for package in ("api", "web"):
        repo.write(f"packages/{package}/config.py", "def load_config():\n    pass\n")
    repo.write("packages/api/AGENTS.md", "Call `load_config()` first.\n")
    assert lines(repo, "packages/api/config.py") == [1]
    assert lines(repo, "packages/web/config.py") == []


def test_a_passage_is_the_row_of_a_table_or_has_the_block_that_it_announces(shop):
    table = "| file | job |\n|---|---|\n| src/cli.py | flags |\n| src/other.py | the rest |\n"
    shop.write("AGENTS.md", f"{table}\nRun src/cli.py like this:\n\n```sh\nshop --dry-run\n```\n\nThe end.\n")
    assert [(note["line"], note["text"]) for note in notes(shop, "src/cli.py")] == [
        (3, "| src/cli.py | flags |"),
        (6, "Run src/cli.py like this:\n\n```sh\nshop --dry-run\n```"),
    ]


@pytest.mark.parametrize(("old", "new"), [("settle_up!", "close_out"), ("settle_up", "settled_up?")])
def test_the_mark_of_a_ruby_method_is_part_of_its_name(repo, old, new):
    repo.write("order.rb", f"class Order\n  def {old}\n    1\n  end\nend\n")
    repo.write("AGENTS.md", f"Call `{old}` at the end.\n")
    repo.commit()
    repo.replace("order.rb", old, new)
    [finding] = repo.findings()
    assert finding["message"].startswith(f"{old} is no longer defined")
    repo.knowlint("check", "--fix", "--unsafe-fixes")
    assert repo.read("AGENTS.md") == f"Call `{new}` at the end.\n"


def test_recall_names_a_lost_anchor_once(repo):
    repo.write("src/cart.py", CODE)
    repo.write(".claude/rules/fees.md", "Shipping is free above [the limit](../../src/cart.py#L5-L6).\n")
    repo.commit()
    repo.git("rm", "src/cart.py")
    [result] = knowlint.recall("shipping", root=repo.root)
    assert len(result.stale) == 1
    assert result.cited_code_changed
