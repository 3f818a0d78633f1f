"""The markers that git leaves in a file with a merge conflict."""

import re

from knowlint.text.parsed import Extent


def conflict_markers(text: str) -> list[Extent]:
    """Every marker line. A row of `=` counts only between the other two, since it also underlines a heading."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return []
    markers, inside = [], False
    for match in re.finditer(r"^(?:[<>|]{7}(?: .*)?|={7})$", text, re.MULTILINE):
        sign = match[0][0]
        if match[0][:7] == sign * 7 and (inside or sign in "<>"):
            markers.append(match.span())
            inside = sign != ">"
    return markers
