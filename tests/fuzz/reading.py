"""What holds of the parsers, whatever bytes they are given."""

import json
from contextlib import suppress

from knowlint.formats.assistant.conditions import ConditionError, parse_condition
from knowlint.formats.assistant.plain.decide import decide
from knowlint.formats.assistant.plain.sentence import read_request
from knowlint.formats.assistant.wording import DeclinedError
from knowlint.references.in_json import references_in_json
from knowlint.references.in_markdown import references_in_markdown
from knowlint.references.in_text import references_in_text
from knowlint.references.rewrite import renumber
from knowlint.text.encoding import decode
from knowlint.text.json_file import JsonFile
from knowlint.text.jsonl_file import JsonlFile, on_one_line
from knowlint.text.markdown import Markdown
from knowlint.text.source import splice
from knowlint.text.values import normalized
from tests.fuzz.inputs import EXAMPLES

_RULES = [
    *json.loads(EXAMPLES["assistant_memory/explicit_rules.json"]),
    {"id": "water", "name": "물 마시기", "condition_tags": ["last_message_elapsed>3600"], "active": False},
]


def text_of(data: bytes) -> str:
    return decode(data)[0].text


def anchors(data: bytes) -> None:
    """Each reference is where it says, and once renumbered is read with the new lines."""
    text = text_of(data)
    for find in (references_in_text, references_in_json, lambda text: references_in_markdown(Markdown(text))):
        is_editable = find is not references_in_json or not JsonlFile(text).faults
        for reference in list(find(text))[:5]:
            assert 0 <= reference.start <= reference.path_end <= reference.end <= len(text)
            assert all(reference.path_end < each.start < each.end <= reference.end for each in reference.ranges)
            if is_editable and (wanted := [(31, 42)] * len(reference.ranges)):
                again = find(splice(text, renumber(text, reference, wanted)))
                assert (reference.path, wanted) in [(each.path, [at[:2] for at in each.ranges]) for each in again]


def json_positions(data: bytes) -> None:
    """Each value is where it is said to be, and a broken line of JSONL hides no whole one."""
    text = text_of(data)
    whole, lines = JsonFile(text), JsonlFile(text)
    assert all(0 <= fault.start <= len(text) for fault in (*whole.faults, *lines.faults))
    if whole.has_value:
        assert whole.value == json.loads(text)
        _find_values(text, whole, (), whole.value)
    for index, record in enumerate(lines.value):
        assert json.loads(on_one_line(lines.record_text(index))) == record
        _find_values(text, lines, (index,), record)
    for line in text.split("\n"):
        if line.startswith("{") and (alone := JsonFile(line)).has_value:
            assert alone.value in lines.value


def _find_values(text, parsed, pointer, value) -> None:
    value = normalized(value)
    assert normalized(json.loads(text[slice(*parsed.locate(pointer).value)])) == value
    steps = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, item in steps if not parsed.repeated_keys else ():
        _find_values(text, parsed, (*pointer, step), item)


def conditions(data: bytes) -> None:
    """A tag is refused with a reason, or its proper spelling means the same."""
    with suppress(ConditionError):
        condition = parse_condition(text_of(data))
        assert _reread(str(condition)) == condition


def requests(data: bytes) -> None:
    """A sentence gets a question back, or gives proper tags and touches at most one existing rule."""
    with suppress(DeclinedError):
        request = read_request(text_of(data))
        changes = decide(request, _RULES) if request else []
        assert sum(change.old is not None for change in changes) <= 1
        for tag in (tag for change in changes if change.new for tag in change.new["condition_tags"]):
            assert str(_reread(tag)) == tag


def _reread(tag: str):
    try:
        return parse_condition(tag)
    except ConditionError as error:
        raise AssertionError(f"knowlint wrote {tag}") from error
