"""One search from end to end: relevance, judging and asking again, versions, standing."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from knowlint.search import judging
from knowlint.search.index import Index, Scope
from knowlint.search.query import Query, read_query
from knowlint.search.relevance import Closeness, Hit, relevant
from knowlint.search.standing import Boosts, weighed
from knowlint.search.versions import current, restatements_first

if TYPE_CHECKING:
    from knowlint.search.vectors import Vectors

_BOOSTED_DEPTH = 100


class Outcome(NamedTuple):
    hits: list[Hit]
    """Best first. There may be more than were asked for."""
    reason: str = ""
    """Why the gate let nothing through."""
    added_terms: tuple[str, ...] = ()
    """What refining added to the query."""


@dataclass(frozen=True)
class Searcher:
    index: Index
    vectors: "Vectors | None"
    scope: Scope
    boosts: Boosts
    limit: int
    now: datetime
    gate: bool
    refine: bool

    def search(self, text: str) -> Outcome:
        if self.gate and not judging.needs_memory(text):
            return Outcome([], "the query needs no memory")
        query = asked = read_query(text, self.index, self.now)
        closeness = self.vectors.near(text, self.scope, self.limit) if self.vectors else Closeness()
        hits = self._relevant(query, closeness)
        if self.refine:
            query, hits = self._refined(query, hits, closeness)
        if self.gate and not judging.is_answered(self.index, query, hits):
            return Outcome([], "nothing matches the query well")
        hits = current(self.index, hits, self.scope)
        if self.boosts.recency and not query.period:
            hits = restatements_first(hits, query)
        added = tuple(term for term in query.weights if term not in asked.weights)
        return Outcome(weighed(self.index, hits, self.boosts, self.now.timestamp()), added_terms=added)

    def _relevant(self, query: Query, closeness: Closeness) -> list[Hit]:
        """A boost can lift a passage from far down, so with one the search goes deeper."""
        depth = self.limit if self.boosts == Boosts() else max(self.limit, _BOOSTED_DEPTH)
        return relevant(self.index, query, self.scope, depth, closeness)

    def _refined(self, query: Query, hits: list[Hit], closeness: Closeness) -> tuple[Query, list[Hit]]:
        """Each way of asking again is tried once, while the results are wanting, and kept if they get no worse."""
        covered = judging.coverage(self.index, query, hits)
        for reformulated, enough in ((judging.respelled, judging.GOOD), (judging.widened, judging.FAIR)):
            if covered < enough and (other := reformulated(self.index, query, hits)) != query:
                found = self._relevant(other, closeness)
                if (level := judging.coverage(self.index, other, found)) >= covered:
                    query, hits, covered = other, found, level
        return query, hits
