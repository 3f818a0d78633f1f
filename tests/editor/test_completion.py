import pytest

from knowlint.editor.complete_links import definitions
from knowlint.editor.completion import complete, complete_unasked
from tests.scratch import ENTITIES, LOG, PATTERNS, RELATIONSHIPS

PADS, NOTE = ".omc/notepads/shop", "vault/02_Derived/hosting.md"
DECISIONS = f"{PADS}/decisions.md"
VENDOR = ["evaluating", "negotiating", "contracted", "rejected"]


def labels(desk, path, text):
    return [each.label for each in complete(desk.type(path, text))]


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("decisions", "Name: old -> new (trigger)"),
        ("learnings", "description (confidence: 0.85)"),
        ("issues", "[URGENT] action"),
        ("problems", "problem"),
    ],
)
@pytest.mark.parametrize("typed", ["‸", "- ‸", "- [‸]"])
def test_each_notepad_has_its_entry(desk, name, entry, typed):
    assert labels(desk, f"{PADS}/{name}.md", f"# Title\n\n{typed}")[0] == f"- [2026-04-12] {entry}"


@pytest.mark.parametrize(
    ("path", "text", "result"),
    [
        (DECISIONS, "- [2026-04-12] Nor‸", "- [2026-04-12] Northwind"),
        (DECISIONS, "어제 노스‸", "어제 Northwind"),
        (DECISIONS, "어제 놋‸", "어제 Northwind"),
        (DECISIONS, "the 서버 이‸", "the Host move"),
        (DECISIONS, "the Host m‸", "the Host move"),
        (DECISIONS, "see ent_on‸", "see ent_onuri_delivery"),
        (DECISIONS, "about contr‸", "about contract"),
        (DECISIONS, "see evt‸", "see evt_20260410_001"),
        (DECISIONS, "- [2026-04-12] Northwind: ‸", "- [2026-04-12] Northwind: negotiating -> "),
        (DECISIONS, "**노스윈드**: negotiating ->‸", "**노스윈드**: negotiating -> evaluating"),
        (DECISIONS, "Northwind: negotiating -> con‸", "Northwind: negotiating -> contracted"),
        ("src/app.py", "# ent_h‸", "# ent_host_move"),
        (DECISIONS, "see src/ch‸", "see src/checkout.py"),
        (DECISIONS, "see `sr‸", "see `src/"),
        (DECISIONS, "see src/checkout.py#tot‸", "see src/checkout.py#L14-L17"),
        (DECISIONS, "[x](../../../src/checkout.py#‸)", "[x](../../../src/checkout.py#L7-L11)"),
        (NOTE, "[x](../04_Action/‸)", "[x](../04_Action/계약%20검토.md)"),
        (NOTE, "[x](<../04_Action/계약 ‸>)", "[x](<../04_Action/계약 검토.md>)"),
        (NOTE, "[x](src/ch‸)", "[x](src/checkout.py)"),
        (NOTE, "[x](../01_Core/principles.md#가‸)", "[x](../01_Core/principles.md#가격)"),
        (NOTE, "# One two\n[x](#o‸)", "# One two\n[x](#one-two)"),
        (NOTE, "[[prin‸", "[[principles]]"),
        (NOTE, "[[검‸]]", "[[계약 검토]]"),
        (NOTE, "[[principles#up‸]]", "[[principles#Uptime]]"),
        (NOTE, "---\ntags: [a]\nexp‸\n---\n", "---\ntags: [a]\nexpires: \n---\n"),
        (NOTE, "---\nlayer: ‸\n---\n", "---\nlayer: 1\n---\n"),
        (LOG, '{"id": "x"}\n{"source": "sl‸', '{"id": "x"}\n{"source": "slack"'),
        (LOG, '{"source": ‸}', '{"source": "gmail"}'),
        (LOG, '{"id": "a", "su‸', '{"id": "a", "summary": '),
        (LOG, '{"data": {"a": [1]}, "ty‸": 1}', '{"data": {"a": [1]}, "type": 1}'),
        (LOG, '{"entities": ["ent_a", "노스‸"]}', '{"entities": ["ent_a", "ent_northwind"]}'),
        (RELATIONSHIPS, '{"relationships": [{"target": "On‸"', '{"relationships": [{"target": "ent_onuri_delivery"'),
        (PATTERNS, '{"patterns": [{"source_events": ["‸"', '{"patterns": [{"source_events": ["evt_20260410_001"'),
    ],
)
def test_the_first_offer(desk, path, text, result):
    cursor = desk.type(path, text)
    offer = complete(cursor)[0]
    assert cursor.text[: offer.start] + (offer.text or offer.label) + cursor.text[cursor.offset :] == result


