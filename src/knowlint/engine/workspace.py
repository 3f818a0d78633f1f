"""The workspace: a tree seen as knowledge, which is what every rule and query is asked about."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, wraps
from typing import Concatenate, Generic, NamedTuple, ParamSpec, Protocol, TypeVar

from knowlint.engine.cache import Cache
from knowlint.engine.discovery import FileSettings, discover
from knowlint.engine.history import Branch, History
from knowlint.engine.queries import Engine, Graph, Input, Key, Stored, query
from knowlint.engine.tracked_tree import TrackedTree
from knowlint.model.bindings import BindingRecord
from knowlint.model.config import Config
from knowlint.model.document import PLAIN_KINDS, Claim, Document, Kind, Policy, Syntax, plain_kind
from knowlint.model.facts import Facts, gather
from knowlint.model.problem import Fix
from knowlint.model.rule import Rule, Trait
from knowlint.text.values import Pointer
from knowlint.tree.attributes import GeneratedFiles
from knowlint.tree.view import (
    FileEdit,
    Overlay,
    OversizedError,
    Tree,
    UnreadableError,
    differing_paths,
    why_not_content,
)

T = TypeVar("T")
P = ParamSpec("P")
_KindAndGroup = tuple[str | None, str | None]
_Entry = tuple[str, tuple[int, str]]
"""A discovered path, with the index of its kind and its group."""


class Base(NamedTuple):
    """An earlier tree, and how the workspace's own differs from it."""

    tree: Tree
    changed: frozenset[str]
    """Every path that was added, removed or modified."""
    renames: Mapping[str, str] = {}
    """From old path to new."""
    accepted: frozenset[str] = frozenset()
    """In a merge, the changes that are taken whole from the other side, where they have been judged already."""
    commit: str = ""


class Generation(NamedTuple):
    """The edits that bring generated files up to date."""

    edits: list[FileEdit]
    obstacles: list[str]
    """Why something was not generated."""
    warnings: Sequence[str] = ()
    """What to know about something that was."""
    upgrades: frozenset[str] = frozenset()
    """The paths of the edits that only change what an earlier release rightly made of the same sources."""

    @property
    def overdue(self) -> list[FileEdit]:
        """The edits of the files that are out of date."""
        return [edit for edit in self.edits if edit.path not in self.upgrades]


Generate = Callable[["Workspace", Collection[str] | None], Generation]
"""Regenerates what a change to the given paths affects, or everything."""
Renumber = Callable[["Workspace", Claim, str, Pointer], Fix | None]
"""Gives a new id to the record at a pointer, whose id is repeated."""
AllowedRemovals = Callable[["Change", Claim], int]
"""Says how many records of an append-only file a change may remove."""


class CheckedFormat(Protocol):
    """What the engine needs of a format. `formats/format.py` has the whole."""

    @property
    def name(self) -> str: ...
    @property
    def kinds(self) -> tuple[Kind, ...]: ...
    @property
    def claim(self) -> Callable[[Tree, Config], Iterable[Claim]]: ...
    @property
    def homes(self) -> tuple[str, ...]: ...
    @property
    def rules(self) -> Callable[[], Iterable[Rule]]: ...
    @property
    def generate(self) -> Generate | None: ...
    @property
    def renumber(self) -> Renumber | None: ...
    @property
    def allowed_removals(self) -> AllowedRemovals | None: ...


class Catalog:
    """The formats and rules that the engine works with. Where two formats claim a file, the earlier has it."""

    def __init__(
        self, formats: Sequence[CheckedFormat], shared_rules: Callable[[], Iterable[Rule]], *shared_generators: Generate
    ) -> None:
        self.formats, self._shared_rules = formats, shared_rules
        self.generators = [*(each.generate for each in formats if each.generate), *shared_generators]
        self.kinds = [*(kind for each in formats for kind in each.kinds), *PLAIN_KINDS.values()]
        """A kind is stored as its index here."""

    @cached_property
    def rules(self) -> dict[str, Rule]:
        """By name. They are imported on first use, which a run with nothing new to check is spared."""
        rules = [*self._shared_rules(), *(rule for each in self.formats for rule in each.rules())]
        return {rule.name: rule for rule in rules}

    def rules_with(self, trait: Trait) -> list[str]:
        return [name for name, rule in self.rules.items() if trait in rule.traits]

    def kind_named(self, name: str) -> Kind:
        return next(kind for kind in self.kinds if kind.name == name)

    def format_of(self, kind: Kind) -> CheckedFormat | None:
        return next((each for each in self.formats if any(own.name == kind.name for own in each.kinds)), None)


