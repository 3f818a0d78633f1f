"""Naming the characters that pasted text brings along, and that look like syntax or like nothing."""

import unicodedata

_NAMES = {"\ufeff": "byte order mark", "\x1b": "escape, as in a colour code"}


def stray_character(char: str) -> tuple[str, str] | None:
    """A message and a hint for a character that stands where JSON's syntax belongs. None if it is an ordinary one."""
    if char in "'‘’“”":
        return f"{char} is not JSON's quotation mark", 'write straight double quotes: "'
    return None if char.isprintable() else invisible(char)


def invisible(char: str) -> tuple[str, str]:
    name = _NAMES.get(char) or unicodedata.name(char, "control character").lower()
    return f"an invisible U+{ord(char):04X} ({name})", "remove it, or write a plain space"
