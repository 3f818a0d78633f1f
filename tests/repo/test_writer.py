import sys

import pytest

from knowlint.errors import KnowlintError, RefusedError
from knowlint.repo.writer import Writer
from knowlint.tree.view import FileEdit

OLD = {"a": b"old", "gone": b"old"}
NEW = {"a": b"new", "sub/b": b"new"}
EDITS = [FileEdit("a", b"old", b"new"), FileEdit("sub/b", None, b"new"), FileEdit("gone", b"old", None)]

KILLED = """
import os, sys
from knowlint.repo.writer import Writer
from knowlint.tree.view import FileEdit
left = int(sys.argv[1])
def die(event, arguments):
    global left
    if event in ("open", "os.rename", "os.remove", "os.chmod") and (left := left - 1) < 0:
        os._exit(9)
writer = Writer(".", "../state")
with writer.locked():
    sys.addaudithook(die)
    writer.apply({edits})
    os._exit(0)
"""


@pytest.fixture
def writer(folder):
    for path, data in OLD.items():
        folder.write(path, data)
    return Writer(str(folder.root), str(folder.root.parent / "state"))


def test_a_kill_at_any_step_leaves_the_old_state_or_the_new(folder, writer):
    outcomes = []
    for step in range(100):
        code = folder.run(sys.executable, "-c", KILLED.format(edits=EDITS), step).code
        writer.finish_interrupted()
        outcomes.append(folder.contents())
        if code == 0:
            break
        assert code == 9
        if outcomes[-1] == NEW:
            writer.apply([FileEdit(path, after, before) for path, before, after, _ in EDITS])
    assert outcomes == [OLD] * outcomes.count(OLD) + [NEW] * outcomes.count(NEW)
    assert min(outcomes.count(OLD), outcomes.count(NEW)) > 3


def test_a_full_disk_changes_nothing(folder, writer):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))
    try:
        with pytest.raises(KnowlintError, match="cannot write big"):
            writer.apply([*EDITS, FileEdit("big", None, bytes(2_000_000))])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert folder.contents() == OLD


@pytest.mark.parametrize(
    "edit", [("gone", b"stale", b""), ("../out", None, b""), (".git/config", None, b""), ("link/x", None, b"")]
)
def test_a_refusal_changes_nothing(folder, writer, edit):
    (folder.root / "link").symlink_to(folder.root.parent / "elsewhere")
    with pytest.raises(RefusedError):
        writer.apply([EDITS[0], FileEdit(*edit)])
    assert folder.contents() == OLD
