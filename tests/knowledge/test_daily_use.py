"""Late, repeated and doubtful input, as a month of real use brings it."""

import json
import random
from itertools import permutations

import pytest

import knowlint
from tests.knowledge.batches import NOTEPADS, all_events, happening, record, vendor
from tests.knowledge.test_corrections import found, history, person
from tests.scratch import ENTITIES, SHOP

SNAPSHOT = f"{SHOP}/knowledge/snapshots/latest.json"


@pytest.fixture
def shop(repo):
    repo.write(".project-sync.yaml", "project_name: shop")
    return repo


def observed(name, state, day, **fields):
    update = {"new_status": state, "basis": "direct", "support": "multiple", "observed_at": day, "evidence": "mail"}
    return vendor(name, status_update=update, **fields)


def names(repo):
    return [each["name"] for each in repo.load(ENTITIES)["entities"].values()]


EVIDENCE = [("evaluating", "2026-04-01"), ("contracted", "2026-04-03"), ("rejected", "2026-04-05")]
EVIDENCE += [("contracted", "2026-04-08")]


@pytest.mark.parametrize("order", list(permutations(EVIDENCE))[::3])
def test_the_history_is_the_same_in_whatever_order_evidence_comes(shop, order):
    for state, day in order:
        record(shop, extracted_entities=[observed("Acme", state, day)])
    assert history(shop, "Acme") == EVIDENCE
    assert shop.findings() == []


def test_an_old_mail_undoes_neither_a_contract_nor_its_price(shop):
    record(shop, extracted_entities=[vendor("Acme", "contracted", new_attributes={"price": 38})])
    record(shop, extracted_entities=[observed("Acme", "negotiating", "2025-12-01", new_attributes={"price": 45})])
    assert history(shop, "Acme") == [("negotiating", "2025-12-01"), ("contracted", "2026-04-11")]
    assert knowlint.entity("Acme", root=shop.root)["entity"]["attributes"] == {"price": 38}
    assert "negotiating" not in shop.read(f"{NOTEPADS}/decisions.md")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (person("Michael Kim"), person("Michaela Kim")),
        (person("Michael Kim", aliases=["MK"]), person("Mina Koh", aliases=["MK"])),
        (person("김민수 대표"), person("김민수 과장")),
        (person("박서준", company="삼성"), person("박서준 대리", company="LG")),
        (person("이지은", company="삼성"), person("이지은", company="LG", matched_existing_id=None)),
        (vendor("Northwind"), vendor("Northwinds", matched_existing_id=None)),
        (vendor("Northwind", city="Seoul"), vendor("Northwinds", new_attributes={"city": "Oslo"})),
    ],
)
def test_a_doubt_is_reported_and_not_merged(shop, first, second):
    record(shop, extracted_entities=[first])
    assert "a possible duplicate of ent_" in record(shop, extracted_entities=[second])["outcomes"][0]["detail"]
    assert names(shop) == [first["name"], second["name"]]


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("김대표", "김 대표님", 1),
        ("김민수", "김민수 팀장님", 1),
        ("박지은 씨", "박지은", 1),
        ("Dr. Mina Koh", "Mina Koh", 1),
        ("김 대표", "김 과장", 2),
        ("김 대표", "김민수", 2),
        ("Mr. Kim", "Mrs. Kim", 2),
    ],
)
def test_honorifics(shop, first, second, count):
    record(shop, extracted_entities=[person(first), person(second)])
    assert len(names(shop)) == count


@pytest.mark.parametrize("pair", [("Notion", "Motion"), ("Stripe", "Strike")])
def test_short_names_that_differ_in_a_letter_are_two(shop, pair):
    record(shop, extracted_entities=[vendor(name) for name in pair])
    assert names(shop) == list(pair)


def test_an_honorific_hides_neither_an_early_event_nor_a_false_positive(shop):
    record(shop, events=[happening("전화", "김 대표님")])
    record(shop, extracted_entities=[person("김대표")])
    assert found(shop, "김대표") == ["전화"]
    record(shop, false_positives=[{"entity_name": "김 대표님", "reason": "a title"}])
    assert names(shop) == []


