"""Every benchmark, or those that are named. Each is skipped, saying why, if its input is not given."""

import argparse
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME")
parser.add_argument("--clones", type=Path, help="a folder of cloned repositories, each under its own name")
parser.add_argument("--data", type=Path, help="a folder with the *.jsonl cases and recall/")
given = parser.parse_args()


def clone(name: str = "") -> Path | None:
    return given.clones and given.clones.resolve() / name


def data(name: str) -> Path | None:
    return given.data and given.data.resolve() / name


BENCHMARKS = {
    "commit": ("commit",),
    "check": ("check", clone()),
    "scaling": ("scaling",),
    "limits": ("limits",),
    "agent": ("agent", clone("ai-agents")),
    "editor": ("editor", clone("ai-agents")),
    "vault": ("vault",),
    "following": ("following", data("anchor-moves.jsonl"), clone()),
    "codemapper": ("following", data("anchor-moves-codemapper.jsonl"), clone()),
    "staleness": ("staleness", data(""), clone()),
    "peers": ("peers",),
    "catching-up": ("catching_up", clone("flask")),
    "recall": ("recall", data("recall")),
    "recall-korean": ("recall_korean", clone("korquad.github.io/dataset/KorQuAD_v1.0_dev.json")),
    "recall-languages": ("recall_languages",),
    "recall-changes": ("recall_changes",),
    "plain-requests": ("plain_requests",),
    "recall-scale": ("recall_scale", data("recall")),
}

for name in set(given.names) - BENCHMARKS.keys():
    parser.error(f"no benchmark {name}; there are {', '.join(BENCHMARKS)}")
codes = [0]
for name in given.names or BENCHMARKS:
    module, *inputs = BENCHMARKS[name]
    print(f"\n{name}", flush=True)
    if all(path and path.exists() for path in inputs):
        # In a process of its own, since a command's peak memory is never less than that of the one that started it.
        codes.append(subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *inputs], check=False).returncode)
    else:
        print("skipped: its input is not in --clones or --data")
raise SystemExit(any(codes))
