import pytest

RULES = "assistant_memory/explicit_rules.json"


@pytest.mark.parametrize(
    "tag",
    [
        "time==25:00",
        "time==8",
        "time==저녁",
        "weekday==0",
        "weekday==1-8",
        "mood==good",
        "time==09:00",
        "weekday==1,3",
        "weekday==7,8",
    ],
)
def test_a_tag_that_cannot_be_mended_is_left(example, tag):
    example.replace(RULES, "weekday==1-5", tag)
    before = example.contents()
    assert example.text_at(example.only("invalid-condition", "--fix")) == f'"{tag}"'
    assert example.contents() == before


@pytest.mark.parametrize("tag", ["weekday==6-1", "weekday==7", "last_message_elapsed>3600", "time==15:30"])
def test_a_valid_tag(example, tag):
    example.replace(RULES, "weekday==1-5", tag)
    assert example.findings() == []


@pytest.mark.parametrize("tag", ["time==8:00", "time=08:00"])
def test_what_is_unambiguous_is_fixed(example, tag):
    expected = example.read(RULES).replace("15:30", "08:00")
    example.replace(RULES, "time==15:30", tag)
    example.replace(RULES, "true", '"true"')
    assert example.findings("--fix") == []
    assert example.read(RULES) == expected


@pytest.mark.parametrize(
    ("days", "mended"), [("6,7", "6-7"), ("7, 6", "6-7"), ("1,2,3,4,5", "1-5"), ("1,6-7", "6-1"), ("3,3", "3")]
)
def test_a_list_of_days_that_follow_each_other_becomes_a_range(example, days, mended):
    expected = example.read(RULES).replace("==1-5", f"=={mended}")
    example.replace(RULES, "==1-5", f"=={days}")
    assert example.knowlint("assistant", "say", "!메모리 검증 수정").code == 0
    assert example.read(RULES) == expected


def test_a_repeated_id_no_tags_and_a_bad_message(example):
    with example.editing(RULES) as rules:
        rules.append(rules[0] | {"condition_tags": []})
    example.append("assistant_memory/logs/2026-04.jsonl", '{"role": "user", "content": "hi"}\n')
    assert example.rules() == ["duplicate-id", "schema-violation", "schema-violation"]
