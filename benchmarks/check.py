"""`knowlint check` on real repositories, against agnix: `python -m benchmarks.check CLONES`.

CLONES holds `ai-agents` (rjmurillo) and `gg250916` (Ducksans). agnix comes from PyPI. Only copies are written to.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import BIN, Cost, Report, compare, run

WITHOUT_HISTORY = "KNOWLINT_SKIP=drifted-anchor,lost-anchor"


def check(root: Path, *options: str, history: bool = True) -> Cost:
    return run(root, "env", *[WITHOUT_HISTORY] * (not history), BIN / "knowlint", "check", *options, codes=(0, 1))


def after_an_edit(root: Path, *, history: bool = True) -> Cost:
    with (root / "CLAUDE.md").open("a") as file:
        file.write("More.\n")
    return check(root, history=history)


def copy(clone: Path, folder: str) -> Path:
    return shutil.copytree(clone, Path(folder, clone.name), symlinks=True, ignore=shutil.ignore_patterns("knowlint"))


def against_agnix(report: Report, root: Path) -> None:
    agnix = shutil.which("agnix") or shutil.which("agnix", path=BIN) or sys.exit("this needs `pip install agnix`")
    first = check(root)
    costs = compare(
        5,
        peer=lambda: run(root, agnix, ".", codes=(0, 1)),
        cold=lambda: check(root, "--no-cache", history=False),
        edited=lambda: after_an_edit(root),
        settle=lambda: check(root),
        warm=lambda: check(root),
    )
    report.ratio("cold check without history / agnix", costs["cold"], costs["peer"], 1.5)
    report.ratio("cold check with history / agnix", first, costs["peer"], 1.5)
    report.ratio("warm check, nothing changed / agnix", costs["warm"], costs["peer"], 0.4)
    report.ratio("warm check after an edit / agnix", costs["edited"], costs["peer"], 0.4)


def whole_history(report: Report, root: Path) -> None:
    (root / ".knowlint.toml").write_text('[aliases]\n"gumgang_meeting/" = ""\n')
    report.at_most("first check of gg250916 with history, s", check(root).seconds, 60)
    costs = compare(3, full=lambda: after_an_edit(root), plain=lambda: after_an_edit(root, history=False))
    report.ratio("the next, after an edit / the same without history", costs["full"], costs["plain"], 1.5)


def measure(report: Report, clones: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        against_agnix(report, copy(clones / "ai-agents", folder))
        whole_history(report, copy(clones / "gg250916", folder))


if __name__ == "__main__":
    measure(report := Report(), Path(sys.argv[1]))
    raise SystemExit(report.missed)
