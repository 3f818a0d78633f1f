"""What ten times the input costs a check with no cache: `python -m benchmarks.scaling`."""

import tempfile
from pathlib import Path

from benchmarks.full_project import KNOWLEDGE, write_anchors, write_project
from benchmarks.harness import BIN, Cost, Report, commit_all, compare, run


def notes(root: Path, size: int) -> None:
    (root / "memory-bank").mkdir(parents=True)
    for number in range(1000 * size):
        text = f"# Note {number}\n\nSee [the one before](note_{max(number - 1, 0)}.md).\n" + "Some `words`.\n" * 30
        (root / "memory-bank" / f"note_{number}.md").write_text(text)


def events(root: Path, size: int) -> None:
    write_project(root, 2000 * size)


def anchors(root: Path, size: int) -> None:
    write_anchors(root, 100 * size)


def findings(root: Path, size: int) -> None:
    (root / "memory-bank").mkdir(parents=True)
    (root / "memory-bank" / "note.md").write_text("".join(f"- [a](gone_{n}.md)\n" for n in range(2000 * size)))


def repeated_ids(root: Path, size: int) -> None:
    write_project(root, 200 * size)
    log = root / KNOWLEDGE / "events" / "2026-06.jsonl"
    log.write_bytes(log.read_bytes() + log.read_bytes().replace(b'"slack"', b'"gmail"'))


def cost(write, size: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        write(root := Path(folder), size)
        run(root, "git", "init", "--quiet")
        commit_all(root)
        return compare(2, check=lambda: run(root, BIN / "knowlint", "check", "--no-cache", codes=(0, 1)))["check"]


def measure(report: Report) -> None:
    for write in (notes, events, anchors, findings, repeated_ids):
        small, large = cost(write, 1), cost(write, 10)
        report.ratio(f"ten times the {write.__name__}, time", large, small, 12)
        report.at_most(f"ten times the {write.__name__}, memory", large.megabytes / small.megabytes, 12)


if __name__ == "__main__":
    measure(report := Report())
    raise SystemExit(report.missed)
