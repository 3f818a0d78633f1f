"""What is refused for its size, and the shortcuts that keep long input linear. benchmarks/limits.py has the times."""

import unicodedata

import pytest

from knowlint.text.jsonl_file import JsonlFile
from knowlint.text.source import nfc
from knowlint.text.yaml_file import YamlFile


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a: " + "[" * 5000, "levels deep"),
        (f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}", "levels deep"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 20}]", "aliases expand"),
    ],
    ids=["brackets", "depth through an alias", "aliases of a long text"],
)
def test_yaml_that_would_blow_up_is_refused(text, words):
    assert words in YamlFile(text).faults[0].message


@pytest.mark.parametrize("sentence", ["배송비는 무료다. ", "ガラスのドアが開く。", "Việt ", "배"])
def test_long_decomposed_text_is_composed_whole(sentence):
    text = (sentence * 100 + "\n") * 20
    assert nfc(unicodedata.normalize("NFD", text)) == text


def test_a_spread_record_that_is_glued_to_another_is_read():
    parsed = JsonlFile('{\n  "a": 1\n}{\n  "b": 2\n}{"c": 3}\n')
    assert (parsed.value, parsed.glued, parsed.faults) == ([{"a": 1}, {"b": 2}, {"c": 3}], [1, 2], [])


def test_records_that_never_close_are_one_fault():
    parsed = JsonlFile("[\n" * 50 + '{"a": 1}\n{\n"b":\nx\ny')
    assert (parsed.value, len(parsed.faults)) == ([{"a": 1}], 2)
