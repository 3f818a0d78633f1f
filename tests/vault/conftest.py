import pytest

from tests.vault.notes import NOW, add


@pytest.fixture(autouse=True)
def _fixed_clock(_isolated, monkeypatch):
    monkeypatch.setenv("KNOWLINT_NOW", NOW)


@pytest.fixture
def vault(repo):
    """A repository with a vault `v` of two layers."""
    add(repo, "01_Core/core.md", tags="[core]")
    add(repo, "02_Derived/derived.md", tags="[derived]")
    return repo
