import shutil
import venv

import pytest

from tests.hooks.conftest import install
from tests.scratch import INDEX, LOG, PROJECT, event, need


def write_hook(repo, path, script):
    repo.write(path, f"#!/bin/sh\n{script}\n")
    (repo.root / path).chmod(0o755)


def hooks_and_config(repo):
    return {path.name: path.read_bytes() for path in [*(repo.root / ".git/hooks").iterdir(), repo.root / ".git/config"]}


def regenerates(repo, **environment):
    repo.append(LOG, event(len(repo.read(LOG))))
    repo.git("add", "--all")
    result = repo.run(shutil.which("git"), "commit", "--message", "change", **environment)
    assert result.code == 0, result.text
    return INDEX in repo.git("show", "--name-only")


def test_own_hooks_keep_running_and_come_back(example):
    write_hook(example, ".git/hooks/pre-commit", 'echo ran >> .git/ran; exit "${CODE:-0}"')
    write_hook(example, ".git/hooks/post-rewrite", 'echo "$1" >> .git/ran; cat >> .git/ran')
    before = hooks_and_config(example)
    example.knowlint("init", "--dry-run")
    assert hooks_and_config(example) == before
    assert example.knowlint("init").out == example.knowlint("init").out
    assert regenerates(example)
    old = example.git("rev-parse", "HEAD").strip()
    assert example.run("git", "commit", "--amend", "--message", "again", CODE="3").code == 1
    example.git("commit", "--amend", "--message", "again")
    assert example.read(".git/ran").split()[:5] == ["ran", "ran", "ran", "amend", old]
    example.knowlint("init", "--uninstall")
    assert hooks_and_config(example) == before


def test_hooks_path_and_a_client_with_no_path(example):
    example.git("config", "core.hooksPath", "my hooks")
    example.knowlint("init")
    assert (example.root / "my hooks/pre-commit").exists()
    assert regenerates(example, PATH="")


def test_the_framework_may_be_there_first(example):
    install(example, "pre-commit")
    before = hooks_and_config(example)
    example.knowlint("init")
    assert regenerates(example)
    example.knowlint("init", "--uninstall")
    assert hooks_and_config(example) == before


@pytest.mark.parametrize("manager", ["husky", "lefthook"])
def test_another_manager_gets_lines_to_add(example, manager):
    if manager == "husky":
        example.git("config", "core.hooksPath", ".husky/_")
    else:
        example.write("lefthook.yml", "")
    before = example.contents(), hooks_and_config(example)
    assert "knowlint hook pre-commit" in example.knowlint("init").out
    assert not (example.root / ".git/hooks/pre-commit").exists()
    assert example.git("config", "merge.knowlint.driver")
    example.knowlint("init", "--uninstall")
    assert (example.contents(), hooks_and_config(example)) == before


@pytest.mark.parametrize("has_python", [True, False])
def test_a_removed_product_says_so_and_lets_the_commit_through(hooked, tmp_path, has_python):
    if has_python:
        venv.create(tmp_path / "bare", symlinks=True)
    hooked.git("config", "knowlint.python", tmp_path / "bare/bin/python")
    hooked.write("CLAUDE.md", "[t](gone.md)")
    result = hooked.run(shutil.which("git"), "commit", "--all", "--message", "change", PATH="")
    assert result.code == 0
    assert "not installed" in result.err


def test_the_repositorys_own_code_is_not_imported(hooked):
    for path in ("knowlint/__init__.py", "json.py"):
        hooked.write(path, "raise SystemExit(5)")
    assert regenerates(hooked)


def test_the_script_passes_shellcheck(folder):
    result = folder.run(need("shellcheck"), PROJECT / "hooks/git-hook")
    assert result.code == 0, result.text
