"""The repository's settings."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from knowlint.engine.kind import Catalog
from knowlint.engine.memo import Memo
from knowlint.engine.problem import Problem
from knowlint.places import OWN_FILE
from knowlint.tree.view import Tree, blob_id

PYPROJECT = "pyproject.toml"


class Config(NamedTuple):
    settings: Mapping[str, Any] = {}
    """Valid against the configuration's schema: whatever was not has been left out."""
    fingerprint: str = ""
    problems: tuple[Problem, ...] = ()
    is_readable: bool = True

    def section(self, name: str) -> Mapping[str, Any]:
        section: Mapping[str, Any] = self.settings.get(name, {})
        return section

    def listed(self, name: str) -> list[Any]:
        return list(self.settings.get(name, []))


def load_config(tree: Tree, catalog: Catalog, memo: Memo) -> Config:
    for path in (OWN_FILE, PYPROJECT):
        data = tree.get(path)
        if data is not None and (path == OWN_FILE or b"tool.knowlint" in data):
            return memo.remember("config", f"{path} {blob_id(data)}", lambda: _parse(path, data, catalog))  # noqa: B023
    return Config()


def _parse(path: str, data: bytes, catalog: Catalog) -> Config:
    from knowlint.engine.config_file import parse_config

    return parse_config(path, data, catalog)
