"""Recall and `context` never pass off a stale note as fresh."""

import pytest

import knowlint
from knowlint.storage.repository import Repository

CODE = """LIMIT_OF_PIERS = 12


def load_tides(port):
    table = read_table(port)
    table.sort(key=by_time)
    return table


def is_high(level):
    return level > 3
"""
CITATIONS = ["`load_tides()`", "`load_tides` in `src/tides.py`", "src/tides.py#L4-7", "[this](src/tides.py#L4-L7)"]


@pytest.fixture
def harbor(repo):
    repo.write("src/tides.py", CODE)
    repo.write("docs/guide.md", "# Install\n\n# Use\n")
    repo.write("package.json", {"scripts": {"lint": "eslint ."}, "dependencies": {"react": "^18.2.0"}})
    return repo


def marks(result):
    return result.fresh, result.lost_anchors, result.stale, result.cited_code_changed


def recalled(repo, query="zebra"):
    (result,) = knowlint.recall(query, root=repo.root)
    return result


def write(repo, text, where):
    if where == "item":
        assert repo.knowlint("memory", "add", f"Zebra: see {text}").code == 0
    else:
        repo.write(where, f"# Zebra\n\nSee {text}\n\n# Other\n\nNothing.\n")
    repo.commit()


def commit_on(repo, day):
    repo.git("add", "--all")
    repo.git("commit", "--no-verify", "--message", "change", GIT_COMMITTER_DATE=f"{day}T09:00:00Z")


@pytest.mark.parametrize("where", ["AGENTS.md", "plans/2026-01-05.md", "item"])
@pytest.mark.parametrize(
    "text",
    [
        "src/tides.py#L4-7",
        "src/tides.py:4",
        "`src/tides.py`",
        "src/tides.py",
        "[this](src/tides.py)",
        "[this](src/tides.py#L4-L7)",
        "`load_tides()`",
    ],
)
def test_every_form_is_marked_once_even_in_a_record_of_the_past(harbor, text, where):
    write(harbor, text, where)
    assert marks(recalled(harbor)) == (True, [], [], False)
    harbor.git("rm", "src/tides.py")
    harbor.commit()
    result = recalled(harbor)
    assert (len(result.stale), result.fresh) == (1, False), result.stale
    assert "tides" in result.stale[0]


@pytest.mark.parametrize(
    ("text", "path", "old", "new", "expected"),
    [
        ("`LIMIT_OF_PIERS` is `12`", "src/tides.py", "12", "20", "LIMIT_OF_PIERS is 20 in src/tides.py, not 12"),
        ("`npm run lint`", "package.json", '"lint"', '"check"', "lint is no longer defined in package.json"),
        ("React 18", "package.json", "18.2", "19.0", "React is 19"),
        ("[it](docs/guide.md#use)", "docs/guide.md", "Use", "Run", "no heading use in guide.md"),
        ("[[guide#Use]]", "docs/guide.md", "Use", "Run", "no heading Use in guide.md"),
        ("src/tides.py:4", "src/tides.py", "\n", "\nimport os\n", "src/tides.py:4 is now at src/tides.py#L5"),
        ("src/tides.py#L10-11", "src/tides.py", CODE[CODE.index("def is_high") :], "", "#L10-11 no longer leads"),
    ],
)
def test_an_edit_that_is_not_committed_counts(harbor, text, path, old, new, expected):
    write(harbor, text, "AGENTS.md")
    harbor.replace(path, old, new)
    (message,) = recalled(harbor).stale
    assert expected in message
    assert f"stale: {message}" in harbor.knowlint("recall", "zebra").out
    assert recalled(harbor, "nothing").stale == []


def test_an_example_is_not_stale(harbor):
    write(harbor, "`src/new_thing.py` and `useEffect()`", "AGENTS.md")
    assert recalled(harbor).stale == []


@pytest.mark.parametrize("where", ["AGENTS.md", "item"])
@pytest.mark.parametrize("text", [*CITATIONS, "`src/tides.py`"])
def test_changed_code_is_told_from_comments_formatting_and_other_code(harbor, text, where):
    write(harbor, text, where)
    harbor.replace("src/tides.py", "    table.sort(key=by_time)", "    # Oldest first\n    table.sort(key = by_time)")
    harbor.commit()
    assert not recalled(harbor).cited_code_changed
    harbor.replace("src/tides.py", "> 3", "> 4")
    assert recalled(harbor).cited_code_changed == (text not in CITATIONS)
    harbor.replace("src/tides.py", "by_time", "by_height")
    assert marks(recalled(harbor))[-2:] == ([], True)
    assert "The code that it cites has changed" in harbor.knowlint("recall", "zebra").out


