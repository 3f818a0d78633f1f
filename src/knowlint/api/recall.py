"""Searching all the knowledge in a repository."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, Unpack

from knowlint import clock
from knowlint.api.freshness import Freshness, Shown
from knowlint.api.privacy import strictness_of
from knowlint.api.recall_options import DEFAULT_RESULTS, RecallOptions, boosts_of, check_options, scope_of
from knowlint.api.roles import acting_as
from knowlint.api.telemetry import span
from knowlint.api.transaction import Folder, Transaction, require_valid, transaction
from knowlint.errors import KnowlintError
from knowlint.formats.memory_items.screening import Screen, Strictness
from knowlint.notices import Notice, notify
from knowlint.references.evidence import followed, is_outdated_copy
from knowlint.results import OMIT_IF_EMPTY, as_json
from knowlint.search.decay import half_lives, has_expired
from knowlint.search.index import TABLES, Index
from knowlint.search.indexing import Progress, no_progress, refresh
from knowlint.search.model_files import fetched_model, model_name, present_model
from knowlint.search.relevance import Hit
from knowlint.search.searcher import Searcher
from knowlint.search.terms import terms
from knowlint.storage.cache import code_version
from knowlint.storage.local_records import log_recall
from knowlint.storage.sealed_database import sealed_database
from knowlint.text.personal import find_personal, mask_personal
from knowlint.text.secrets import mask
from knowlint.text.source import clip
from knowlint.text.values import get_text, normalized

if TYPE_CHECKING:
    from knowlint.search.vectors import Vectors

_OUTDATED = 0.5


class Result(NamedTuple):
    """One passage that was found."""

    kind: str
    id: str
    score: float
    """Comparable within one answer only."""
    text: str
    anchors: list[str]
    source: dict[str, Any]
    ts: str | None
    speaker: str | None
    fresh: bool
    """Whether it is within its half-life, it has not expired, and nothing in it is stale."""
    lost_anchors: list[str]
    """Those of `anchors` whose file or lines are gone."""
    stale: Annotated[Sequence[str], "What it says or cites that no longer holds."] = ()
    cited_code_changed: Annotated[bool, "Code that it cites has changed since, so read that code first."] = False
    expired: Annotated[bool, "It is past its `ttl_days` or `expires`."] = False
    confidence: Annotated[float | None, "From 0 to 1, if it was stored with one."] = None
    masked: Annotated[Sequence[str], "The kinds of personal data that were masked in it."] = ()


@dataclass(frozen=True)
class Answer:
    """What a query found. It can be used as the list of its results."""

    results: list[Result]
    reason: str = field(default="", metadata=OMIT_IF_EMPTY)
    """Why the gate gave nothing."""
    added_terms: tuple[str, ...] = field(default=(), metadata=OMIT_IF_EMPTY)
    """What refining added to the query."""

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, rank: int) -> Result:
        return self.results[rank]

    def to_json(self) -> dict[str, Any]:
        return dict(as_json(self))


def recall(query: str, *, root: Folder = ".", **options: Unpack[RecallOptions]) -> Answer:
    """The passages that best answer `query`, from every format in the repository that `root` is in."""
    require_query(query)
    with recalling(root, **options) as session:
        return session.ask(query)


def require_query(query: str) -> None:
    if not query.strip():
        raise KnowlintError("the query is empty; say what to look for")


class Session:
    """Answers queries about the files as they were when it began."""

    def __init__(self, current: Transaction, searcher: Searcher, freshness: Freshness, options: RecallOptions) -> None:
        self._searcher, self._role, self._options = searcher, current.role, options
        self._strictness = strictness_of(current.workspace.config)
        self.is_hybrid = searcher.vectors is not None
        self.has_both_languages = searcher.index.has_both_languages and not current.role.name
        """A role is not told this, since it may be of files that are hidden from it."""
        self._state_folder, self._freshness = current.repository.location.state_folder, freshness
        self._follow = partial(followed, current.workspace, self._freshness.with_history)
        self._is_outdated = partial(is_outdated_copy, current.workspace)

    def ask(self, query: str, own_options: RecallOptions | None = None) -> Answer:
        """Answer a query. Its own filters, boosts and number of results take the place of the session's."""
        require_query(query)
        query, searcher = normalized(query), self._searcher
        if own_options:
            boost = {**(self._options.get("boost") or {}), **(own_options.get("boost") or {})}
            check_options(options := self._options | own_options | {"boost": boost})
            scope, limit = scope_of(options, self._role, searcher.now), options.get("k", DEFAULT_RESULTS)
            searcher = replace(searcher, scope=scope, boosts=boosts_of(options), limit=limit)
        with span("m5.recall", kind=",".join(searcher.scope.kinds), state_folder=self._state_folder) as attributes:
            outcome = searcher.search(query)
            results = [self._marked(*found) for found in islice(self._distinct(outcome.hits), searcher.limit)]
            attributes.update({"bytes": len(query.encode()), "items": len(results)})
            attributes["pii.present"] = bool(find_personal(query))
        added = outcome.added_terms
        record: dict[str, object] = {"ts": searcher.now.isoformat(), "action": "recall", "role": self._role.name}
        if self._strictness is not Strictness.FLAG:
            results = list(map(_without_personal_data, results))
            # Refining takes its terms from the passages, and one may be a part of an address.
            added = tuple(filter({term for result in results for term in terms(result.text)}.__contains__, added))
        if masked := {result.id: result.masked for result in results if result.masked}:
            record |= {"masked": masked, "reason": f"pii is {self._strictness}"}
        asked = clip(mask_personal(mask(query)), 500)
        log_recall(self._state_folder, record | {"query": asked, "items": [result.id for result in results]})
        return Answer(results, outcome.reason, added)

    def _marked(self, result: Result, number: int) -> Result:
        """Add what no longer holds, and a note's date. Only a result that is returned is worth that."""
        details, path = self._searcher.index.details(number), self._searcher.index.path(number)
        start, end = details["extent"]
        shown = Shown(path, result.text, details["line"], start, end, tuple(details["anchors"]))
        stale, has_changed = self._freshness.marks(shown, result.lost_anchors)
        if result.ts is None and (seconds := self._freshness.written_at(shown)):
            result = result._replace(ts=_iso_time(seconds))
        return result._replace(fresh=result.fresh and not stale, stale=stale, cited_code_changed=has_changed)

    def _distinct(self, hits: list[Hit]) -> Iterator[tuple[Result, int]]:
        """Drop repeated results. An exported item is also in the store, and an ingested section is also in its note."""
        seen: set[tuple[str, str]] = set()
        for result, number in self._demoting_outdated(hits):
            names = [result.id, *(result.anchors[:1] if result.source.get("type") == "path" else ())]
            keys = {(name, result.text) for name in names}
            if seen.isdisjoint(keys):
                yield result, number
            seen |= keys

    def _demoting_outdated(self, hits: list[Hit]) -> Iterator[tuple[Result, int]]:
        """Yield results and their passages, best first. An imported section whose note has changed counts for less."""
        waiting: list[tuple[Result, int]] = []
        for hit in hits:
            while waiting and waiting[0][0].score >= hit.score:
                yield waiting.pop(0)
            result = self._result(hit)
            ref = get_text(result.source, "ref")
            is_import = result.source.get("type") == "path" and ref != self._searcher.index.path(hit.entry.number)
            if is_import and self._is_outdated(result.text, ref):
                lost = list(dict.fromkeys([*result.anchors[:1], *result.lost_anchors]))
                result = result._replace(score=result.score * _OUTDATED, fresh=False, lost_anchors=lost)
                waiting.append((result, hit.entry.number))
            else:
                yield result, hit.entry.number
        yield from waiting

    def _result(self, hit: Hit) -> Result:
        entry, index, now = hit.entry, self._searcher.index, self._searcher.now.timestamp()
        details, path = index.details(entry.number), index.path(entry.number)
        landings = [self._follow(path, details["line"], anchor) for anchor in details["anchors"]]
        # What has an id can be found by that, so its evidence comes in the place of its own lines.
        place = [] if landings and entry.id != details["place"] else [details["place"]]
        return Result(
            entry.kind,
            entry.id,
            float(f"{hit.score:.4g}"),
            entry.text,
            anchors=[*place, *(landing.anchor for landing in landings)],
            source=details["source"] or {"type": "path", "ref": path},
            ts=None if entry.ts is None else _iso_time(entry.ts),
            speaker=entry.speaker or None,
            fresh=half_lives(entry, now) <= 1,
            lost_anchors=[landing.anchor for landing in landings if landing.is_lost],
            expired=has_expired(entry, now),
            confidence=entry.confidence,
        )


