"""What the benchmarks share: scratch repositories, timing of whole commands, and the table of results."""

import compileall
import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import knowlint

BIN = Path(sys.executable).parent
ENVIRONMENT = {
    **os.environ,
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{who}_NAME": "benchmark" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "benchmark@example.com" for who in ("AUTHOR", "COMMITTER")},
    # Git's own housekeeping would run in the background of the next measurement.
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "gc.auto",
    "GIT_CONFIG_VALUE_0": "0",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(folder: Path, *command: object, codes: tuple[int, ...] = (0,)) -> Cost:
    """Run a command to its end. The memory is the peak of the largest process."""
    start = time.perf_counter()
    arguments = [str(part) for part in command]
    with subprocess.Popen(
        arguments,
        cwd=folder,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in codes:
        raise SystemExit(f"{' '.join(arguments)} failed:\n{output.decode(errors='replace')[-3000:]}")
    return Cost(seconds, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024))


def output(folder: Path, *command: object) -> str:
    arguments = [str(part) for part in command]
    return subprocess.run(arguments, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, check=False).stdout.decode()


def commit_all(folder: Path) -> Cost:
    """The cost of the commit alone."""
    run(folder, "git", "add", "--all")
    return run(folder, "git", "commit", "--quiet", "--message", "change")


def start_repository(folder: Path) -> None:
    """Commit what is in the folder, with the hooks installed."""
    run(folder, "git", "init", "--quiet")
    run(folder, BIN / "knowlint", "init")
    commit_all(folder)


def compare(rounds: int, **contestants: Callable[[], Cost]) -> dict[str, Cost]:
    """The median time and peak memory of each. They take turns, so that a busy machine slows all alike."""
    costs = {name: [] for name in contestants}
    for _ in range(rounds + 1):
        for name, contestant in contestants.items():
            costs[name].append(contestant())
    return {
        name: Cost(statistics.median(cost.seconds for cost in found[1:]), max(cost.megabytes for cost in found))
        for name, found in costs.items()
    }


class Report:
    def __init__(self) -> None:
        self.missed = False
        # An editable install has no bytecode until it has run, and none at all under PYTHONDONTWRITEBYTECODE.
        compileall.compile_dir(Path(knowlint.__file__).parent, quiet=1)
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")

    def at_most(self, what: str, value: float, bar: float, detail: str = "") -> None:
        self._row(what, value, f"<= {bar:g}", value <= bar, detail)

    def at_least(self, what: str, value: float, bar: float, detail: str = "") -> None:
        self._row(what, value, f">= {bar:g}", value >= bar, detail)

    def ratio(self, what: str, ours: Cost, peer: Cost, bar: float) -> None:
        self.at_most(
            what, ours.seconds / peer.seconds, bar, f"{ours.seconds * 1000:.0f} ms / {peer.seconds * 1000:.0f} ms"
        )

    def _row(self, what: str, value: float, bar: str, is_met: bool, detail: str) -> None:
        self.missed |= not is_met
        print(f"{what:<58}{value:>9.3f}  {bar:<9}{'ok' if is_met else 'MISSED':<8}{detail}", flush=True)
