"""How an assistant's files merge."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from knowlint.engine.merge import Merger
from knowlint.engine.merge.data import DataMerge, merge_json
from knowlint.formats.assistant import files
from knowlint.text.values import get_text

PATTERNS = ("**/explicit_rules.json", "**/contextual_rules.md", "**/facts.md", "**/logs/*.jsonl")
ENTRY_KINDS = (files.FACTS.name, files.CONTEXTUAL_RULES.name)


class _Rules(DataMerge):
    def merge(self, base: Any, ours: Any, theirs: Any, field: str = "", later: int | None = None) -> Any:
        # All of a rule's tags must hold, so the tags of both sides together would be a rule that neither wrote.
        if field == "condition_tags":
            return self.whole(base, ours, theirs, later)
        return super().merge(base, ours, theirs, field, later)

    def identity(self, field: str, item: Any, base: list[Any]) -> Hashable:
        return get_text(item, "id") or super().identity(field, item, base)


MERGERS: dict[str, Merger] = {files.EXPLICIT_RULES.name: partial(merge_json, rules=_Rules)}
