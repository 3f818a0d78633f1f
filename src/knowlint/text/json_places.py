"""Where values sit in valid JSON text. Only the containers that are asked about get walked."""

import json
import re

from knowlint.text.json_decode import STRING, skip_space
from knowlint.text.parsed import Extent, Member
from knowlint.text.values import Pointer, normalized

_decode = json.JSONDecoder().raw_decode


class Places:
    def __init__(self, text: str) -> None:
        self._text = text
        self._members: dict[int, dict[str | int, Member]] = {}

    def locate(self, root: Extent, pointer: Pointer) -> Member:
        found = Member(root, root)
        for step in pointer:
            members = self.members(found.value[0])
            if step not in members:
                break
            found = members[step]
        return found

    def members(self, start: int) -> dict[str | int, Member]:
        """The members of the object or list at `start`, in order."""
        if start not in self._members:
            self._members[start] = self._walk(start)
        return self._members[start]

    def _walk(self, start: int) -> dict[str | int, Member]:
        text = self._text
        members: dict[str | int, Member] = {}
        if text[start] not in "[{":
            return members
        at = skip_space(text, start + 1)
        while text[at] not in "]}":
            key, end = _decode(text, at)
            if text[start] == "[":
                members[len(members)] = Member((at, end), (at, end))
            else:
                name = at, end
                at = skip_space(text, skip_space(text, end) + 1)
                end = _decode(text, at)[1]
                members[normalized(key)] = Member(name, (at, end))
            at = skip_space(text, end)
            if text[at] == ",":
                at = skip_space(text, at + 1)
        return members


def repeated_keys(text: str, start: int, end: int) -> list[Extent]:
    """Each name that its object has already used."""
    repeats = []
    open_objects: list[set[str]] = []
    for token in re.compile(rf"({STRING})(\s*:)?|[{{}}]").finditer(text, start, end):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif token[2]:
            name = normalized(_decode(token[1])[0])
            if name in open_objects[-1]:
                repeats.append(token.span(1))
            open_objects[-1].add(name)
    return repeats