class Setup(NamedTuple):
    """What stays the same from one tree to the next."""

    config: Config
    catalog: Catalog
    cache: Cache
    named: tuple[str, ...] = ()
    """Files to check whether or not they are knowledge."""
    skipped: frozenset[str] = frozenset()
    """Rules that are off for this run."""
    history: History | None = None
    bindings: BindingRecord | None = None
    branch: Branch | None = None
    run_in_parallel: Callable[["Workspace", list[Key]], None] | None = None
    """May bring some of these stored queries up to date on other cores."""

    @property
    def fingerprint(self) -> str:
        """Covers what every query depends on. A graph is reused only under the same one."""
        formats, history = [each.name for each in self.catalog.formats], self.history and self.history.completeness
        return repr((self.config.fingerprint, self.config.problems, formats, sorted(self.skipped), history))


class Workspace:
    """A tree with its knowledge files, the commits that it comes from, and the trees that it is compared with."""

    def __init__(
        self,
        tree: Tree,
        setup: Setup,
        bases: Iterable[Base] = (),
        parents: Iterable[Base] | None = None,
        earlier: Callable[[], Graph] = Graph,
    ) -> None:
        """`earlier` gives the graph of a similar workspace with the same fingerprint, whose results are reused."""
        self.untracked_tree: Tree = tree.untracked if isinstance(tree, TrackedTree) else tree
        self.setup, self.config = setup, setup.config
        self.bases = tuple(bases)
        """The trees against which a change is judged. No stored query may read them."""
        self.untracked_parents = tuple(base for base in self.bases if base.commit) if parents is None else (*parents,)
        self.differing_paths: Collection[str] | None = None
        """The only files that may not be as they are in the earlier graph, if that is known."""
        self.at_bases: list[Workspace] = []
        """The workspace of each base, once it is needed. An edit changes none, so they can be handed on."""
        self.engine = Engine(self, earlier)
        self.tree = TrackedTree(self)
        self.files: Mapping[str, Claim] = _Files(self)
        """The knowledge files by path, in order."""
        self._document = lru_cache(maxsize=32)(self._read_document)

    @property
    def parents(self) -> tuple[Base, ...]:
        """The commits that the files come from: HEAD, and any that is being merged or picked.

        A query that reads this runs again after every commit. `engine/parents.py` has narrower questions.
        """
        _PARENTS.track(self, None)
        return self.untracked_parents

    @cached_property
    def changes(self) -> list["Change"]:
        """The change from each base to the tree."""
        self.at_bases = self.at_bases or [self.at(base) for base in self.bases]
        return [Change(old, self, base) for old, base in zip(self.at_bases, self.bases, strict=True)]

    def at(self, base: Base) -> "Workspace":
        """Return the workspace of an earlier tree, under the same configuration."""
        parents = [Base(base.tree, frozenset(), commit=base.commit)] if base.commit else []
        return self._continued(Workspace(base.tree, self.setup, (), parents, self.engine.graph))

    def edited(self, edits: Collection[FileEdit]) -> "Workspace":
        """Return the workspace as it would be after `edits`."""
        if not edits:
            return self
        files = {edit.path: edit.after for edit in edits}
        bases, parents = (
            [base._replace(changed=base.changed.union(files)) for base in each] for each in (self.bases, self.parents)
        )
        edited = Workspace(Overlay(self.untracked_tree, files), self.setup, bases, parents, self.engine.start_for_next)
        return self._continued(edited) if self.engine.has_started else edited

    def with_setup(self, setup: Setup) -> "Workspace":
        """Return the same trees under other settings."""
        earlier = self.engine.start_for_next if setup.fingerprint == self.setup.fingerprint else Graph
        return Workspace(self.untracked_tree, setup, self.bases, self.parents, earlier)

    def of_kind(self, *kinds: Kind, group: str | None = None) -> list[Claim]:
        """List the files of these kinds, in one group or in all."""
        return [self._claims[path] for kind in kinds for path, _ in _OF_KIND(self, (kind.name, group))]

    def in_group(self, group: str) -> list[Claim]:
        return [self._claims[path] for path, _ in _OF_KIND(self, (None, group))]

    def kind(self, path: str) -> Kind:
        claim = self.files.get(path)
        return claim.kind if claim else plain_kind(path)

    def configured(self, claim: Claim) -> Claim:
        """Return a claim with the configuration's limits, for a file that is yet to be created."""
        return self._claims.settings.applied(claim)

    def policy(self, path: str) -> Policy:
        policy = self.kind(path).policy
        return Policy.FROZEN if policy is Policy.EDITABLE and path in _generated_files(self) else policy

    def document(self, path: str) -> Document:
        """Return a file's content, parsed on demand. A file that is absent or unreadable is an empty document."""
        if self.kind(path).syntax is not Syntax.OPAQUE:
            self.tree.version(path)
        return self._document(path)

    def forget_documents(self) -> None:
        """Free the parsed files now. The workspace itself is freed only by the garbage collector."""
        self._document.cache_clear()

    def facts(self, path: str) -> Facts:
        return _facts(self, path)

    def derive(self, compute: Callable[..., T], *arguments: object) -> T:
        """Return `compute(workspace, *arguments)`, worked out once within the running query.

        This is for helper objects that read the workspace lazily. A plain value is better shared as a `query`.
        """
        key, scratch = (compute, *arguments), self.engine.scratch
        if key not in scratch:
            scratch[key] = compute(self, *arguments)
        value: T = scratch[key]
        return value

    def is_on(self, rule: str) -> bool:
        return self.config.section("rules").get(rule) != "off" and rule not in self.setup.skipped

    @cached_property
    def reads_history(self) -> bool:
        """False if the rules that follow anchors are off. No rule then looks at any commit but the parents."""
        return any(map(self.is_on, self.setup.catalog.rules_with(Trait.FOLLOWS_ANCHORS)))

    @cached_property
    def discovered(self) -> dict[str, tuple[int, str]]:
        """The index of each knowledge file's kind, and its group. Reading this is not tracked."""
        with self.engine.untracked():
            return _discover(self)

    @cached_property
    def _claims(self) -> "_Claims":
        return _Claims(self)

    @cached_property
    def _by_kind(self) -> dict[_KindAndGroup, list[_Entry]]:
        """The discovered files by the name of their kind and their group, either of which may be None for any."""
        found: dict[_KindAndGroup, list[_Entry]] = defaultdict(list)
        kinds = self.setup.catalog.kinds
        for entry in self.discovered.items():
            name, group = kinds[entry[1][0]].name, entry[1][1]
            for key in ((name, group), (name, None), (None, group)):
                found[key].append(entry)
        return found

    def _continued(self, other: "Workspace") -> "Workspace":
        """Tell a workspace that starts from this one's graph in which files it can differ."""
        other.differing_paths = differing_paths(other.untracked_tree, self.untracked_tree)
        return other

    def _read_document(self, path: str) -> Document:
        kind = self.kind(path)
        return Document(path, b"" if kind.syntax is Syntax.OPAQUE else self.tree.get(path) or b"", kind, self.config)