def test_only_the_states_of_the_entitys_type_follow_an_arrow(desk):
    assert sorted(labels(desk, DECISIONS, "- [2026-04-12] Northwind: negotiating -> ‸")) == sorted(VENDOR)
    assert labels(desk, DECISIONS, "ent_host_move -> ‸") == ["active", "completed", "on-hold", "planning"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (DECISIONS, "- [2026-12-25] Legal said no"),
        (DECISIONS, "- [2026-12-25] We put off the Host "),
        (DECISIONS, "- [2026-12-25] Questions for Northwind: "),
        (DECISIONS, "- [2026-12-25] Northwind: negotiating"),
        (DECISIONS, "- [2026-12-25] Northwind: negotiating -> contracted"),
        (DECISIONS, "Ask ent_northwind"),
        ("README.md", "The code is in src/"),
        ("README.md", "The fee is in src/checkout.py"),
        ("README.md", "The fee is in src/checkout.py#L1"),
        ("README.md", "See vault/01_Core/principles.md#uptime"),
        ("README.md", "Thanks to @s"),
        ("README.md", "Both `Cart`s"),
        (ENTITIES, '{"entities": {"ent_a": {"type": "vendor", '),
    ],
)
def test_nothing_pops_up_where_enter_is_a_new_line(desk, path, text):
    assert complete_unasked(desk.type(path, f"{text}‸")) == []


@pytest.mark.parametrize(
    "text",
    ["- [", "- [2026-04-12] Northwind: ", "Northwind: negotiating -> ", "ent_", "[x](", "`src/", "src/checkout.py#"],
)
def test_a_list_pops_up_after_syntax(desk, text):
    assert complete_unasked(desk.type(DECISIONS, f"{text}‸"))


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Name‸: old -> new (trigger)", "Northwind: old -> new (trigger)"),
        ("‸Name: old -> new (trigger)", "Northwind: old -> new (trigger)"),
        ("Northwind: old‸ -> new (trigger)", "Northwind: negotiating -> new (trigger)"),
        ("Northwind: negotiating -> n‸ew (trigger)", "Northwind: negotiating -> evaluating (trigger)"),
    ],
)
def test_the_blanks_of_an_entry_are_filled(desk, text, result):
    cursor = desk.type(DECISIONS, f"- [2026-04-12] {text}")
    offer = complete(cursor)[0]
    filled = cursor.text[: offer.start] + (offer.text or offer.label) + cursor.text[cursor.offset + offer.beyond :]
    assert filled == f"- [2026-04-12] {result}"


def test_the_schemas_states_follow_the_entitys_type(desk):
    text = '{"entities": {"ent_a": {"type": "vendor", "aliases": ["x"], "current_state": {"status": "‸'
    assert labels(desk, ENTITIES, text) == VENDOR


def test_fields_that_are_there_are_not_offered_again(desk):
    text = '{"id": "a", "ts": "b", "‸", "type": "c", "data": {"topics": 1}}'
    assert labels(desk, LOG, text) == ["source", "entities", "topics", "summary", "recorded_at", "run_id"]


def test_topics_in_an_event(desk):
    assert labels(desk, LOG, '{"topics": ["배‸"') == ["배송"]


def test_the_configuration_adds_values_and_schemas(desk):
    desk.write("s.json", {"properties": {"mood": {"$ref": "#/$defs/m"}}, "$defs": {"m": {"enum": ["calm"]}}})
    desk.write(".knowlint.toml", '[events]\nsources = ["jira"]\n[[files]]\nglob = "*.note.md"\nschema = "s.json"\n')
    assert labels(desk, LOG, '{"source": "j‸') == ["jira"]
    assert labels(desk, "a.note.md", "---\nmood: ‸\n---\n") == ["calm"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CLAUDE.md", "Nor‸"),
        ("CLAUDE.md", "[[‸"),
        ("CLAUDE.md", "[x](../../‸"),
        ("CLAUDE.md", "https://example.com/src/‸"),
        ("src/app.py", "src/‸"),
        (NOTE, "---\nlayer: 2\n---\nexp‸"),
        (LOG, '{"source": "slack"‸'),
        (LOG, "[" * 5000 + "‸"),
    ],
)
def test_nothing_is_offered(desk, path, text):
    assert labels(desk, path, text) == []


@pytest.mark.parametrize(
    ("path", "code", "expected"),
    [
        (
            "a.py",
            "class A:\n    async def f(\n        x,\n    ) -> int:\n        pass\n\nx = f(1)\n",
            [("A", 1, 5), ("f", 2, 5)],
        ),
        (
            "a.js",
            "export const go = async (a) => {\n  if (a) {\n  }\n};\nfunction b() {}\n",
            [("go", 1, 4), ("b", 5, 5)],
        ),
        ("a.go", "func (s *Shop) Total() int {\n\treturn 1\n}\n", [("Shop.Total", 1, 3)]),
        ("a.rs", "pub(crate) fn total<T>(a: T) {\n    1\n}\n", [("total", 1, 3)]),
        ("a.kt", "fun total(a: Int) {\n    1\n}\n", [("total", 1, 3)]),
        (
            "A.java",
            "class A {\n  public static int total(int a) {\n    return 1;\n  }\n}\n",
            [("A", 1, 5), ("total", 2, 4)],
        ),
        ("a.rb", "def paid?\n  true\nend\ndef self.pay!; end\n", [("paid?", 1, 3), ("pay!", 4, 4)]),
        ("a.py", 'def f():\n    """Text.\n\n    class of things (any):\n        def g(x):\n    """\n', [("f", 1, 6)]),
    ],
)
def test_definitions_in_several_languages(path, code, expected):
    assert list(definitions(code, path)) == expected
