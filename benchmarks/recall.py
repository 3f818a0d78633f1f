"""How well recall finds the answer: `python -m benchmarks.recall DATA [--model NAME]`.

DATA has folders named `locomo-*` and `klue-*`, each with an `items.jsonl` and a `queries.jsonl`.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import BIN, ENVIRONMENT, Report, run

MODES = ("keyword", "hybrid")
BARS = {"locomo": {"keyword": 0.78, "hybrid": 0.84}, "klue": {"keyword": 0.98, "hybrid": 0.98}}


def knowlint(root: Path, *arguments: object) -> str:
    command = [str(part) for part in (BIN / "knowlint", *arguments)]
    return subprocess.run(command, cwd=root, env=ENVIRONMENT, stdout=subprocess.PIPE, check=True).stdout.decode()


def write_records(path: Path, records: Sequence[dict]) -> None:
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def write_set(folder: Path, items: Sequence[dict], queries: Sequence[dict]) -> Path:
    write_records(folder / "items.jsonl", items)
    write_records(folder / "queries.jsonl", queries)
    return folder


def evaluate(data: Path, modes: Sequence[str], options: Sequence[str]) -> dict[str, dict]:
    """The scores of one set in each mode, in a repository of its own."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        run(root, "git", "init", "--quiet")
        knowlint(root, "memory", "ingest", data / "items.jsonl")
        command = "memory", "eval", data / "queries.jsonl", "--format", "json", *options
        return {mode: json.loads(knowlint(root, *command, "--mode", mode)) for mode in modes}


def mean(scores: list[dict], name: str) -> float:
    return sum(each[name] * each["queries"] for each in scores) / sum(each["queries"] for each in scores)


def measure(report: Report, data: Path, modes: Sequence[str] = MODES, options: Sequence[str] = ()) -> None:
    for name, bars in BARS.items():
        sets = [evaluate(folder, modes, options) for folder in sorted(data.resolve().glob(f"{name}-*"))]
        if not sets:
            raise SystemExit(f"{data} has no folder {name}-*")
        for mode in modes:
            scores = [each[mode] for each in sets]
            detail = f"MRR {mean(scores, 'mrr'):.3f}, hit {mean(scores, 'hit'):.3f}"
            report.at_least(f"{name}, {mode}: recall@10", mean(scores, "recall"), bars[mode], detail)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `knowlint memory eval`.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--mode", choices=MODES)
    known, others = parser.parse_known_args()
    measure(report := Report(), known.data, [known.mode] if known.mode else MODES, others)
    raise SystemExit(report.missed)