class Change(NamedTuple):
    """A step from a base to the tree, with the workspace on each side."""

    old: Workspace
    new: Workspace
    base: Base

    def old_files(self) -> list[Claim]:
        """List the knowledge files that were modified, renamed or removed, as they were."""
        return self._changed_in(self.old)

    def new_files(self) -> list[Claim]:
        """List the knowledge files that were modified, renamed or added, as they are."""
        return self._changed_in(self.new)

    def new_path(self, path: str) -> str:
        return self.base.renames.get(path, path)

    def _changed_in(self, workspace: Workspace) -> list[Claim]:
        paths = sorted(path for path in self.base.changed - self.base.accepted if path in workspace.tree.paths)
        return [workspace.files[path] for path in paths if path in workspace.files]


class ByContent(Generic[T]):
    """A query that depends on one document alone. Its result is cached under the id of that content."""

    def __init__(self, compute: Callable[[Document], T]) -> None:
        self._compute, self._name = compute, f"{compute.__module__}:{compute.__qualname__}"

    def __call__(self, workspace: Workspace, path: str) -> T:
        """Return the result for a file of the tree. One that is absent or unreadable counts as empty."""
        result: T = workspace.engine.memoized(self._run, (path,))
        return result

    def in_version(self, workspace: Workspace, document: Document, file_id: str) -> T:
        """Return the result for a version of a file from history."""
        return _cached(workspace, self._name, document.path, document.kind, file_id, lambda: self._compute(document))

    def _run(self, workspace: Workspace, path: str) -> T:
        with suppress(UnreadableError):
            if workspace.kind(path).syntax is not Syntax.OPAQUE and workspace.tree.version(path):
                return _by_content(workspace, self._name, path, self._compute)
        return self._compute(Document(path, b"", workspace.kind(path), workspace.config))


