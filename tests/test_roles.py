"""Roles hold in every command and Python call. The tables must list them all; `mcp_server/` does so for the tools."""

import inspect
import json
import shlex
import warnings

import click
import pytest

import knowlint
from knowlint.cli.main import knowlint as group
from tests.scratch import ENTITIES, LOG, PATTERNS

OFFER = "vault/03_External/northwind-offer.md"
MESSAGES = "assistant_memory/logs/2026-04.jsonl"
ITEMS = ".memory/items/2026-04.jsonl"
TASK = {"schema": "memory.task.v1", "kind": "task", "id": "M5_01KN0000000000000000000001", "ts": "2026-04-01"}
BATCH = {"events": [{"source": "manual", "type": "message", "entities": ["Northwind"], "summary": "Called"}]}
RULE = {"id": "tea", "name": "Tea", "condition_tags": ["time==10:00"], "action_description": "Offer tea"}
NOTES = {"notes": [{"kind": "fact", "section": "General", "text": "pet: cat", "confidence": 0.9}]}
DIRECTIVE = {"path": OFFER, "fromLayer": 3, "toLayer": 2, "reason": "", "confidence": 0.9}
DIRECTIVES = {"directives": [DIRECTIVE | {"requestedAt": "2026-04-11T09:00:00Z", "requestedBy": "me"}]}

EXEMPT = {"check", "sync", "init", "lsp"}
TOUCH_NO_KNOWLEDGE = {"explain", "assistant help", "assistant settings"}
TESTED_ELSEWHERE = {"mcp"}

# The arguments of each command, and its standard input.
REFUSED = {
    "prune": ("", ""),
    "report": ("--format json", ""),
    "record": ("-", BATCH),
    "correct merge": ("Northwind Onuri", ""),
    "correct split": ("Northwind NW", ""),
    "correct rename": ("Northwind NWC", ""),
    "correct remove": ("Northwind", ""),
    "correct state": ("Northwind rejected", ""),
    "memory show": (TASK["id"], ""),
    "extract": ("- --print-prompt", "A mail"),
    "context": ("", ""),
    "events": ("", ""),
    "entity": ("Northwind", ""),
    "memory add": ("Tea --kind fact", ""),
    "memory ingest": ("-", "Tea"),
    "memory promote": (f"{TASK['id']} --approve", ""),
    "memory evidence": ("- --name a.txt", "Tea"),
    "memory snapshot": ("", ""),
    "vault organize": ("--yes --from -", DIRECTIVES),
    "vault read": (OFFER, ""),
    "vault move": (f"{OFFER} 2", ""),
    "vault update": (f"{OFFER} --set confidence=0.95", ""),
    "vault links": (OFFER, ""),
    "assistant say": ("'!memory show'", ""),
    "assistant status": ("", ""),
    "assistant show": ("", ""),
    "assistant list": ("", ""),
    "assistant due": ("", ""),
    "assistant validate": ("", ""),
    "assistant extract": ("--from-json -", NOTES),
    "assistant analyze": ("1 --print-prompt", ""),
    "assistant add-fact": ("'drink: tea'", ""),
    "assistant add-rule": ("'Be brief'", ""),
    "assistant delete-fact": ("role", ""),
    "assistant delete-rule": ("'Answer in one line'", ""),
    "assistant add-explicit": ("-", RULE),
    "assistant edit": ("-", {"id": "stretch", "active": False}),
    "assistant delete": ("stretch", ""),
}
# These succeed with what the role may read. The last value is what they print only if that is everything.
FILTERED = {
    "status": ("--format json", "", ENTITIES),
    "recall": ("hosting --mode keyword", "", "vault/"),
    "memory list": ("", "", TASK["id"]),
    "notes": ("shipping_fee", "", "CLAUDE.md"),
    "memory eval": ("- --mode keyword --format json", {"q": "Northwind", "relevant": ["ent_northwind"]}, '"hit": 1'),
    "vault reflect": ("", "", OFFER),
    "vault status": ("--stale-days 0", "", OFFER),
}

