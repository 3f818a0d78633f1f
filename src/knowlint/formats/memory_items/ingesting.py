"""Adding what inputs hold and the store does not."""

from collections import defaultdict
from collections.abc import Iterator

from knowlint.formats.memory_items.additions import Additions, InvalidItemError
from knowlint.formats.memory_items.intake import Draft, drafts
from knowlint.formats.memory_items.items import Item, linked_ids
from knowlint.text.values import get_object, get_text
from knowlint.tree.inputs import Input, Skipped

_SHARED_WORDS = 0.5


class Ingestion:
    def __init__(self, additions: Additions, kind: str | None) -> None:
        """With a `kind`, every item is of that one."""
        self._additions, self._kind = additions, kind
        self.known = 0
        """How many drafts the store already had."""
        self.skipped: list[Skipped] = []
        items = {get_text(item, "id"): item for _, item in additions.store.all_items()}
        self._ids = set(items)
        self._by_content: defaultdict[tuple[str, str], list[Item]] = defaultdict(list)
        self._by_source: defaultdict[str, list[Item]] = defaultdict(list)
        successors = {old: item for item in items.values() for old in linked_ids(item, "supersedes")}
        for name, item in items.items():
            if name not in successors:
                self._by_source[_ref(item)].append(item)
            # A section that its file once dropped is new if it comes back. One that was corrected by hand is not.
            if not (name in successors and _ref(item) and _ref(successors[name]) == _ref(item)):
                self._by_content[_content(item)].append(item)

    def take(self, given: Input) -> None:
        screened = list(self._screened(given))
        texts = {fields.get("text") for _, fields in screened}
        outdated = [old for old in self._by_source[given.name] if given.name != "-" and old.get("text") not in texts]
        # Two equal records of one input are two items, so each stored item accounts for only one of them.
        matched: set[str] = set()
        for draft, fields in screened:
            if self._is_known(fields, given, matched if draft.is_record else set()):
                self.known += 1
                continue
            if not draft.is_record and (old := _earlier_version(fields, outdated)):
                fields["supersedes"] = [old["id"]]
                outdated.remove(old)
            try:
                item = self._additions.add(self._linked(fields, given))
            except InvalidItemError as error:
                self.skipped.append(Skipped(given.name, str(error), draft.line))
                continue
            self._by_content[_content(item)].append(item)
            self._ids.add(item["id"])
            matched.add(item["id"])

    def _screened(self, given: Input) -> Iterator[tuple[Draft, Item]]:
        for draft in drafts(given, self._kind):
            if isinstance(draft, Skipped):
                self.skipped.append(draft)
            elif fields := self._additions.screened(draft.fields):
                yield draft, fields

    def _is_known(self, fields: Item, given: Input, matched: set[str]) -> bool:
        if "id" in fields:
            return fields["id"] in self._ids
        has_own_id = _ref(fields) != given.name
        for item in self._by_content[_content(fields)]:
            is_same = fields.get("ts") in (None, item.get("ts")) and (not has_own_id or _ref(item) == _ref(fields))
            if is_same and (name := get_text(item, "id")) not in matched:
                matched.add(name)
                return True
        return False

    def _linked(self, fields: Item, given: Input) -> Item:
        """A decision points at a ledger of this repository that has its run, or else gets a record of its own."""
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


def _content(item: Item) -> tuple[str, str]:
    return get_text(item, "text") or get_text(item, "href"), get_text(item, "speaker")


def _earlier_version(fields: Item, outdated: list[Item]) -> Item | None:
    """What stood in a section's place when its file was last ingested."""
    words = set(fields["text"].split())
    rivals = [old for old in outdated if old.get("section") == fields.get("section") and get_text(old, "id")]
    shares = [len(words & set(get_text(old, "text").split())) / len(words) for old in rivals]
    if rivals and ("section" in fields or max(shares) >= _SHARED_WORDS):
        return rivals[shares.index(max(shares))]
    return None
