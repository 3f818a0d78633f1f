"""Merging JSONL by record: what either side added is kept, and what either side removed stays removed."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

from knowlint.engine.document import Document
from knowlint.engine.merge import Merged, Versions
from knowlint.engine.merge.data import ABSENT, DataMerge, by_key
from knowlint.text.json_edit import one_line, rewrite
from knowlint.text.json_places import repeated_keys
from knowlint.text.jsonl_file import JsonlFile
from knowlint.text.source import splice
from knowlint.text.values import get_text


class _Line(NamedTuple):
    text: str
    record: Any
    """`ABSENT` for a line that does not parse, which is kept all the same."""

    @property
    def content(self) -> str:
        return self.text if self.record is ABSENT else json.dumps(self.record, sort_keys=True)


def merge_log(versions: Versions, identify: Callable[[Any], Hashable] | None = None) -> Merged | None:
    """With `identify`, records that both sides have added or changed under one identity are merged by field."""
    if any(each.encoding_fault or each.conflicts for each in versions):
        return None
    base = list(_lines(versions.base))
    known = Counter(get_text(line.record, "id") for line in base)

    def identity(line: _Line) -> Hashable:
        # Two clones can give one new id to different records. Only an id from before they parted names one record.
        name = get_text(line.record, "id")
        if identify and line.record is not ABSENT and (given := identify(line.record)):
            return given
        return ("id", name) if name and known[name] == 1 else line.content

    old, ours, theirs = (by_key(lines, identity) for lines in (base, _lines(versions.ours), _lines(versions.theirs)))
    return Merged(*("".join(_merge(old, ours, theirs, DataMerge(side))) for side in (0, 1)))


def _merge(
    base: dict[Hashable, _Line], ours: dict[Hashable, _Line], theirs: dict[Hashable, _Line], data: DataMerge
) -> Iterator[str]:
    for key in ours | theirs:
        old, mine, other = (side[key].record if key in side else ABSENT for side in (base, ours, theirs))
        line = ours.get(key) or theirs[key]
        if key in base and not (key in ours and key in theirs):
            # A log's record that one side has pruned stays pruned, even if the other has since masked a secret in it.
            if line.content != base[key].content and not get_text(line.record, "id"):
                yield line.text + "\n"
        elif key not in ours or key not in theirs or mine == other:
            yield line.text + "\n"
        elif any(repeated_keys(side[key].text, 0, len(side[key].text)) for side in (ours, theirs)):
            # Merging by field would drop one of the two values.
            yield data.whole(base.get(key), ours[key], theirs[key], None).text + "\n"
        else:
            record = data.merge(old, mine, other)
            yield (one_line(record) if "\n" in line.text else splice(line.text, rewrite(line.text, record))) + "\n"


def _lines(document: Document) -> Iterator[_Line]:
    parsed, text, done = document.parsed, document.text, 0
    extents = parsed.extents if isinstance(parsed, JsonlFile) else []
    for (start, end), record in zip([*extents, (len(text), len(text))], [*document.value, ABSENT], strict=True):
        yield from (_Line(line, ABSENT) for line in text[done:start].split("\n") if line.strip())
        if record is not ABSENT:
            yield _Line(text[start:end], record)
        done = end