FUNCTIONS = {
    "record": (BATCH,),
    "correct": ("rename", "Northwind", "NWC"),
    "prune": (),
    "events": (),
    "entity": ("Northwind",),
    "context": (),
}
METHODS = {
    **dict.fromkeys(("status", "show", "list_rules", "due", "validate"), ()),
    **dict.fromkeys(("add_fact", "add_contextual_rule", "log", "prompt", "extract"), ("drink: tea",)),
    "delete_fact": ("role",),
    "delete_contextual_rule": ("Answer in one line",),
    "add_rule": (RULE,),
    "edit_rule": ({"id": "stretch", "active": False},),
    "delete_rule": ("stretch",),
    "change_rules": (lambda rules: [],),
    "logged_text": ("1",),
    "store_answer": (json.dumps(NOTES),),
}


@pytest.fixture
def shop(example, monkeypatch):
    """The example, with a task to promote and a note that is due to move. Everything is run as `guest`."""
    example.append(ITEMS, json.dumps(TASK | {"text": "Sign"}) + "\n")
    monkeypatch.setenv("KNOWLINT_NOW", "2026-04-11T09:00:00Z")
    assert example.knowlint("vault", "update", OFFER, "--set", "accessed_count=9", "--set", "confidence=0.9").code == 0
    monkeypatch.setenv("KNOWLINT_NOW", "2026-04-13T09:00:00Z")
    monkeypatch.setenv("KNOWLINT_ROLE", "guest")
    grant(example)
    return example


def grant(repo, *lines):
    everything = "[roles.owner]\nread = true\nwrite = true\npromote = true"
    repo.write(".knowlint.toml", "\n".join([everything, "[roles.guest]", *lines, ""]))


def run(repo, command, arguments="", stdin=""):
    text = stdin if isinstance(stdin, str) else json.dumps(stdin)
    return repo.knowlint(*shlex.split(f"{command} {arguments}"), stdin=text)


def refusals(repo):
    return [json.loads(line) for line in repo.read(".git/knowlint/refusals.jsonl").splitlines()]


def commands(parent, path=()):
    context = click.Context(parent)
    for name in parent.list_commands(context):
        command = parent.get_command(context, name)
        yield from commands(command, (*path, name)) if isinstance(command, click.Group) else [" ".join([*path, name])]


def test_every_command_and_public_function_is_listed_here():
    assert sorted(commands(group)) == sorted([*EXEMPT, *TOUCH_NO_KNOWLEDGE, *TESTED_ELSEWHERE, *REFUSED, *FILTERED])
    public = {name: getattr(knowlint, name) for name in knowlint.__all__}
    functions = {name for name, value in public.items() if inspect.isfunction(value)}
    classes = {name for name, value in public.items() if inspect.isclass(value) and not issubclass(value, Exception)}
    assert (functions, classes) == ({*FUNCTIONS, "recall", "notes", "handle_message"}, {"AssistantMemory", "Report"})
    methods = inspect.getmembers(knowlint.AssistantMemory, inspect.isfunction)
    assert {name for name, _ in methods if not name.startswith("_")} == set(METHODS)


@pytest.mark.parametrize("command", REFUSED)
def test_a_command_is_refused_and_audited_until_it_is_granted(shop, command):
    before, (arguments, stdin) = shop.contents(), REFUSED[command]
    result = run(shop, command, arguments, stdin)
    assert (result.code, "the role guest may not" in result.text) == (1, True), result.text
    assert shop.contents() == before
    [refusal] = refusals(shop)
    assert "role {role} may not {action} the kind {kind} in {path}".format(**refusal) in result.text
    result = run(shop, command, f"{arguments} --as owner", stdin)
    assert result.code == 0, result.text


@pytest.mark.parametrize("command", FILTERED)
def test_a_listing_leaves_out_what_is_hidden_and_what_is_wrong_with_it(shop, command):
    arguments, stdin, shown = FILTERED[command]
    assert shown in run(shop, command, f"{arguments} --as owner", stdin).out
    shop.append(LOG, "{broken\n")
    shop.append(".memory/items/2026-04.jsonl", "{broken\n")
    shop.write("vault/04_Action/broken.md", "---\ntitle: [\n---\n")
    assert "could not read" in run(shop, command, f"{arguments} --as owner", stdin).err
    result = run(shop, command, arguments, stdin)
    assert (result.code, result.err) == (0, "")
    assert [text for text in (shown, *shop.contents()) if text in result.out] == []


@pytest.mark.parametrize("command", ["check", "sync", "init"])
def test_keeping_the_repository_in_order_needs_no_role(shop, command):
    result = shop.knowlint(command, KNOWLINT_ROLE="nobody")
    assert "role" not in result.text
    assert result.code == 0 or command == "check"


