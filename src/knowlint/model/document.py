"""Kinds of knowledge file, as formats declare them, and the document that holds the content of one file."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from knowlint.model.config import Config
from knowlint.model.problem import Place
from knowlint.text.conflicts import conflict_markers
from knowlint.text.encoding import decode, salvage
from knowlint.text.json_file import JsonFile
from knowlint.text.jsonl_file import JsonlFile
from knowlint.text.parsed import Extent, Parsed
from knowlint.text.source import Splice, splice
from knowlint.text.values import Pointer, needs_normalizing, normalized
from knowlint.tree.view import FileEdit

if TYPE_CHECKING:
    from knowlint.text.markdown import Markdown

KB = 1024


class Syntax(Enum):
    """How a file is parsed. Each value lists the extensions that imply it."""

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
    """A type of knowledge file, such as a skill or an event log. The shared rules work from what it declares."""

    name: str
    syntax: Syntax
    schema: str = ""
    """The name of a bundled schema: for the file, for each line of JSONL, or for the frontmatter."""
    policy: Policy = Policy.EDITABLE
    limits: Mapping[str, int] = {}
    """The engine measures `bytes`, `characters`, `lines` and `tokens`, unless 0. Any other is for the format to use."""
    advice: str = "shorten or split the file"
    """What to do when it is over a limit."""
    advisory: bool = False
    """Being over a limit that the user has not set is a warning."""
    advisory_schema: bool = False
    """Not fitting the schema is a warning."""
    measure: Callable[["Document"], Iterable[Gauge]] | None = None
    """Replaces the engine's own measuring."""
    read: Callable[["Document"], Any] | None = None
    """Builds the model that is cached with the file's facts."""

    namespace: str = ""
    """What the ids in `defines` are ids of. They are unique within a group."""
    defines: Names | None = None
    former_ids: Callable[["Document"], Iterable[str]] | None = None
    """The ids of the entities that were merged or removed, and that a log may still have."""
    mentions: Names | None = None
    """The entities that the file refers to."""
    cites: Names | None = None
    """The strings in which a plain path is a reference."""
    holds: tuple[str, ...] = ("note",)
    """The kinds of knowledge that it can hold, as a role is granted them."""

    records: Callable[["Document"], Iterable[tuple[Pointer, Any]]] | None = None
    """The values that the schema is for, if not all."""
    adapt_schema: Callable[[dict[str, Any], Config], None] | None = None
    own_limits: frozenset[str] = frozenset()
    """Those of `limits` that the configuration sets."""
    own_schemas: tuple[str, ...] = ()
    """Paths of the user's schemas for this file."""
    is_forgiving: bool = False
    """Its frontmatter is read as agents' clients read it, and its format reports what they cannot parse."""
    is_transcript: bool = False
    """It records what was said, so a broken reference in it is only a warning."""
    is_procedure: bool = False
    """It says how to do a job in any project, so a path in its prose is mostly an output or a place to look."""
    is_always_loaded: bool = False
    """An agent reads it at the start of every conversation, so its findings are listed first."""
    has_imports: bool = False
    has_wikilinks: bool = False


class Claim(NamedTuple):
    """A file that a format has recognized as its own."""

    path: str
    kind: Kind
    group: str = ""
    """The folder of the project, vault or store that the file belongs to."""


