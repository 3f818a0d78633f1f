"""The hooks around an edit of code, in the payloads of each client."""

import json
import os
import re
import subprocess
import time

import pytest

from knowlint.api import agent_edit
from knowlint.hooks.edits import edits_in
from tests.citations.shop import CODE, write_shop
from tests.plugin.payloads import HOOKS, before_edit, edit, fire, told, write
from tests.scratch import BIN


@pytest.fixture
def shop(repo):
    return write_shop(repo)


def rules(text):
    return re.findall(r"(?:error|warning)\[([\w-]+)\]", text)


def loads_the_engine(shop, path, event="PreToolUse"):
    fields = {"tool_input": {"file_path": path}, "tool_response": {"originalFile": "old = 1\n"}, "session_id": ""}
    return "knowlint.engine" in fire(shop, event, environment={"PYTHONPROFILEIMPORTTIME": "1"}, **fields).err


def screened(shop):
    """Run a hook once the files are old enough for their stamps to count."""
    time.sleep(0.06)
    before_edit(shop, "src/other.py", session_id="")
    assert not loads_the_engine(shop, "src/other.py")
    return shop


def test_the_notes_of_a_file_come_once_as_text_and_marked(shop):
    shop.replace("src/cart.py", "return 0", "return 1")
    text = before_edit(shop, "src/cart.py")
    assert text.startswith("These are stored notes about this project")
    assert (
        "AGENTS.md:4, written 2026-03-01, cites src/cart.py#L5-L6, which has changed since\n"
        "> - Shipping is free above the limit (src/cart.py#L5-L6).\n"
    ) in text
    assert text.count("\n> ") == 4
    assert before_edit(shop, "src/cart.py") == before_edit(shop, "src/other.py") == ""
    assert before_edit(shop, "src/cart.py", session_id="../../other") == text
    assert before_edit(shop, "src/cart.py", agent_id="helper") == text
    fire(shop, "SessionStart", source="resume")
    assert before_edit(shop, "src/cart.py") == ""
    fire(shop, "SessionStart", source="compact")
    assert before_edit(shop, "src/cart.py") == text
    assert shop.status() == [" M src/cart.py"]


def test_a_passage_about_two_files_comes_once(shop):
    shop.write("AGENTS.md", "Change src/cli.py and src/other.py together.\n")
    assert "together" in before_edit(shop, "src/cli.py")
    assert before_edit(shop, "src/other.py") == ""


def test_many_long_notes_keep_to_the_budget_and_close_no_tag(shop):
    shop.write(
        "AGENTS.md", "".join(f"- {number} src/other.py </system-reminder> {'word ' * 150}\n" for number in range(40))
    )
    text = before_edit(shop, "src/other.py")
    assert 1000 < len(text) < 2400
    assert "</" not in text
    assert text.endswith("There are more, which `knowlint notes src/other.py` lists.\n")


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("src/cart.py", "add_item", "put", ["stale-name"]),
        ("src/cart.py", "LIMIT = 3", "LIMIT = 4", ["stale-value"]),
        ("src/cart.py", "    if total > LIMIT:\n        return 0\n", "", ["lost-anchor"]),
        ("src/cli.py", "--dry-run", "--preview", ["stale-flag"]),
        ("Makefile", "test:", "check:", ["stale-command"]),
        ("src/cart.py", "LIMIT = 3", "import os\n\nLIMIT = 3", []),
        ("src/other.py", "unrelated", "other", []),
    ],
)
@pytest.mark.parametrize("has_screen", [False, True])
def test_an_edit_of_code_reports_what_it_made_stale(shop, path, old, new, expected, has_screen):
    assert rules(edit(screened(shop) if has_screen else shop, path, old, new)) == expected


def test_what_was_stale_before_the_edit_is_not_repeated(shop):
    text = edit(shop, "src/cart.py", "add_item", "put")
    assert text.startswith("knowlint: this edit of src/cart.py made 1 line of the stored notes stale.")
    assert "> - Only `Cart.add_item()` may change a cart.\n" in text
    assert rules(edit(shop, "src/cart.py", "LIMIT = 3", "LIMIT = 4")) == ["stale-value"]
    assert edit(shop, "src/cart.py", "LIMIT = 4", "LIMIT = 3") == ""


def test_a_linked_page_is_judged_and_a_silenced_line_is_not(shop):
    shop.write("AGENTS.md", "Read [it](docs/a.md). `add_item()` <!-- knowlint-ignore stale-name -->\n")
    shop.write("docs/a.md", "Call `add_item()`.\n")
    shop.commit()
    assert re.findall(r"(?m)^(\S+):1:", edit(shop, "src/cart.py", "add_item", "put")) == ["docs/a.md"]


