"""`vault reflect` on 10,000 notes, against a cold `check` of them: `python -m benchmarks.vault`."""

import random
import shutil
import tempfile
from pathlib import Path

from benchmarks.harness import BIN, Cost, Report, commit_all, compare, run

NOTES = 10_000
FOLDERS = ("01_Core", "02_Derived", "03_External", "04_Action")
WORDS = "cache deploy review budget hosting contract outage release 배포 계약 검토 회의 예산 장애 점검 일정"


def path_of(number: int) -> str:
    return f"{FOLDERS[number % 4]}/topic-{number % 25}/note-{number}.md"


def write_vault(root: Path) -> None:
    """The worst case for finding duplicates: every note has the same tags, and a title made of the same few words."""
    chance, words = random.Random(0), WORDS.split()
    for number in range(NOTES):
        first, second = chance.sample(range(NOTES), 2)
        path = root / "vault" / path_of(number)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f"---\ncreated: 2026-03-01\nupdated: 2026-03-02\ntags: [shop, notes]\nlayer: {number % 4 + 1}\n"
            f"confidence: {chance.random():.2f}\naccessed_count: {chance.randrange(14)}\n---\n\n"
            f"# {' '.join(chance.sample(words, 4))}\n\n{' '.join(chance.choices(words, k=60))}\n\n"
            f"See [[note-{first}]] and [this](../../{path_of(second)}).\n",
            encoding="utf-8",
        )


def cold(root: Path, *arguments: str) -> Cost:
    shutil.rmtree(root / ".git" / "knowlint", ignore_errors=True)
    return run(root, BIN / "knowlint", *arguments, "--format", "json")


def measure(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_vault(root)
        run(root, "git", "init", "--quiet")
        commit_all(root)
        costs = compare(3, check=lambda: cold(root, "check"), reflect=lambda: cold(root, "vault", "reflect"))
    report.ratio(f"cold reflect / cold check, {NOTES:,} notes", costs["reflect"], costs["check"], 2.0)


if __name__ == "__main__":
    measure(report := Report())
    raise SystemExit(report.missed)
