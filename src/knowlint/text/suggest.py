"""Did-you-mean hints."""

from collections.abc import Iterable


def closest(word: str, known: Iterable[str], cutoff: float = 0.75) -> str | None:
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in sorted(known)}
    matches = get_close_matches(word.lower()[:200], by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str) -> str:
    match = closest(word, known)
    return f"did you mean {match}?" if match else otherwise