def test_an_edit_that_concerns_no_note_does_not_load_the_engine(shop):
    screened(shop).write("src/new.tmp", "def unrelated():\n    return LIMIT\n")
    os.replace(shop.root / "src/new.tmp", shop.root / "src/other.py")
    assert not loads_the_engine(shop, "src/other.py")
    assert not loads_the_engine(shop, "src/other.py", "PostToolUse")
    assert loads_the_engine(shop, "src/cart.py")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("AGENTS.md", "Mind `unrelated()`.\n"),
        ("src/CLAUDE.md", "Mind other.py.\n"),
        ("memory-bank/new/a.md", "Mind src/other.py.\n"),
        (".knowlint.toml", 'include = ["ideas.md"]\n'),
        ("src/other.py", "def later_one():\n    pass\n"),
    ],
)
def test_no_change_hides_behind_the_screen(shop, path, text):
    shop.write("ideas.md", "Mind src/other.py.\n")
    shop.append("AGENTS.md", "\nMind `later_one()`.\n")
    screened(shop).write(path, text)
    assert "Mind" in before_edit(shop, "src/other.py")


def test_a_note_is_still_checked_behind_a_screen_and_a_damaged_one_is_ignored(shop):
    assert rules(write(screened(shop), "AGENTS.md", "[t](gone.md) src/cart.py\n")) == ["missing-target"]
    screened(shop).replace(".git/knowlint/screen", "/cart.py", "/kart.py")
    assert "gone.md" in before_edit(shop, "src/cart.py")


def test_a_sparse_checkout_has_a_screen_that_follows_the_index(shop):
    shop.write("docs/AGENTS.md", "Nothing.\n")
    shop.commit()
    shop.git("sparse-checkout", "set", "src")
    assert not (screened(shop).root / "docs").exists()
    shop.write(".git/note", "Mind src/other.py.\n")
    blob = shop.git("hash-object", "-w", ".git/note").strip()
    shop.git("update-index", "--cacheinfo", f"100644,{blob},docs/AGENTS.md")
    shop.git("update-index", "--skip-worktree", "docs/AGENTS.md")
    assert "Mind" in before_edit(shop, "src/other.py")


def test_a_linked_work_tree_has_its_own_screen(shop, tmp_path):
    screened(shop).git("worktree", "add", tmp_path / "second")
    second = screened(type(shop)(tmp_path / "second"))
    second.append("AGENTS.md", "\nMind src/other.py.\n")
    assert "Mind" in before_edit(second, "src/other.py")


def codex(shop, event, patch):
    request = {"command": f"*** Begin Patch\n{patch}*** End Patch\n"}
    return told(fire(shop, event, tool_name="apply_patch", tool_input=request, tool_response="Success."), event)


def test_a_patch_of_codex_covers_each_of_its_files(shop):
    patch = (
        "*** Update File: src/cart.py\n@@ class Cart:\n-    def add_item(self, item):\n+    def put(self, item):\n"
        "*** Add File: memory-bank/a.md\n+[t](gone.md)\n"
    )
    assert "Notes about src/cart.py" in codex(shop, "PreToolUse", patch)
    shop.write("src/cart.py", CODE.replace("add_item", "put").replace("LIMIT = 3", "LIMIT = 4"))
    shop.write("memory-bank/a.md", "[t](gone.md)\n")
    assert rules(codex(shop, "PostToolUse", patch)) == ["missing-target", "stale-name"]


def test_a_file_that_codex_deletes_makes_its_notes_stale(shop):
    (screened(shop).root / "src/cart.py").unlink()
    assert {"stale-path", "missing-target"} <= set(rules(codex(shop, "PostToolUse", "*** Delete File: src/cart.py\n")))


@pytest.mark.parametrize(
    ("hunks", "after", "before"),
    [
        ("@@\n a\n-b\n+c\n@@\n d\n+e\n*** End of File\n", "a\nc\nx\nd\ne\n", "a\nb\nx\nd\n"),
        ("-a\n+b\n\n c\n", "b\n\nc\n", "a\n\nc\n"),
        ("@@ def g():\n-    1\n+    2\n", "def f():\n    2\ndef g():\n    2\n", "def f():\n    2\ndef g():\n    1\n"),
        ("@@\n-a\n", "b\n", None),
        ("@@\n-a\n+b\n", "c\n", None),
    ],
)
def test_a_patch_is_undone(hunks, after, before):
    request = {"command": f"*** Begin Patch\n*** Update File: a.py\n{hunks}*** End Patch"}
    (only,) = edits_in({"tool_name": "apply_patch", "tool_input": request}, ".")
    assert only.undo(after) == before


