"""The user's own settings. They decide where text is sent, so a repository has no say in them."""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from knowlint.errors import KnowlintError, RefusedError
from knowlint.model.schema import Schema, load_bundled
from knowlint.storage.writer import Writer
from knowlint.text.encoding import decode
from knowlint.text.json_edit import rewrite
from knowlint.text.json_file import JsonFile, pretty
from knowlint.text.source import Source
from knowlint.tree.view import FileEdit

_ENVIRONMENT = {"model": "ANTHROPIC_MODEL", "api_key": "ANTHROPIC_API_KEY", "base_url": "ANTHROPIC_BASE_URL"}
_FAMILIES = {
    "opus": "claude-opus-5-6",
    "sonnet": "claude-sonnet-5-6",
    "haiku": "claude-haiku-5-5",
    "fable": "claude-fable-5-2",
}
_NO_ONE_MODEL = ("", "default", "best", "opusplan", "inherit")
"""Aliases that leave the choice to the client."""


class Settings(NamedTuple):
    """The model to ask, how to reach it, and the assistant's preferences."""

    threshold: float = 0.7
    auto_analysis: bool = True
    model: str = _FAMILIES["sonnet"]
    timezone: str | None = None
    timeout: float = 120
    base_url: str | None = None
    api_key: str | None = None


def settings_path() -> str:
    # A relative folder would be looked for in the current repository.
    folders = (os.environ.get(name, "") for name in ("XDG_CONFIG_HOME", "APPDATA"))
    return os.path.join(
        next(filter(os.path.isabs, folders), os.path.expanduser("~/.config")), "knowlint", "settings.json"
    )


def load_settings() -> Settings:
    """Read the user's settings file. Environment variables override it."""
    return _with_environment(_parse(_read())[1])


def change_settings(changes: Mapping[str, Any], *, dry_run: bool = False) -> Settings:
    """Validate and store some settings, and keep the rest of the file as it is."""
    if problem := _problem(dict(changes)):
        raise RefusedError(f"{problem}; the settings were not changed")
    before = _read()
    source, stored = _parse(before)
    stored |= changes
    after = pretty(stored).encode() if before is None else source.spliced(rewrite(source.text, stored))
    if not dry_run:
        folder, name = os.path.split(os.path.realpath(settings_path()))
        Writer(folder, folder).apply([FileEdit(name, before, after)])
    return _with_environment(stored)


def _with_environment(stored: Mapping[str, Any]) -> Settings:
    overrides = {key: os.environ[name] for key, name in _ENVIRONMENT.items() if os.environ.get(name)}
    models = (_model_name(source.get("model", "")) for source in (overrides, stored))
    values = {**stored, **overrides, "model": next(filter(None, models), Settings().model)}
    return Settings(**{key: value for key, value in values.items() if key in Settings._fields})


def _model_name(name: str) -> str | None:
    """The API's name for a model. Claude Code shares ANTHROPIC_MODEL, and has aliases such as `opus[1m]`."""
    alias = _without_context_size(name).lower()
    if alias in _FAMILIES:
        pinned = _without_context_size(os.environ.get(f"ANTHROPIC_DEFAULT_{alias.upper()}_MODEL", ""))
        return _FAMILIES.get(pinned.lower() or alias, pinned)
    return None if alias in _NO_ONE_MODEL else _without_context_size(name)


def _without_context_size(name: str) -> str:
    return re.sub(r"\[\w+\]$", "", name.strip())


def _read() -> bytes | None:
    try:
        with open(settings_path(), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None


def _parse(data: bytes | None) -> tuple[Source, dict[str, Any]]:
    source, fault = decode(b"{}" if data is None else data)
    parsed = JsonFile(source.text)
    fault = fault or next(iter(parsed.faults), None)
    if problem := f"line {source.position(fault.start)[0]}: {fault.message}" if fault else _problem(parsed.value):
        raise KnowlintError(f"{settings_path()}: {problem}")
    return source, parsed.value


def _problem(settings: object) -> str | None:
    for violation in Schema(load_bundled("settings")).violations(settings):
        return "api_key is not text" if violation.pointer == ("api_key",) else f"{violation.message}; {violation.hint}"
    return None