class Document:
    """The content of one file, decoded at once and parsed on demand. Bad content gives faults, never an exception."""

    def __init__(self, path: str, data: bytes, kind: Kind, config: Config) -> None:
        self.path, self.bytes, self.kind, self.config = path, data, kind, config
        self.source, self.encoding_fault = decode(data)
        if self.encoding_fault:
            self.source = salvage(data)
        # Salvaged text is only shown and searched for secrets. Checking it would report each bad byte as damage.
        self.text = "" if self.encoding_fault else self.source.text

    @cached_property
    def markdown(self) -> "Markdown":
        """The structure of the text as Markdown."""
        from knowlint.text.markdown import Markdown

        return Markdown(self.text)

    @cached_property
    def conflicts(self) -> list[Extent]:
        """Where the markers of a merge conflict are. Those in fenced code are examples, and left out."""
        markers = conflict_markers(self.text)
        if markers and self.kind.syntax is Syntax.MARKDOWN:
            return [marker for marker in markers if not self.markdown.fenced.around(marker[0])]
        return markers

    @cached_property
    def parsed(self) -> Parsed:
        """The data of the file, or of its frontmatter, with positions and faults."""
        syntax = self.kind.syntax
        if self.encoding_fault:
            return Parsed()
        if syntax is Syntax.JSONL:
            return JsonlFile(self._without_markers())
        if syntax is Syntax.JSON:
            return Parsed() if self.conflicts else JsonFile(self.text)
        if syntax is Syntax.YAML and not self.conflicts:
            from knowlint.text.yaml_file import YamlFile

            return YamlFile(self.text)
        if syntax is Syntax.MARKDOWN and (self.kind.schema or self.kind.own_schemas):
            from knowlint.text.frontmatter_block import Frontmatter

            fields = Frontmatter(self.text, is_forgiving=self.kind.is_forgiving)
            return Parsed() if fields.faults and self.conflicts else fields
        return Parsed()

    @cached_property
    def value(self) -> Any:
        """The data with its strings in NFC. For reading only: an edit starts from the text."""
        return normalized(self.parsed.value) if needs_normalizing(self.text) else self.parsed.value

    @property
    def is_readable(self) -> bool:
        """Whether all of the file parses. Only such a file is ever edited."""
        return not (self.encoding_fault or self.conflicts or self.parsed.faults)

    @property
    def is_sound(self) -> bool:
        """Whether the file is readable, and every parser would read it the same way."""
        parsed = self.parsed
        misshapen = isinstance(parsed, JsonlFile) and (parsed.glued or parsed.spread)
        return self.is_readable and not parsed.repeated_keys and not misshapen

    def records(self) -> Iterable[tuple[Pointer, Any]]:
        """List each record of a JSONL file, or the one value of any other."""
        if not self.parsed.has_value:
            return []
        if self.kind.syntax is Syntax.JSONL:
            return [((index,), record) for index, record in enumerate(self.value)]
        return [((), self.value)]

    def subjects(self) -> Iterable[tuple[Pointer, Any]]:
        """List the records that the kind's schema is for."""
        return self.kind.records(self) if self.kind.records else self.records()

    def aligned(self, splices: Iterable[Splice]) -> list[Splice]:
        """Add the edits that keep tables aligned. Give it all of a file's edits at once."""
        if self.kind.syntax is not Syntax.MARKDOWN or self.kind.policy is not Policy.EDITABLE:
            return list(splices)
        from knowlint.text.tables import keep_aligned

        return keep_aligned(self.text, splices)

    def edited(self, splices: Iterable[Splice]) -> FileEdit:
        """Return the edit of the file that applies these splices."""
        return FileEdit(self.path, self.bytes, self.source.spliced(self.aligned(splices)))

    def at(self, *pointer: str | int) -> Place:
        """Locate a value. An object or list under a name is shown by that name, which is shorter to read."""
        member = self.parsed.locate(pointer)
        is_scalar = self.text[member.value[0] : member.value[0] + 1] not in "[{" and "\n" not in self._text(
            member.value
        )
        return Place(self.path, *(member.value if is_scalar and member.value[0] < member.value[1] else member.key))

    def at_name(self, *pointer: str | int) -> Place:
        """Locate the name under which a value is."""
        return Place(self.path, *self.parsed.locate(pointer).key)

    def at_line(self, number: int) -> Place:
        return Place(self.path, *self.source.line_range(number))

    def _text(self, extent: Extent) -> str:
        return self.text[extent[0] : extent[1]]

    def _without_markers(self) -> str:
        return splice(self.text, (Splice(start, end, " " * (end - start)) for start, end in self.conflicts))


PLAIN_KINDS = {syntax: Kind(syntax.name.lower(), syntax) for syntax in Syntax}


def plain_kind(path: str) -> Kind:
    """Return the kind of a file that no format claims."""
    syntax = Syntax.of(path)
    return PLAIN_KINDS[Syntax.TEXT if syntax is Syntax.OPAQUE else syntax]
