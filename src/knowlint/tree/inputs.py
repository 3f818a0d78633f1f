"""Content that is brought in from outside a tree."""

from typing import NamedTuple


class Input(NamedTuple):
    name: str
    """A path from the root, a `file://` URL for one outside it, an HTTP URL, or `-` for standard input."""
    data: bytes
    media_type: str = ""

    @property
    def is_url(self) -> bool:
        return is_url(self.name)

    @property
    def is_file(self) -> bool:
        return self.name != "-" and not self.is_url


class Skipped(NamedTuple):
    """An input, or one line of it, that was left out."""

    source: str
    reason: str
    line: int | None = None


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))
