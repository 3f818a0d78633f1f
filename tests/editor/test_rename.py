import pytest

from knowlint.editor.actions import follow_moves
from knowlint.editor.rename import RenameRefusedError, rename
from tests.scratch import ENTITIES, LOG, RELATIONSHIPS, event

NOTEPAD = ".omc/notepads/shop/problems.md"


@pytest.fixture
def fresh(desk):
    """With an entity that no committed event names."""
    with desk.disk.editing(ENTITIES) as registry:
        registry["entities"]["ent_new"] = registry["entities"]["ent_host_move"] | {"id": "ent_new", "name": "New"}
        registry["entities"]["ent_new"]["aliases"] = []
        del registry["meta"]
    desk.disk.replace(RELATIONSHIPS, "ent_host_move", "ent_new")
    desk.disk.append(LOG, event(entities=["ent_new"]))
    desk.write("src/app.py", "\ufeff# ent_new를 위해, not ent_newer\r\n")
    return desk


def test_an_id_changes_everywhere(fresh):
    fresh.apply(rename(fresh.point(RELATIONSHIPS, "ent_‸new"), "ent_새"))
    assert fresh.disk.load(ENTITIES)["entities"]["ent_새"]["id"] == "ent_새"
    assert '["ent_새"]' in fresh.disk.read(LOG)
    assert fresh.disk.read("src/app.py") == "\ufeff# ent_새를 위해, not ent_newer\r\n"
    assert fresh.disk.rules() == []


def test_a_link_to_a_file_named_after_the_id_stays(fresh):
    fresh.write("ent_new.md", "# Notes\n")
    fresh.write("AGENTS.md", "[ent_new](ent_new.md)\n")
    fresh.apply(rename(fresh.point(RELATIONSHIPS, "ent_‸new"), "ent_other"))
    assert fresh.disk.read("AGENTS.md") == "[ent_other](ent_new.md)\n"


def test_committed_events_refuse_it_and_an_alias_is_offered(desk):
    with pytest.raises(RenameRefusedError, match=r"committed events in .*2026-03\.jsonl.* alias") as refusal:
        rename(desk.point(ENTITIES, "ent_north‸wind"), "Southwind")
    desk.apply(refusal.value.instead)
    assert desk.disk.load(ENTITIES)["entities"]["ent_northwind"]["aliases"] == ["NW", "노스윈드", "Southwind"]


@pytest.mark.parametrize(
    ("new", "reason"), [("ent_northwind", "already exists"), ("two words", "cannot be an id"), (" ", "empty")]
)
def test_a_bad_id_is_refused(fresh, new, reason):
    with pytest.raises(RenameRefusedError, match=reason):
        rename(fresh.point(RELATIONSHIPS, "ent_‸new"), new)


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [(RELATIONSHIPS, '{"source": "ent_new', "does not parse"), ("vault/01_Core/a.md", "ent_new", "may not change")],
)
def test_a_file_that_may_not_be_edited_refuses_it(fresh, path, text, reason):
    fresh.type(path, text)
    with pytest.raises(RenameRefusedError, match=reason):
        rename(fresh.type(NOTEPAD, "ent_‸new"), "ent_other")


def test_a_name_changes_and_the_old_one_becomes_an_alias(desk):
    with pytest.raises(RenameRefusedError, match="ent_onuri_delivery is already called"):
        rename(desk.type(NOTEPAD, "North‸wind"), "onuri")
    desk.apply(rename(desk.type(NOTEPAD, "North‸wind"), "Southwind"))
    entity = desk.disk.load(ENTITIES)["entities"]["ent_northwind"]
    assert (entity["name"], entity["aliases"][-1]) == ("Southwind", "Northwind")


def test_an_mcp_entity_is_renamed_with_its_relations(desk):
    desk.apply(rename(desk.point("memory.jsonl", "check‸out"), 'the "till"'))
    assert desk.disk.read("memory.jsonl").count('"the \\"till\\""') == 2
    assert desk.disk.rules() == []


def test_moving_a_folder_updates_the_links_that_may_be_edited(desk):
    action, left = follow_moves(desk.editing.view.live, {"src": "shop/lib"})
    desk.apply(action)
    assert "(shop/lib/checkout.py#L7-L11)" in desk.disk.read("CLAUDE.md")
    assert ".memory/items/2026-04.jsonl" in left
    assert ".memory/items/2026-04.jsonl" not in action.splices