def test_an_event_that_is_still_to_come_leaves_the_week_in_the_digest(shop):
    record(shop, events=[happening("Signed", type="decision"), happening("Kickoff", ts="2026-05-20T01:00:00Z")])
    assert shop.load(SNAPSHOT)["recent_events_digest"] == ["5/20: Kickoff (Manual)", "4/11: Signed (Manual)"]
    assert shop.load(SNAPSHOT)["generated_at"] == "2026-04-11T09:00:00Z"
    assert shop.findings() == []


def test_evidence_beats_the_state_that_an_earlier_release_made_up(shop):
    record(shop, extracted_entities=[vendor("Acme", status_update={"new_status": "evaluating"})])
    shop.replace(ENTITIES, "first stated", "first seen")
    record(shop, extracted_entities=[observed("Acme", "contracted", "2026-04-08")])
    assert history(shop, "Acme")[-1][0] == "contracted"


def test_a_corrected_state_outlasts_the_wrong_evidence(shop):
    wrong = [observed("Acme", "rejected", "2026-04-10")]
    record(shop, extracted_entities=wrong)
    shop.knowlint("correct", "state", "Acme", "contracted", "--since", "2026-04-05", KNOWLINT_NOW="2026-04-11T10:00Z")
    record(shop, "2026-04-12", extracted_entities=wrong)
    assert history(shop, "Acme")[-1][0] == "contracted"
    assert shop.findings() == []


def test_no_state_is_invented(shop):
    record(shop, extracted_entities=[{"name": "Acme", "type": "organization", "confidence": 0.9}])
    shown = [shop.knowlint(*command).out for command in (["context"], ["entity", "Acme", "--format", "json"])]
    shown += [shop.read(SNAPSHOT), knowlint.recall("Acme", root=shop.root)[0].text]
    assert all("Acme" in text and "client" not in text and "partner" not in text for text in shown)
    assert shop.findings() == []
    update = {"new_status": "client", "confidence": 0.8, "observed_at": "2026-04-01"}
    record(shop, extracted_entities=[{"name": "Acme", "type": "organization", "status_update": update}])
    assert "client since 2026-04-01" in shop.knowlint("entity", "Acme").out
    assert shop.findings() == []


def test_a_batch_that_is_run_again_with_more_in_it(shop):
    events = [
        happening("Timed", "Acme", ts="2026-04-10T08:00:00Z"),
        happening("With an id", data={"message_id": "m1"}),
        happening("Of the same mail", data={"message_id": "m1"}),
        happening("With neither"),
    ]
    record(shop, events=events)
    events[0]["ts"], events[1]["summary"] = "2026-04-10T17:00:00+09:00", "In other words"
    more = [happening("Timed", "Other", ts="2026-04-10T08:00:00Z"), happening("With an id", id="m2")]
    record(shop, "2026-04-11T15:00:00Z", events=events + more, extracted_entities=[vendor("Acme")])
    assert [event["summary"] for event in all_events(shop)][4:] == ["Timed", "With an id"]
    assert found(shop, "Acme") == ["Timed"]


def test_bare_events_and_all_four_notepads(shop):
    lines = "".join(json.dumps(happening(text)) + "\r\n" for text in ("One", "둘"))
    assert shop.knowlint("record", "-", stdin=lines).code == 0
    assert shop.knowlint("record", "-", stdin=json.dumps(happening("Three"), indent=1)).code == 0
    assert shop.knowlint("record", "-", stdin=json.dumps([happening("Four")])).code == 0
    assert [event["summary"] for event in all_events(shop)] == ["One", "둘", "Three", "Four"]
    assert len(list((shop.root / NOTEPADS).iterdir())) == 4
    assert "<stdin>:3:" in shop.knowlint("record", "-", stdin=lines + '{"summary": "No source"}\n').err
    record(shop, problems=["Slow"])
    assert shop.read(f"{NOTEPADS}/problems.md") == "# Problems\n\n- [2026-04-11] Slow\n"


def test_authored_topics_and_the_dates_of_pending_actions(shop):
    record(shop, summary={"pending_actions": ["Call"]}, events=[happening("Hi", topics=["chat"])])
    record(shop, "2026-04-14", summary={"pending_actions": ["Call", "Pay"], "active_topics": ["launch"]})
    text = knowlint.context(root=shop.root)
    assert "Topics: launch, chat\n" in text
    assert "- Call (since 2026-04-11)\n- Pay (since 2026-04-14)\n" in text
    assert shop.findings() == []


