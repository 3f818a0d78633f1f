"""How agent files merge."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from knowlint.engine.merge import Merger
from knowlint.engine.merge.logs import merge_log
from knowlint.formats.agent_files import files
from knowlint.text.values import get_text

PATTERNS = (
    *(f"**/{name}" for name in (*files.NAMED, "memory.json", "memory.jsonl")),
    *(f"**/{folder}/**/*.{ending}" for folder in (*files.NOTE_FOLDERS, "skills") for ending in ("md", "mdc")),
)
ENTRY_KINDS = (files.MEMORY_INDEX.name,)


def _identity(record: Any) -> Hashable:
    return ("entity", get_text(record, "name")) if get_text(record, "type") == "entity" else None


MERGERS: dict[str, Merger] = {files.MCP_MEMORY.name: partial(merge_log, identify=_identity)}