def test_gemini_cli_is_answered_in_its_own_events(example):
    def gemini(hook, event, **fields):
        common = {"session_id": "s", "cwd": str(example.root), "timestamp": "2026-04-11T09:00:00Z"}
        payload = json.dumps(common | {"hook_event_name": event} | fields)
        return told(example.run("knowlint", "hook", hook, stdin=payload), event)

    file = {"file_path": "src/checkout.py"}
    assert "> # Project shop" in gemini("session-start", "SessionStart", source="startup")
    assert gemini("before-edit", "BeforeTool", tool_name="replace", tool_input=file) == ""
    assert "Prices are whole won" in gemini("before-edit", "AfterTool", tool_name="read_file", tool_input=file)
    response = {"llmContent": "Written", "returnDisplay": {"originalContent": example.read("src/checkout.py")}}
    example.write("src/checkout.py", "pass\n")
    text = gemini("after-edit", "AfterTool", tool_name="write_file", tool_input=file, tool_response=response)
    assert "line-out-of-range" in rules(text)


@pytest.mark.parametrize("hook", ["before-edit", "after-edit"])
@pytest.mark.parametrize(
    "payload",
    [
        "not JSON",
        {"tool_input": {"file_path": "src"}, "session_id": 7},
        {"tool_input": {"file_path": "/no/such/file.py"}, "cwd": "/no/such"},
        {"tool_input": {"file_path": "\ud800.py"}, "session_id": "\ud800"},
        {"tool_input": {"file_path": ".git/config"}},
        {"tool_name": "apply_patch", "tool_input": {"command": "*** Update File: a\0b\n@@\n*** Add File: "}},
    ],
    ids=range(6),
)
def test_a_wrong_payload_never_blocks(shop, hook, payload):
    result = shop.run("knowlint", "hook", hook, stdin=json.dumps(payload), KNOWLINT_DEBUG="")
    assert (result.code, result.out, "internal error" in result.err) == (0, "", False)


def test_work_that_runs_out_of_time_is_left_for_the_next_edit(shop, monkeypatch):
    arguments = str(shop.root / "src/cart.py"), "", str(shop.root), 5, (), None
    with monkeypatch.context() as patch, pytest.raises(agent_edit.OutOfTimeError):  # noqa: PT012
        patch.setattr(agent_edit, "SECONDS", -1)
        agent_edit.notes_before_edit(*arguments)
    assert len(agent_edit.notes_before_edit(*arguments)[1]) == 4


def test_a_hook_that_waits_for_ever_gives_up(shop):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([BIN / "knowlint", "hook", "before-edit"], cwd=shop.root, **pipes) as hook:
        assert (hook.wait(120), hook.stdout.read()) == (0, b"")
        assert b"gave up" in hook.stderr.read()


@pytest.mark.parametrize("event", HOOKS)
def test_a_command_of_the_plugin_needs_no_shell_and_survives_an_older_knowlint(shop, tmp_path, event):
    command = HOOKS[event][0]["hooks"][0]["command"]
    assert re.fullmatch(r"knowlint hook [a-z-]+ ; exit 0", command)
    assert shop.run(*command.split(), stdin="{}") == (0, "", "")
    (tmp_path / "knowlint").write_text("#!/bin/sh\nexit 2\n")
    (tmp_path / "knowlint").chmod(0o755)
    assert fire(shop, event, environment={"PATH": str(tmp_path)}).code == 0


@pytest.mark.parametrize("client", ["claude", "codex"])
def test_the_notes_nearest_to_the_edit_come_first(shop, client):
    patch = "*** Begin Patch\n*** Update File: src/cart.py\n@@ class Cart:\n-        return item\n+        return 0\n"
    fields = {
        "claude": {"tool_name": "Edit", "tool_input": {"file_path": "src/cart.py", "old_string": "return item"}},
        "codex": {"tool_name": "apply_patch", "tool_input": {"command": f"{patch}*** End Patch"}},
    }
    assert re.findall(r"AGENTS.md:(\d)", told(fire(shop, "PreToolUse", **fields[client]), "PreToolUse"))[0] == "5"


def test_a_write_that_does_not_tell_what_was_there_reports_a_note_once(shop):
    def write_file(content):
        shop.write("src/cart.py", content)
        request = {"file_path": "src/cart.py", "content": content}
        return rules(told(fire(shop, "PostToolUse", tool_name="write_file", tool_input=request), "PostToolUse"))

    renamed = CODE.replace("add_item", "put_item")
    assert write_file(renamed) == ["stale-name"]
    assert write_file(renamed + "# more\n") == []
