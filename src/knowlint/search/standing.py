"""What a passage weighs whatever the query: its age, its refutations, its citations and whom it is for."""

import math
from typing import NamedTuple

from knowlint.search.index import Index
from knowlint.search.indexing import file_target
from knowlint.search.relevance import Hit
from knowlint.search.tables import Entry, Link
from knowlint.text.source import fold
from knowlint.text.times import DAY

_REFUTED, _FOR_ROLE = 0.5, 1.5


class Boosts(NamedTuple):
    recency: float = 0.02
    centrality: float = 0
    role: str = ""


def weighed(index: Index, hits: list[Hit], boosts: Boosts, now: float) -> list[Hit]:
    """Best first, and of equals the newest."""
    refutations = index.linking(Link.REFUTES, (hit.entry.id for hit in hits))
    names = [name for hit in hits for name in _names(index, hit.entry)] if boosts.centrality else []
    citations = index.linking(Link.CITES, names)
    found = []
    for entry, score in hits:
        score *= _REFUTED ** len(refutations.get(entry.id, ()))
        score *= (1 + boosts.recency * decay(entry, now)) / (1 + boosts.recency)
        if citations:
            cited = sum(len(citations.get(name, ())) for name in _names(index, entry))
            score *= 1 + boosts.centrality * math.log1p(cited)
        if boosts.role and fold(boosts.role) in map(fold, index.details(entry.number)["roles"]):
            score *= _FOR_ROLE
        found.append(Hit(entry, score))
    return sorted(found, key=lambda hit: (-hit.score, -(hit.entry.ts or 0), -hit.entry.number))


def decay(entry: Entry, now: float) -> float:
    """1 when new or ageless, and half as much after each half-life."""
    if entry.ts is None or not entry.half_life:
        return 1
    return math.pow(0.5, max(now - entry.ts, 0) / DAY / entry.half_life)


def _names(index: Index, entry: Entry) -> list[str]:
    """What others may cite it by."""
    path = index.path(entry.number)
    return [entry.id, file_target(path)] if path.endswith(".md") else [entry.id]
