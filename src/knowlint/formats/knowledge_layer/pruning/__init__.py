"""Keeping a project within its limits."""

from knowlint.formats.knowledge_layer.pruning.entities import prune_entities
from knowlint.formats.knowledge_layer.pruning.logs import prune_logs
from knowlint.formats.knowledge_layer.pruning.registries import prune_cache, prune_patterns, prune_relationships
from knowlint.formats.knowledge_layer.store import Store


def prune(store: Store) -> None:
    """What goes is listed in `store.removals`."""
    for step in (prune_entities, prune_relationships, prune_patterns, prune_logs, prune_cache):
        step(store)
