import itertools
import shutil
import sys

from tests.scratch import Scratch
from tests.vault.notes import DUE, add, report

KILLED_AT_A_STEP = """
import itertools, os, signal, sys
from knowlint.cli.main import main

steps = itertools.count()

def mortal(function):
    def step(*arguments):
        if next(steps) == int(sys.argv[1]):
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return function(*arguments)
    return step

os.fsync, os.replace, os.remove = map(mortal, (os.fsync, os.replace, os.remove))
sys.exit(main(["vault", "organize", "--yes"]))
"""


def copy_of(scratch, folder):
    return Scratch(shutil.copytree(scratch.root, folder))


def test_a_kill_at_any_step_of_a_move_leaves_the_old_vault_or_the_new(vault, tmp_path):
    add(vault, "03_External/sub/a.md", "Precious [b](../b.md)", **DUE)
    add(vault, "03_External/b.md", "[a](sub/a.md)")
    finished = copy_of(vault, tmp_path / "finished")
    report(finished, "organize", "--yes")
    states, seen = [vault.contents(), finished.contents()], []

    for step in itertools.count():
        killed = copy_of(vault, tmp_path / str(step))
        result = killed.run(sys.executable, "-c", KILLED_AT_A_STEP, step)
        if result.code == 0:
            break
        assert not result.err
        assert any(b"Precious" in data for path, data in killed.contents().items() if path.endswith("/a.md"))
        report(killed, "status")
        seen.append(states.index(killed.contents()))
    assert seen == sorted(seen)
    assert set(seen) == {0, 1}
