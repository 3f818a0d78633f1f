OFFER = "vault/03_External/northwind-offer.md"
CORE = "vault/01_Core/principles.md"


def test_reading_counts_until_a_move_is_due(agent):
    assert agent.call("kg_status")["directives"] == []
    assert [agent.call("coffaen_read", path=OFFER)["accessedCount"] for _ in range(2)] == [4, 5]
    status = agent.call("kg_status", stale_days=0)
    assert [(each["path"], each["toLayer"]) for each in status["directives"]] == [(OFFER, 2)]
    assert [each["notes"] for each in status["vaults"][0]["layers"]] == [1, 1, 1, 1]
    assert OFFER in [each["path"] for each in status["vaults"][0]["stale"]]


def test_links_go_both_ways(agent):
    links = agent.call("kg_navigate", path="03_External/northwind-offer.md")
    assert "vault/04_Action/계약 검토.md" in [each["path"] for each in links["inbound"]]
    assert [each["path"] for each in links["outbound"]] == ["vault/02_Derived/hosting.md"]


def test_an_update_sets_fields_and_text(agent):
    assert agent.call("coffaen_update", path=OFFER, frontmatter={"confidence": 0.9}, unset=["source"], body="# New\n")
    text = agent.read(OFFER)
    assert ("confidence: 0.9" in text, "updated: 2026-04-11" in text, "source" in text) == (True, True, False)
    assert text.endswith("---\n# New\n")
    assert "was not updated" in agent.refusal("coffaen_update", path=OFFER, frontmatter={"confidence": 7})


def test_layer_1_is_only_read(agent):
    assert agent.call("coffaen_read", path=CORE)["accessedCount"] is None
    assert "layer 1" in agent.refusal("coffaen_update", path=CORE, body="x")
    assert "layer 1" in agent.refusal("coffaen_move", path=CORE, target_layer=2, approved=True)
    assert "layer 1" in agent.refusal("coffaen_move", path=OFFER, target_layer=1, approved=True)
    assert agent.status() == []


def test_moves_need_approval_when_unsure_and_stop_at_five(unserved):
    for number in range(5):
        unserved.write(f"vault/03_External/n{number}.md", unserved.read(OFFER).replace("0.8", "0.4"))
    with unserved.serving() as agent:
        assert "its own approval" in agent.refusal("coffaen_move", path="03_External/n0.md", target_layer=2)
        agent.call("coffaen_move", path=OFFER, target_layer=2, dry_run=True)
        assert agent.call("kg_status")["movesLeft"] == 5
        moved = agent.call("coffaen_move", path=OFFER, target_layer=2)
        assert moved["newPath"] == "vault/02_Derived/northwind-offer.md"
        for number in range(4):
            agent.call("coffaen_move", path=f"03_External/n{number}.md", target_layer=2, approved=True)
        assert "at most 5" in agent.refusal("coffaen_move", path="03_External/n4.md", target_layer=2, approved=True)
        assert agent.call("check")["errors"] == 0


def test_layer_2_takes_no_note_without_a_confidence(agent):
    agent.call("coffaen_update", path=OFFER, unset=["confidence"])
    for approved in (False, True):
        assert "needs a `confidence`" in agent.refusal("coffaen_move", path=OFFER, target_layer=2, approved=approved)
    agent.call("coffaen_update", path=OFFER, frontmatter={"confidence": 0.9})
    assert agent.call("coffaen_move", path=OFFER, target_layer=2)["newPath"] == "vault/02_Derived/northwind-offer.md"
