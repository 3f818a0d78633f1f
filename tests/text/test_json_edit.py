import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowlint.text.json_edit import rewrite
from knowlint.text.source import splice

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(2, 9) | st.text('a한"\\\n', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
    max_leaves=8,
)


def edited(text, value):
    return splice(text, rewrite(text, value))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(VALUES, VALUES, st.sampled_from([None, 2, "\t"]))
def test_the_result_holds_the_new_value(old, new, indent):
    assert json.loads(edited(json.dumps(old, indent=indent), new)) == new


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ('{ "a":1.50, "b":2 }\n', {"b": 3, "a": 1.5}, '{ "a":1.50, "b":3 }\n'),
        ('{\n\t"a": ["x"]\n}', {"a": ["x", "y"], "b": [1]}, '{\n\t"a": ["x", "y"],\n\t"b": [\n\t\t1\n\t]\n}'),
        ('[\n  {"a": 1},\n  {"a": 2}\n]', [{"a": 2}, {"b": "한"}], '[\n  {"a": 2},\n  {"b": "한"}\n]'),
        ('{"a": [1]}', {"a": [True]}, '{"a": [true]}'),
        ('{"\\u0061": "\\ud55c", "b": 1}', {"a": "한"}, '{"\\u0061": "\\ud55c"}'),
    ],
)
def test_layout_order_and_spelling_survive(text, value, expected):
    assert edited(text, value) == expected
