"""Facts and contextual rules, added by hand or found by the model."""

import json

import pytest

from tests.llm.server import SECRET

FACTS = "assistant_memory/facts.md"
CONTEXTUAL = "assistant_memory/contextual_rules.md"
RULES = "assistant_memory/explicit_rules.json"

HAND_WRITTEN = """\
# Facts

<!--
- role: in a comment
-->
Some prose.

## Work

- role: baker <!-- since May -->
  - a detail
- Starts early.

```
## Home
- role: in code
```

## Pet

- name: Bori
"""


def note(text, section="Work", confidence=0.9, kind="fact", **fields):
    return {"kind": kind, "section": section, "text": text, "confidence": confidence, **fields}


def store(scratch, *notes):
    return scratch.knowlint("assistant", "extract", "--from-json", "-", stdin=json.dumps({"notes": notes}))


def say(scratch, text, *options):
    return scratch.knowlint("assistant", "say", text, *options)


@pytest.mark.parametrize(
    ("new", "old", "after"),
    [
        (note("Role: potter", replaces="role: baker"), "role: baker", "Role: potter"),
        (note("name: Coco", "Pet"), "- name: Bori\n", "- name: Bori\n- name: Coco\n"),
        (note("starts early", "Habits"), "Starts early.", "starts early"),
        (note("Starts late.", replaces="Starts early."), "Starts early.", "Starts late."),
        (note("age: 3", "pet", replaces="no such line"), "- name: Bori\n", "- name: Bori\n- age: 3\n"),
        (note("name: Mina", "Home"), "- name: Bori\n", "- name: Bori\n\n## Home\n\n- name: Mina\n"),
        (note("shift: nights"), "```\n\n## Pet", "```\n\n- shift: nights\n\n## Pet"),
        (note("a\n## b <!-- c", "Pet"), "- name: Bori\n", "- name: Bori\n- a ## b &lt;!-- c\n"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_one_line_changes_and_the_rest_survives(repo, new, old, after, newline):
    repo.write(RULES, "[]")
    repo.write(FACTS, HAND_WRITTEN.replace("\n", newline))
    assert store(repo, new).code == 0
    assert repo.read(FACTS) == HAND_WRITTEN.replace(old, after).replace("\n", newline)


def test_two_values_in_one_answer_do_not_replace_each_other(repo):
    store(repo, note("likes: tea"), note("likes: rain"), note("likes: tea"))
    assert repo.read(FACTS) == "# Facts\n\n## Work\n\n- likes: tea\n- likes: rain\n"


def facts(scratch):
    return scratch.knowlint("assistant", "show", "--format", "json").json["facts"]


def test_a_second_value_of_a_key_is_kept_beside_the_first(repo):
    say(repo, "!메모리 추가 사실 알레르기: 땅콩")
    repo.knowlint("assistant", "add-fact", "알레르기: 새우")
    store(repo, note("알레르기: 복숭아", "건강"))
    assert facts(repo) == {"건강": ["알레르기: 땅콩", "알레르기: 새우", "알레르기: 복숭아"]}


@pytest.mark.parametrize(
    "command",
    [
        ("add-fact", "--replace", "role: potter"),
        ("say", "!memory replace fact role: potter"),
        ("say", "!메모리 수정 사실 role: potter"),
        ("say", "!메모리 추가 사실 --replace role: potter"),
    ],
)
def test_the_user_can_say_that_a_fact_changed(example, command):
    expected = example.read(FACTS).replace("runs the tea shop", "potter")
    assert "runs the tea shop" in example.knowlint("assistant", *command).out
    assert example.read(FACTS) == expected


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (("add-fact", "--replace", "allergy: milk"), "allergy: shrimp"),
        (("add-fact", "--replace", "Starts late."), "key: value"),
        (("delete-fact", "allergy"), "allergy: nuts"),
        (("delete-fact", "alergy: nuts"), "Did you mean allergy: nuts?"),
        (("delete-fact", "name", "--section", "Work"), "No line"),
        (("delete-fact", "role: in code"), "No line"),
        (("delete-fact", "role"), "More lines"),
        (("delete-fact", " "), "No line"),
    ],
)
def test_no_line_is_erased_on_a_doubt(example, command, said):
    example.write(FACTS, before := HAND_WRITTEN + "- allergy: nuts\n- allergy: shrimp\n")
    result = example.knowlint("assistant", *command)
    assert (result.code, example.read(FACTS)) == (1, before)
    assert said in result.text


@pytest.mark.parametrize(
    ("message", "gone"),
    [
        ("!memory delete fact starts early", "- Starts early.\n"),
        ("!메모리 삭제 사실 name", "- name: Bori\n"),
        ("!memory remove fact bori", "- name: Bori\n"),
        ("!memory delete fact age: 3", "- age: 3 "),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_fact_is_deleted_and_the_rest_survives(example, message, gone, newline):
    before = HAND_WRITTEN + "- age: 3 <!-- in May -->\n"
    example.write(FACTS, before.replace("\n", newline))
    assert gone[2:].strip() in say(example, message, "--dry-run").out
    assert say(example, message).code == 0
    assert example.read(FACTS) == before.replace(gone, "").replace("\n", newline)


def test_a_contextual_rule_is_deleted(example):
    assert say(example, "!메모리 삭제 규칙 Answer in one line.").code == 0
    assert "Answer in one line" not in example.read(CONTEXTUAL)


@pytest.mark.parametrize(
    ("fact", "section"),
    [
        ("allergy: cats", "건강 정보"),
        ("갑각류 알레르기가 있다", "건강 정보"),
        ("employer: Northwind", "Work"),
        ("plant: fern", "Garden"),
        ("Waters the garden at dusk", "Garden"),
        ("favourite drink: barley tea", "Preferences"),
        ("Owns a red bicycle", "General"),
    ],
)
def test_a_fact_goes_to_a_fitting_section(example, fact, section):
    example.append(FACTS, "\n## 건강 정보\n\n## Garden\n\n- plant: ivy\n\n## Odds and ends\n")
    example.knowlint("assistant", "add-fact", fact)
    assert facts(example)[section][-1] == fact


def test_the_same_rule_may_hold_in_two_situations(example):
    store(example, note("Answer in one line.", "While driving", kind="rule"))
    assert example.read(CONTEXTUAL).count("Answer in one line.") == 2


def test_a_line_is_not_put_inside_an_unclosed_block(example):
    example.append(FACTS, "\n```\ncode\n")
    before = example.read(FACTS)
    assert (store(example, note("a: b")).code, example.read(FACTS)) == (1, before)


def test_lines_are_added_by_hand_in_either_language(repo):
    for message in (
        "!메모리 추가 사실 고양이를 키운다",
        "!memory add fact city: Busan",
        "!메모리 추가 규칙 존댓말을 쓴다",
    ):
        assert say(repo, message).code == 0
    repo.knowlint("assistant", "add-rule", "--section", "At night", f"Never print {SECRET}")
    assert repo.read(FACTS) == "# 사실\n\n## 반려동물\n\n- 고양이를 키운다\n\n## 기본 정보\n\n- city: Busan\n"
    assert repo.read(CONTEXTUAL).endswith("- 존댓말을 쓴다\n\n## At night\n\n- Never print [REDACTED]\n")
    assert repo.findings() == []


def test_a_message_is_analyzed_and_what_is_sure_enough_is_stored(example, model):
    found = [
        note("role: runs a bakery", confidence=0.7, replaces="role: runs the tea shop"),
        note("likes: jazz", confidence=0.69),
    ]
    model.answers({"notes": [*found, note("Be brief.", "Mornings", kind="rule")]})
    reply = say(example, f"I run a bakery now. My token is {SECRET}").out
    assert "was: role: runs the tea shop\n  now: role: runs a bakery" in reply
    assert "Not sure enough to store (0.69): likes: jazz" in reply
    assert "jazz" not in example.read(FACTS)
    assert example.read(CONTEXTUAL).endswith("## Mornings\n\n- Be brief.\n")
    assert "runs the tea shop" in model.prompt
    assert SECRET not in model.prompt


def test_with_analysis_off_only_a_command_reaches_the_model(example, model):
    model.answers({"notes": []})
    example.knowlint("assistant", "settings", "auto-analysis", "off")
    assert say(example, "I like rain", "--id", "m7").out == "Logged.\n"
    assert not model.requests
    for command, text in (
        ("!메모리 분석 m7", "I like rain"),
        ("!memory analyze 1", "I like rain"),
        ("!memory analyze 2026-04.jsonl:2", "평일 15:30에 알려 드릴게요."),
        ("!메모리 추출 비를 좋아해", "비를 좋아해"),
    ):
        assert say(example, command).code == 0
        assert f"<message>\n{text}\n" in model.prompt


@pytest.mark.parametrize("bad", [note("x", confidence=7), note(" "), note("x", kind="wish"), "x"])
def test_an_invalid_answer_stores_none_of_its_lines(example, model, bad):
    model.answers({"notes": [note("fine: yes"), bad]})
    result = say(example, "hello", "--format", "json").json
    assert "not analyzed" in result["reply"]
    assert [line[3:] for line in example.status()] == [result["logged"].rpartition(":")[0]]


def test_the_prompt_can_be_had_without_a_key(example):
    assert "I like rain" in example.knowlint("assistant", "extract", "--print-prompt", "I like rain").out


def test_an_unclear_request_goes_to_the_model(example, model):
    model.answers({"action": "edit", "rule": {"id": "stretch", "name": "Yoga"}, "confidence": 0.9})
    assert say(example, "rename the stretch rule to Yoga").code == 0
    assert example.load(RULES)[0]["name"] == "Yoga"
    assert "Stretch break" in model.prompt


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ({"action": "ask", "question": "To what?"}, "To what?"),
        ({"action": "delete", "rule": {"id": "stretch"}, "confidence": 0.4}, "could not tell"),
        ({"action": "delete", "rule": {"id": "other"}, "confidence": 1}, "no rule other"),
        ({"action": "edit", "rule": {"id": "stretch", "condition_tags": ["rain"]}, "confidence": 1}, "not valid"),
        ({"action": "explode"}, "could not help"),
    ],
)
def test_the_models_change_is_checked_like_anyones(example, model, answer, said):
    model.answers(answer)
    before = example.read(RULES)
    assert said in say(example, "rename the stretch rule").out
    assert example.read(RULES) == before


@pytest.mark.parametrize("message", ["don't delete the stretch rule", "delete the yoga rule", "move stretch to 4pm"])
def test_a_request_that_was_understood_never_reaches_the_model(example, model, message):
    model.fails(400)
    say(example, message)
    assert not model.requests
