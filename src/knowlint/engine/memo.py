"""The interface to a cache."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """Remembers the last few values of each slot, in memory. Forgetting one must never change an answer."""

    KEPT = 4
    is_lasting = False
    """Whether the next process will find what this one puts in."""

    def __init__(self) -> None:
        self._slots: dict[str, dict[str, Any]] = {}
        self.added: dict[tuple[str, str], Any] = {}
        """What has been put in and not yet saved, by slot and key."""

    def after_fork(self) -> None:
        self.added = {}

    def get(self, slot: str, key: str) -> Any:
        return self._slots.get(slot, {}).get(key)

    def put(self, slot: str, key: str, value: Any) -> None:
        self.added[slot, key] = value
        self._keep(slot, key, value)

    def remember(self, slot: str, key: str, compute: Callable[[], T]) -> T:
        """`key` must name everything that the value depends on."""
        value: T | None = self.get(slot, key)
        if value is None:
            value = compute()
            self.put(slot, key, value)
        return value

    def _keep(self, slot: str, key: str, value: Any) -> None:
        values = self._slots.setdefault(slot, {})
        values[key] = value
        if len(values) > self.KEPT:
            del values[oldest := next(iter(values))]
            self.added.pop((slot, oldest), None)
