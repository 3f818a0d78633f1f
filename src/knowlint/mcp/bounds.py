"""Keeping a result small enough for an agent's context, and saying what was left out."""

import json
from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

from knowlint.errors import KnowlintError
from knowlint.text.measure import count_tokens

MAX_TOKENS = 8000

_MAX_NOTES = 5
_FIELDS = 20
"""No type of result has more, so only a stored record loses any."""


class _Room(NamedTuple):
    items: int
    characters: int


_STEPS = (
    *(_Room(500, 28_000), _Room(200, 14_000), _Room(120, 7000), _Room(80, 3000), _Room(50, 2000)),
    *(_Room(30, 1000), _Room(20, 500), _Room(10, 300), _Room(5, 200), _Room(2, 100), _Room(1, 50)),
)


def bounded(result: Mapping[str, Any]) -> dict[str, Any]:
    """The result with its lists and texts cut as little as will do. The first of a list is what matters most."""
    for room in (_Room(MAX_TOKENS, 4 * MAX_TOKENS), *_STEPS):
        notes = list(result.get("omitted", ()))
        cut: dict[str, Any] = _cut(dict(result), room, "", notes)
        if notes:
            cut["omitted"] = notes[:_MAX_NOTES] + ["and more"] * (len(notes) > _MAX_NOTES)
        if count_tokens(json.dumps(cut, ensure_ascii=False, separators=(",", ":"))) <= MAX_TOKENS:
            return cut
    raise KnowlintError("the result is too large to return; ask for less")


def encodable(text: str) -> str:
    """JSON and file names can hold half of a surrogate pair, which cannot be sent."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _cut(value: Any, room: _Room, where: str, notes: list[str]) -> Any:
    def keep(count: int, unit: str) -> int:
        if len(value) > count:
            notes.append(f"{where[:100]}: only the first {count:,} of {len(value):,} {unit}")
        return count

    if isinstance(value, str):
        return encodable(value[: keep(room.characters, "characters")])
    if isinstance(value, list | tuple):
        items = enumerate(value[: keep(room.items, "items")])
        return [_cut(item, room, f"{where}[{index}]", notes) for index, item in items]
    if isinstance(value, dict):
        fields = ((encodable(key), item) for key, item in islice(value.items(), keep(max(room.items, _FIELDS), "keys")))
        return {key: _cut(item, room, f"{where}.{key}".lstrip("."), notes) for key, item in fields}
    return value
