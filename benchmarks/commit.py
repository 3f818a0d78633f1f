"""What the hook adds to a commit, against one run of check-jsonschema: `python -m benchmarks.commit`."""

import tempfile
from pathlib import Path

from benchmarks.full_project import KNOWLEDGE, add_event, write_project
from benchmarks.harness import BIN, Cost, Report, commit_all, compare, run, start_repository

SCHEMA = Path(__file__).parent.parent / "schemas" / "entities.schema.json"


def event_commit(root: Path) -> Cost:
    add_event(root)
    return commit_all(root)


def unrelated_commit(root: Path) -> Cost:
    with (root / "app.py").open("a") as file:
        file.write("pass\n")
    return commit_all(root)


def check_jsonschema(root: Path) -> Cost:
    return run(root, BIN / "check-jsonschema", "--schemafile", SCHEMA, f"{KNOWLEDGE}/entities.json")


def measure(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_project(root)
        start_repository(root)
        costs = compare(
            15,
            event=lambda: event_commit(root),
            other=lambda: unrelated_commit(root),
            peer=lambda: check_jsonschema(root),
        )
        run(root, BIN / "knowlint", "sync", "--check")
    report.ratio("commit of one event / check-jsonschema", costs["event"], costs["peer"], 1.0)
    report.at_most("commit of one event, MB", costs["event"].megabytes, 150)
    report.ratio("commit of an unrelated file / check-jsonschema", costs["other"], costs["peer"], 0.5)


if __name__ == "__main__":
    measure(report := Report())
    raise SystemExit(report.missed)
