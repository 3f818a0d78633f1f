import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from knowlint.text.frontmatter_block import Frontmatter
from knowlint.text.frontmatter_edit import FrontmatterError, read_value, set_fields
from knowlint.text.source import splice

NAMES = st.sampled_from(["layer", "tags", "title", "제목", "a b"])
TEXTS = st.text("an한😀 :#'\"\\\n\t-[],&*1.\x85\u2028", max_size=5) | st.sampled_from(
    ["no", "12:30", "null", "1e3", "---"]
)
SCALARS = st.none() | st.booleans() | st.integers(-9, 9) | st.just(0.75) | TEXTS
VALUES = SCALARS | st.lists(SCALARS, max_size=3) | st.dictionaries(TEXTS, SCALARS, max_size=2)
LAYOUTS = st.sampled_from(
    [
        ":\n",
        ":   3  # three\n",
        ": 'it''s'\n",
        ' : "한 😀"\n',
        ": [a,  'b'] # list\n",
        ": [\n  a,\n  b\n]\n",
        ":\n- a\n- 1\n",
        ":\n  # first\n  - a # why\n  - {b: 1}\n",
        ":\n  x: 1\n  y:\n    - z\n",
        ": |\n  one\n  two\n",
        ": folded\n  text\n",
        ":\n  below\n",
    ]
)


def edited(text, values, removed=()):
    return splice(text, set_fields(text, values, removed))


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.dictionaries(NAMES, LAYOUTS, min_size=1), st.dictionaries(NAMES, VALUES), st.sets(NAMES))
def test_only_the_lines_of_the_edited_fields_change(layouts, values, removed):
    removed -= values.keys()
    text = "---\nkept: 1\n" + "".join(f"{name}{layout}# after {name}\n" for name, layout in layouts.items())
    text += "---\n\nlayer: in the body\n"
    new = edited(text, values, removed)

    wanted = {name: value for name, value in (Frontmatter(text).value | values).items() if name not in removed}
    assert list(Frontmatter(new).value.items()) == list(wanted.items())
    assert yaml.safe_load(new[4 : new.rindex("\n---\n") + 1]) == wanted
    assert new.endswith("\n---\n\nlayer: in the body\n")
    for name, layout in layouts.items():
        own_lines = "" if name in values or name in removed else name + layout
        assert f"\n{own_lines}# after {name}\n" in new
    assert set_fields(new, values, removed) == []


@pytest.mark.parametrize(
    ("before", "values", "after"),
    [
        ("layer:   3  # why\n", {"layer": 2}, "layer:   2  # why\n"),
        ("a: '2026-01-01'\nb: 2026-01-01\n", dict.fromkeys("ab", "2026-02-02"), "a: '2026-02-02'\nb: 2026-02-02\n"),
        ('tags: ["a"]\n', {"tags": ["a", "b"]}, 'tags: ["a", "b"]\n'),
        ("tags:\n  - a # why\n  - b\n", {"tags": ["a", "c"]}, "tags:\n  - a # why\n  - c\n"),
        ("  a: 1\n", {"b": "no"}, '  a: 1\n  b: "no"\n'),
        ("a: # unknown\n", {"a": 1}, "a: 1 # unknown\n"),
        ("a: &day 1\nb: *day\n", {"b": 2}, "a: &day 1\nb: 2\n"),
        ("<<: {a: 1}\n", {"a": 2}, "<<: {a: 1}\na: 2\n"),
        ("", {"a": 1}, "a: 1\n"),
    ],
)
def test_the_author_s_style_stays(before, values, after):
    assert edited(f"---\n{before}---\nText", values) == f"---\n{after}---\nText"


def test_a_note_without_frontmatter_gets_some():
    assert edited("# Title\n", {"a": 1}) == "---\na: 1\n---\n# Title\n"


@pytest.mark.parametrize(
    "rest", ["a: [\n---\n", "a: 1\na: 2\n---\n", "a: 1\n", "a: &x 1\nb: *x\n---\n", "{b: 1}\n---\n"]
)
def test_what_cannot_be_edited_safely_is_refused(rest):
    with pytest.raises(FrontmatterError):
        set_fields(f"---\n{rest}", {"a": 3})


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("0.8", 0.8),
        ("[a, 1]", ["a", 1]),
        ('"1"', "1"),
        *((text, text) for text in ("a: b", "1 #2", "[[a]]", "[a] b", "")),
    ],
)
def test_typed_values(written, value):
    assert read_value(written) == value
