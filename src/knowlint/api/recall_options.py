"""The options of a recall, and how each is checked."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from types import UnionType
from typing import Any, SupportsFloat, TypedDict, cast

from knowlint.api.roles import Role
from knowlint.errors import KnowlintError
from knowlint.search.boosts import Boosts
from knowlint.search.corpus import KINDS
from knowlint.search.index import Scope
from knowlint.text.suggest import did_you_mean
from knowlint.text.times import DAY, instant

DEFAULT_RESULTS = 10

_IN_QUERY: dict[str, tuple[type | UnionType, str]] = {
    "kinds": (list | str, '["fact", "task"]'),
    "k": (int, "5"),
    "time_range": (dict, '{"from": "2026-03-01", "to": "2026-03-31"}'),
    "boost": (dict, '{"recency": 1, "centrality": 0.5, "role": ["ops"]}'),
    "need_fresh": (bool, "true"),
}
"""For each key of a query in a batch, the type of its value and an example."""


class RecallOptions(TypedDict, total=False):
    """The keyword arguments of `recall`."""

    k: int
    """The number of results."""
    kind: str | Sequence[str] | None
    since: str | None
    until: str | None
    """These two are ISO 8601 dates or times, and both ends count."""
    boost: Mapping[str, float | str | Sequence[str]] | None
    """`recency` and `centrality` take a weight, and `role` a name or several."""
    fresh: bool
    gate: bool
    refine: bool
    mode: str | None
    """`keyword` or `hybrid`."""
    model: str | None
    """A name on the Hugging Face hub, or a folder."""
    role: str | None


def check_options(options: RecallOptions) -> None:
    for name in options.keys() - RecallOptions.__annotations__.keys():
        raise TypeError(f"no option {name}; {did_you_mean(name, RecallOptions.__annotations__, 'see the manual')}")
    if options.get("k", DEFAULT_RESULTS) < 1:
        raise KnowlintError("the number of results must be at least 1")
    if (mode := options.get("mode")) not in (None, "keyword", "hybrid"):
        raise KnowlintError(f"no mode {mode}; the modes are keyword and hybrid")


def options_in(query: Mapping[str, Any]) -> tuple[RecallOptions, list[str]]:
    """Read the options of one query of a batch. Also list its keys that are none."""
    given = {key: value for key, value in query.items() if value is not None}
    for key, (sort, example) in _IN_QUERY.items():
        if key in given and not (isinstance(given[key], sort) and isinstance(given[key], bool) == (sort is bool)):
            raise KnowlintError(f'"{key}" must be like {example}')
    period = given.get("time_range", {})
    kinds = given.get("kinds") or None
    if period.keys() - {"from", "to"} or not all(isinstance(each, str | None) for each in period.values()):
        raise KnowlintError(f'"time_range" must be like {_IN_QUERY["time_range"][1]}')
    if not all(isinstance(kind, str) for kind in kinds or ()):
        raise KnowlintError(f'"kinds" must be like {_IN_QUERY["kinds"][1]}')
    options = {"kind": kinds, "since": period.get("from") or None, "until": period.get("to") or None}
    boost = {name: value for name, value in given.get("boost", {}).items() if value is not None}
    options |= {"k": given.get("k"), "boost": boost or None, "fresh": given.get("need_fresh")}
    unknown = sorted(given.keys() - _IN_QUERY.keys() - {"q", "id", "relevant"})
    return cast("RecallOptions", {key: value for key, value in options.items() if value is not None}), unknown


def scope_of(options: RecallOptions, role: Role, now: datetime) -> Scope:
    given = options.get("kind") or ()
    kinds = tuple(kind.strip() for each in ([given] if isinstance(given, str) else given) for kind in each.split(","))
    for kind in set(kinds) - set(KINDS):
        raise KnowlintError(f"no kind {kind}; {did_you_mean(kind, KINDS, 'the kinds are ' + ', '.join(KINDS))}")
    start, end = _time(options.get("since"), is_end=False), _time(options.get("until"), is_end=True)
    if start is not None and end is not None and start >= end:
        raise KnowlintError("the period ends before it starts")
    permits = (lambda kind, path: role.allows("read", kind, path)) if role.name else None
    return Scope(kinds, start, end, now.timestamp() if options.get("fresh") else None, permits)


def boosts_of(options: RecallOptions) -> Boosts:
    given = options.get("boost") or {}
    for name in given.keys() - set(Boosts._fields):
        raise KnowlintError(f"no boost {name}; the boosts are recency=WEIGHT, centrality=WEIGHT and role=NAME")
    recency = _weight("recency", given["recency"]) if "recency" in given else None
    return Boosts(recency, _weight("centrality", given.get("centrality", 0)), _roles(given.get("role") or ()))


def _roles(given: object) -> tuple[str, ...]:
    """Read one role or several. A vault's layer may be given by its number."""
    names = given if isinstance(given, list | tuple | set | frozenset) else [given]
    if not all(isinstance(name, str | int) for name in names):
        raise KnowlintError("the boost role needs a name, or a list of names")
    return tuple(filter(None, (str(name).strip() for name in names)))


def _weight(name: str, value: object) -> float:
    try:
        weight = float(value) if isinstance(value, SupportsFloat | str) else math.nan
    except (ValueError, OverflowError):
        weight = math.nan
    if not 0 <= weight <= 1000:
        raise KnowlintError(f"the boost {name} needs a weight from 0 to 1000, as in {name}=1")
    return weight


def _time(written: str | None, *, is_end: bool) -> float | None:
    if written is None:
        return None
    moment = instant(written)
    if moment is None:
        raise KnowlintError(f"{written} is not a date such as 2026-03-02, or a time such as 2026-03-02T08:00:00Z")
    return moment + is_end * (DAY if re.fullmatch(r"[\d-]{10}", written) else 0.001)
