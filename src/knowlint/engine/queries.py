"""The query engine: functions that record what they read, and run again only when some of that has changed.

An `Input` is a question about the world, such as whether a path exists. A query is a pure function of inputs and other
queries. The `Graph` holds the results of the stored queries, the answers that their inputs gave, and who read what. An
`Engine` starts from an earlier graph, asks those inputs again, and marks whatever read a changed one as stale.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, Protocol, TypeVar

from knowlint.engine.cache import deserialize, serialize

Key = tuple[Any, ...]
"""The name of an input or a query, followed by its arguments."""


class Subject(Protocol):
    """What inputs and queries are asked about: a workspace."""

    engine: "Engine"


S = TypeVar("S", bound=Subject)
A = TypeVar("A", bound=Hashable)
T = TypeVar("T")
P = ParamSpec("P")

# What can be done in the time that one query takes, roughly.
_RESULTS_SAVED_IN_THE_TIME_OF_ONE = 300
_ANSWERS_IN_THE_TIME_OF_ONE = 50

_declared: dict[str, Any] = {}
"""Every input and stored query whose module has been imported, by name."""


class Graph(NamedTuple):
    """Everything that an engine has worked out. It is never changed, so several engines can start from one."""

    results: Mapping[Key, bytes] = {}
    inputs: Mapping[str, Mapping[Any, object]] = {}
    """For each input, a digest of its answer to each argument that a stored query has asked about."""
    guards: Mapping[str, object] = {}
    readers: Mapping[Key, tuple[Key, ...]] = {}
    """For each input and stored query, the stored queries that have read it."""
    uses: Mapping[str, frozenset[str]] = {}
    """For the name of each stored query, the names of the inputs and stored queries that it has ever read."""
    stale: Mapping[Key, tuple[Key, ...] | None] = {}
    """The results that may be out of date, each with the stale queries that it read. None if it surely is."""


class Work(NamedTuple):
    """What an engine has computed since it started, in a form that another process can take over."""

    results: dict[Key, tuple[bytes, set[Key]]]
    inputs: dict[str, dict[Any, object]]


class Input(Generic[S, A, T]):
    """A question about the world outside the engine. Its answer must have a stable `repr`."""

    def __init__(
        self,
        read: Callable[[S, A], T],
        *,
        guard: Callable[[S], object] | None = None,
        prefetch: Callable[[S, Collection[A]], object] | None = None,
        suspects: Callable[[S], Iterable[A] | None] = lambda subject: None,
    ) -> None:
        """The options only make it quicker to find the answers that have changed.

        While the value of `guard` stays the same, and is not None, none has. `suspects` may name the only arguments
        worth asking about again. `prefetch` is given them all first.
        """
        self.name, self.read = _declare(read, self), read
        self.guard, self.prefetch, self.suspects = guard, prefetch, suspects

    def __call__(self, subject: S, argument: A) -> T:
        answer = self.read(subject, argument)
        if (reads := subject.engine.reads) is not None:
            reads.add((self.name, argument))
            if argument not in (seen := subject.engine.seen[self.name]):
                seen[argument] = digest(answer)
        return answer

    def track(self, subject: S, argument: A) -> None:
        """Make the running query depend on the answer, without working that out more than once."""
        if (reads := subject.engine.reads) is not None:
            reads.add((self.name, argument))
            if argument not in (seen := subject.engine.seen[self.name]):
                seen[argument] = digest(self.read(subject, argument))


class Stored(Generic[S, P, T]):
    """A query whose result is kept from run to run. Its arguments and result must be plain data or named tuples."""

    def __init__(self, compute: Callable[Concatenate[S, P], T]) -> None:
        self.name, self.compute = _declare(compute, self), compute

    def __call__(self, subject: S, /, *arguments: P.args, **_: P.kwargs) -> T:
        result: T = subject.engine.result((self.name, *arguments))
        return result

    def key(self, *arguments: P.args, **_: P.kwargs) -> Key:
        return (self.name, *arguments)


def query(compute: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], T]:
    """Declare a query that is worked out once for each workspace. Its result must not read the workspace later."""

    @wraps(compute)
    def run(subject: S, /, *arguments: P.args, **_: P.kwargs) -> T:
        result: T = subject.engine.memoized(compute, arguments)
        return result

    return run


class Engine:
    """Runs the queries of one workspace."""

    def __init__(self, subject: Subject, earlier: Callable[[], Graph]) -> None:
        self._subject = subject
        self._earlier: Callable[[], Graph] | None = earlier
        self.reads: set[Key] | None = None
        """What the running query has read so far. None if none is running."""
        self.seen: defaultdict[str, dict[Any, object]] = defaultdict(dict)
        self.scratch: dict[Key, Any] = {}
        """A cache that lasts as long as the running query, so that what is in it may read the workspace lazily."""
        self._graph = Graph()
        self._scanned: set[str] = set()
        """The names of the inputs that have been asked again, and of the stored queries all of whose inputs have."""
        self._stale: dict[Key, tuple[Key, ...] | None] = {}
        self._verifying: set[Key] = set()
        self._computed: dict[Key, tuple[bytes, set[Key]]] = {}
        self._unmerged: list[Key] = []
        """Computed since `graph` was last called."""
        self._untaken: list[Key] = []
        """Computed since `take_work` was last called."""
        self._values: dict[Key, Any] = {}
        self._memoized: dict[Key, tuple[Any, set[Key]]] = {}
        self.unsaved_work = 0
        """Roughly how many queries' worth of work its graph has that the one it started from lacks."""

    def result(self, key: Key) -> Any:
        """Return the up-to-date result of a stored query."""
        if self.reads is not None:
            self.reads.add(key)
        if key not in self._values:
            data = self.serialized(key)
            if key not in self._values:
                self._values[key] = deserialize(data)
        return self._values[key]

    def serialized(self, key: Key) -> bytes:
        """Bring a stored query up to date, without making the running query depend on it."""
        if key[0] not in self._scanned:
            self._scan([key[0]])
        if (causes := self._stale.get(key)) and key not in self._verifying:
            self._verify(key, causes)
        if key in self._stale or (key not in self._computed and key not in self._graph.results):
            value, reads = self._run(_find(key[0]).compute, key[1:])
            self._values[key] = value
            self._finish(key, serialize(value), reads)
        return self._computed[key][0] if key in self._computed else self._graph.results[key]

    def memoized(self, compute: Callable[..., Any], arguments: Key) -> Any:
        key = compute, *arguments
        if key not in self._memoized:
            self._memoized[key] = self._run(compute, arguments)
        value, reads = self._memoized[key]
        # Add its reads only once for each running query, or a rule that calls it for every finding is quadratic.
        if self.reads is not None and (Engine.memoized, key) not in self.scratch:
            self.scratch[Engine.memoized, key] = True
            self.reads |= reads
        return value

    def outdated(self, keys: Collection[Key]) -> list[Key]:
        """Return the stored queries among `keys` that have no result, or one that a changed input has reached."""
        self._scan({key[0] for key in keys})
        known, computed, stale = self._graph.results, self._computed, self._stale
        return [key for key in keys if key in stale or (key not in known and key not in computed)]

    def affected(self, keys: Collection[Key]) -> list[Key]:
        """Return the stored queries among `keys` whose results may differ from those in the earlier graph."""
        self._scan({key[0] for key in keys})
        return [key for key in keys if key in self._stale or key in self._computed or key not in self._graph.results]

    @contextmanager
    def untracked(self) -> Iterator[None]:
        """Read without making the running query depend on it."""
        outer = self.reads, self.scratch
        self.reads, self.scratch = None, {}
        try:
            yield
        finally:
            self.reads, self.scratch = outer

    def take_work(self) -> Work:
        """Return what has been computed since the last call."""
        keys, self._untaken = self._untaken, []
        return self._work(keys)

    @property
    def is_worth_saving(self) -> bool:
        """Whether saving the graph costs less than doing its new work again. A large graph takes a while to write."""
        return self.unsaved_work > len(self._graph.results) // _RESULTS_SAVED_IN_THE_TIME_OF_ONE

    def add_work(self, work: Work) -> bool:
        """Take over what another process has computed.

        False if it saw a file in another state. Its later work builds on this, and so must not be added either.
        """
        self._scan_all()
        for name, answers in work.inputs.items():
            seen = self.seen[name]
            if any(seen.setdefault(argument, answer) != answer for argument, answer in answers.items()):
                return False
        for key, (data, reads) in work.results.items():
            if key not in self._computed:
                self._finish(key, data, reads)
        return True

    @property
    def has_started(self) -> bool:
        return self._earlier is None

    @property
    def start_for_next(self) -> Callable[[], Graph]:
        """What the engine of a similar workspace should start from. If this one has not run, it need not."""
        return self._earlier or self.graph

    def graph(self) -> Graph:
        """Return all that is known by now."""
        self._scan_all()
        if self._unmerged:
            work, self._unmerged = self._work(self._unmerged), []
            old, new_readers = self._graph, defaultdict(list)
            uses = defaultdict(set, {name: set(names) for name, names in old.uses.items()})
            for key, (_, reads) in work.results.items():
                for read in reads:
                    new_readers[read].append(key)
                    uses[key[0]].add(read[0])
            readers, inputs = dict(old.readers), dict(old.inputs)
            for read, keys in new_readers.items():
                readers[read] = tuple({*readers[read], *keys} if read in readers else keys)
            for name, answers in work.inputs.items():
                inputs[name] = {**inputs.get(name, {}), **answers}
            self._scanned.update(inputs)
            guards = {name: old.guards[name] if name in old.guards else self._guard(name) for name in inputs}
            results = {**old.results, **{key: data for key, (data, _) in work.results.items()}}
            self._graph = Graph(results, inputs, guards, readers, {name: frozenset(uses[name]) for name in uses})
        return self._graph._replace(stale=dict(self._stale))

    def _work(self, keys: Iterable[Key]) -> Work:
        results, inputs = {key: self._computed[key] for key in keys}, dict[str, dict[Any, object]]()
        for read in set().union(*(reads for _, reads in results.values())):
            if read[0] in self.seen:
                inputs.setdefault(read[0], {})[read[1]] = self.seen[read[0]][read[1]]
        return Work(results, inputs)

    def _run(self, compute: Callable[..., Any], arguments: Key) -> tuple[Any, set[Key]]:
        outer = self.reads, self.scratch
        self.reads = reads = set[Key]()
        self.scratch = {}
        try:
            return compute(self._subject, *arguments), reads
        finally:
            self.reads, self.scratch = outer

    def _verify(self, key: Key, causes: Iterable[Key]) -> None:
        """Bring the stale queries that `key` read up to date. If none has a new result, `key` need not run."""
        self._verifying.add(key)
        try:
            for cause in causes:
                self.serialized(cause)
                if self._stale.get(key) is None:
                    return
            del self._stale[key]
        finally:
            self._verifying.discard(key)

    def _finish(self, key: Key, data: bytes, reads: set[Key]) -> None:
        self._stale.pop(key, None)
        if data != self._graph.results.get(key):
            self._stale.update((reader, None) for reader in self._graph.readers.get(key, ()) if reader in self._stale)
        self._computed[key] = data, reads
        self._unmerged.append(key)
        self._untaken.append(key)
        self.unsaved_work += 1

    def _scan_all(self) -> None:
        self._scan(())
        self._scan(self._graph.inputs)

    def _scan(self, names: Iterable[str]) -> None:
        """Find what has changed among the inputs that these names may lead to. Each is asked again only once."""
        if self._earlier:
            self._graph = self._earlier()
            self._earlier, self._stale = None, dict(self._graph.stale)
        for name in [name for name in names if name not in self._scanned]:
            self._scanned.add(name)
            try:
                self._scan(self._graph.uses.get(name, ()))
                if name in self._graph.inputs:
                    with self.untracked():
                        self._scan_input(name)
            except BaseException:
                self._scanned.discard(name)
                raise

    def _scan_input(self, name: str) -> None:
        declared, subject, guard = _find(name), self._subject, self._guard(name)
        if guard is not None and guard == self._graph.guards[name]:
            return
        answers, suspects, read = self._graph.inputs[name], declared.suspects(subject), declared.read
        asked = answers if suspects is None else {each: answers[each] for each in suspects if each in answers}
        if declared.prefetch:
            declared.prefetch(subject, asked.keys())
        differing = [each for each, was in asked.items() if digest(read(subject, each)) != was]
        if guard != self._graph.guards[name]:
            self._graph = self._graph._replace(guards={**self._graph.guards, name: guard})
            self.unsaved_work += 1 + len(asked) // _ANSWERS_IN_THE_TIME_OF_ONE
        if differing:
            answers, readers = dict(answers), dict(self._graph.readers)
            dirty = {reader for each in differing for reader in readers.pop((name, each), ())}
            for each in differing:
                del answers[each]
            self._graph = self._graph._replace(inputs={**self._graph.inputs, name: answers}, readers=readers)
            self._mark_stale(dirty - self._computed.keys())

    def _mark_stale(self, dirty: Collection[Key]) -> None:
        pending = [key for key in dirty if key not in self._stale]
        self._stale.update(dict.fromkeys(dirty))
        causes: defaultdict[Key, list[Key]] = defaultdict(list)
        while pending:
            key = pending.pop()
            for reader in self._graph.readers.get(key, ()):
                if reader not in self._stale and reader not in causes:
                    pending.append(reader)
                causes[reader].append(key)
        for key, found in causes.items():
            if (known := self._stale.get(key, ())) is not None and key not in self._computed:
                self._stale[key] = (*known, *found)

    def _guard(self, name: str) -> object:
        guard = _find(name).guard
        with self.untracked():
            return digest(guard(self._subject)) if guard else None


def without_stale(graph: Graph) -> Graph:
    """Drop the stale results once they are many. That is how those of deleted files go."""
    if len(graph.stale) <= 100 + len(graph.results) // 10:
        return graph
    return graph._replace(
        results={key: data for key, data in graph.results.items() if key not in graph.stale}, stale={}
    )


def digest(answer: object) -> object:
    """Return a short value that differs whenever `answer` does."""
    if answer is None or isinstance(answer, str | int) or answer == []:
        return answer
    data = answer if isinstance(answer, bytes) else repr(answer).encode(errors="surrogatepass")
    return hashlib.blake2b(data, digest_size=12).digest()


def _declare(function: Callable[..., Any], declared: object) -> str:
    name = f"{function.__module__}:{function.__qualname__}"
    _declared[name] = declared
    return name


def _find(name: str) -> Any:
    """Return an input or a stored query by name. One that an earlier run used may not be imported yet."""
    if name not in _declared and name.startswith("knowlint."):
        import_module(name.partition(":")[0])
    return _declared[name]
