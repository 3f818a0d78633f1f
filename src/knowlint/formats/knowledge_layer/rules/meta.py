"""`meta` blocks that disagree with their records."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from knowlint.engine.document import Document
from knowlint.engine.problem import Fix, Problem, Severity
from knowlint.engine.rule import file_rule
from knowlint.formats.knowledge_layer import entities, files
from knowlint.text.json_edit import replace_value
from knowlint.text.values import get_object, get_text

_TOTALS = {
    "total_entities": "entities",
    "total_relationships": "relationships",
    "total_patterns": "patterns",
    "total_feedback": "action_feedback",
    "total_false_positives": "false_positives",
}


@file_rule("wrong-count", Severity.WARNING, files.ENTITIES, files.RELATIONSHIPS, files.PATTERNS)
def wrong_count(document: Document) -> Iterator[Problem]:
    """A count in a `meta` block is not the number of records.

    The block is derived, so `--fix` corrects it. It may also be left out.
    """
    meta = get_object(document.value, "meta")
    for key, actual in _counts(document, meta).items():
        if meta[key] != actual and not document.parsed.repeated_keys:
            splice = replace_value(document.text, document.parsed.locate(("meta", key)).value, actual)
            message = f"{key} is {meta[key]}, but there are {actual}" if key != "types" else "types has a wrong count"
            yield Problem(
                document.at("meta", key), message, "correct it", Fix("Correct the count", (splice,)), identity=key
            )


def _counts(document: Document, meta: dict[str, Any]) -> dict[str, Any]:
    counts: dict[str, Any] = {}
    for key, field in _TOTALS.items():
        if isinstance(meta.get(key), int) and isinstance(records := document.value.get(field, []), dict | list):
            counts[key] = len(records)
    if document.kind.name == files.ENTITIES.name and isinstance(meta.get("types"), dict):
        types = Counter(get_text(entity, "type") for entity in entities.records(document).values())
        if types.keys() <= entities.STATES.keys():
            counts["types"] = dict.fromkeys(meta["types"], 0) | dict(types)
    return counts
