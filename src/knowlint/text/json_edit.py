"""Minimal edits to JSON text, in the layout that the file already has."""

import json
import re

from knowlint.text.parsed import Extent
from knowlint.text.source import Splice, line_around


def replace_value(text: str, extent: Extent, value: object) -> Splice:
    """Write `value` over the value at `extent`: on one line if that was, else indented as it was."""
    start, end = extent
    inner = re.compile(r"\n([ \t]*)").search(text, start, end)
    if not inner:
        return Splice(start, end, json.dumps(value, ensure_ascii=False))
    line = text[line_around(text, start)[0] : start]
    outer = line[: len(line) - len(line.lstrip())]
    written = json.dumps(value, ensure_ascii=False, indent=inner[1].removeprefix(outer))
    return Splice(start, end, written.replace("\n", "\n" + outer))
