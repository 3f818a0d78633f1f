from tests.memory.store import LEDGER


def sighting(store, number):
    return store.add("Mondays are slow", "--kind", "event", "--anchor", f"https://example.com/{number}")


def test_an_event_seen_three_times_becomes_one_fact_with_all_the_anchors(store):
    first, _ = sighting(store, 1), sighting(store, 2)
    assert "seen: 2" in store.refused("memory", "promote", first)
    sighting(store, 3)
    (fact,) = store.json("memory", "promote", first)["items"]
    assert fact["anchors"] == [f"https://example.com/{number}" for number in (1, 2, 3)]
    assert [(result["kind"], result["id"]) for result in store.recall("mondays")] == [("fact", fact["id"])]
    assert "superseded" in store.refused("memory", "promote", first)
    assert store.repo.findings() == []


def test_an_event_cited_three_times_is_ready_unless_it_is_refuted(store):
    event = sighting(store, 1)
    for number in range(3):
        assert store.json("memory", "promote", "--all")["items"] == []
        store.add(f"Case {number}", "--anchor", event)
    assert store.json("memory", "promote", "--all", "--dry-run")["items"][0]["supersedes"] == [event]
    store.add("Not in April", "--refutes", event)
    assert "refuted" in store.refused("memory", "promote", event)


def test_an_approved_task_becomes_a_decision_with_a_ledger_record(store):
    task = store.add("Move to Northwind", "--kind", "task")
    assert "not approved" in store.refused("memory", "promote", task)
    (decision,) = store.json("memory", "promote", task, "--approve", "--next-step", "Sign")["items"]
    (record,) = store.records(LEDGER)
    assert (record["run_id"], record["decision"], record["next_step"]) == (decision["run_id"], decision["text"], "Sign")
    assert [result["id"] for result in store.recall("northwind")] == [decision["id"]]
    assert store.repo.findings() == []


def test_a_fact_cannot_be_promoted(store):
    assert "neither an event nor a task" in store.refused("memory", "promote", store.add("Tea is green"))
