import pytest

from tests.scratch import ENTITIES, LOG, PATTERNS, RELATIONSHIPS, SHOP, event


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (RELATIONSHIPS, "ent_northwind", "ent_nortwind", "unknown-entity"),
        (PATTERNS, "ent_onuri_delivery", "ent_nobody", "unknown-entity"),
        (PATTERNS, "evt_20260406_001", "evt_20260406_009", "unknown-event?"),
        (ENTITIES, '"id": "ent_northwind"', '"id": "ent_nw"', "id-mismatch"),
        (ENTITIES, '"Onuri"', '"north wind"', "shared-name?"),
        (ENTITIES, '"to": "2026-04-01', '"to": "2026-04-02', "inconsistent-history"),
        (ENTITIES, '"to": "2026-04-01T08:00:00Z"', '"to": null', "inconsistent-history"),
        (ENTITIES, '"to": null', '"to": "2026-04-05T08:00:00Z"', "inconsistent-history"),
        (ENTITIES, '"status": "negotiating"', '"status": "contracted"', "inconsistent-history"),
        (ENTITIES, '"total_entities": 3', '"total_entities": 4', "wrong-count?"),
        (f"{SHOP}/state.json", '"project"', '"knowledge_path": "../../../../x", "project"', "unsafe-path"),
    ],
)
def test_a_fault(example, path, old, new, expected):
    example.replace(path, old, new)
    assert example.rules(path) == [expected]


def test_a_source_event_may_be_older_than_the_logs(example):
    example.replace(PATTERNS, "evt_20260309_001", "evt_20250109_001")
    assert example.findings() == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (event(1, "2026-04-10"), ["duplicate-id"]),
        (event(1, "2026-05-03"), ["date-mismatch"]),
        (event(ts="2026-04-14T00:00:00Z"), ["date-mismatch"]),
        (event(1, "2026-05-01", ts="2026-05-01T02:00:00+09:00"), []),
        (event(ts="2026-04-12T01:00:00+09:00"), []),
        (event(summary="가" * 201), ["too-large"]),
        (event(summary="가" * 200), []),
        (event(source="fax"), ["schema-violation"]),
        ("[]\n", ["schema-violation"]),
    ],
)
def test_a_new_event(example, line, expected):
    example.append(LOG, line)
    assert example.rules() == expected


def test_an_unknown_entity_in_an_event_warns_only_while_it_is_new(example):
    example.append(LOG, event(entities=["ent_gone"]))
    assert example.rules() == ["unknown-entity?"]
    example.commit()
    example.append(LOG, event(2))
    assert example.rules() == []


def test_counts_are_fixed_in_place(example):
    original = example.read(ENTITIES)
    example.replace(ENTITIES, '"total_entities": 3', '"total_entities": 9')
    example.replace(ENTITIES, '"vendor": 2,\n      "project": 1', '"vendor": 1')
    assert example.findings("--fix") == []
    assert example.read(ENTITIES) == original


@pytest.mark.parametrize(
    ("setting", "rule", "at"),
    [
        ("entities]\nrecords = 2", "too-many-records", '"ent_host_move"'),
        ("entities]\nhistory = 1", "too-many-records", "{"),
        ("relationships]\nbytes = 30", "too-large", '  "updated_at"'),
    ],
)
def test_limits_are_configurable_and_point_past_the_last_that_fits(example, setting, rule, at):
    example.write(".knowlint.toml", f"[limits.{setting}")
    assert example.text_at(example.only(rule)).startswith(at)


def test_the_configuration_adds_sources(example):
    example.write("pyproject.toml", '[tool.knowlint.events]\nsources = ["fax"]')
    example.append(LOG, event(source="fax"))
    assert example.rules() == []


def test_projects_are_apart_at_any_depth_and_may_move_their_knowledge(example):
    other = "packages/my 앱/.omc/daily-state/other"
    example.write(f"{other}/state.json", {"version": "2.0", "project": "other", "knowledge_path": "kb/"})
    example.write(f"{other}/kb/relationships.json", example.read(RELATIONSHIPS))
    assert {(each["rule"], each["path"]) for each in example.findings()} == {
        ("unknown-entity", f"{other}/kb/relationships.json")
    }


def test_an_ignored_layer_is_still_checked_and_synced(repo):
    repo.write(".gitignore", ".omc/\n")
    repo.copy_example()
    repo.commit()
    repo.append(LOG, event(entities=["ent_evicted"]))
    assert {each["rule"] for each in repo.findings()} == {"stale-generated"}
    assert repo.knowlint("sync").code == 0
    assert repo.findings() == []
    assert "Git ignores .omc/" in repo.knowlint("status").out
    assert "Git ignores .omc/" in repo.knowlint("init").out
