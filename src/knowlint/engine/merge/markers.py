"""Showing true conflicts as git does."""

from knowlint.anchors.follow.diff import paired
from knowlint.engine.merge import Merged


def lines_of(text: str) -> list[str]:
    return [line + "\n" for line in text.removesuffix("\n").split("\n")] if text else []


def with_markers(merged: Merged, size: int) -> str:
    if merged.ours == merged.theirs:
        return merged.ours
    ours, theirs = map(lines_of, merged)
    parts, a, b = [], 0, 0
    for next_a, next_b in [*paired(ours, theirs), (len(ours), len(theirs))]:
        if (a, b) != (next_a, next_b):
            parts += [
                f"{'<' * size} ours\n",
                *ours[a:next_a],
                "=" * size + "\n",
                *theirs[b:next_b],
                f"{'>' * size} theirs\n",
            ]
        parts += ours[next_a : next_a + 1]
        a, b = next_a + 1, next_b + 1
    return "".join(parts)
