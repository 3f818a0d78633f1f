"""Adding what inputs hold and the store does not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import islice

from knowlint.formats.memory_items.additions import Additions, InvalidItemError
from knowlint.formats.memory_items.intake import Draft, drafts
from knowlint.formats.memory_items.items import Item, is_undated, linked_ids
from knowlint.formats.memory_items.prose import date_in_path
from knowlint.formats.memory_items.records import other_time
from knowlint.text.values import get_object, get_text
from knowlint.tree.inputs import Input, Skipped

_SHARED_WORDS, _RIVALS = 0.5, 50

_Key = tuple[tuple[str, str, str], str, str]
"""What makes two items the same: the text with its speaker and status, and the time and id that the input gave."""


class Ingestion:
    """One import, which adds only what the store does not have yet."""

    def __init__(self, additions: Additions, kind: str | None, line_times: Callable[[str], Mapping[int, str]]) -> None:
        """With a `kind`, every item is of that one. `line_times` tells when the lines of a file were committed."""
        self._additions, self._kind, self._line_times = additions, kind, line_times
        self._today = additions.author.now.date().isoformat()
        self.known = 0
        """How many drafts the store already had."""
        self.skipped: list[Skipped] = []
        items = {get_text(item, "id"): item for _, item in additions.store.all_items()}
        self._ids = set(items)
        self._stored = Counter[_Key]()
        self._by_source: defaultdict[str, list[Item]] = defaultdict(list)
        self._undated: defaultdict[str, set[str]] = defaultdict(set)
        """By source, the texts that are stored with no time of their own, as release 0.1.0 stored every section."""
        successors = {old: item for item in items.values() for old in linked_ids(item, "supersedes")}
        for name, item in items.items():
            if name not in successors:
                self._by_source[_ref(item)].append(item)
            # A section that its file once dropped is new if it comes back. One that was corrected by hand is not.
            successor = successors.get(name)
            if not (
                successor and _ref(item) and _ref(successor) == _ref(item) and successor.get("kind") == item.get("kind")
            ):
                self._stored.update(_keys(item))
                if is_undated(item):
                    self._undated[_ref(item)].add(get_text(item, "text"))

    def take(self, given: Input) -> None:
        screened, undated = list(self._screened(given)), self._undated[given.name]
        masked, line_times = cache(self._additions.masked_text), cache(partial(self._line_times, given.name))
        present = {_content(fields) for _, fields in screened}
        wholes = {masked(draft.whole) for draft, _ in screened} if undated else set()
        current = self._by_source[given.name] if given.name != "-" else []
        outdated = [old for old in current if _content(old) not in present and old.get("text") not in wholes]
        # Two equal records of one input are two items, so each stored item accounts for only one of them.
        met, of_name = Counter[_Key](), date_in_path(given.name)
        for draft, fields in screened:
            key = _key(fields, has_own_id=_ref(fields) != given.name)
            is_known = fields["id"] in self._ids if "id" in fields else met[key] < self._stored[key]
            if is_known or (draft.whole and undated and masked(draft.whole) in undated):
                self.known += 1
            else:
                time = get_text(fields, "ts") or other_time(fields) or (of_name if of_name <= self._today else "")
                time = time or (line_times().get(draft.line, "") if given.is_file else "")
                links = {} if draft.is_record else _succession(draft, fields, outdated)
                self._add(fields | links | ({"ts": time} if time else {}), given, draft.line)
            met.update(_keys(fields) if draft.is_record else ())

    def _add(self, fields: Item, given: Input, line: int) -> None:
        try:
            item = self._additions.add(self._linked(fields, given))
        except InvalidItemError as error:
            self.skipped.append(Skipped(given.name, str(error), line))
        else:
            self._stored.update(_keys(item))
            self._ids.add(item["id"])

    def _screened(self, given: Input) -> Iterator[tuple[Draft, Item]]:
        for draft in drafts(given, self._kind, self._today):
            if isinstance(draft, Skipped):
                self.skipped.append(draft)
            elif fields := self._additions.screened(draft.fields):
                yield draft, fields

    def _linked(self, fields: Item, given: Input) -> Item:
        """Check a draft's links, and point a decision at a ledger that has its run, if there is one."""
        for name in {*linked_ids(fields, "supersedes"), *linked_ids(fields, "refutes")} - self._ids:
            raise InvalidItemError(f"no item {name}")
        if fields["kind"] != "decision":
            return fields
        tree, run = self._additions.store.workspace.tree, get_text(fields, "run_id").encode()
        ledgers = (fields.pop("ckpt_ref", ""), given.name if given.is_file else "")
        found = next((path for path in ledgers if run and b'"%b"' % run in (tree.get(path) or b"")), None)
        return fields | {"ckpt_ref": found} if found else fields


def _ref(item: Item) -> str:
    return get_text(get_object(item, "source"), "ref")


def _content(item: Item) -> tuple[str, str, str]:
    status = get_text(item, "status").removeprefix("todo")  # A task that comes with none is stored with that one.
    return get_text(item, "text") or get_text(item, "href"), get_text(item, "speaker"), status


def _key(item: Item, *, has_own_id: bool) -> _Key:
    return _content(item), get_text(item, "ts"), _ref(item) if has_own_id else ""


def _keys(item: Item) -> set[_Key]:
    """List the keys of every draft that this item could have come from: with or without its own time and id."""
    content, ts, ref = _key(item, has_own_id=True)
    return {(content, time, name) for time in (ts, "") for name in (ref, "")}


def _succession(draft: Draft, fields: Item, outdated: list[Item]) -> Item:
    """Return the fields by which a passage supersedes its last import, which is taken out of `outdated`."""
    text, is_section = fields["text"], draft.fields["text"] == draft.whole and "section" in fields
    words = set(text.split())

    def likeness(old: Item) -> float:
        was = get_text(old, "text")
        if was == text or (text in was and "\n" in was):  # Ticked off, or cut from a section that was stored whole.
            return 2
        is_entry = fields["kind"] in ("task", "decision") or fields.get("topic") == "log"
        if old.get("section") != fields.get("section") or (is_entry and not is_section):
            return 0  # "Call Park" does not replace "Call Kim", nor a log's next line the last.
        share = len(words & set(was.split())) / len(words)
        return share + _SHARED_WORDS if is_section else share * (old.get("kind") == fields["kind"])

    alike = (old for old in outdated if old.get("section") == fields.get("section") or old.get("text") == text)
    old = max(islice((each for each in alike if get_text(each, "id")), _RIVALS), key=likeness, default=None)
    if not old or likeness(old) < _SHARED_WORDS:
        return {}
    outdated.remove(old)
    return {"supersedes": [old["id"]]}
