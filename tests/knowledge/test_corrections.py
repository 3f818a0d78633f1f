import json

import pytest

import knowlint
from tests.knowledge.batches import all_events, happening, pattern, record, vendor
from tests.scratch import ENTITIES, PATTERNS, RELATIONSHIPS


def person(name, **fields):
    return {"name": name, "type": "person"} | fields


def correct(repo, *arguments, code=0):
    result = repo.knowlint("correct", *arguments, KNOWLINT_NOW="2026-04-13T09:00:00Z")
    assert result.code == code, result.text
    return result.text


def found(repo, name):
    return [event["summary"] for event in knowlint.events(entity=name, root=repo.root)]


def history(repo, name):
    return [
        (row["status"], row["from"][:10]) for row in knowlint.entity(name, root=repo.root)["entity"]["state_history"]
    ]


@pytest.fixture
def twins(example):
    """Northwind, and a duplicate of it with a later state."""
    example.knowlint("init")
    example.commit()
    links = [{"source_name": "NWC", "target_name": name, "type": "related_to"} for name in ("Northwind", "Onuri")]
    record(
        example,
        extracted_entities=[vendor("NWC", "contracted", new_attributes={"offer": "38k", "seats": 5})],
        extracted_relationships=links,
        events=[happening("NWC signed", "NWC")],
        patterns=[pattern("Replies late", entities=["NWC", "Northwind"])],
    )
    return example


def assert_sound(repo, events):
    assert all_events(repo) == events
    assert repo.findings() == []
    assert repo.try_commit()[::2] == (0, "")


def test_a_merge_joins_everything_and_keeps_the_events(twins):
    events, before = all_events(twins), found(twins, "Northwind")
    assert 'offer stays "40k a year", not "38k"' in correct(twins, "merge", "NWC", "Northwind")
    kept = twins.load(ENTITIES)["entities"]["ent_northwind"]
    assert (kept["mention_count"], kept["attributes"]) == (4, {"offer": "40k a year", "seats": 5})
    assert [state for state, _ in history(twins, "NWC")] == ["evaluating", "negotiating", "contracted"]
    assert kept["current_state"]["status"] == "contracted"
    assert found(twins, "Northwind") == found(twins, "ent_nwc") == ["NWC signed", *before]
    assert twins.load(PATTERNS)["patterns"][-1]["entities"] == ["ent_northwind"]
    assert all(each["source"] != each["target"] for each in twins.load(RELATIONSHIPS)["relationships"])
    assert_sound(twins, events)


def test_a_split_undoes_a_merge(twins):
    events, before = all_events(twins), found(twins, "Northwind")
    correct(twins, "merge", "NWC", "Northwind")
    correct(twins, "split", "Northwind", "nwc")
    assert (found(twins, "NWC"), found(twins, "Northwind")) == (["NWC signed"], before)
    assert_sound(twins, events)


def test_a_split_alias_gets_the_events_that_name_it(example):
    record(example, extracted_entities=[person("Michael Kim", aliases=["Michaela Kim"])])
    record(example, events=[happening(f"{name} called", name) for name in ("Michael Kim", "Michaela Kim")])
    correct(example, "split", "Michael Kim", "Michaela Kim")
    assert found(example, "Michaela Kim") == ["Michaela Kim called"]
    assert "no state is known" in example.knowlint("entity", "Michaela Kim").out
    assert example.findings() == []


def test_a_rename_keeps_the_id_and_the_old_name(twins):
    correct(twins, "rename", "NWC", "Northwest Cloud")
    assert knowlint.entity("NWC", root=twins.root)["entity"]["name"] == "Northwest Cloud"
    assert found(twins, "northwest cloud") == ["NWC signed"]


def test_a_removed_entity_leaves_its_events_and_a_copy(twins):
    events = all_events(twins)
    report = knowlint.correct("remove", "NWC", root=twins.root)
    assert "ent_nwc" not in twins.read(ENTITIES) + twins.read(RELATIONSHIPS) + twins.read(PATTERNS)
    with open(report.copy, encoding="utf-8") as copy:
        assert "38k" in copy.read()
    assert found(twins, "nwc") == ["NWC signed"]
    assert_sound(twins, events)


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        (["rejected"], [("evaluating", "2026-03-02"), ("negotiating", "2026-04-01"), ("rejected", "2026-04-13")]),
        (["rejected", "--since", "2026-03-20"], [("evaluating", "2026-03-02"), ("rejected", "2026-03-20")]),
        (["unknown"], []),
    ],
)
def test_setting_a_state(example, arguments, rows):
    correct(example, "state", "NW", *arguments)
    assert history(example, "NW") == rows
    assert knowlint.entity("NW", root=example.root)["entity"]["current_state"]["status"] == arguments[0]
    assert example.findings() == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["merge", "NW", "Northwind"], "one entity already"),
        (["merge", "Nortwind", "NWC"], "did you mean Northwind?"),
        (["split", "Northwind", "NWC"], "has no alias NWC"),
        (["rename", "NWC", "nw"], "already names ent_northwind"),
        (["remove", "NW"], "only another name of ent_northwind"),
        (["state", "NW", "contrated"], "did you mean contracted?"),
        (["state", "NW", "rejected", "--since", "2031-01-01"], "not a date in the past"),
    ],
)
def test_a_doubtful_correction_is_refused(twins, arguments, words):
    before = twins.contents()
    assert words in correct(twins, *arguments, code=1)
    assert twins.contents() == before


def test_a_dry_run_writes_nothing(twins):
    before = twins.contents()
    report = json.loads(correct(twins, "merge", "NWC", "NW", "--dry-run", "--format", "json"))
    assert ENTITIES in report["files"]
    assert twins.contents() == before


def test_a_false_positive_suppresses_an_entity_or_an_alias_that_exists(twins):
    wrong = [{"entity_name": name, "reason": "no company"} for name in ("nwc", "NW")]
    record(twins, false_positives=wrong, extracted_entities=[vendor("NWC"), vendor("Northwind", aliases=["NW"])])
    entities = twins.load(ENTITIES)["entities"]
    assert "ent_nwc" not in entities
    assert entities["ent_northwind"]["aliases"] == ["노스윈드"]
    assert twins.findings() == []
