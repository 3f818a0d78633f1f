import pytest

from tests.llm.server import SECRET

CODE = "".join(f"def step_{number}():\n    return {number} * rate\n" for number in range(10))


def test_check_agrees_with_the_command_and_sees_the_disk_change(agent):
    assert agent.call("check") == {"errors": 0, "warnings": 0, "findings": []}
    agent.write("memory-bank/a.md", "[t](gone.md)\n")
    assert agent.call("check")["findings"] == agent.findings() != []


def test_check_narrows_to_paths_or_to_what_is_new(agent):
    agent.write("memory-bank/old.md", "[t](gone.md)\n")
    agent.write("notes.md", "[t](gone.md)\n")
    agent.commit()
    agent.write("memory-bank/new.md", "[t](gone.md)\n")

    def paths(**arguments):
        return [each["path"] for each in agent.call("check", **arguments)["findings"]]

    assert paths(since="HEAD") == ["memory-bank/new.md"]
    assert paths(paths=["memory-bank"]) == ["memory-bank/new.md", "memory-bank/old.md"]
    assert paths(paths=[str(agent.root / "notes.md")]) == ["notes.md"]
    assert "no commit --output=x" in agent.refusal("check", since="--output=x")
    assert "no file or folder gone" in agent.refusal("check", paths=["gone"])


def test_recall_agrees_with_the_command(agent):
    answer = agent.call("recall", q="Northwind", k=2, kind=["event"], boost={"recency": 2}, **{"from": "2026-04-01"})
    options = "-k", "2", "--kind", "event", "--boost", "recency=2", "--from", "2026-04-01", "--format", "json"
    assert answer["results"]
    assert answer == agent.knowlint("recall", "Northwind", *options, KNOWLINT_NOW="2026-04-11T09:00:00Z").json


def test_recall_finds_a_note_written_while_it_runs(agent):
    assert agent.call("recall", q="zeppelin", gate=True)["reason"]
    agent.write("memory-bank/a.md", "# Travel\n\nThe zeppelin leaves at nine.\n")
    assert "leaves at nine" in agent.call("recall", q="zeppelin", refine=True, mode="keyword")["results"][0]["text"]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"q": " "}, "the query is empty"),
        ({"q": "x", "kind": "fcat"}, "did you mean fact?"),
        ({"q": "x", "to": "yesterday"}, "not a date such as"),
        ({"q": "x", "boost": {"recency": None}}, "needs a weight"),
        ({"q": "x", "mode": "hybrid"}, "no tool downloads one"),
    ],
)
def test_recall_refuses(agent, arguments, told):
    assert told in agent.refusal("recall", **arguments)


@pytest.mark.parametrize(
    ("anchor", "now", "text"),
    [
        ("lib/a b.txt#L2-3", "lib/a%20b.txt#L2-3", "two\nthree"),
        ("lib/a%20b.txt#L3-99", "lib/a%20b.txt#L3-4", "three\nfour"),
        ("a b.txt:2", "lib/a%20b.txt#L2", "two"),
        ("lib/a b.txt#L1, #L4", "lib/a%20b.txt#L1, #L4", "one\n…\nfour"),
        ("lib/a b.txt", "lib/a%20b.txt#L1-4", "one\ntwo\nthree\nfour"),
        ("lib/b.md#set-up", "lib/b.md#L2-4", "## Set up\n### More\ntext"),
    ],
)
def test_read_anchor_takes_each_form(agent, anchor, now, text):
    agent.write("lib/a b.txt", "one\r\ntwo\r\nthree\r\nfour\r\n")
    agent.write("lib/b.md", "# B\n## Set up\n### More\ntext\n## Next\n")
    assert agent.call("read_anchor", anchor=anchor) == {"anchor": now, "moved": False, "text": text}


def test_read_anchor_follows_the_lines_of_a_note_until_they_are_gone(agent):
    agent.write("src/steps.py", CODE)
    agent.write("memory-bank/a.md", "See src/steps.py#L5-6.\n")
    agent.commit()
    agent.write("src/steps.py", "import os\n\n" + CODE)
    asked = {"anchor": "src/steps.py#L5-6", "note": "memory-bank/a.md"}
    text = "def step_2():\n    return 2 * rate"
    assert agent.call("read_anchor", **asked) == {"anchor": "src/steps.py#L7-8", "moved": True, "text": text}
    agent.replace("src/steps.py", text + "\n", "")
    assert "are gone" in agent.refusal("read_anchor", **asked)
    assert "with this anchor" in agent.refusal("read_anchor", anchor="src/steps.py#L1", note="memory-bank/a.md")


def test_read_anchor_masks_secrets(agent):
    agent.write("settings.py", f"TOKEN = '{SECRET}'\n")
    text = agent.call("read_anchor", anchor="settings.py#L1")["text"]
    assert text.startswith("TOKEN = ")
    assert SECRET not in text


@pytest.mark.parametrize(
    ("anchor", "told"),
    [
        ("src/checkout.py#L900", "has no lines L900; it has 1 to"),
        ("src/checkout.py#L5-2", "has no lines L5-2"),
        ("src/gone.py#L1", "is not in the repository"),
        ("CLAUDE.md#nowhere", "no heading nowhere"),
        ("src", "it is a folder"),
        ("", "names no file"),
    ],
)
def test_read_anchor_refuses(agent, anchor, told):
    assert told in agent.refusal("read_anchor", anchor=anchor)


def test_no_tool_reaches_outside_the_work_tree(agent, tmp_path):
    outside = tmp_path / "private.md"
    outside.write_text("PRIVATE [t](gone.md)\n")
    for link in ("link.md", "vault/03_External/link.md"):
        (agent.root / link).symlink_to(outside)
    (agent.root / "door").symlink_to(tmp_path)
    for path in (str(outside), f"../{tmp_path.name}/private.md", "link.md", "door/private.md", ".git/config"):
        told = [
            agent.refusal("check", paths=[path]),
            agent.refusal("read_anchor", anchor=path),
            agent.refusal("read_anchor", anchor="src/checkout.py#L1", note=path),
            agent.refusal("coffaen_read", path=path),
            agent.refusal("coffaen_update", path=path, body="x"),
            agent.refusal("coffaen_move", path=path, target_layer=2, approved=True),
            agent.refusal("kg_navigate", path=path),
            agent.refusal("record", batch={"problems": ["x"]}, project=f"../{path}"),
        ]
        assert "PRIVATE" not in "".join(told)
    for folder in (str(tmp_path), "..", "door", ".git"):
        agent.refusal("assistant_note", kind="fact", text="x", folder=folder)
    assert [path.name for path in tmp_path.iterdir()] == ["private.md"]
    assert not (agent.root / ".git/facts.md").exists()


def test_read_anchor_leaves_ignored_files_alone(agent):
    agent.write(".gitignore", ".env\n")
    agent.write(".env", "PASSWORD=1\n")
    assert "ignored by git" in agent.refusal("read_anchor", anchor=".env#L1")
