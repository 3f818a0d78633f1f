"""Completing a reference: its path, and then a heading or the lines of a function."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from knowlint.code.definitions import DefinitionKind, read_outline
from knowlint.code.files import language_of
from knowlint.editor.answers import Completion, CompletionKind
from knowlint.editor.view import Cursor
from knowlint.editor.words import first_match
from knowlint.engine.workspace import Workspace
from knowlint.model.bindings import Spelling
from knowlint.model.document import Syntax
from knowlint.references.follow.text import Text
from knowlint.references.history.marks import context_of
from knowlint.references.reference import Form, Reference
from knowlint.references.resolve import Style
from knowlint.references.spelling import read_path, spell_link
from knowlint.references.targets import headings_of, resolver
from knowlint.text.source import nfc
from knowlint.tree.paths import folder_of, name_of

_OPENINGS = (
    (Form.WIKILINK, re.compile(r"\[\[([^][|#]*)(?:#([^][|#]*))?$")),
    (Form.LINK, re.compile(r"\]\(<([^<>#]*)(?:#([^\s<>#]*))?$")),
    (Form.LINK, re.compile(r"\]\(([^\s()#]*)(?:#([^\s()#]*))?$")),
    (Form.ANCHOR, re.compile(r"(?<![\w./%:-])(?:file://)?([\w./%-]+)(?:#([\w-]*))?$")),
)
# A call whose arguments take several lines also has a name, a bracket and lines under it.
_CALL = re.compile(r"\s*(?:(?:(?:const|let|var) )?[\w.]+ ?= ?(?:await |new )?)?[\w.]+\((?!.*\).*\{$)")


class Definition(NamedTuple):
    """A function or class, with its lines counted from 1."""

    name: str
    first: int
    last: int


def complete_link(cursor: Cursor) -> Iterable[Completion]:
    if cursor.kind.syntax is not Syntax.MARKDOWN and not (cursor.is_in_json and cursor.path in cursor.view.live.files):
        return []
    form, match = next(
        ((form, match) for form, each in _OPENINGS if (match := each.search(cursor.before))), (None,) * 2
    )
    if not form or not match:
        return []
    written, fragment = match.groups()
    if fragment is not None:
        return _fragments(cursor, form, written, fragment)
    if form is Form.WIKILINK:
        return _notes(cursor, written)
    if form is Form.LINK or (cursor.before.endswith("`" + written) and cursor.before.count("`") % 2):
        return _paths(cursor, form, written)
    if "/" in written or cursor.before.endswith("@" + written):  # A sentence may end in a folder or a person.
        return (each._replace(is_guess=True) for each in _paths(cursor, form, written))
    return []


def _paths(cursor: Cursor, form: Form, written: str) -> Iterator[Completion]:
    """Offer the next step of a path. It starts from the note's folder, or else from the root."""
    workspace, folder = cursor.view.live, folder_of(cursor.path)
    way, slash, typed = written.rpartition("/")
    places = workspace.derive(resolver).candidates(folder, unquote(way) + slash)
    places = places[:1] if written.startswith(("./", "../")) else places
    names = dict.fromkeys(name for place in places for name in _children(workspace, place))
    start, wanted = cursor.offset - len(typed), nfc(unquote(typed)).casefold()
    opening = cursor.before.removesuffix(written)[-1:]
    for name in sorted(names, key=lambda name: name.startswith(".")):
        if nfc(name).casefold().startswith(wanted):
            text = spell_link(name) if form is Form.LINK and opening != "<" else name
            text = text.replace(" ", "\\ ") if opening == "@" else text
            yield Completion(
                name, CompletionKind.FOLDER if name.endswith("/") else CompletionKind.FILE, start, text=text
            )


def _children(workspace: Workspace, folder: str) -> list[str]:
    """List the names in a folder. That of a subfolder ends in a slash."""
    paths = workspace.tree.paths
    folder = paths.spelled(folder) or folder
    files, start, names, at = paths.under(folder), len(folder) + bool(folder), [], 0
    while at < len(files):
        name, slash, _ = files[at][start:].partition("/")
        names.append(name + slash)
        at += len(paths.under(files[at][:start] + name)) if slash else 1
    return names


def _notes(cursor: Cursor, typed: str) -> Iterator[Completion]:
    """Offer the notes of the same vault, each by the shortest name that leads to it."""
    workspace, start = cursor.view.live, cursor.offset - len(typed)
    if not cursor.kind.has_wikilinks:
        return
    vault, closing = workspace.files[cursor.path].group, "" if "]]" in cursor.after.partition("[[")[0] else "]]"
    link, style = Reference(Form.WIKILINK, "", 0, 0, 0), Style(components=1, drops_extension=True)
    for path in workspace.tree.paths.under(vault):
        if path.endswith(".md") and path != cursor.path and first_match(typed, [name_of(path)]):
            name = nfc(workspace.derive(resolver).respell(cursor.path, link, style, path))
            yield Completion(name, CompletionKind.FILE, start, folder_of(path), name + closing)


def _fragments(cursor: Cursor, form: Form, written: str, typed: str) -> Iterator[Completion]:
    """Offer what may follow `#`: the headings of a note, or the lines of the functions in code."""
    workspace, path, start = cursor.view.live, read_path(written), cursor.offset - len(typed)
    target = workspace.derive(resolver).resolve(cursor.path, Reference(form, path or "", 0, 0, 0))
    if path is None or not target.found:
        return
    if (headings := headings_of(workspace, target.path)) is not None:
        for title, slug, _ in headings:
            if matched := first_match(typed, [slug, title]):
                yield Completion(
                    title if form is Form.WIKILINK else slug, CompletionKind.HEADING, start, title, matched=matched
                )
        return
    context = context_of(cursor.text, start - len(written) - 1, cursor.offset)
    for name, first, last in definitions(workspace.document(target.path).text, target.path):
        lines = f"L{first}" if first == last else f"L{first}-L{last}"
        if matched := first_match(typed, [name, lines]):
            anchor = Spelling(context, path, first, last), target.path
            offer = Completion(name, CompletionKind.FUNCTION, start, f"#{lines}", lines, matched, lines=anchor)
            yield offer._replace(is_guess=bool(re.match(r"L\d", typed)))  # Lines typed by hand are meant.


def definitions(source: str, path: str = "") -> Iterable[Definition]:
    """Find the functions and classes of a source file, with a parser if its language has one."""
    return _parsed(source, path) if language_of(path) else _by_layout(source)


@lru_cache(1)  # The editor asks again at each key.
def _parsed(source: str, path: str) -> list[Definition]:
    outline = read_outline(path, source.encode())
    definitions, is_go = outline.definitions if outline else (), language_of(path) == "go"
    # A Go method is written apart from its type.
    return [
        Definition((each.qualified_name if is_go else each.name) + each.mark, each.line, each.last_line)
        for each in definitions
        if each.kind in (DefinitionKind.FUNCTION, DefinitionKind.TYPE)
    ]


def _by_layout(source: str) -> Iterator[Definition]:
    """Tell definitions by their keywords and indentation."""
    text = Text(source)
    for index, line in enumerate(text.lines):
        may_be = text.is_definition(index) or line.endswith("=> {")
        if may_be and text.opens(index) and not _CALL.match(line) and (name := text.name(index)):
            yield Definition(name.split()[-1], index + 1, text.block_end(index) + 1)
