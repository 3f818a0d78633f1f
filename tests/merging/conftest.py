import pytest

from tests.scratch import Scratch


@pytest.fixture
def hooked(example):
    example.knowlint("init")
    return example


@pytest.fixture
def diverge(hooked):
    """Commit one change on a branch and another on main, then merge or rebase."""

    def run(ours, theirs, how="merge"):
        hooked.git("switch", "--create", "topic")
        theirs(hooked)
        hooked.commit(verify=True)
        hooked.git("switch", "main")
        ours(hooked)
        hooked.commit(verify=True)
        return hooked.run("git", how, "topic")

    return run


@pytest.fixture
def clone(hooked, tmp_path):
    other = Scratch(tmp_path / "clone")
    other.git("clone", hooked.root, ".")
    other.knowlint("init")
    return other
