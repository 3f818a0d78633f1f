import json
import os

import pytest

from tests.scratch import ENTITIES, Scratch


@pytest.mark.parametrize("form", ["html", "json"])
def test_it_writes_one_file_and_replaces_only_that(example, form):
    for now in ("2026-05-01", "2026-05-02"):
        result = example.knowlint("report", "--format", form, "--output", "out/report", KNOWLINT_NOW=now)
        assert (result.code, result.out) == (0, "Wrote out/report: no findings.\n")
        assert now in example.read("out/report")
    assert example.status() == ["?? out/report"]


def test_errors_are_reported_and_do_not_fail_it(example):
    example.append("CLAUDE.md", "[t](gone.md)\n")
    assert example.knowlint("report", "-o", "r.html")[:2] == (0, "Wrote r.html: 1 error.\n")


def test_a_dry_run_writes_nothing(example):
    assert "Would write" in example.knowlint("report", "--output", "out/r.html", "--dry-run").out
    assert not (example.root / "out").exists()


@pytest.mark.parametrize(
    ("output", "reason"),
    [
        ("CLAUDE.md", "is a knowledge file"),
        (f"src/../{ENTITIES}", "is a knowledge file"),
        ("AGENTS.md", "would be taken for a knowledge file"),
        ("status/evidence/report.html", "would be taken for a knowledge file"),
        (".knowlint.toml", "would be taken for the configuration"),
        ("src/checkout.py", "is not a report"),
        (".git/hooks/pre-commit", "is in the git directory"),
        ("src", "is a folder"),
        ("new/", "is a folder"),
    ],
)
def test_it_refuses_to_write_over_anything_else(example, output, reason):
    before = example.contents()
    result = example.knowlint("report", "--output", output)
    assert result.code == 1
    assert reason in result.err
    assert example.contents() == before


def test_the_knowledge_of_another_repository_is_safe(example, tmp_path):
    other = Scratch(tmp_path / "other")
    other.write("CLAUDE.md", "Keep me\n")
    assert example.knowlint("report", "--output", "../other/CLAUDE.md").code == 1
    assert other.read("CLAUDE.md") == "Keep me\n"


@pytest.mark.parametrize("output", ["report.html", "out/report.html"])
def test_a_link_in_the_repository_cannot_send_it_elsewhere(example, tmp_path, output):
    other = Scratch(tmp_path / "other")
    (example.root / "report.html").symlink_to(other.root / "report.html")
    (example.root / "out").symlink_to(other.root)
    assert "symbolic link" in example.knowlint("report", "--output", output).err
    assert other.contents() == {}


def test_a_place_that_cannot_be_written_is_named(example):
    result = example.knowlint("report", "--output", "src/checkout.py/report.html")
    assert result.code == 2
    assert "cannot write src/checkout.py/report.html" in result.err


def test_a_page_needs_a_place(example):
    result = example.knowlint("report")
    assert result.code == 2
    assert "--output" in result.err


def test_a_file_name_that_is_not_utf8_still_gives_valid_json(repo):
    name = os.fsdecode(b"memory-bank/caf\xe9.md")
    try:
        repo.write(name, "[t](gone.md)\n")
    except OSError:
        pytest.skip("this file system has only UTF-8 names")
    assert repo.knowlint("report", "--format", "json", "--output", "r.json").code == 0
    assert json.loads(repo.read("r.json"))["findings"][0]["path"] == name
