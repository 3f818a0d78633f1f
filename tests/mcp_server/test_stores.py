import pytest
from jsonschema import validate

from tests.llm.server import SECRET
from tests.scratch import ENTITIES

BATCH = {
    "extracted_entities": [{"name": "Contoso", "type": "vendor", "basis": "direct"}],
    "events": [{"source": "manual", "type": "message", "entities": ["Contoso"], "summary": "데모 예약"}],
}


def test_what_is_recorded_can_be_read_back(agent):
    validate({"batch": BATCH}, agent.tools()["record"].input_schema)
    before = agent.contents()
    planned = agent.call("record", batch=BATCH, dry_run=True)
    assert agent.contents() == before
    assert agent.call("record", batch=BATCH) == planned
    assert ENTITIES in planned["files"]
    assert agent.call("record", batch=BATCH)["repeated"]
    assert [each["summary"] for each in agent.call("events", entity="contoso")["events"]] == ["데모 예약"]
    assert agent.call("entity", name="Contoso")["entity"]["id"] == "ent_contoso"
    assert "데모 예약" in agent.call("context")["context"]
    assert "## CLAUDE.md" in agent.call("context", tiers=True)["context"]
    assert agent.call("check")["findings"] == []


def test_events_are_filtered_and_counted(agent):
    everything = agent.call("events")
    assert agent.call("events", limit=1) == everything | {"events": everything["events"][:1]}
    march = agent.call("events", **{"from": "2026-03-01", "to": "2026-03-31"})["events"]
    assert {each["ts"][:7] for each in march} == {"2026-03"}
    assert agent.call("events", topic="nothing") == {"total": 0, "events": []}


@pytest.mark.parametrize(
    ("tool", "arguments", "told"),
    [
        ("record", {"batch": {"events": [{"source": "manual", "type": "mesage", "summary": "x"}]}}, "message"),
        ("record", {"batch": {"entities": []}}, "the batch is not valid"),
        ("entity", {"name": "Nobody"}, "give its id, name or alias"),
        ("context", {"project": "shopp"}, "did you mean shop?"),
        ("memory_add", {}, "no text"),
        ("memory_add", {"text": "x", "anchors": ["src/gone.py#L1"]}, "leads nowhere"),
        ("memory_add", {"text": "x", "ts": "soon"}, "ISO 8601"),
        ("memory_promote", {"ids": ["M5_NONE"]}, "no item M5_NONE"),
        ("assistant_rule", {"action": "delete"}, "give the `id`"),
        ("assistant_rule", {"action": "add", "name": "n", "condition_tags": ["time==9:00"]}, "add action_desc"),
    ],
)
def test_a_refusal_says_why(agent, tool, arguments, told):
    assert told in agent.refusal(tool, **arguments)


def test_with_several_projects_it_asks_for_the_argument(agent):
    agent.call("record", batch=BATCH, project="other")
    assert "choose one with `project`: other, shop" in agent.refusal("events")
    assert agent.call("events", project="other")["total"] == 1


def test_a_damaged_file_is_not_written_over(agent):
    agent.append(ENTITIES, "}")
    assert ENTITIES in agent.refusal("record", batch=BATCH)


def test_an_item_is_added_superseded_and_promoted(agent):
    added = agent.call(
        "memory_add", text=f"Rotate the walrus key {SECRET}", kind="task", anchors=["src/checkout.py#L1"]
    )
    assert added["masked"]
    assert SECRET not in agent.read(".memory/items/2026-04.jsonl")
    [task] = agent.call("memory_add", supersedes=[added["items"][0]["id"]], status="doing")["items"]
    assert [each["id"] for each in agent.call("recall", q="walrus")["results"]] == [task["id"]]
    assert "approve it with `approve`" in agent.refusal("memory_promote", ids=[task["id"]])
    [decision] = agent.call("memory_promote", ids=[task["id"]], approve=True, scope="keys")["items"]
    assert (decision["kind"], decision["anchors"]) == ("decision", ["src/checkout.py#L1"])
    assert agent.call("check")["findings"] == []


def test_notes_about_the_user_are_stored_and_replaced(agent):
    agent.call("assistant_note", kind="fact", text="pet: a cat", section="Home")
    [change] = agent.call("assistant_note", kind="fact", text="pet: a dog", section="Home", replace=True)["notes"]
    agent.call("assistant_note", kind="contextual-rule", text="Be brief", section="Mornings")
    assert change["old"] == "pet: a cat"
    contents = agent.call("assistant_read")
    assert (contents["facts"]["Home"], contents["contextual_rules"]["Mornings"]) == (["pet: a dog"], ["Be brief"])
    agent.call("assistant_note", kind="fact", text="pet: a newt")
    assert agent.call("assistant_read")["facts"]["Home"] == ["pet: a dog", "pet: a newt"]
    agent.call("assistant_note", kind="fact", text="a dog", delete=True)
    assert agent.call("assistant_read")["facts"]["Home"] == ["pet: a newt"]


def test_a_timed_rule_is_added_edited_and_deleted(agent):
    before = agent.contents()
    fields = {"name": "Tea", "condition_tags": ["time==16:00"], "action_description": "Offer tea"}
    rule = agent.call("assistant_rule", action="add", **fields)["new"]
    [firing] = [each for each in agent.call("assistant_read")["explicit_rules"] if each["rule"] == rule]
    assert "T16:00" in firing["next"]
    assert agent.call("assistant_rule", action="edit", id=rule["id"], active=False)["new"] == rule | {"active": False}
    assert agent.call("assistant_rule", action="delete", id=rule["id"])["new"] is None
    assert agent.contents() == before


def test_an_entity_is_corrected(agent):
    agent.call("correct", action="state", entity="NW", value="rejected", reason="too dear")
    assert agent.call("entity", name="NW")["entity"]["state_history"][-1]["trigger"] == "too dear"
    assert "needs the new name" in agent.refusal("correct", action="rename", entity="NW")
