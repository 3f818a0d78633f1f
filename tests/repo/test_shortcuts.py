"""Stored results and work on several cores change no answer, and an edit runs only what depends on it."""

import os
import random
import sys
import time

import pytest

from knowlint.engine.queries import Engine
from tests.scratch import BIN

NOTE = "memory-bank/a.md"


@pytest.fixture
def computed(monkeypatch):
    """Lists the stored queries that ran, rather than being reused."""
    calls, original = [], Engine._finish
    monkeypatch.setattr(Engine, "_finish", lambda self, key, *rest: calls.append(key) or original(self, key, *rest))
    return calls


def settled_findings(repo, *arguments):
    """An answer is kept only if its files are older than a tick of the file system's clock."""
    time.sleep(0.07 if repo.root.stat().st_ctime_ns % 10**9 else 2.1)
    return repo.findings(*arguments)


def change_at_random(repo, chance, step):
    code = chance.choice(sorted(path for path in repo.contents() if path.startswith("src/")))
    lines = repo.read(code).splitlines(keepends=True)
    match chance.randrange(8):
        case 0:
            (repo.root / code).rename(repo.root / f"src/moved_{step}.py")
        case 1:
            repo.commit()
        case 2:
            repo.commit()
            repo.git("switch", "other" if "main" in repo.git("branch", "--show-current") else "main")
        case 3:
            repo.append(NOTE, f"- {code}#L{chance.randint(1, 9)}-12 and [log](../out/{step}.txt)\n")
        case 4:
            repo.write(".git/info/exclude", chance.choice(["", "out/\n"]))
        case 5:
            # The same size and the same time of change.
            before = (repo.root / code).stat()
            repo.write(code, "".join(lines[3:] + lines[:3]))
            os.utime(repo.root / code, ns=(before.st_atime_ns, before.st_mtime_ns))
        case _:
            lines.insert(chance.randrange(len(lines)), f"added_{step} = True\n")
            repo.write(code, "".join(lines[chance.randrange(2) :]))


@pytest.mark.parametrize("seed", range(3))
def test_a_stored_answer_is_the_uncached_one(repo, computed, seed):
    for name in "ab":
        repo.write(f"src/{name}.py", "".join(f"{name}_{n} = compute_{name}({n})\n" for n in range(30)))
    repo.write(NOTE, "- src/a.py#L5-9\n- src/b.py#L20-30\n- [log](../out/log.txt)\n")
    repo.commit()
    repo.git("branch", "other")
    chance, answers = random.Random(seed), set()
    for step in range(20):
        change_at_random(repo, chance, step)
        found = settled_findings(repo)
        computed.clear()
        assert repo.findings() == found
        assert not computed
        assert repo.findings("--no-cache") == found
        answers.add(repr(found))
    assert len(answers) > 5


def test_an_edit_checks_only_the_notes_that_depend_on_it(repo, computed):
    for name in "abc":
        repo.write(f"src/{name}.py", "".join(f"{name}_{n} = compute_{name}({n})\n" for n in range(30)))
        repo.write(f"memory-bank/{name}.md", f"See src/{name}.py#L5-9 and [more](later_{name}.txt).\n")
    repo.commit()

    def checked_notes():
        settled_findings(repo)
        notes = [key[1] for key in computed if key[0].endswith(":file_findings")]
        computed.clear()
        return notes

    assert len(checked_notes()) == 3
    repo.append("memory-bank/a.md", "One more word.\n")
    assert checked_notes() == ["memory-bank/a.md"]
    repo.write("src/b.py", "import os\n" + repo.read("src/b.py"))
    assert checked_notes() == ["memory-bank/b.md"]
    repo.write("src/unrelated.py", "pass\n")
    repo.git("add", "src/unrelated.py")
    repo.git("commit", "--message", "unrelated")
    assert checked_notes() == []


@pytest.mark.parametrize("first", [[], ["--staged"]])
def test_the_index_and_the_disk_start_from_each_others_work(repo, computed, first):
    for name in "abc":
        repo.write(f"memory-bank/{name}.md", f"See [more](later_{name}.txt).\n")
    repo.commit()
    repo.append("memory-bank/a.md", "And [this](staged.txt).\n")
    repo.git("add", "--all")
    repo.append("memory-bank/b.md", "And [this](unstaged.txt).\n")
    second = [] if first else ["--staged"]
    settled_findings(repo, *first)
    computed.clear()
    found = repo.findings(*second)
    assert "memory-bank/c.md" not in [key[1] for key in computed if key[0].endswith(":file_findings")]
    assert found == repo.findings(*second, "--no-cache")
    assert len(found) == (5 if first else 1)


@pytest.mark.parametrize("rules", [".git/info/exclude", "out/.gitignore", "../own-ignore", "../config/git/ignore"])
def test_a_new_ignore_rule_is_noticed(repo, monkeypatch, rules):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(repo.root.parent / "config"))
    if "own" in rules:
        repo.git("config", "core.excludesFile", rules)
    repo.write(NOTE, "[log](/out/log.txt)\n")
    repo.commit()
    assert len(settled_findings(repo)) == 1
    repo.write(rules, "log.txt\n.gitignore\n")
    assert repo.findings() == []


@pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="it needs Linux and two cores")
def test_several_cores_give_the_answer_of_one(repo):
    for number in range(400):
        repo.write(f"memory-bank/{number}.md", f"[t](gone_{number}.md)\n" + "Some `words` and [a link](0.md).\n" * 60)
    counting = (
        "import os, sys; os.register_at_fork(after_in_parent=lambda: print('forked', file=sys.stderr));"
        "from knowlint.cli.main import main; main(['check', '--format', 'json'])"
    )
    spread = repo.run(sys.executable, "-c", counting)
    assert "forked" in spread.err
    alone = repo.run(
        "taskset", "-c", min(os.sched_getaffinity(0)), BIN / "knowlint", "check", "--no-cache", "--format=json"
    )
    assert len(alone.json["findings"]) == 400
    assert spread.json == alone.json


def test_git_is_not_asked_again_what_it_ignores_while_its_rules_stay(repo, tmp_path):
    repo.write(".gitignore", "out/\n")
    repo.write(
        NOTE, "[log](../../out/log.txt) and [build](../../build.md)\n".replace("../../", "../" * NOTE.count("/"))
    )
    repo.write("code.py", "pass\n")
    repo.commit()
    assert len(settled_findings(repo)) == 1
    repo.write("code.py", "print()\n")
    trace = tmp_path / "trace"
    assert "/build" in repo.run(sys.executable, "-m", "knowlint", "check", GIT_TRACE=str(trace)).text
    assert "ls-files" in trace.read_text()
    assert "check-ignore" not in trace.read_text()


def test_a_new_folder_that_a_rule_for_folders_ignores_is_noticed(repo):
    repo.write(".gitignore", "build/\n")
    repo.write(NOTE, f"[output]({'../' * NOTE.count('/')}build)\n")
    repo.commit()
    settled_findings(repo)
    (repo.root / "build").mkdir()
    assert repo.findings() == repo.findings("--no-cache") == []


def test_staging_a_moved_file_turns_its_removal_into_a_move(repo):
    repo.write("web/api.ts", "export function fetchOrders() {\n  return 1\n}\n")
    repo.write("AGENTS.md", "The client is in `web/api.ts`.\n")
    repo.commit()
    (repo.root / "web/api.ts").rename(repo.root / "web/client.ts")
    settled_findings(repo)
    repo.git("add", "--all")
    assert repo.findings() == repo.findings("--no-cache")
    assert "moved to web/client.ts" in repo.findings()[0]["message"]