def test_pruning_keeps_decisions_and_names_and_makes_nothing_look_new(shop):
    events = [happening("Signed", "Acme Corp", type="decision"), happening("Hello", "Acme Corp")]
    record(shop, extracted_entities=[vendor("Acme Corp", aliases=["애크미"])], events=events)
    shop.knowlint("prune", KNOWLINT_NOW="2026-08-01")
    assert (names(shop), found(shop, "애크미")) == ([], ["Hello", "Signed"])
    shop.knowlint("prune", KNOWLINT_NOW="2026-12-01")
    assert "Knowledge as of 2026-04-11" in knowlint.context(root=shop.root)
    assert found(shop, "애크미") == ["Signed"]
    shop.knowlint("prune", KNOWLINT_NOW="2027-08-01")
    [summary] = all_events(shop)
    assert [each["summary"] for each in summary["data"]["decisions"]] == ["Signed"]
    assert knowlint.recall("signed", root=shop.root)[0].ts == "2026-04-11T09:00:00Z"
    assert shop.findings() == []


def test_a_snapshot_that_took_the_newest_events_passes_until_its_sources_change(shop):
    chatter = [happening(f"Chat {number}", ts=f"2026-04-11T08:0{number}:00Z") for number in range(10)]
    record(shop, events=[happening("Signed", type="decision", ts="2026-04-09"), *chatter])
    for name in ("latest", "2026-04-11"):
        shop.replace(SNAPSHOT.replace("latest", name), "4/9: Signed", "4/11: Chat 0")
    assert (shop.findings(), shop.knowlint("sync", "--check").code) == ([], 0)
    assert "Signed" in knowlint.context(root=shop.root)
    record(shop, problems=["Slow"])
    assert "Signed" in shop.read(SNAPSHOT)


# What happened in April, as (day, entities, event). The batches below bring it late, twice and among chatter.
MONTH = [
    (2, [observed("Northwind", "evaluating", "2026-04-02"), person("김대표")], ("email_received", "Demo booked")),
    (6, [observed("온누리배송", "evaluating", "2026-04-06"), person("Michael Kim")], ("message", "배송사 미팅")),
    (9, [observed("northwind", "negotiating", "2026-04-09"), person("김 대표님")], ("email_received", "Offer: 45k")),
    (15, [observed("온누리 배송", "negotiating", "2026-04-15"), person("Michaela Kim")], ("email_sent", "견적 요청")),
    (20, [vendor("The Team"), {"name": "Contoso", "type": "organization"}], ("message", "Intro call")),
    (24, [observed("Northwind, Inc.", "contracted", "2026-04-24")], ("decision", "Signed with Northwind")),
    (26, [observed("온누리배송", "rejected", "2026-04-26"), person("마이클 김")], ("status_change", "온누리배송 탈락")),
]


@pytest.mark.parametrize("seed", range(3))
def test_a_month_of_mixed_late_repeated_and_mistaken_input(shop, seed):
    chance, arriving = random.Random(seed), {day: [] for day in range(1, 31)}
    for position, (day, entities, (kind, summary)) in enumerate(MONTH):
        event = happening(summary, entities[0]["name"], type=kind, ts=f"2026-04-{day:02}T08:00:00Z")
        first = day if position < 3 else min(day + chance.randrange(12), 29)
        for arrival in (first, chance.randint(first, 29)):
            arriving[arrival].append((entities, event))
    for day, parts in arriving.items():
        chatter = [happening(chance.choice(["ㅋㅋ", "Thanks!", "thanks", f"Lunch {day}.{n}"])) for n in range(4)]
        entities = [entity for each, _ in parts for entity in each]
        record(shop, f"2026-04-{day:02}", extracted_entities=entities, events=[each for _, each in parts] + chatter)
    outage = happening("결제 장애", ts="2026-04-28T08:00:00Z", data={"urgency": "HIGH"})
    record(shop, "2026-04-30", events=[outage], false_positives=[{"entity_name": "the team", "reason": "no name"}])
    shop.knowlint("correct", "merge", "마이클 김", "Michael Kim", KNOWLINT_NOW="2026-04-30T10:00:00Z")

    assert sorted(names(shop)) == ["Contoso", "Michael Kim", "Michaela Kim", "Northwind", "김대표", "온누리배송"]
    days = {name: [(state, day[8:]) for state, day in history(shop, name)] for name in ("Northwind", "온누리배송")}
    assert days == {
        "Northwind": [("evaluating", "02"), ("negotiating", "09"), ("contracted", "24")],
        "온누리배송": [("evaluating", "06"), ("negotiating", "15"), ("rejected", "26")],
    }
    assert found(shop, "Northwind") == ["Signed with Northwind", "Offer: 45k", "Demo booked"]
    digest = shop.load(SNAPSHOT)["recent_events_digest"]
    news = [line for line in digest if not any(word in line.lower() for word in ("ㅋㅋ", "thanks", "lunch"))]
    assert news == [
        "4/28: 결제 장애 (Manual)",
        "4/26: 온누리배송 탈락 (Manual)",
        "4/24: Signed with Northwind (Manual)",
    ]
    assert sum("thanks" in line.lower() for line in digest) <= 1
    assert shop.findings() == []


