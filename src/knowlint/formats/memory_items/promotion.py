"""An event that keeps coming up becomes a fact, and an approved task a decision."""

from collections import Counter, defaultdict

from knowlint.errors import RefusedError
from knowlint.formats.memory_items.additions import Additions
from knowlint.formats.memory_items.items import Item, cited_ids, linked_ids
from knowlint.text.dates import times_in, without_times
from knowlint.text.source import fold
from knowlint.text.values import get_text, get_texts

TIMES = 3
"""How often an event must have been seen or cited."""

_KEPT = ("text", "owner", "source", "tags", "role", "speaker", "scope", "next_step")


class Promotion:
    """Decides which items are ready, and promotes them."""

    def __init__(self, additions: Additions) -> None:
        self._additions = additions
        self._items = {get_text(item, "id"): (path, item) for path, item in additions.store.all_items()}
        everything = [item for _, item in self._items.values()]
        self._successors = {
            old: name for name, (_, item) in self._items.items() for old in linked_ids(item, "supersedes")
        }
        self._refuted = {name for item in everything for name in linked_ids(item, "refutes")}
        self._citations = Counter(name for item in everything for name in cited_ids(item))
        self._sightings: defaultdict[str, list[str]] = defaultdict(list)
        for name, (_, item) in self._items.items():
            if item.get("kind") == "event" and name not in self._successors:
                self._sightings[_said(item)].append(name)

    def ready(self) -> list[str]:
        """The items that can be promoted as they are. Of the sightings of one event, the last."""
        tasks = [name for name, (_, item) in self._items.items() if item.get("kind") == "task"]
        events = [names[-1] for names in self._sightings.values()]
        return [name for name in events + tasks if not self._obstacle(name, is_approved=False)]

    def promote(self, name: str, is_approved: bool, fields: Item) -> None:
        """Add an item that supersedes the old, and every other sighting of an event. `fields` are for a decision."""
        if name not in self._items:
            raise RefusedError(f"no item {name}")
        path, item = self._items[name]
        self._additions.author.require("promote", get_text(item, "kind"), path)
        if obstacle := self._obstacle(name, is_approved):
            raise RefusedError(obstacle)
        names = self._same_as(name)
        anchors = dict.fromkeys(anchor for each in names for anchor in get_texts(self._items[each][1], "anchors"))
        draft = {key: item[key] for key in _KEPT if key in item} | {"anchors": list(anchors), "supersedes": names}
        draft |= {"kind": "fact"} if item["kind"] == "event" else {"kind": "decision", **fields}
        if len({get_text(self._items[each][1], "text") for each in names}) > 1:
            draft["text"] = _without_stamp(get_text(item, "text"))
        if screened := self._additions.screened(draft):
            promoted = self._additions.add(screened, is_granted=True)
            self._successors |= dict.fromkeys(names, get_text(promoted, "id"))

    def _same_as(self, name: str) -> list[str]:
        item = self._items[name][1]
        return self._sightings[_said(item)] if item["kind"] == "event" else [name]

    def _obstacle(self, name: str, is_approved: bool) -> str:
        item = self._items[name][1]
        if item.get("kind") not in ("event", "task"):
            return f"{name} is neither an event nor a task, so it cannot be promoted"
        if name in self._successors:
            return f"{name} has been superseded by {self._successors[name]}"
        names = self._same_as(name)
        if not self._refuted.isdisjoint(names):
            return f"{name} has been refuted"
        if item["kind"] == "task":
            is_approved = is_approved or "approved" in get_texts(item, "tags")
            return "" if is_approved else f"{name} is not approved; approve it with --approve, or tag it `approved`"
        cited = sum(self._citations[each] for each in names)
        if max(len(names), cited) < TIMES:
            return f"{name} must be seen or cited {TIMES} times; so far seen: {len(names)}, cited: {cited}"
        return ""


def _said(event: Item) -> str:
    """What the sightings of one event have in common."""
    text, day = get_text(event, "text"), get_text(event, "ts")[:10]
    rest = _without_stamp(text)
    # In "the lease ends 2027-01-31" the date is what is said, and not when.
    dates = [each.iso()[:10] for each in times_in(rest) if each.year]
    said = [each for each in dates if each > day or (each != day and rest != text)]
    return " ".join([fold(without_times(rest)) or fold(text), *said])


def _without_stamp(text: str) -> str:
    """Take off the time at which a line starts. A fact holds whenever it was seen."""
    first = next(iter(times_in(text[:100])), None)
    is_stamped = first and not any(char.isalnum() for char in text[: first.start])
    return (first and is_stamped and text[first.end :].lstrip("]):*|-– \t")) or text