@contextmanager
def recalling(
    root: Folder = ".", progress: Progress = no_progress, **options: Unpack[RecallOptions]
) -> Iterator[Session]:
    """Start a session for many queries with the same options. The index is updated once, and other recalls wait."""
    check_options(options)
    with acting_as(options.get("role")), transaction(root, reuse=True) as current, ExitStack() as stack:
        repository, workspace, role = current.repository, current.workspace, current.role
        now, state = clock.now(), repository.location.state_folder
        if not workspace.config.is_readable:
            require_valid(workspace.config)
        scope, boosts = scope_of(options, role, now), boosts_of(options)
        database = stack.enter_context(sealed_database(f"{state}/search.sqlite", _index_version(), TABLES))
        with span("m5.index", state_folder=state) as attributes:
            attributes["items"] = refresh(database, workspace, repository.root, progress)
            index = Index(database.sql)
            vectors = _vectors(stack, index, state, options, progress)
        notify(Notice.about(path, message) for path, found in index.unreadable().items() for message in found)
        switches = options.get("gate", False), options.get("refine", False)
        searcher = Searcher(index, vectors, scope, boosts, options.get("k", DEFAULT_RESULTS), now, *switches)
        freshness = Freshness(current)
        stack.callback(freshness.forget_documents)
        yield Session(current, searcher, freshness, options)


def _without_personal_data(result: Result) -> Result:
    screen = Screen(Strictness.STRICT)
    masked = Result(**screen.record(result._asdict()))
    return masked._replace(masked=sorted(screen.personal))


def _vectors(
    stack: ExitStack, index: Index, state: str, options: RecallOptions, progress: Progress
) -> "Vectors | None":
    """Load the embeddings, if there is a model.

    A model is downloaded only when hybrid search is asked for. Once it is there, it is used.
    """
    mode, name = options.get("mode"), model_name(options.get("model"))
    folder = None if mode == "keyword" else (fetched_model if mode == "hybrid" else present_model)(name, state)
    if not folder:
        return None
    from knowlint.search import vectors
    from knowlint.search.model import load_model

    model = load_model(folder)
    database = stack.enter_context(sealed_database(f"{state}/vectors.sqlite", model.version, vectors.TABLES))
    return vectors.Vectors(database, model, index, progress)


@cache
def _index_version() -> str:
    return str(code_version())


def _iso_time(seconds: float) -> str | None:
    try:
        return f"{(datetime(1970, 1, 1) + timedelta(seconds=seconds)).isoformat(timespec='seconds')}Z"
    except OverflowError:
        return None
