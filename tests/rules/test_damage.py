import pytest

from tests.scratch import ENTITIES, LOG, event

CONFLICT = "<<<<<<< HEAD\n{}=======\n{}>>>>>>> other\n"


@pytest.mark.parametrize(
    ("path", "ours", "theirs"), [("CLAUDE.md", "a\n", "b\n"), (LOG, event(1), event(2)), (ENTITIES, "1\n", "2\n")]
)
def test_a_conflict_is_one_finding(example, path, ours, theirs):
    example.append(path, CONFLICT.format(ours, theirs))
    assert example.text_at(example.only("conflict-marker")) == "<<<<<<< HEAD"


@pytest.mark.parametrize(
    "line",
    [
        "... rest of the file unchanged ...",
        "<!-- Rest of file remains the same -->",
        "[... existing content ...]",
        "(나머지 내용은 동일)",
    ],
)
def test_a_placeholder(folder, line):
    folder.write("CLAUDE.md", f"# Rules\n\n{line}\n")
    assert folder.only("placeholder-text")["line"] == 3


@pytest.mark.parametrize(
    "text",
    [
        "Heading\n=======\n",
        f"```\n{CONFLICT.format('', '')}// ... rest of the file unchanged\n```\n",
        'Never write "rest of the file unchanged".\n',
        "Edit one line and leave the rest of the file unchanged.\n",
        "- Existing content unchanged\n",
    ],
)
def test_talk_of_damage_is_not_damage(folder, text):
    folder.write("CLAUDE.md", text)
    assert folder.findings() == []


def test_dropping_most_of_a_note_warns_unless_the_text_moved(repo):
    lines = [f"Lesson number {number} of many.\n" for number in range(30)]
    repo.write("memory-bank/a.md", "".join(lines))
    repo.commit()
    repo.write("memory-bank/a.md", "".join(lines[:20]))
    assert repo.rules() == []
    repo.write("memory-bank/a.md", "".join(lines[:3]))
    assert repo.rules() == ["note-gutted?"]
    repo.write("memory-bank/b.md", "".join(lines[3:]))
    assert repo.rules() == []