def test_the_hook_moving_an_anchor_hides_no_change_but_rewriting_the_line_settles_it(harbor):
    harbor.knowlint("init")
    write(harbor, "src/tides.py#L4-7", "AGENTS.md")
    harbor.replace("src/tides.py", "LIMIT", "import os\nLIMIT")
    harbor.commit(verify=True)
    assert not recalled(harbor).cited_code_changed
    harbor.replace("src/tides.py", "    return table", "    table.reverse()\n    return table")
    harbor.commit(verify=True)
    assert "#L5-9" in harbor.read("AGENTS.md")
    assert recalled(harbor).cited_code_changed
    harbor.replace("AGENTS.md", "See", "Newest first, in")
    harbor.commit()
    assert not recalled(harbor).cited_code_changed


def test_a_file_that_an_item_gives_as_evidence_is_compared(harbor):
    harbor.knowlint("memory", "add", "Zebra", "--anchor", "src/tides.py")
    harbor.commit()
    harbor.replace("src/tides.py", "> 3", "> 4")
    assert recalled(harbor).cited_code_changed


def test_a_section_with_no_date_takes_it_from_git(repo, tmp_path):
    repo.write("a.md", "# Zebra\r\n\r\nStripes.\r\n")
    repo.write("b.md", "---\ndate: 2020-01-01\n---\nYak\n")
    assert recalled(repo).ts is None
    commit_on(repo, "2025-03-01")
    repo.append("a.md", "\r\n# Lion\r\n\r\nMane.\r\n")
    assert recalled(repo, "lion").ts is None
    commit_on(repo, "2025-04-01")
    repo.git("mv", "a.md", "c.md")
    commit_on(repo, "2025-05-01")
    days = [recalled(repo, query).ts[:10] for query in ("zebra", "lion", "yak")]
    assert days == ["2025-03-01", "2025-04-01", "2020-01-01"]
    repo.git("clone", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    assert knowlint.recall("zebra", root=tmp_path / "shallow")[0].ts is None


def test_without_git_a_dead_link_is_still_stale(folder):
    folder.write("AGENTS.md", "Zebra: [this](src/a.py) and `load_tides()`\n")
    assert marks(recalled(folder))[-2:] == (["src/a.py no longer leads to what it cited"], False)


def test_results_that_cite_nothing_do_not_compare_the_work_tree(harbor, monkeypatch):
    write(harbor, "either/or, e.g. this in Phase 2", "AGENTS.md")
    harbor.write("other.md", "`load_tides()` in src/tides.py#L4\n")
    monkeypatch.delattr(Repository, "_base")
    assert recalled(harbor).stale == []


def test_a_role_learns_no_value_from_a_file_that_it_may_not_read(harbor):
    harbor.write(".knowlint.toml", '[roles.guest]\nread = { paths = ["AGENTS.md"] }\n')
    write(harbor, "`LIMIT_OF_PIERS` is `12`", "AGENTS.md")
    harbor.replace("src/tides.py", "12", "20")
    assert knowlint.recall("zebra", root=harbor.root, role="guest")[0].stale == ["LIMIT_OF_PIERS no longer holds"]


def test_context_marks_what_it_shows(harbor):
    event = {"source": "manual", "type": "message", "summary": "Sorting went into src/tides.py"}
    knowlint.record({"events": [event]}, project="harbor", root=harbor.root)
    write(harbor, "`load_tides()`", "AGENTS.md")
    assert "Stale" not in knowlint.context(root=harbor.root, tiers=True)
    harbor.git("rm", "src/tides.py")
    text = knowlint.context(root=harbor.root, tiers=True)
    assert "## AGENTS.md\n> Stale: load_tides is no longer defined in src/tides.py" in text
    assert "# Project harbor\n> Stale: src/tides.py was removed" in text


@pytest.mark.parametrize("options", [(), ("--tiers",), ("--format", "text")])
def test_an_empty_context_says_why(repo, options):
    result = repo.run("knowlint", "context", *options)
    assert (result.code, result.out) == (0, "")
    assert result.err.startswith("knowlint: no project is recorded here")


def test_judging_an_item_finds_only_the_references_of_its_own_record(harbor, monkeypatch):
    for text in ("Berths are in src/gone.py#L1", "Tides are sorted in src/tides.py#L40-L41"):
        harbor.knowlint("memory", "add", text)
    harbor.commit()
    monkeypatch.setattr("knowlint.claims.reading.targets", lambda *_: pytest.fail("the whole log was resolved"))
    result = knowlint.recall("tides sorted", root=harbor.root, mode="keyword")[0]
    assert result.stale == ["src/tides.py#L40-L41 no longer leads to what it cited"]
