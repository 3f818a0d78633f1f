import json
import sys

import pytest
from jsonschema import Draft202012Validator

from knowlint.mcp.bounds import MAX_TOKENS
from knowlint.text.measure import count_tokens
from tests.scratch import BIN, ENTITIES, LOG, event

READING = {"check", "recall", "notes", "read_anchor", "context", "events", "entity", "assistant_read"}
WRITING = {"record", "correct", "memory_add", "memory_promote", "assistant_note", "assistant_rule"}
VAULT = {"coffaen_read", "coffaen_move", "coffaen_update", "kg_navigate", "kg_status"}


def size(result):
    return count_tokens(json.dumps(result, ensure_ascii=False, separators=(",", ":")))


def test_every_tool_is_described_and_typed_and_says_whether_it_writes(agent):
    tools = agent.tools()
    assert tools.keys() == READING | WRITING | VAULT
    read_only = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
    assert read_only == READING | {"kg_navigate", "kg_status"}
    for tool in tools.values():
        assert tool.description
        assert tool.output_schema["required"]
        Draft202012Validator.check_schema(tool.input_schema)
        Draft202012Validator.check_schema(tool.output_schema)


def test_the_tools_marked_read_only_change_no_file(agent):
    note = {"path": "vault/02_Derived/hosting.md"}
    needed = {"recall": {"q": "hosting"}, "read_anchor": {"anchor": "CLAUDE.md"}, "entity": {"name": "Northwind"}}
    before = agent.contents()
    for name, tool in agent.tools().items():
        if tool.annotations.read_only_hint:
            agent.call(name, **(needed | {"kg_navigate": note, "notes": {"since": "HEAD"}}).get(name, {}))
    assert agent.contents() == before


def test_notes_gives_what_the_command_does(agent):
    agent.replace("src/checkout.py", "return 0", "return 1")
    found = agent.call("notes", subject="src/checkout.py:9", diff=True)
    assert found == agent.knowlint("notes", "src/checkout.py:9", "--diff", "--format", "json").json
    assert "+        return 1" in found["notes"][0]["diff"]
    assert "give `since`" in agent.refusal("notes")


def test_a_subset_of_the_tools_can_be_served(unserved):
    with unserved.serving("--tools", "recall,notes", "--tools", "check") as agent:
        assert agent.tools().keys() == {"recall", "notes", "check"}
        assert "no tool record" in agent.refusal("record", batch={})
    for tools, message in (("recal", "no tool recal; did you mean recall?"), (",", "--tools needs the name")):
        result = unserved.knowlint("mcp", "--tools", tools)
        assert (result.code, message in result.err) == (2, True)


def test_the_vault_tools_are_listed_only_while_there_is_a_vault(agent):
    agent.git("rm", "-r", "vault")
    assert agent.tools().keys() == READING | WRITING
    assert "no vault here" in agent.refusal("kg_status")
    agent.git("reset", "--hard")
    assert agent.tools().keys() >= VAULT


@pytest.mark.parametrize(
    ("tool", "arguments", "told"),
    [
        ("recal", {}, "did you mean recall?"),
        ("recall", {"query": "x"}, "no argument query; it takes q, k, kind, from, to"),
        ("recall", {}, "`q`: Field required"),
        ("recall", {"q": "x", "k": 5000}, "`k`: Input should be less than or equal to 50"),
        ("memory_add", {"text": "A fact", "dryrun": True}, "did you mean dry_run?"),
        ("assistant_note", {"kind": "opinion", "text": "x"}, "'fact' or 'contextual-rule'"),
    ],
)
def test_a_wrong_call_is_told_how_to_be_right(agent, tool, arguments, told):
    assert told in agent.refusal(tool, **arguments)


def test_a_long_list_is_cut_and_says_so(agent):
    agent.write("memory-bank/a.md", "".join(f"[t](gone-{number}.md)\n" for number in range(1500)))
    result = agent.call("check")
    assert size(result) <= MAX_TOKENS
    assert result["errors"] == 1500
    assert len(result["findings"]) >= 50
    assert result["omitted"] == [f"findings: only the first {len(result['findings'])} of 1,500 items"]


def test_a_huge_record_is_cut(agent):
    with agent.editing(ENTITIES) as registry:
        registry["entities"]["ent_northwind"]["attributes"] = {f"key{n}": "가" * 3000 for n in range(300)}
    result = agent.call("entity", name="Northwind")
    assert size(result) <= MAX_TOKENS
    assert result["entity"]["name"] == "Northwind"
    assert result["omitted"]


def test_half_a_surrogate_pair_in_a_file_does_not_break_the_connection(agent):
    agent.append(LOG, event(summary="broken HERE").replace("HERE", "\\ud83d"))
    agent.write("memory-bank/\udcff.md", "[t](gone.md)")
    assert "memory-bank/?.md" in [each["path"] for each in agent.call("check")["findings"]]
    assert agent.call("events")["events"]


def test_calls_that_arrive_together_lose_nothing(agent):
    calls = [
        agent.portal.start_task_soon(agent.client.call_tool, tool, arguments)
        for number in range(5)
        for tool, arguments in (("memory_add", {"text": f"Parallel fact {number}"}), ("recall", {"q": "parallel"}))
    ]
    assert not any(call.result().is_error for call in calls)
    assert agent.read(".memory/items/2026-04.jsonl").count("Parallel fact") == 5


def test_an_older_client_is_served_from_another_folder_without_git(unserved, tmp_path):
    unserved.run("rm", "-rf", ".git")
    with unserved.serving("--root", unserved.root, cwd=tmp_path, mode="legacy") as agent:
        assert agent.call("recall", q="Northwind")["results"]
        assert "needs git" in agent.refusal("check", since="HEAD")


def test_standard_output_carries_nothing_but_protocol(example):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    result = example.run(BIN / "knowlint", "mcp", stdin=f"not JSON\n{request}\n")
    messages = [json.loads(line) for line in result.out.splitlines()]
    assert result.code == 0
    assert {message["jsonrpc"] for message in messages} == {"2.0"}
    assert messages[-1]["result"]["serverInfo"]["name"] == "knowlint"


def test_without_the_extra_it_says_how_to_install_it(example):
    program = "import sys; sys.modules['mcp'] = None; from knowlint.__main__ import main; main()"
    result = example.run(sys.executable, "-c", program, "mcp")
    assert (result.code, result.out) == (2, "")
    assert "pip install '.[mcp]'" in result.err


@pytest.mark.parametrize(("arguments", "told"), [(("--as", "nobody"), "no role nobody"), (("--root", "x"), "no such")])
def test_a_wrong_option_stops_the_start(example, arguments, told):
    result = example.knowlint("mcp", *arguments)
    assert result.code
    assert told in result.err
