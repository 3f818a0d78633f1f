"""Coverage-guided fuzzing, with atheris installed: `python -m tests.fuzz NAME [libFuzzer's options]`.

It runs for 45 seconds unless `-max_total_time` says otherwise. An input that fails is saved as `crash-*` in the
temporary folder; give that file after NAME to run it again.
"""

import sys
import tempfile
from pathlib import Path
from random import Random

import atheris

# What is loaded on demand would otherwise escape the instrumenting, so the hook stays in place throughout.
with atheris.instrument_imports(include=["knowlint"]), tempfile.TemporaryDirectory() as corpus:
    from tests.fuzz.targets import TARGETS

    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        raise SystemExit(f"usage: python -m tests.fuzz {'|'.join(TARGETS)} [OPTION|FILE...]")
    target, options = TARGETS[sys.argv[1]], sys.argv[2:]

    def mutate(data: bytes, limit: int, seed: int) -> bytes:
        return target.vary(data, Random(seed))[:limit] if seed % 4 else atheris.Mutate(data, limit)

    for number, seed in enumerate(target.seeds):
        Path(corpus, str(number)).write_bytes(seed)
    inputs = [] if any(not option.startswith("-") for option in options) else [corpus]
    defaults = "-max_total_time=45", "-max_len=8192", "-timeout=5", f"-artifact_prefix={tempfile.gettempdir()}/"
    atheris.Setup([sys.argv[0], *defaults, *options, *inputs], target.holds, custom_mutator=mutate)
    atheris.Fuzz()
