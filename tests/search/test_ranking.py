from datetime import UTC, datetime

import pytest

from knowlint.search import relevance
from knowlint.search.query import period_in
from knowlint.text.times import day_of
from tests.memory.store import LOG


def said(speaker, text, ts="2026-04-01T10:00:00Z"):
    return {"speaker": speaker, "text": text, "ts": ts}


def days(store, *arguments):
    return [result["ts"][:10] for result in store.recall(*arguments)]


def test_an_answer_is_found_by_the_words_of_its_question(store):
    store.feed(said("Mina", "What is your dog called?"), said("Joon", "Bori."), said("Joon", "Hi", "2026-04-02"))
    assert sorted(store.texts("dog")) == ["Bori.", "What is your dog called?"]


def test_facts_lend_their_neighbours_nothing(store):
    store.feed({"text": "The dog is Bori"}, {"text": "Tea is green"})
    assert store.texts("dog") == ["The dog is Bori"]


@pytest.mark.parametrize("name", ["Mina", "민수"])
def test_the_speaker_who_is_asked_about_comes_first(store, name):
    store.feed(said(name, "I swim in the sea all summer"), said("Joon", f"{name}, I swim", "2026-04-05"))
    assert store.recall(f"{name}의 swimming")[0]["speaker"] == name


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("on 8 May, 2023", ("2023-05-08", "2023-05-09")),
        ("Sept. 3rd", ("2025-09-03", "2025-09-04")),
        ("in December 2024", ("2024-12-01", "2025-01-01")),
        ("during 2024", ("2024-01-01", "2025-01-01")),
        ("2025-02-03 notes", ("2025-02-03", "2025-02-04")),
        ("2025년 2월에", ("2025-02-01", "2025-03-01")),
        ("3월 2일 회의", ("2026-03-02", "2026-03-03")),
        ("어제 한 일", ("2026-04-10", "2026-04-11")),
        ("may we march on port 2024", None),
        ("31 February", None),
    ],
)
def test_periods(query, expected):
    now = datetime(2026, 4, 11, 9, tzinfo=UTC)
    period = period_in(query, now, now.timestamp())
    assert (period and tuple(map(day_of, period))) == expected


def test_a_date_in_the_query_favours_its_time(store):
    store.feed(*({"text": "The shop was down", "ts": ts} for ts in ("2026-01-05", "2026-02-20", "2026-04-10")))
    assert days(store, "shop down in January")[0] == "2026-01-05"
    assert days(store, "what happened yesterday", "--gate") == ["2026-04-10"]
    assert days(store, "shop", "--from", "2026-02-01", "--to", "2026-02-20") == ["2026-02-20"]


def test_age_counts_unless_recency_is_turned_off(store):
    store.feed({"text": "Tea prices", "ts": "2025-01-01"}, {"text": "Tea prices and some milk", "ts": "2026-04-10"})
    assert days(store, "tea prices", "--boost", "recency=0") == ["2025-01-01", "2026-04-10"]
    assert days(store, "tea prices") == ["2026-04-10", "2025-01-01"]


@pytest.mark.parametrize(
    ("fields", "is_fresh"),
    [
        ({"kind": "event", "ts": "2026-03-29"}, True),
        ({"kind": "event", "ts": "2026-03-27"}, False),
        ({"kind": "task", "ts": "2026-02-01"}, True),
        ({"kind": "task", "ts": "2026-02-01", "status": "done"}, False),
        ({"kind": "fact", "ts": "2020-01-01"}, True),
        ({"kind": "fact", "ts": "2026-04-01", "ttl_days": 5}, False),
    ],
)
def test_fresh(store, fields, is_fresh):
    store.feed({"text": "Tea", **fields})
    assert (len(store.recall("tea")), len(store.recall("tea", "--fresh"))) == (1, is_fresh)


def test_the_newest_version_answers_even_in_other_words(store):
    old = store.add("Jenkins runs the CI", "--ts", "2026-01-01")
    middle = store.add("Travis took over", "--supersedes", old, "--ts", "2026-02-01")
    store.add("Builds use Actions", "--supersedes", middle, "--ts", "2026-03-01")
    assert store.texts("jenkins") == ["Builds use Actions"]
    assert store.texts("jenkins", "--to", "2026-02-15") == ["Travis took over"]


