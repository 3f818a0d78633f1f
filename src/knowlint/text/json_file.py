"""A JSON file."""

import json

from knowlint.text.json_decode import Decoder, JsonError, skip_space
from knowlint.text.json_places import Places, repeated_keys
from knowlint.text.parsed import Member, Parsed
from knowlint.text.values import Pointer, needs_normalizing


class JsonFile(Parsed):
    def __init__(self, text: str) -> None:
        decoder, start = Decoder(), skip_space(text, 0)
        try:
            if start == len(text):
                raise JsonError(0, "the file is empty", "restore it from git, or delete it")
            value, end = decoder.read(text, start)
            if (rest := skip_space(text, end)) < len(text):
                raise JsonError(rest, "text after the end of the JSON value", "remove it, or move it inside the value")
        except JsonError as error:
            self.faults = [error.fault()]
            return
        self.value, self.has_value = value, True
        self._root, self._places = (start, end), Places(text)
        # Names are compared in NFC, so two spellings of one would hide each other.
        if decoder.saw_repeated_key or needs_normalizing(text):
            self.repeated_keys = repeated_keys(text, start, end)

    def locate(self, pointer: Pointer) -> Member:
        return self._places.locate(self._root, pointer) if self.has_value else super().locate(pointer)


def pretty(value: object) -> str:
    """The layout of every JSON file that knowlint creates."""
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"
