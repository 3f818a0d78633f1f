"""Whether code has changed between two versions, comments and formatting aside."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from knowlint.code.definitions import read_outline
from knowlint.code.syntax import parse

if TYPE_CHECKING:
    from tree_sitter import Node

_OPTIONAL_PUNCTUATION = frozenset({"(", ")", '"', "'", "string_end", "line_continuation"})
"""What a formatter adds and removes. Where it has a meaning, the shape of the tree shows that."""
_SEPARATORS = frozenset({",", ";"})
_CLOSERS = frozenset({")", "]", "}", ">"})


class Code(NamedTuple):
    """One version of a file, or some lines of it."""

    path: str
    data: bytes
    first: int = 1
    last: int | None = None
    """Lines count from 1, and `last` is included. None is the end of the file."""

    @property
    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")[self.first - 1 : self.last]


def has_changed(before: Code, after: Code) -> bool:
    """Tell whether two pieces of code differ in more than comments, docstrings and formatting.

    Where there is no parser, or a version does not parse, only spacing and whole lines of comment are ignored.
    """
    if before.lines == after.lines:
        return False
    old, new = parse(before.path, before.data), parse(after.path, after.data)
    if old is None or new is None or old.has_error or new.has_error:
        return _words(before) != _words(after)
    return list(_tokens(old, before)) != list(_tokens(new, after))


def definitions_in(code: Code, name: str) -> dict[str, Code]:
    """Cut the definitions of a name, such as `assign` or `Berth.assign`, out of a file, by qualified name."""
    outline = read_outline(code.path, code.data)
    return {
        found.qualified_name: code._replace(first=found.lines[0], last=found.last_line)
        for found in (outline.definitions if outline else ())
        if f".{found.qualified_name}".endswith(f".{name}")
    }


def _words(code: Code) -> list[bytes]:
    return [word for line in code.lines if not line.lstrip().startswith((b"# ", b"//")) for word in line.split()]


def _tokens(root: "Node", code: Code) -> Iterator[bytes | str]:
    """Yield the text of each token on the lines, and the start and end of each node that lies within them."""
    rows = range(code.first - 1, code.last or root.end_point.row + 1)
    pending: list[Node | str] = [*reversed(_significant_children(root))]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            yield node
        elif node.end_point.row < rows.start or node.start_point.row >= rows.stop:
            continue
        elif node.type == "string_start":
            yield (node.text or b"").rstrip(b"\"'").lower()
        elif not node.child_count or node.type == "string_content":
            yield b"".join(_on_rows(node, rows))
        else:
            children = _significant_children(node)
            if children and node.type != "parenthesized_expression" and _is_within(children, rows):
                yield node.type
                pending.append("end")
            pending += reversed(children)


def _on_rows(node: "Node", rows: range) -> Iterator[bytes]:
    lines = (node.text or b"").replace(b"\r\n", b"\n").splitlines(keepends=True)
    return (line for row, line in enumerate(lines, node.start_point.row) if row in rows)


def _is_within(nodes: "list[Node]", rows: range) -> bool:
    return nodes[0].start_point.row in rows and nodes[-1].end_point.row in rows


def _significant_children(node: "Node") -> "list[Node]":
    children = [child for child in node.children if not _is_remark(child)]
    following = [child.type for child in children[1:]] + [")"]
    return [
        child
        for child, next_type in zip(children, following, strict=False)
        if child.type not in _OPTIONAL_PUNCTUATION and not (child.type in _SEPARATORS and next_type in _CLOSERS)
    ]


def _is_remark(node: "Node") -> bool:
    """Whether a node is a comment or a Python docstring."""
    if node.type == "expression_statement" and node.child_count == 1 and node.children[0].type == "string":
        return node.children[0].children[0].type == "string_start"
    return "comment" in node.type