@pytest.mark.parametrize(
    ("began", "seen"),
    [("2026-04-05T08:00:00+09:00", "2026-04-04"), ("2026-04-05", "2026-04-04T20:00:00-07:00")],
)
def test_the_day_before_is_earlier_in_any_zone(shop, began, seen):
    record(shop, extracted_entities=[observed("Acme", "contracted", began), observed("Acme", "negotiating", seen)])
    assert history(shop, "Acme") == [("negotiating", "2026-04-04"), ("contracted", "2026-04-05")]
    assert shop.findings() == []


@pytest.mark.parametrize(
    ("known", "day"),
    [
        ([("contracted", "2026-04-05T16:00:00+09:00")], "2026-04-05"),
        ([("negotiating", "2026-04-05"), ("contracted", "2026-04-05")], "2026-04-05"),
        ([("negotiating", "2026-04-01"), ("contracted", "2026-04-11")], "2026-04-11"),
    ],
)
def test_a_bare_date_does_not_undo_a_state_of_the_same_day(shop, known, day):
    record(shop, extracted_entities=[observed("Acme", *each) for each in known])
    [outcome] = record(shop, extracted_entities=[observed("Acme", "negotiating", day)])["outcomes"]
    assert "still contracted: negotiating may have been earlier that day" in outcome["detail"]
    assert [state for state, _ in history(shop, "Acme")] == [state for state, _ in known]


def test_a_correction_takes_the_date_that_has_begun_further_east(shop):
    record(shop, extracted_entities=[vendor("Acme")])
    arguments = "correct", "state", "Acme", "contracted", "--since"
    assert shop.knowlint(*arguments, "2026-04-12", KNOWLINT_NOW="2026-04-11T23:00Z").code == 0
    assert shop.knowlint(*arguments, "2026-04-13", KNOWLINT_NOW="2026-04-11T23:00Z").code != 0


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ({"type": "person"}, {"type": "organization"}, 2),
        ({"type": "project"}, {"type": "product", "matched_existing_id": None}, 2),
        ({"type": "vendor"}, {"type": "organization"}, 1),
    ],
)
def test_one_name_for_two_types(shop, first, second, count):
    for fields in (first, second, second):
        record(shop, extracted_entities=[{"name": "Jordan"} | fields])
    assert len(names(shop)) == count


def test_an_attribute_follows_the_newest_evidence_and_a_change_is_told(shop):
    def priced(price, day):
        entity = {"name": "Acme", "type": "vendor", "new_attributes": {"price": price}, "observed_at": day}
        return record(shop, extracted_entities=[entity])["outcomes"][0]["detail"]

    priced(40, "2026-04-05")
    assert priced(45, "2026-01-10") == "Acme; price stays 40, since 45 was observed earlier"
    assert priced(38, "2026-04-07") == "Acme; price: 40 -> 38"
    assert knowlint.entity("Acme", root=shop.root)["entity"]["attributes"] == {"price": 38}
    assert shop.findings() == []


def test_a_second_run_finds_one_more_thing_in_the_same_mail(shop):
    first, second = (happening(text, source_id="m1") for text in ("Go with Redis", "Hire two engineers"))
    for events in ([first], [second, first], [first, second]):
        record(shop, events=events)
    assert [event["summary"] for event in all_events(shop)] == ["Go with Redis", "Hire two engineers"]
