"""Secrets and personal data, on the way in and out. What is reported is only ever their kind."""

from enum import StrEnum
from typing import Any

from knowlint.text.personal import find_personal, mask_personal
from knowlint.text.secrets import find_secrets, mask


class Strictness(StrEnum):
    """What is done about personal data. Secrets are always masked."""

    FLAG = "flag"
    STRICT = "strict"
    QUARANTINE = "quarantine"


def screen_for_reading(strictness: Strictness) -> "Screen":
    """What is stored already cannot go into quarantine, so it is masked there too."""
    return Screen(Strictness.FLAG if strictness is Strictness.FLAG else Strictness.STRICT)


class Screen:
    """Screens the parts of one thing, and remembers what it found."""

    def __init__(self, strictness: Strictness) -> None:
        self._strictness = strictness
        self.personal: set[str] = set()
        self.masked: set[str] = set()

    def record(self, record: dict[str, Any]) -> dict[str, Any]:
        return {self.text(key): self._value(value) for key, value in record.items()}

    @property
    def holds_back(self) -> bool:
        return self._strictness is Strictness.QUARANTINE and bool(self.personal)

    def text(self, text: str) -> str:
        if find_secrets(text):
            self.masked.add("secret")
            text = mask(text)
        kinds = {each.kind for each in find_personal(text)}
        self.personal |= kinds
        if kinds and self._strictness is Strictness.STRICT:
            self.masked |= kinds
            return mask_personal(text)
        return text

    def _value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return self.record(value)
        if isinstance(value, list):
            return [self._value(member) for member in value]
        return self.text(value) if isinstance(value, str) else value
