"""The functions and classes of a source file in any language, found by their keywords and indentation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_KEYWORDS = "class|defp?|enum|fn|fun|func|function|impl|interface|module|struct|sub|trait"
_CONTROL = "await|catch|do|elif|else|except|for|foreach|if|lock|match|new|return|switch|throw|using|while|with|yield"
_HEADER = re.compile(
    rf"\s*+(?!(?:{_CONTROL})\b)(?:"
    rf"(?:[a-z]+(?:\(\w+\))? ){{0,3}}(?:{_KEYWORDS})\*? (?:\([^()]*\) )?([\w.:$-]*[\w?!])"
    r"(?=\s*(?:[(<{:\[]|$|extends|impl|for))"
    r"|(?:export )?(?:const|let|var) ([\w$]+)[^=]*= (?:async )?(?:function\b|\(.*=>|\($)"
    r"|(?:[\w<>\[\],.:*&?]+ ){0,5}[*&]?([\w:~]+) ?\([^;()]*\)[^;=()]*\{$"
    r")"
)
_CLOSING = re.compile(r"[])}]|\{$|end\b")


class Definition(NamedTuple):
    name: str
    first: int
    last: int


def definitions(text: str) -> Iterator[Definition]:
    lines = text.split("\n")
    for index, line in enumerate(lines):
        if len(line) < 300 and (header := _HEADER.match(line)):
            yield Definition(header[header.lastindex or 0], index + 1, _last_line(lines, index) + 1)


def _last_line(lines: list[str], first: int) -> int:
    depth, last = _depth(lines[first]), first
    for index in range(first + 1, len(lines)):
        line = lines[index].strip()
        if line and _depth(lines[index]) <= depth:
            if _depth(lines[index]) < depth or not _CLOSING.match(line):
                break
            if not line.endswith((":", "{", ")")):  # Not just the end of a long list of parameters.
                return index
        last = index if line else last
    return last


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
