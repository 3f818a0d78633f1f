import pytest

from tests.scratch import PROJECT


def install(scratch, runner):
    if "native" in runner:
        assert scratch.knowlint("init").code == 0
    if framework := runner.removeprefix("native").removeprefix(" under "):
        # The published hooks, run from this environment. tests/test_packaging.py installs them for real.
        hooks = (PROJECT / ".pre-commit-hooks.yaml").read_text().replace("language: python", "language: system")
        if "native" in runner:
            hooks = "- {id: other, name: other, entry: 'true', language: system}"
        indented = "".join(f"  {line}\n" for line in hooks.splitlines())
        scratch.write(".pre-commit-config.yaml", f"repos:\n- repo: local\n  hooks:\n{indented}")
        scratch.git("add", ".pre-commit-config.yaml")
        if scratch.run("git", "rev-parse", "HEAD").code == 0:
            scratch.git("commit", "--no-verify", "--message", "configure")
        result = scratch.run(framework, "install")
        assert result.code == 0, result.text


@pytest.fixture(autouse=True)
def _framework_homes(monkeypatch, tmp_path):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))


@pytest.fixture
def hooked(example):
    install(example, "native")
    return example
