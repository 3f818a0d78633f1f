"""References in a Markdown note."""

import re
from collections.abc import Iterator

from knowlint.references.in_text import MAX_PATH, bare_path, marks, reference_at
from knowlint.references.reference import Form, Reference, read_ranges
from knowlint.references.spelling import read_path
from knowlint.text.markdown import Markdown, Regions

_IMPORT = re.compile(r"@(?<![^\s(]@)((?:[\w./~-]|\\ )*\w)(?![\w@/*<{#])")
_WIKILINK = re.compile(r"!?\[\[(?![\s:-])([^][|#\n]*?)(?:#([^][|\n]*?))?(?:\\?\|[^]\n]*)?\]\](?!\n[\w.-]+ ?= )")
_FIELD_WITH_LINK = re.compile(r"(?m)^[ \t]*+(?!#)(?=.*?(?:\[\[[^][]|\]\(|<\w))(.+)")
_ENTITY = r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_FRAGMENT_OR_ENTITY = re.compile(f"(#)|{_ENTITY}")


def references_in_markdown(markdown: Markdown, *, is_in_vault: bool = False) -> list[Reference]:
    """List the references of a note, in order."""
    found = list(_in_frontmatter(markdown, is_in_vault))
    wholes = [(each.start, each.end) for each in found] + [link.whole for link in markdown.links] + markdown.wikilinks
    linked = Regions()
    for whole in sorted(wholes, key=lambda at: (at[0], -at[1])):
        linked.add(whole)
    found += [*_links(markdown), *_wikilinks(markdown), *_anchors(markdown, linked), *_paths(markdown, linked)]
    found += _imports(markdown, linked)
    if "%%" in markdown.text:
        found = [each._replace(commented=bool(markdown.obsidian_comments.around(each.start))) for each in found]
    if "knowlint-index" in markdown.text:
        found = _outside_descriptions(markdown, found)
    return [_mark_quoted(markdown, reference) for reference in sorted(found, key=lambda reference: reference.start)]


def _in_frontmatter(markdown: Markdown, is_in_vault: bool) -> Iterator[Reference]:
    """Find the links in the fields. Outside a vault, only a wikilink in quotes is sure to be meant as one."""
    for line in _FIELD_WITH_LINK.finditer(markdown.text, 0, markdown.body):
        from knowlint.references.in_json import placed

        # YAML escapes the quotes of an HTML attribute. These replacements keep every offset.
        field = Markdown(line[1].replace('=\\"', '= "').replace('\\"', '" '))
        for each in [*_wikilinks(field), *_links(field)]:
            is_quoted = field.text.endswith(('"[[', "'[["), 0, each.start)
            is_list = each.form is Form.WIKILINK and "," in each.path
            if is_quoted or (is_in_vault and not is_list):
                yield placed(each, range(line.start(1), line.end(1) + 1))


def _outside_descriptions(markdown: Markdown, found: list[Reference]) -> list[Reference]:
    """Of an index, keep only the links. Its descriptions are copies, whose paths are from other folders."""
    from knowlint.references.index_blocks import read_blocks

    indexes = Regions(block.body for block in read_blocks(markdown)[0])
    return [each for each in found if each.form is Form.LINK or not indexes.around(each.start)]


def _mark_quoted(markdown: Markdown, reference: Reference) -> Reference:
    quoted = markdown.quotes.around(reference.start) or markdown.indented.around(reference.start)
    return reference._replace(quoted=True) if quoted else reference


def _links(markdown: Markdown) -> Iterator[Reference]:
    text = markdown.text
    for (opening, closing), (start, end) in markdown.links:
        mark = next((each.start() for each in _FRAGMENT_OR_ENTITY.finditer(text, start, end) if each[1]), end)
        written, fragment = text[start:mark], _without_entities(text[mark + 1 : end])
        written = re.sub(r"\?\w+=.*|(?<=\w):\d+(?:[-:]\d+)?$", "", written)
        path = read_path(_without_entities(written)) if len(written) <= MAX_PATH else None
        if path is None or not (path or fragment):
            continue
        path_end = start + len(written)
        ranges = (
            read_ranges(text, path_end if text.startswith(":", path_end) else mark, end)[0] if path_end < end else ()
        )
        label = (opening, text.rindex("]", opening, start)) if text[closing - 1] == ")" else None
        yield Reference(Form.LINK, path, start, path_end, end, ranges, "" if ranges else fragment, label=label)


def _without_entities(written: str) -> str:
    """Decode `&amp;` and its like. Unlike a browser, Markdown knows none that lacks its semicolon."""
    if "&" not in written:
        return written
    from html import unescape
    from html.entities import html5

    return re.sub(_ENTITY, lambda it: unescape(it[0]) if it[0][1] == "#" else html5.get(it[0][1:], it[0]), written)


def _wikilinks(markdown: Markdown) -> Iterator[Reference]:
    for start, _ in markdown.wikilinks:
        match = _WIKILINK.match(markdown.text, start)
        if match and not re.search(r'[="$]|^[\d,. -]*,[\d,. -]*$', match[1]):
            path = read_path(match[1].strip())
            heading = (match[2] or "").rpartition("#")[2].strip()
            if path or (path == "" and heading):
                end = max(match.end(1), match.end(2))
                ranges = read_ranges(markdown.text, match.end(1), end)[0] if heading else ()
                heading = "" if ranges else heading
                yield Reference(Form.WIKILINK, path, match.start(1), match.end(1), end, ranges, heading)


def _anchors(markdown: Markdown, linked: Regions) -> Iterator[Reference]:
    text, done = markdown.text, 0
    for mark in marks(text):
        if mark < done or markdown.fenced.around(mark) or linked.around(mark):
            continue
        floor, stop = markdown.code_spans.around(mark) or (done, len(text))
        if reference := reference_at(text, mark, floor, stop):
            done = reference.end
            yield reference


def _paths(markdown: Markdown, linked: Regions) -> Iterator[Reference]:
    for start, end in markdown.code_spans:
        if (reference := bare_path(markdown.text, start + 1, end - 1)) and not linked.around(start):
            yield reference


def _imports(markdown: Markdown, linked: Regions) -> Iterator[Reference]:
    for match in _IMPORT.finditer(markdown.text, markdown.body):
        at = match.start()
        if markdown.in_code(at) or markdown.comments.around(at) or linked.around(at):
            continue
        # A Korean particle attaches to the word before it: @docs/setup.md를
        written = re.sub(r"(?<=\.[a-z]{2})[가-힣]+$", "", match[1])
        if not re.match(r":\d", markdown.text[match.end() : match.end() + 2]) and (path := read_path(written)):
            end = at + 1 + len(written)
            yield Reference(Form.IMPORT, path, at + 1, end, end)
