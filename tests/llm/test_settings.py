import os

import pytest

from knowlint.llm.settings import settings_path


def test_a_change_lasts_and_is_kept_outside_the_repository(repo, settings_folder):
    for message in ("!메모리 설정 임계값 0.85", "!memory settings auto-analysis off", "!메모리 설정 모델 my-model"):
        assert repo.knowlint("assistant", "say", message).code == 0
    shown = repo.knowlint("assistant", "settings", "--format", "json").json
    assert shown == {"threshold": 0.85, "auto_analysis": False, "model": "my-model", "timezone": None}
    assert settings_folder.load("settings.json")["threshold"] == 0.85
    assert repo.contents() == {}


@pytest.mark.parametrize(
    "change",
    [
        "threshold 7",
        "threshold 120%",
        "threshold high",
        "auto maybe",
        "timezone Mars/Base",
        "base_url http://127.0.0.1",
        "api_key x",
    ],
)
def test_a_bad_or_private_setting_is_refused(repo, settings_folder, change):
    assert repo.knowlint("assistant", "say", f"!memory settings {change}").code != 0
    assert settings_folder.contents() == {}


@pytest.mark.parametrize(
    ("said", "stored"),
    [("80%", 0.8), ("80", 0.8), ("85 %", 0.85), ("57퍼센트", 0.57), ("1%", 0.01), ("1", 1), ("100", 1), (".9", 0.9)],
)
def test_the_threshold_may_be_a_percentage(repo, settings_folder, said, stored):
    assert repo.knowlint("assistant", "say", f"!메모리 설정 임계값 {said}").code == 0
    assert settings_folder.load("settings.json") == {"threshold": stored}


def test_a_dry_run_writes_nothing(repo, settings_folder):
    assert "0.9" in repo.knowlint("assistant", "settings", "threshold", "0.9", "--dry-run").out
    assert settings_folder.contents() == {}


def test_the_key_is_kept_and_never_shown(repo, settings_folder):
    settings_folder.write("settings.json", '{"api_key": "hush"}\n')
    assert "hush" not in repo.knowlint("assistant", "settings", "threshold", "0.9", "--format", "json").text
    assert settings_folder.read("settings.json") == '{"api_key": "hush", "threshold": 0.9}\n'


def test_a_damaged_file_is_named_and_left(repo, settings_folder):
    settings_folder.write("settings.json", '{"threshold": ')
    result = repo.knowlint("assistant", "settings", "threshold", "0.9")
    assert (result.code, settings_folder.read("settings.json")) == (2, '{"threshold": ')
    assert "settings.json: line 1" in result.err


def test_a_relative_folder_does_not_lead_into_the_repository(monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", ".")
    assert os.path.isabs(settings_path())
