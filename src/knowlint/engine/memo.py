"""The interface to a cache."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """Remembers the last few values of each slot, in memory. Forgetting one must never change an answer."""

    KEPT = 4

    def __init__(self) -> None:
        self._slots: dict[str, dict[str, Any]] = {}

    def get(self, slot: str, key: str) -> Any:
        return self._slots.get(slot, {}).get(key)

    def put(self, slot: str, key: str, value: Any) -> None:
        values = self._slots.setdefault(slot, {})
        values[key] = value
        if len(values) > self.KEPT:
            del values[next(iter(values))]

    def remember(self, slot: str, key: str, compute: Callable[[], T]) -> T:
        """`key` must name everything that the value depends on."""
        value: T | None = self.get(slot, key)
        if value is None:
            value = compute()
            self.put(slot, key, value)
        return value
