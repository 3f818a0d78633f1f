"""The `meta` block of a registry, which is derived from its records."""

from collections import Counter
from typing import Any

from knowlint.formats.knowledge_layer.entities import STATES
from knowlint.text.values import get_object, get_text

_TOTALS = {
    "total_entities": "entities",
    "total_relationships": "relationships",
    "total_patterns": "patterns",
    "total_feedback": "action_feedback",
    "total_false_positives": "false_positives",
}


def true_counts(registry: Any) -> dict[str, Any]:
    """What each count that the block has should be."""
    meta, counts = get_object(registry, "meta"), dict[str, Any]()
    for key, field in _TOTALS.items():
        if isinstance(meta.get(key), int) and isinstance(records := registry.get(field, []), dict | list):
            counts[key] = len(records)
    if isinstance(meta.get("types"), dict) and "entities" in registry:
        types = Counter(get_text(entity, "type") for entity in get_object(registry, "entities").values())
        if types.keys() <= STATES.keys():
            counts["types"] = dict.fromkeys(meta["types"], 0) | dict(types)
    return counts
