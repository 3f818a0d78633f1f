"""Catching up with `check --fix` against following commit by commit: `python -m benchmarks.catching_up CLONE`.

Anchors are planted in the files that the clone's last 200 commits change, and those commits are made again, once with
the hook and once without. The clone is only read.
"""

import json
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.harness import BIN, Report, output, run

COMMITS, ANCHORS, NOTE = 200, 300, "memory-bank/planted.md"


def planted(clone: Path, start: str) -> str:
    chance, lines = random.Random(1), []
    paths = output(clone, "git", "diff", "--name-only", "--no-renames", "--diff-filter=MD", start, "HEAD").split("\n")
    texts = {
        path: output(clone, "git", "show", f"{start}:{path}").split("\n") for path in paths if path.endswith(".py")
    }
    starts = [(path, at) for path, text in texts.items() for at, line in enumerate(text[:-15], 1) if line.strip()]
    for path, first in chance.sample(starts, ANCHORS):
        lines.append(f"- {''.join(chance.sample('abcdefghij', 8))} {path}#L{first}-{first + chance.randrange(12)}\n")
    return "".join(lines)


def replay(clone: Path, root: Path, commits: list[str], note: str, *, with_hook: bool) -> list[str | None]:
    """Each anchor at the end, or None if it is flagged."""
    run(clone, "git", "clone", "--quiet", "--shared", "--no-checkout", ".", root)
    run(root, "git", "switch", "--quiet", "--orphan", "planted")
    if with_hook:
        run(root, BIN / "knowlint", "init")
    for commit in commits:
        run(root, "git", "read-tree", "--reset", "-u", commit)
        (root / NOTE).parent.mkdir(exist_ok=True)
        (root / NOTE).write_text(note)
        run(root, "git", "add", "--force", NOTE)
        # A lost anchor may point past the end of its file, and here nobody is going to mend it.
        skip = "KNOWLINT_SKIP=missing-target,line-out-of-range"
        run(root, "env", skip, "git", "commit", "--quiet", "--allow-empty", "--message", "change")
        note = (root / NOTE).read_text()
    fix = [] if with_hook else ["--fix"]
    findings = json.loads(output(root, BIN / "knowlint", "check", NOTE, "--format", "json", *fix))["findings"]
    flagged = {finding["line"] for finding in findings}
    lines = (root / NOTE).read_text().splitlines()
    return [None if number in flagged else line for number, line in enumerate(lines, 1)]


def measure(report: Report, clone: Path) -> None:
    commits = output(clone, "git", "rev-list", "--first-parent", f"--max-count={COMMITS + 1}", "HEAD").split()[::-1]
    note = planted(clone, commits[0])
    with tempfile.TemporaryDirectory() as folder:
        stepwise = replay(clone, Path(folder, "hooked"), commits, note, with_hook=True)
        at_once = replay(clone, Path(folder, "plain"), commits, note, with_hook=False)
    counts = Counter(
        ("same" if one else "both flagged") if one == other else "different" if one and other else "one flagged"
        for one, other in zip(stepwise, at_once, strict=True)
    )
    detail = ", ".join(f"{count} {name}" for name, count in counts.most_common())
    report.at_least(
        "catching up agrees with the hook", (counts["same"] + counts["both flagged"]) / ANCHORS, 0.97, detail
    )


if __name__ == "__main__":
    measure(report := Report(), Path(sys.argv[1]).resolve())
    raise SystemExit(report.missed)