@pytest.mark.parametrize("name", [*FUNCTIONS, *METHODS])
def test_a_python_call_is_refused_and_audited(shop, name, monkeypatch):
    monkeypatch.chdir(shop.root)
    before, owner = shop.contents(), knowlint if name in FUNCTIONS else knowlint.AssistantMemory()
    with pytest.raises(knowlint.RefusedError, match="the role guest may not"):
        getattr(owner, name)(*(FUNCTIONS | METHODS)[name])
    assert (shop.contents(), len(refusals(shop))) == (before, 1)


def test_the_python_calls_that_raise_no_refusal(shop):
    shop.append(LOG, "{broken\n")
    before = shop.contents()
    with warnings.catch_warnings(action="error"):
        assert list(knowlint.recall("Northwind", root=shop.root, mode="keyword")) == []
        assert knowlint.notes("src/checkout.py", root=shop.root) == []
    assert "the role guest may not" in knowlint.handle_message("I like tea", root=shop.root)
    assert shop.contents() == before


def test_a_hidden_file_is_not_imported_copied_or_printed(shop):
    grant(shop, 'read = { paths = ["open/", ".memory/", ".omc/"] }', "write = true")
    shop.write("open/a.md", "Tea is public\n")
    shop.write("private/salaries.md", "Ann earns 9,000\n")
    shop.write("private/.draft.md", "Bob earns less\n")
    (shop.root / "open/link.md").symlink_to("../private/salaries.md")
    before = shop.contents()
    for command in ("memory ingest", "memory evidence", "extract --print-prompt", f"vault update {OFFER} --body"):
        for path in ("private/salaries.md", "open/link.md"):
            result = run(shop, command, path)
            assert (result.code, "may not read" in result.err, "Ann" in result.text) == (1, True, False), result.text
    assert shop.contents() == before
    result = run(shop, "memory ingest", "private open --format json")
    assert [item["text"] for item in result.json["items"]] == ["Tea is public"]
    assert "private" not in result.text


def test_a_damaged_file_is_still_of_its_kind(shop):
    grant(shop, 'read = { kinds = ["note", "entity", "rule"] }', "write = true")
    for path in (PATTERNS, LOG, ITEMS, MESSAGES):
        shop.append(path, "{broken\n")
        assert "may not read" in run(shop, "memory ingest", path).err
    for command in ("recall tea --mode keyword", "entity Northwind", "assistant due", "memory snapshot"):
        result = run(shop, command)
        assert (result.code, result.err) == (0, ""), command


def test_an_event_reader_cannot_look_up_names(shop):
    grant(shop, 'read = { kinds = ["event"] }')
    assert "evt_" in run(shop, "events --entity ent_northwind").out
    assert "may not read the kind entity" in run(shop, "events --entity Northwin").err


def test_a_vault_names_no_hidden_note(shop):
    grant(shop, 'read = { paths = ["vault/03_External/"] }', 'write = { paths = ["vault/0[34]_*/"] }')
    shop.append("vault/02_Derived/hosting.md", "[The offer](../03_External/northwind-offer.md)\n")
    for command in (f"vault links {OFFER}", "vault read hosting.md", f"vault move {OFFER} 4"):
        assert "02_Derived" not in run(shop, command).text, command
    assert "04_Action/northwind-offer.md" in shop.read("vault/02_Derived/hosting.md")


def test_the_tiers_of_a_context_leave_out_hidden_files(shop):
    grant(shop, 'read = { paths = [".omc/", "docs/open.md"] }')
    shop.write("docs/open.md", "Tea")
    shop.write("docs/secret.md", "Salaries")
    text = run(shop, "context --tiers").out
    assert ("docs/open.md" in text, "secret" in text, "CLAUDE.md" in text) == (True, False, False)


def test_a_batch_cannot_pass_as_another_kind_or_as_nothing(shop):
    grant(shop, 'write = { kinds = ["note"] }')
    assert (
        "kind pattern"
        in run(shop, "record -", stdin={"false_positives": [{"entity_name": "Acme", "reason": "spam"}]}).err
    )
    assert run(shop, "record - --as owner", stdin=BATCH).code == 0
    grant(shop)
    for batch in ({}, BATCH):
        assert "may not write" in run(shop, "record -", stdin=batch).err


def test_an_unknown_role_is_audited(shop):
    assert "did you mean guest" in run(shop, "events --as geust").err
    assert refusals(shop) == [{"ts": "2026-04-13T09:00:00+00:00", "role": "geust"}]
