"""The lines of facts.md and contextual_rules.md. Whatever else those files hold is never touched."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from knowlint.formats.assistant.files import CONTEXTUAL_RULES, FACTS
from knowlint.formats.assistant.home import AssistantFolder
from knowlint.formats.assistant.results import Note, NoteChange, NoteKind
from knowlint.formats.assistant.topics import section_for
from knowlint.formats.assistant.wording import DeclinedError, Words, joined, language_of, same
from knowlint.model.document import Document
from knowlint.text.headings import Heading, headings
from knowlint.text.secrets import mask
from knowlint.text.source import Splice, clip, fold, line_around, nfc
from knowlint.text.suggest import closest
from knowlint.tree.view import FileEdit, chain

_KINDS = {"fact": FACTS, "rule": CONTEXTUAL_RULES}
_TITLES = {"fact": Words("Facts", "사실"), "rule": Words("Contextual rules", "상황별 규칙")}
_DEFAULT_SECTION = Words("General", "일반")
_ITEM = re.compile(r"^[-*+][ \t]+(?!<!--)(\S.*?)(?=[ \t]*(?:<!--|$))", re.MULTILINE)
_CONTINUATION = re.compile(r".*\n[ \t]+(?![-*+] |<!--)\S")
_INDENTED = re.compile(r".*\n[ \t]+(?!<!--)\S")


class Line(NamedTuple):
    section: str
    text: str
    start: int
    end: int


def read_lines(home: AssistantFolder, kind: NoteKind) -> list[Line]:
    return list(_lines(home.intact(home.path(_KINDS[kind]))))


def store(
    home: AssistantFolder, notes: Iterable[Note], *, replace: bool = False
) -> tuple[list[FileEdit], list[NoteChange]]:
    """Add each note, or put it in place of the line that it names. With `replace`, its key names that line."""
    edits: list[FileEdit] = []
    changes: list[NoteChange] = []
    for note in notes:
        current = home.edited(edits)
        document = current.intact(home.path(_KINDS[note.kind]))
        splice, change = _place(document, note, {each.new for each in changes}, replace=replace)
        changes.append(change)
        if change.old != change.new:
            edit = current.edit(document, [splice])
            _confirm_readable(current.edited([edit]), edit.path, change)
            edits = chain(edits, [edit])
    return edits, changes


def delete(home: AssistantFolder, kind: NoteKind, text: str, section: str) -> tuple[FileEdit, NoteChange]:
    """Delete the one line whose whole text, key or value is `text`."""
    document, wanted = home.intact(home.path(_KINDS[kind])), _normalized(" ".join(nfc(text).split()))
    lines = _under(section, _lines(document))
    found = [line for line in lines if _normalized(line.text) == wanted] or [
        line for line in lines if _key(line.text) and wanted.rstrip(":") in (_key(line.text), _value(line.text))
    ]
    if not found:
        near = closest(text, (line.text for line in lines))
        raise DeclinedError(
            f"No line says {clip(text, 80)}, so nothing was deleted." + (f" Did you mean {near}?" if near else ""),
            f"그런 내용이 없어 삭제하지 않았어요: {clip(text, 80)}." + (f" 혹시 이것인가요? {near}" if near else ""),
        )
    if len({(line.section, line.text) for line in found}) > 1:
        raise _several(found, Words("Give the whole line, or its section.", "줄 전체나 섹션을 적어 주세요."))
    line = found[-1]
    if _INDENTED.match(document.text, line.end):
        raise _has_more_lines(line)
    start, end = line_around(document.text, line.start)
    # A comment after the text stays.
    rest = document.text[line.end : end].lstrip()
    splice = Splice(start, end - len(rest) if rest else min(end + 1, len(document.text)), "")
    return home.edit(document, [splice]), NoteChange(kind, line.section, line.text, None)


def _place(document: Document, note: Note, fresh: set[str | None], *, replace: bool) -> tuple[Splice, NoteChange]:
    text, section = _tidy(note.text).removeprefix("- "), _tidy(note.section).strip("# ")
    if not text:
        raise DeclinedError("There is nothing to store.", "저장할 내용이 없어요.")
    old = _superseded(document, text, section, note.replaces, fresh)
    if old := old or (_with_same_key(document, text, section) if replace else None):
        return Splice(old.start, old.end, text), NoteChange(note.kind, old.section, old.text, text)
    if not section and note.kind == "fact":
        section = _fitting_section(document, text)
    wanted = [section] if section else list(_DEFAULT_SECTION)
    for heading in _sections(document):
        if fold(heading.title) in map(fold, wanted):
            return _added_under(document, heading, text), NoteChange(note.kind, heading.title, None, text)
    language = language_of(text)
    section, end = section or _DEFAULT_SECTION.said_in(language), len(document.text)
    opening = "\n" * (2 - document.text[-2:].count("\n") if document.text.endswith("\n") else 2)
    if not document.text:
        opening = f"# {_TITLES[note.kind].said_in(language)}\n\n"
    return Splice(end, end, f"{opening}## {section}\n\n- {text}\n"), NoteChange(note.kind, section, None, text)


def _superseded(document: Document, text: str, section: str, named: str | None, fresh: set[str | None]) -> Line | None:
    """The line that says the same, else the one named. A key is not enough: one can have two allergies."""
    # Replacing the first line of a wrapped item would leave the rest of it behind.
    lines = [line for line in _lines(document) if not _CONTINUATION.match(document.text, line.end)]
    nearby = _under(section, lines)
    # How to behave, and what a key means, depend on the section. Only a plain fact is the same wherever it stands.
    comparable = lines if document.kind is FACTS and not _key(text) else nearby
    if repeated := [line for line in comparable if _normalized(line.text) == _normalized(text)]:
        return repeated[0]
    for pool in (nearby, lines):
        found = [
            line for line in pool if named and _normalized(line.text) == _normalized(named) and line.text not in fresh
        ]
        if len(found) == 1:
            return found[0]
    return None


def _with_same_key(document: Document, text: str, section: str) -> Line | None:
    if not (key := _key(text)):
        raise DeclinedError(
            "To replace a line, write it as `key: value`. Otherwise delete the old line and add the new one.",
            "바꾸려면 `키: 값` 형식으로 적어 주세요. 아니면 이전 줄을 삭제하고 새로 추가해 주세요.",
        )
    found = [line for line in _under(section, _lines(document)) if _key(line.text) == key]
    if len(found) > 1:
        raise _several(
            found, Words("Delete the one that changed, then add this.", "바뀐 줄을 삭제한 뒤 추가해 주세요.")
        )
    if found and _CONTINUATION.match(document.text, found[0].end):
        raise _has_more_lines(found[0])
    return found[0] if found else None


def _fitting_section(document: Document, text: str) -> str:
    """The section of a fact that is given none: the only one with its key, else one about its topic."""
    key = _key(text)
    keyed = {line.section for line in _lines(document) if key and _key(line.text) == key}
    if len(keyed) == 1:
        return keyed.pop()
    return section_for(key, text, [heading.title for heading in _sections(document)])


def _under(section: str, lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if not section or fold(line.section) == fold(section)]


def _several(lines: list[Line], advice: Words) -> DeclinedError:
    reason = Words("Several lines fit, so nothing was changed.", "해당하는 줄이 여러 개라 바꾸지 않았어요.")
    listed = [same(f"- {line.section} / {line.text}" if line.section else f"- {line.text}") for line in lines[:10]]
    return DeclinedError(*joined([joined([reason, advice], " "), *listed]))


def _has_more_lines(line: Line) -> DeclinedError:
    return DeclinedError(
        f"More lines belong to {line.text}, so nothing was changed. Please edit the file.",
        f"아래에 딸린 줄이 있어 바꾸지 않았어요. 파일에서 직접 고쳐 주세요: {line.text}",
    )


def _added_under(document: Document, heading: Heading, text: str) -> Splice:
    end = next((start for start, _ in document.markdown.headings if start > heading.start), len(document.text))
    _, at = line_around(document.text, len(document.text[:end].rstrip()))
    follows_item = _ITEM.match(document.text, line_around(document.text, at)[0])
    return Splice(at, at, ("\n" if follows_item else "\n\n") + f"- {text}" + "\n" * (at == len(document.text)))


def _confirm_readable(home: AssistantFolder, path: str, change: NoteChange) -> None:
    if not any(line.text == change.new for line in _lines(home.document(path))):
        raise DeclinedError(
            f"The line would end up inside a comment or code block of {path}, so nothing was stored.",
            f"{path} 파일의 주석이나 코드 블록 안에 들어가게 되어 저장하지 않았어요.",
        )


def _lines(document: Document) -> Iterator[Line]:
    markdown, sections = document.markdown, _sections(document)
    for item in _ITEM.finditer(document.text, markdown.body):
        if not markdown.in_code(item.start()) and not markdown.comments.around(item.start()):
            section = next((each.title for each in reversed(sections) if each.start < item.start()), "")
            yield Line(section, nfc(item[1]), *item.span(1))


def _sections(document: Document) -> list[Heading]:
    found = headings(document.markdown)[: len(document.markdown.headings)]
    return [heading for heading in found if not document.text.startswith("# ", heading.start)]


def _tidy(text: str) -> str:
    return " ".join(nfc(mask(text)).split()).replace("<!--", "&lt;!--")


def _normalized(text: str) -> str:
    return fold(text.strip().removeprefix("- ")).replace("**", "").rstrip(".!。")


def _key(text: str) -> str:
    match = re.match(r"([^:]{1,40}):(?:\*\*)?\s", text)
    return _normalized(match[1]) if match else ""


def _value(text: str) -> str:
    return _normalized(text.replace("**", "").partition(":")[2])