def by_commit(compute: Callable[Concatenate[Workspace, str, P], T]) -> Callable[Concatenate[Workspace, str, P], T]:
    """Declare a query that depends only on history up to the commit that is its first argument, and is cached."""

    @wraps(compute)
    def run(workspace: Workspace, commit: str, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        name, version = _commit_key(workspace, compute, commit, arguments)
        return workspace.setup.cache.remember(name, version, lambda: compute(workspace, commit, *arguments, **keywords))

    return run


def known_by_commit(workspace: Workspace, compute: Callable[..., T], commit: str, *arguments: object) -> T | None:
    """Return the result of a `by_commit` query if it is cached."""
    boxed: tuple[T] | None = workspace.setup.cache.get(*_commit_key(workspace, compute, commit, arguments))
    return boxed[0] if boxed else None


def _commit_key(workspace: Workspace, compute: Callable[..., object], commit: str, rest: object) -> tuple[str, str]:
    history = workspace.setup.history
    version = f"{commit} {workspace.config.fingerprint} {history and history.completeness}"
    return f"{compute.__module__}:{compute.__qualname__} {rest!r}", version


def _cached(workspace: Workspace, name: str, path: str, kind: Kind, file_id: str, compute: Callable[[], T]) -> T:
    version = f"{file_id} {kind.name} {workspace.config.fingerprint}"
    return workspace.setup.cache.remember(f"{name} {path}", version, compute)


def _by_content(workspace: Workspace, name: str, path: str, compute: Callable[[Document], T]) -> T:
    def run() -> T:
        data = workspace.tree.read(path)
        if reason := why_not_content(data):
            raise UnreadableError(reason)
        # The file may have changed on disk since it was first read, and the result must fit the id that it is under.
        document = workspace.document(path)
        return compute(document if document.bytes == data else Document(path, data, document.kind, workspace.config))

    return _cached(workspace, name, path, workspace.kind(path), workspace.tree.key(path), run)


@query
def _facts(workspace: Workspace, path: str) -> Facts:
    if workspace.kind(path).syntax is Syntax.OPAQUE:
        return Facts()
    catalog = workspace.setup.catalog
    name = f"facts {' '.join(each.name for each in catalog.formats)}"
    try:
        return _by_content(workspace, name, path, lambda document: gather(document, catalog.rules.values()))
    except OversizedError as error:
        return Facts(size=error.size)
    except UnreadableError as error:
        return Facts(unreadable=str(error))


@query
def _generated_files(workspace: Workspace) -> GeneratedFiles:
    return GeneratedFiles(workspace.tree)


@Stored
def _discover(workspace: Workspace) -> dict[str, tuple[int, str]]:
    if not workspace.config.is_readable:
        return {}
    catalog = workspace.setup.catalog
    numbers = {id(kind): number for number, kind in enumerate(catalog.kinds)}
    claims = discover(
        workspace.tree, workspace.config, [each.claim for each in catalog.formats], _NAMED(workspace, None)
    )
    return {claim.path: (numbers[id(claim.kind)], claim.group) for claim in claims}


def _named_files(workspace: Workspace, _: None) -> tuple[str, ...]:
    return workspace.setup.named


def _parent_commits(workspace: Workspace, _: None) -> object:
    return [(base.commit, sorted(base.changed), sorted(base.renames.items())) for base in workspace.untracked_parents]


def _claim_of(workspace: Workspace, path: str | None) -> object:
    """None asks about all files."""
    return workspace.discovered if path is None else workspace.discovered.get(path)


def _files_of_kind(workspace: Workspace, key: _KindAndGroup) -> list[_Entry]:
    return workspace._by_kind.get(key, [])


def _all_discovered(workspace: Workspace) -> bytes:
    return workspace.engine.serialized(_discover.key())


_NAMED = Input(_named_files)
_PARENTS = Input(_parent_commits)
# Each of these is a part of what discovery found, so that adding a file does not make every query run again.
_CLAIM = Input(_claim_of, guard=_all_discovered)
_OF_KIND = Input(_files_of_kind, guard=_all_discovered)


class _Claims(dict[str, Claim]):
    """Builds the claim of each discovered file on first use."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self.settings = workspace, FileSettings(workspace.config)

    def __missing__(self, path: str) -> Claim:
        number, group = self._workspace.discovered[path]
        self[path] = self.settings.applied(Claim(path, self._workspace.setup.catalog.kinds[number], group))
        return self[path]


class _Files(Mapping[str, Claim]):
    """The knowledge files, with each look-up tracked."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __contains__(self, path: object) -> bool:
        _CLAIM.track(self._workspace, str(path))
        return path in self._workspace.discovered

    def __getitem__(self, path: str) -> Claim:
        _CLAIM.track(self._workspace, path)
        return self._workspace._claims[path]

    def __iter__(self) -> Iterator[str]:
        _CLAIM.track(self._workspace, None)
        return iter(self._workspace.discovered)

    def __len__(self) -> int:
        _CLAIM.track(self._workspace, None)
        return len(self._workspace.discovered)
