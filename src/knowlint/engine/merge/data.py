"""Merging JSON by key, by record and by field."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from knowlint.engine.merge import Merged, Versions
from knowlint.text.json_edit import rewrite
from knowlint.text.source import splice

T = TypeVar("T")

ABSENT: Any = object()


class DataMerge:
    """A format overrides the methods that say what its fields mean."""

    def __init__(self, side: int) -> None:
        """`side` settles true conflicts: 0 for ours, 1 for theirs."""
        self._side = side

    def merge(self, base: Any, ours: Any, theirs: Any, field: str = "", later: int | None = None) -> Any:
        """`later` is the side whose enclosing record has the later time, if either has."""
        if isinstance(ours, dict) and isinstance(theirs, dict):
            return self.objects(
                base if isinstance(base, dict) else {}, ours, theirs, self.later_side(ours, theirs, later)
            )
        if isinstance(ours, list) and isinstance(theirs, list):
            old = base if isinstance(base, list) else []
            was, mine, other = (
                by_key(items, lambda item: self.identity(field, item, old)) for items in (old, ours, theirs)
            )
            return list(self.objects(was, mine, other, later).values())
        return self.whole(base, ours, theirs, later)

    def whole(self, base: Any, ours: Any, theirs: Any, later: int | None) -> Any:
        """For a value that is not merged part by part."""
        if base in (ours, theirs) or ours == theirs:
            return theirs if ours == base else ours
        return (ours, theirs)[self._side if later is None else later]

    def objects(
        self, base: dict[Any, Any], ours: dict[Any, Any], theirs: dict[Any, Any], later: int | None
    ) -> dict[Any, Any]:
        merged = {}
        for key, value in (ours | theirs).items():
            if key in ours and key in theirs:
                merged[key] = self.merge(
                    base.get(key, ABSENT), ours[key], theirs[key], key if isinstance(key, str) else "", later
                )
            elif key not in base or _adds_to(base[key], value):
                merged[key] = value  # New, or removed by one side while the other had something new to say of it.
        return merged

    def identity(self, field: str, item: Any, base: list[Any]) -> Hashable:
        """What makes an item of the list `field` the same item on the other side."""
        return json.dumps(item, sort_keys=True)

    def later_side(self, ours: dict[str, Any], theirs: dict[str, Any], outer: int | None) -> int | None:
        return outer

    def finish(self, value: Any) -> Any:
        return value


def merge_json(versions: Versions, rules: type[DataMerge]) -> Merged | None:
    base, ours, theirs = versions
    if not (ours.is_sound and theirs.is_sound and (base.is_sound or not base.bytes)):
        return None
    values = (each.finish(each.merge(base.value, ours.value, theirs.value)) for each in (rules(0), rules(1)))
    return Merged(*(splice(ours.text, rewrite(ours.text, value)) for value in values))


def by_key(items: Iterable[T], identity: Callable[[T], Hashable]) -> dict[Hashable, T]:
    """Items with the same identity are told apart by their order."""
    seen, keyed = Counter[Hashable](), dict[Hashable, T]()
    for item in items:
        key = identity(item)
        keyed[key, seen[key]] = item
        seen[key] += 1
    return keyed


def _adds_to(base: Any, value: Any) -> bool:
    """Whether `value` has anything that `base` has not. Pruning a part of a record is no reason to keep the rest."""
    if isinstance(base, dict) and isinstance(value, dict):
        return any(key not in base or _adds_to(base[key], item) for key, item in value.items())
    if isinstance(base, list) and isinstance(value, list):
        return any(item not in base for item in value)
    return bool(base != value)
