"""One search from end to end: find, refine, gate and rerank."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from knowlint.search import refining
from knowlint.search.boosts import Boosts, apply_boosts, fresh_answers_level, latest_versions, restatements_first
from knowlint.search.decay import DEFAULT_WEIGHT, TIE_BREAK, Decay
from knowlint.search.index import Index, Scope
from knowlint.search.query import Query, read_query
from knowlint.search.relevance import Hit, VectorMatches, find_relevant

if TYPE_CHECKING:
    from knowlint.search.vectors import Vectors

_BOOSTED_DEPTH = 100


class Outcome(NamedTuple):
    """The hits of one search, and what the gate and refining did."""

    hits: list[Hit]
    """Best first. There may be more than were asked for."""
    reason: str = ""
    """Why the gate let nothing through."""
    added_terms: tuple[str, ...] = ()
    """What refining added to the query."""


@dataclass(frozen=True)
class Searcher:
    """Answers queries from one index with one set of options. With `vectors`, the search is hybrid."""

    index: Index
    vectors: "Vectors | None"
    scope: Scope
    boosts: Boosts
    limit: int
    now: datetime
    gate: bool
    refine: bool

    def search(self, text: str) -> Outcome:
        if self.gate and not refining.needs_memory(text):
            return Outcome([], "the query needs no memory")
        query = asked = read_query(text, self.index, self.now)
        similar = self.vectors.search(text, self.scope, self.limit) if self.vectors else VectorMatches()
        hits = self._relevant(query, similar)
        if self.refine:
            query, hits = self._refined(query, hits, similar)
        if self.gate and not refining.is_answered(self.index, query, hits, similar):
            return Outcome([], "nothing matches the query well")
        hits = latest_versions(self.index, hits, self.scope)
        decay = self._decay(query)
        if decay.weight and not query.period:
            hits = fresh_answers_level(restatements_first(hits, query), query, decay.now)
        added = tuple(term for term in query.weights if term not in asked.weights)
        return Outcome(apply_boosts(self.index, hits, self.boosts, decay), added_terms=added)

    def _decay(self, query: Query) -> Decay:
        """Age counts up to the end of the scope. If the query names a time, that says which passages are wanted."""
        now, end, weight = self.now.timestamp(), self.scope.end, self.boosts.recency
        if weight is None:
            weight = TIE_BREAK if query.period else DEFAULT_WEIGHT
        return Decay(now if end is None else min(now, end), weight)

    def _relevant(self, query: Query, similar: VectorMatches) -> list[Hit]:
        """Find the hits. A boost can lift a passage from far down, so with one the search goes deeper."""
        depth = self.limit if self.boosts == Boosts() else max(self.limit, _BOOSTED_DEPTH)
        return find_relevant(self.index, query, self.scope, depth, similar, self._decay(query))

    def _refined(self, query: Query, hits: list[Hit], similar: VectorMatches) -> tuple[Query, list[Hit]]:
        """Try each reformulation once while the hits are poor, and keep it if they get no worse."""
        covered = refining.coverage(self.index, query, hits)
        for reformulated, enough in ((refining.correct_spelling, refining.GOOD), (refining.expand, refining.FAIR)):
            if covered < enough and (other := reformulated(self.index, query, hits)) != query:
                found = self._relevant(other, similar)
                if (level := refining.coverage(self.index, other, found)) >= covered:
                    query, hits, covered = other, found, level
        return query, hits
