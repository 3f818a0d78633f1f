"""Anchors that follow their code, with real commits."""

import pytest

from tests.scratch import LOG, Scratch, event

NOTE = "memory-bank/note.md"


def function(name):
    return f"def {name}(order):\n    total = price_of_{name}(order)\n    log('{name} is done')\n    return total\n\n\n"


CODE = function("first") + function("second") + function("third")


@pytest.fixture
def noted(repo):
    repo.write("src/a.py", CODE)
    repo.write(NOTE, "See src/a.py#L7-10.\n")
    repo.commit()
    return repo


@pytest.fixture
def hooked(noted):
    noted.knowlint("init")
    return noted


def insert_above(repo, count=2):
    repo.write(
        "src/a.py",
        "".join(f"import extra_{len(repo.read('src/a.py'))}_{n}\n" for n in range(count)) + repo.read("src/a.py"),
    )


def move_away(repo):
    repo.replace("src/a.py", function("second"), "")
    repo.write("src/b.py", "import os\n" + function("second"))


CHANGES = {
    "above": (insert_above, "src/a.py#L9-12"),
    "inside": (
        lambda repo: repo.replace("src/a.py", "    log('second", "    check()\n    log('second"),
        "src/a.py#L7-11",
    ),
    "below": (lambda repo: repo.append("src/a.py", "x = 1\n"), "src/a.py#L7-10"),
    "renamed": (lambda repo: repo.git("mv", "src/a.py", "src/b.py"), "src/b.py#L7-10"),
    "reordered": (
        lambda repo: repo.write("src/a.py", function("second") + function("first") + function("third")),
        "src/a.py#L1-4",
    ),
    "moved": (move_away, "src/b.py#L2-5"),
    "crlf": (lambda repo: repo.write("src/a.py", CODE.replace("\n", "\r\n")), "src/a.py#L7-10"),
    "reformatted": (
        lambda repo: repo.write("src/a.py", CODE.replace("(order)\n", "(\n  order,\n)\n").replace("'", '"')),
        "src/a.py#L9-14",
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_hook_rewrites_in_the_same_commit(hooked, change):
    CHANGES[change][0](hooked)
    result = hooked.try_commit()
    assert result.code == 0, result.text
    assert hooked.git("show", f"HEAD:{NOTE}") == f"See {CHANGES[change][1]}.\n"
    assert hooked.status() == hooked.findings() == []


@pytest.mark.parametrize("change", CHANGES)
def test_check_catches_up_across_commits_and_a_rewording(noted, change):
    CHANGES[change][0](noted)
    noted.commit()
    noted.replace(NOTE, "See", "# Title\n\nNow read")
    noted.git("mv", NOTE, NOTE + ".tmp")
    noted.git("mv", NOTE + ".tmp", NOTE)
    noted.commit()
    assert [each["fixable"] for each in noted.findings()] == ([] if change in ("below", "crlf") else [True])
    assert noted.findings("--fix") == []
    assert noted.read(NOTE).endswith(f"Now read {CHANGES[change][1]}.\n")
    noted.commit()
    assert noted.findings() == noted.findings("--no-cache") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[a.py:7-10](../src/a.py#L7-L10)", "[a.py:9-12](../src/a.py#L9-L12)"),
        (
            "`a.py#L7–10` file://src/a.py#L8C5-L9C2 src/a.py#L7-",
            "`a.py#L9–12` file://src/a.py#L10C5-L11C2 src/a.py#L9-",
        ),
        ("src/a.py#L1-4, #L7", "src/a.py#L3-6, #L9"),
        ("- src/a.py#L7\n- src/a.py#L9", "- src/a.py#L9\n- src/a.py#L11"),
        ("> src/a.py#L7\n\n    src/a.py#L7\n\n```\nsrc/a.py#L7\n```\nhttps://example.com/blob/1a2b/src/a.py#L7", None),
    ],
)
def test_spelling_is_kept_and_records_of_the_past_are_left(hooked, before, after):
    hooked.write(NOTE, before)
    hooked.commit()
    insert_above(hooked)
    hooked.commit(verify=True)
    assert hooked.read(NOTE) == (after or before)
    assert hooked.findings() == []


def test_compiler_style_is_reported_with_an_unsafe_fix(hooked):
    hooked.write(NOTE, "It failed at src/a.py:8")
    hooked.commit()
    insert_above(hooked)
    assert "drifted-anchor" in hooked.try_commit().err
    finding = hooked.only("drifted-anchor", "--fix")
    assert (finding["fixable"], hooked.status()) == (False, [])
    assert "src/a.py#L10" in finding["message"]
    assert (hooked.findings("--fix", "--unsafe-fixes"), hooked.read(NOTE)) == ([], "It failed at src/a.py:10")


def test_an_anchor_written_in_this_commit_means_the_staged_lines(hooked):
    insert_above(hooked)
    hooked.append(NOTE, "And the start: src/a.py#L7-10.\n")
    hooked.git("add", "--all")
    hooked.append(NOTE, "\n\nNot staged.\n")
    hooked.git("commit", "--message", "change")
    assert hooked.git("show", f"HEAD:{NOTE}") == "See src/a.py#L9-12.\nAnd the start: src/a.py#L7-10.\n"
    assert "Not staged" in hooked.read(NOTE)


def give_up_a_commit(repo):
    assert repo.run("git", "commit", "--all", "--message", "").code == 1


def undo_a_commit(repo):
    repo.commit(verify=True)
    repo.git("reset", "--soft", "HEAD~")


@pytest.mark.parametrize("rewrite", [give_up_a_commit, undo_a_commit, lambda repo: repo.findings("--fix")])
def test_an_uncommitted_rewrite_goes_on_following(hooked, rewrite):
    hooked.write(NOTE, "- src/a.py#L7-10\n- src/a.py#L1-4\n")
    hooked.commit()
    for expected in ("- src/a.py#L13-16\n- src/a.py#L7-10\n", "- src/a.py#L19-22\n- src/a.py#L13-16\n"):
        insert_above(hooked, 6)
        rewrite(hooked)
        assert hooked.read(NOTE) == expected
    insert_above(hooked, 1)
    hooked.append(NOTE, "New: src/a.py#L1\n")
    assert hooked.rules() == ["drifted-anchor?"] * 2
    assert hooked.try_commit().code == 0
    assert hooked.git("show", f"HEAD:{NOTE}") == "- src/a.py#L20-23\n- src/a.py#L14-17\nNew: src/a.py#L1\n"
    assert (hooked.rules(), hooked.status()) == ([], [])


def test_an_uncommitted_rewrite_is_undone_with_its_cause(hooked):
    insert_above(hooked)
    give_up_a_commit(hooked)
    hooked.git("checkout", "src")
    hooked.write("other.py", "")
    assert hooked.try_commit().code == 0
    assert hooked.git("show", f"HEAD:{NOTE}") == "See src/a.py#L7-10.\n"


def test_a_correction_of_an_uncommitted_rewrite_stays(hooked):
    insert_above(hooked)
    give_up_a_commit(hooked)
    hooked.replace(NOTE, "#L9-12", "#L3-6")
    assert (hooked.try_commit().code, hooked.read(NOTE)) == (0, "See src/a.py#L3-6.\n")


def test_adopting_the_hook_touches_only_anchors_into_changed_files(noted):
    insert_above(noted)
    noted.commit()
    noted.knowlint("init")
    noted.append(NOTE, "More words.\n")
    assert noted.try_commit().err == ""
    insert_above(noted, 1)
    noted.commit(verify=True)
    assert "src/a.py#L10-13" in noted.read(NOTE)


@pytest.mark.parametrize("copies", [0, 2])
def test_lines_that_are_gone_or_in_two_places_are_never_guessed(hooked, copies):
    hooked.replace("src/a.py", function("second"), "")
    for number in range(copies):
        hooked.write(f"src/copy{number}.py", function("second"))
    assert hooked.try_commit().code == 0
    assert "def second(order):" in hooked.only("lost-anchor", "--fix")["message"]
    assert hooked.read(NOTE) == "See src/a.py#L7-10.\n"
    hooked.write("src/a.py", "import os\n" + CODE)
    hooked.commit(verify=True)
    assert hooked.read(NOTE) == "See src/a.py#L8-11.\n"


def test_plain_links_follow_renames_of_the_file_and_of_the_note(hooked):
    hooked.write(NOTE, "A note with [a link](../src/a.py), `src/a.py` and [lines](../src/a.py#L7-L10).\n")
    hooked.commit()
    hooked.git("mv", "src", "lib")
    hooked.commit(verify=True)
    (hooked.root / "memory-bank/old").mkdir()
    hooked.git("mv", NOTE, "memory-bank/old")
    hooked.commit(verify=True)
    expected = "A note with [a link](../../lib/a.py), `lib/a.py` and [lines](../../lib/a.py#L7-L10).\n"
    assert hooked.read("memory-bank/old/note.md") == expected


def test_fix_mends_links_over_old_renames_and_anchors_over_a_renamed_note(noted):
    noted.append(NOTE, "[link](../src/a.py)\n")
    noted.commit()
    for old, new in (("src/a.py", "src/b.py"), (NOTE, "memory-bank/other.md"), ("src/b.py", "src/c.py")):
        noted.git("mv", old, new)
        noted.commit()
    assert noted.findings("--fix") == []
    assert noted.read("memory-bank/other.md") == "See src/c.py#L7-10.\n[link](../src/c.py)\n"


def test_a_line_about_a_rename_keeps_the_old_name(hooked):
    kept = "Plan: `src/a.py` → `b.py`\n\n| `src/a.py` | becomes `src/b.py` |\n\n"
    hooked.write(NOTE, kept + "See `src/a.py`.\n")
    hooked.commit()
    hooked.git("mv", "src/a.py", "src/b.py")
    hooked.commit(verify=True)
    hooked.findings("--fix")
    assert hooked.read(NOTE) == kept + "See `src/b.py`.\n"


def test_an_example_does_not_drift(noted):
    noted.write(
        NOTE, "| what | Example |\n|---|---|\n| lines | `src/a.py:7-10` |\n\nCite lines, e.g. `src/a.py:1-4`.\n"
    )
    noted.commit()
    insert_above(noted)
    assert noted.findings() == []


def test_fix_works_where_history_lacks_some_content(noted):
    noted.write("old/gone.txt", "one\n" * 20)
    noted.append(NOTE, "[link](../src/a.py)\n")
    noted.commit()
    lacking = noted.git("rev-parse", "HEAD:old/gone.txt").strip()
    noted.git("mv", "old/gone.txt", "old/kept.txt")
    noted.append("old/kept.txt", "two\n")
    noted.commit()
    noted.git("mv", "src/a.py", "src/b.py")
    noted.commit()
    (noted.root / ".git/objects" / lacking[:2] / lacking[2:]).unlink()
    assert noted.findings("--fix") == []
    assert "[link](../src/b.py)" in noted.read(NOTE)


def test_report_mode_and_frozen_files(hooked):
    hooked.write(".knowlint.toml", 'follow = "report"\nfrozen = ["old.md"]')
    hooked.write("memory-bank/old.md", "src/a.py#L1")
    hooked.commit()
    hooked.git("mv", "src/a.py", "src/b.py")
    assert hooked.try_commit().code == 0
    assert "src/a.py" in hooked.read(NOTE)
    hooked.findings("--fix")
    assert (hooked.read(NOTE), hooked.read("memory-bank/old.md")) == ("See src/b.py#L7-10.\n", "src/a.py#L1")


def test_an_append_only_file_is_left_and_a_json_string_is_rewritten(example):
    example.append(LOG, event(summary="See src/checkout.py#L14"))
    example.replace("memory.jsonl", "Works out order totals", "In\\nsrc\\/checkout.py#L14")
    example.commit()
    example.knowlint("init")
    log = example.read(LOG)
    example.write("src/checkout.py", "import os\n" + example.read("src/checkout.py"))
    example.commit(verify=True)
    assert (example.read(LOG), example.rules()) == (log, [])
    assert "In\\nsrc\\/checkout.py#L15" in example.read("memory.jsonl")


def branch_and_move_main(repo, on_branch):
    repo.git("switch", "--create", "topic")
    on_branch(repo)
    repo.commit(verify=True)
    repo.git("switch", "main")
    insert_above(repo, 3)
    repo.commit(verify=True)


def add_note(repo):
    repo.write("memory-bank/new.md", "src/a.py#L13-16\n")


def grow_first(repo):
    repo.replace("src/a.py", "    log('first", "    check()\n    log('first")


JOINS = {
    "merge": [("merge", "topic")],
    "rebase": [("switch", "topic"), ("rebase", "main")],
    "squash": [("merge", "--squash", "topic")],
}


@pytest.mark.parametrize("how", JOINS)
@pytest.mark.parametrize(
    ("on_branch", "path", "expected"), [(add_note, "memory-bank/new.md", "#L16-19"), (grow_first, NOTE, "#L11-14")]
)
def test_a_branch_joins_a_main_that_has_moved(hooked, how, on_branch, path, expected):
    branch_and_move_main(hooked, on_branch)
    for command in JOINS[how]:
        hooked.git(*command)
    assert hooked.try_commit().code == 0
    assert expected in hooked.read(path)
    assert hooked.findings() == []


def test_a_pull_requests_merge_is_checked_against_its_own_commits(hooked):
    branch_and_move_main(hooked, add_note)
    hooked.git("-c", "core.hooksPath=/dev/null", "merge", "topic")
    assert "#L16-19" in hooked.only("drifted-anchor", "--since", "HEAD^")["message"]


def test_a_correction_wins_over_a_renumbering(hooked):
    branch_and_move_main(hooked, lambda repo: repo.write(NOTE, "See src/a.py#L13-16.\n"))
    hooked.git("merge", "topic")
    assert hooked.read(NOTE) == "See src/a.py#L16-19.\n"


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_clone_that_lacks_history_says_so(noted, tmp_path, option):
    insert_above(noted)
    noted.commit()
    noted.git("config", "uploadpack.allowFilter", "true")
    (clone := Scratch(tmp_path / "clone")).git("clone", option, noted.root.as_uri(), ".")
    assert "clone" in clone.only("unknown-history", "--fix")["message"]
    clone.knowlint("init")
    insert_above(clone)
    assert clone.try_commit().code == 0
    assert "#L7-10" in clone.read(NOTE)


def test_a_partial_clone_mends_a_link_over_an_exact_rename(repo, tmp_path):
    for name in "ab":
        repo.write(f"src/{name}.py", "".join(f"{name}_{number} = 1\n" for number in range(20)))
    repo.write(NOTE, "[t](../src/a.py)\n")
    repo.commit()
    repo.git("mv", "src/a.py", "src/c.py")
    repo.git("mv", "src/b.py", "src/d.py")
    repo.append("src/d.py", "more = 1\n")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    (clone := Scratch(tmp_path / "clone")).git("clone", "--filter=blob:none", repo.root.as_uri(), ".")
    assert (clone.findings("--fix"), clone.read(NOTE)) == ([], "[t](../src/c.py)\n")


@pytest.mark.parametrize("content", [b"\0" * 99 + b"\n" * 20, b"line\n" * 500_000], ids=["binary", "huge"])
def test_a_target_that_cannot_be_followed(hooked, content):
    hooked.write("src/a.py", content)
    assert hooked.try_commit().code == 0
    assert (hooked.rules(), hooked.read(NOTE)) == (["unknown-history?"], "See src/a.py#L7-10.\n")


def test_a_failed_git_call_is_no_answer(noted):
    first = noted.git("rev-parse", "HEAD").strip()
    noted.commit()
    (noted.root / ".git/objects" / first[:2] / first[2:]).unlink()
    result = noted.knowlint("check")
    assert result.code == 2
    assert "history" in result.err
