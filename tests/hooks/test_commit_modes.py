"""Every way of committing, under every way of running the hook."""

import pytest

from tests.hooks.conftest import install
from tests.scratch import INDEX, LATEST, LOG, SHOP, Scratch, event

DATED = f"{SHOP}/knowledge/snapshots/2026-04-11.json"
GENERATED = [INDEX, LATEST, DATED]
NATIVE = ["native", "native under pre-commit", "native under prek"]
FRAMEWORKS = ["pre-commit", "prek"]
MODES = ["plain", "all", "include", "path", "amend", "partial", "first", "deletion", "worktree"]


def prepare(repo, runner, mode):
    """Returns where to commit, the arguments to commit with, and what must be left uncommitted."""
    repo.copy_example()
    repo.write("other.txt", "one\n")
    if mode != "first":
        repo.commit()
    install(repo, runner)
    if mode == "worktree":
        repo.git("worktree", "add", "--detach", repo.root.parent / "linked tree")
        repo = Scratch(repo.root.parent / "linked tree")
    if mode == "deletion":
        repo.git("rm", f"{SHOP}/knowledge/patterns.json")
        return repo, [], []
    repo.append(LOG, event())
    if mode == "all":
        return repo, ["--all"], []
    if mode == "include":
        return repo, ["--include", LOG], []
    if mode == "path":
        repo.append("other.txt", "two\n")
        repo.git("add", "other.txt")
        return repo, [LOG], ["M  other.txt"]
    repo.git("add", "--all")
    repo.append("other.txt", "two\n")
    if mode == "partial":
        repo.append(LOG, "{not staged, and not finished")
        return repo, [], [f" M {LOG}", " M other.txt"]
    return repo, ["--amend"] if mode == "amend" else [], [" M other.txt"]


def assert_whole(repo, left):
    assert repo.status() == left
    repo.git("stash")
    assert repo.knowlint("sync", "--check").code == 0
    assert repo.findings() == []


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("runner", NATIVE)
def test_generated_files_join_the_commit(repo, runner, mode):
    repo, arguments, left = prepare(repo, runner, mode)
    result = repo.run("git", "commit", "--message", "change", *arguments)
    assert result.code == 0, result.text
    assert LATEST in result.text
    assert_whole(repo, left)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("runner", FRAMEWORKS)
def test_a_framework_writes_and_fails_for_the_user_to_add(repo, runner, mode):
    repo, arguments, left = prepare(repo, runner, mode)
    staged = repo.git("ls-files", "--stage")
    result = repo.run("git", "commit", "--message", "change", *arguments)
    assert result.code == 1
    assert f"updated {LATEST}" in result.text
    assert repo.git("ls-files", "--stage") == staged

    repo.git("add", INDEX, f"{SHOP}/knowledge/snapshots")
    result = repo.run("git", "commit", "--message", "change", *arguments, *(GENERATED if mode == "path" else []))
    assert result.code == 0, result.text
    assert_whole(repo, left)


@pytest.mark.parametrize("runner", ["native", *FRAMEWORKS])
def test_only_a_new_error_stops_a_commit_and_a_deletion_can_bring_one(example, runner):
    example.write("memory-bank/old.md", "[t](gone.md)")
    example.commit()
    install(example, runner)
    example.write("memory-bank/old.md", "Moved down:\n\n[t](gone.md)")
    assert example.try_commit().code == 0
    example.git("rm", "src/checkout.py")
    result = example.try_commit()
    assert result.code == 1
    assert "memory/coupons.md:3:" in result.text
    assert "old.md" not in result.text


@pytest.mark.parametrize("runner", FRAMEWORKS)
def test_all_files_checks_everything_and_fails_on_a_stale_head(example, runner):
    install(example, runner)
    command = runner, "run", "--all-files"
    assert example.run(*command).code == 0
    example.append(LOG, event())
    example.write("memory-bank/old.md", "[t](gone.md)")
    example.commit()
    result = example.run(*command)
    assert result.code == 1
    assert all(words in result.text for words in ("missing-target", f"updated {INDEX}"))
