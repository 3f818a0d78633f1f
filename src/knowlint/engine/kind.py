"""What a format declares: its kinds of file, where they are, its rules and what it generates."""

from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple

from knowlint.engine.problem import Fix, Place
from knowlint.engine.rule import Rule
from knowlint.text.values import Pointer
from knowlint.tree.view import FileEdit, Tree

if TYPE_CHECKING:
    from knowlint.engine.config import Config
    from knowlint.engine.document import Document
    from knowlint.engine.workspace import Change, Workspace

KB = 1024


class Syntax(Enum):
    MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")
    JSON = (".json",)
    JSONL = (".jsonl", ".ndjson")
    YAML = (".yaml", ".yml")
    TEXT = (".txt", ".log")
    OPAQUE = ()
    """Never read."""

    @staticmethod
    def of(path: str) -> "Syntax":
        return next((syntax for syntax in Syntax if path.lower().endswith(syntax.value)), Syntax.OPAQUE)


class Policy(Enum):
    """What may happen to a file."""

    EDITABLE = "anything"
    APPEND_ONLY = "records are added, never changed"
    SEALED = "added once, never changed"
    FROZEN = "people may change it; knowlint does not"
    GENERATED = "rewritten from its sources only"


class Gauge(NamedTuple):
    """How much of a limit is used."""

    unit: str
    """`bytes`, `lines`, `tokens`, `characters`, or the plural of a kind of record."""
    used: int
    limit: int
    place: Place | None = None
    """The first thing past the limit, if anything is."""
    subject: str = ""
    """The part of the file that is measured, if not the whole."""
    advice: str = ""


Names = Callable[["Document"], Iterable[tuple[str, Pointer]]]


class Kind(NamedTuple):
    name: str
    syntax: Syntax
    schema: str = ""
    """The name of a bundled schema: for the file, for each line of JSONL, or for the frontmatter."""
    policy: Policy = Policy.EDITABLE
    limits: Mapping[str, int] = {}
    """The engine measures `bytes`, `lines` and `tokens`. Any other is for the format to use."""
    advice: str = "shorten or split the file"
    """What to do when it is over a limit."""
    advisory: bool = False
    """Being over a limit is a warning."""
    advisory_schema: bool = False
    """Not fitting the schema is a warning."""
    measure: Callable[["Document"], Iterable[Gauge]] | None = None
    """Replaces the engine's own measuring."""
    read: Callable[["Document"], Any] | None = None
    """Builds the model that is cached with the file's facts."""
    accounts_for: Callable[["Change", "Claim"], int] | None = None
    """How many records of an append-only file a change may remove."""

    namespace: str = ""
    """What the ids in `defines` are ids of. They are unique within a group."""
    defines: Names | None = None
    renumber: Callable[["Workspace", "Claim", str, Pointer], Fix | None] | None = None
    """Gives a record with a repeated id a new one."""
    mentions: Names | None = None
    """The entities that the file refers to."""
    cites: Names | None = None
    """The strings in which a plain path is a reference."""

    records: Callable[["Document"], Iterable[tuple[Pointer, Any]]] | None = None
    """The values that the schema is for, if not all."""
    adapt_schema: Callable[[dict[str, Any], "Config"], None] | None = None
    own_schemas: tuple[str, ...] = ()
    """Paths of the user's schemas for this file."""
    loose_fields: tuple[str, ...] = ()
    """Frontmatter fields that need not be valid YAML."""
    is_transcript: bool = False
    """It records what was said, so a broken reference in it is only a warning."""
    is_procedure: bool = False
    """It says how to do a job in any project, so a path in its prose is mostly an output or a place to look."""
    has_imports: bool = False
    has_wikilinks: bool = False


class Claim(NamedTuple):
    path: str
    kind: Kind
    group: str = ""
    """The folder of the project, vault or store that the file belongs to."""


class Generation(NamedTuple):
    edits: list[FileEdit]
    obstacles: list[str]
    """Why something was not generated."""


class Format(NamedTuple):
    name: str
    kinds: tuple[Kind, ...]
    claim: Callable[[Tree, "Config"], Iterable[Claim]]
    rules: tuple[Rule, ...]
    generate: Callable[["Workspace", Collection[str] | None], Generation] | None = None
    """Regenerates what a change to the given paths affects, or everything."""
    homes: tuple[str, ...] = ()
    """The names of files and folders that hold knowledge even where git ignores them."""


class Catalog(NamedTuple):
    """Everything that the engine is to know. Where two formats claim a file, the earlier has it."""

    formats: tuple[Format, ...]
    rules: Mapping[str, Rule]