def test_items_that_supersede_each_other_do_not_hang(store):
    first = store.add("Tea one")
    second = store.add("Tea two", "--supersedes", first)
    store.repo.replace(LOG, '"kind"', f'"supersedes": "{second}", "kind"')
    assert store.texts("tea")


def test_a_later_restatement_goes_first_but_a_fact_about_something_else_does_not(store):
    store.add("The search rate limit is 100", "--ts", "2026-01-01")
    store.add("The search rate limit is 600 for each key since the upgrade", "--ts", "2026-02-01")
    store.add("The checkout rate limit is 20", "--ts", "2026-03-01")
    assert days(store, "search rate limit") == ["2026-02-01", "2026-01-01", "2026-03-01"]


def test_a_restatement_may_have_another_particle(store):
    store.add("결제 모듈은 버전 3이다", "--ts", "2026-01-01")
    store.add("결제 모듈을 버전 4로 올렸다", "--ts", "2026-02-01")
    assert days(store, "결제 모듈은 뭐야") == ["2026-02-01", "2026-01-01"]


def test_each_refutation_halves_the_score(store):
    item = store.add("Tea is black")
    for expected in (0.5, 0.25):
        store.add("Not so", "--refutes", item)
        assert store.recall("tea")[0]["score"] == expected


def test_centrality_favours_cited_items_and_linked_notes(store):
    cited = store.add("Tea and some milk")
    store.add("Tea")
    store.add("Why", "--anchor", cited)
    store.repo.write("one.md", "Coffee and some sugar")
    store.repo.write("two.md", "Coffee")
    store.repo.write("three.md", "See [[one]]")
    for query, central in (("tea", "Tea and some milk"), ("coffee", "Coffee and some sugar")):
        assert store.texts(query)[0] != central
        assert store.texts(query, "--boost", "centrality=1")[0] == central


def test_a_role_or_a_vault_layer_can_be_favoured(store):
    store.add("Tea and milk", "--role", "buyer")
    store.repo.write("v/01_Core/x.md", "Tea and sugar")
    store.repo.write("v/02_Derived/y.md", "Tea")
    assert store.texts("tea", "--boost", "role=buyer")[0] == "Tea and milk"
    assert store.texts("tea", "--boost", "role=core")[0] == "Tea and sugar"


def test_a_filter_reaches_past_the_rare_terms(store, monkeypatch):
    monkeypatch.setattr(relevance, "_POSTINGS", 1)
    store.feed({"text": "Oolong tea"}, {"text": "Buy tea", "kind": "task"})
    assert store.texts("oolong tea", "--kind", "task") == ["Buy tea"]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("Thanks a lot!", "needs no memory"),
        ("고마워요", "needs no memory"),
        ("what is 12 * 7?", "needs no memory"),
        ("which volcano on Mars is free of ice and dust", "nothing matches"),
    ],
)
def test_the_gate_says_why_it_gives_nothing(store, example, query, reason):
    answer = store.json("recall", query, "--gate")
    assert answer["results"] == []
    assert reason in answer["reason"]


@pytest.mark.parametrize("query", ["When is shipping free?", "배송비는 언제 무료야?", "Hi! What did Northwind offer?"])
def test_the_gate_lets_a_real_question_through(store, example, query):
    assert store.recall(query, "--gate") == store.recall(query) != []


def test_refining_mends_spelling_and_leaves_a_good_query_alone(store, example):
    assert store.recall("downtme") == []
    answer = store.json("recall", "downtme", "--refine")
    assert (answer["added_terms"], "downtime" in answer["results"][0]["text"]) == (["downtim"], True)
    assert store.json("recall", "downtime", "--refine") == store.json("recall", "downtime")


def test_refining_borrows_words_from_the_best_results(store):
    store.feed({"text": "The outage hit redis"}, {"text": "Another outage of redis"}, {"text": "Redis lacked memory"})
    assert "Redis lacked memory" in store.texts("outage root cause", "--refine")
    assert "Redis lacked memory" not in store.texts("outage root cause")
