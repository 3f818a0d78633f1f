import json

import pytest

from tests.mcp_server.conftest import Agent
from tests.scratch import ENTITIES, LATEST, LOG

OFFER = "vault/03_External/northwind-offer.md"
EVENT = {"events": [{"source": "manual", "type": "message", "entities": ["Northwind"], "summary": "Called"}]}
CALLS = [
    ("memory_promote", {"ids": ["M5_01KN0000000000000000000001"], "approve": True}),
    ("context", {}),
    ("events", {}),
    ("entity", {"name": "Northwind"}),
    ("read_anchor", {"anchor": "src/checkout.py#L1"}),
    ("assistant_read", {}),
    ("coffaen_read", {"path": OFFER}),
    ("kg_navigate", {"path": OFFER}),
    ("record", {"batch": EVENT}),
    ("correct", {"action": "rename", "entity": "Northwind", "value": "NWC"}),
    ("memory_add", {"text": "A fact", "kind": "fact"}),
    ("assistant_note", {"kind": "fact", "text": "a: b"}),
    ("assistant_rule", {"action": "delete", "id": "stretch"}),
    ("coffaen_update", {"path": OFFER, "body": "x"}),
    ("coffaen_move", {"path": OFFER, "target_layer": 2}),
]
FILTERED = [
    ("check", {}),
    ("recall", {"q": "Northwind"}),
    ("kg_status", {"stale_days": 0}),
    ("notes", {"subject": "src/checkout.py"}),
]
TASK = {"schema": "memory.task.v1", "kind": "task", "id": CALLS[0][1]["ids"][0], "ts": "2026-04-01", "text": "Sign"}


@pytest.fixture(scope="module")
def _restrained(tmp_path_factory):
    agent = Agent(tmp_path_factory.mktemp("roles"))
    agent.write(".knowlint.toml", "[roles.guest]\n")
    with agent.serving("--as", "guest"):
        yield agent


@pytest.fixture
def granted(_restrained):
    def grant(*lines):
        _restrained.write(".knowlint.toml", "\n".join(["[roles.guest]", *lines, ""]))
        return _restrained

    _restrained.start_afresh()
    _restrained.append(".memory/items/2026-04.jsonl", json.dumps(TASK) + "\n")
    return grant


def test_every_tool_is_listed_here(granted):
    assert sorted(granted().tools()) == sorted(tool for tool, _ in CALLS + FILTERED)


def test_a_role_with_no_grants_gets_nothing_from_any_tool(granted):
    agent = granted()
    for tool, arguments in CALLS:
        assert "the role guest may not" in agent.refusal(tool, **arguments), tool
    agent.write("memory-bank/a.md", "[t](gone.md)")
    assert agent.call("check")["findings"] == agent.call("recall", q="Northwind")["results"] == []
    assert agent.call("notes", subject="src/checkout.py")["notes"] == []
    assert agent.call("kg_status", stale_days=0)["vaults"][0]["stale"] == []
    assert len(agent.read(".git/knowlint/refusals.jsonl").splitlines()) == len(CALLS)
    agent.append(LOG, "{broken\n")
    agent.write(OFFER, "---\ntitle: [\n---\n")
    for tool, arguments in FILTERED:
        assert "notices" not in agent.call(tool, **arguments), tool


def test_a_role_with_all_grants_gets_everything(granted):
    agent = granted("read = true", "write = true", "promote = true")
    for tool, arguments in CALLS:
        assert "omitted" not in agent.call(tool, **arguments)


def test_a_kind_is_hidden_in_every_way_of_reading_it(granted):
    agent = granted('read = { kinds = ["entity", "note"] }')
    found = agent.call("entity", name="Northwind")
    assert (found["events"], found["relationships"], len(found["omitted"])) == ([], [], 3)
    assert agent.call("read_anchor", anchor=ENTITIES)["text"]
    for tool, arguments in (("context", {}), ("read_anchor", {"anchor": LOG}), ("read_anchor", {"anchor": LATEST})):
        assert "may not read" in agent.refusal(tool, **arguments)


def test_a_batch_needs_a_grant_for_each_kind_in_it(granted):
    agent = granted('write = { kinds = ["event"], paths = ["events/"] }')
    assert "kind entity" in agent.refusal(
        "record", batch=EVENT | {"extracted_entities": [{"name": "N", "type": "topic"}]}
    )
    assert "kind note" in agent.refusal("record", batch={"summary": {"project_phase": "done"}})
    assert LOG in agent.call("record", batch=EVENT)["files"]


def test_a_move_needs_a_grant_at_both_ends(granted):
    agent = granted('write = { paths = ["vault/03_External/"] }')
    agent.call("coffaen_update", path="03_External/northwind-offer.md", frontmatter={"confidence": 0.9})
    assert "vault/02_Derived/northwind-offer.md" in agent.refusal("coffaen_move", path=OFFER, target_layer=2)


def test_a_broken_configuration_does_not_lift_the_role(granted):
    agent = granted("read = ")
    for tool, arguments in CALLS:
        assert ".knowlint.toml" in agent.refusal(tool, **arguments), tool
