"""Whatever the vault, organizing breaks no link, loses no note and leaves layer 1 alone.

Each note has a number, and each link's text is the number of the note that it means. The test follows the links with
its own few lines, so that it does not take the resolver's word for them.
"""

import posixpath
import random
import re
import unicodedata
from urllib.parse import quote, unquote

import pytest

from tests.vault.notes import note, report

FOLDERS = ["01_Core", "02_Derived", "03_External", "03_External", "04_Action", "04_Action", "99_Archive"]
NAMES = [
    "plan",
    "Plan b",
    "회의록",
    "계약 검토",
    unicodedata.normalize("NFD", "메모"),
    "a (old)",
    "v1.2",
    "50% off",
    "r&d",
]


def nfc(text):
    return unicodedata.normalize("NFC", text)


def ending_in(suffix, paths):
    return [path for path in paths if nfc(f"/{path}").lower().endswith(nfc(f"/{suffix}.md").lower())]


def seen_from(source, way):
    return nfc(posixpath.normpath(posixpath.join("/", posixpath.dirname(source), way)))[1:]


def random_link(chance, source, paths):
    number = chance.randrange(len(paths))
    way = posixpath.relpath(paths[number], posixpath.dirname(source))
    parts = paths[number].removesuffix(".md").split("/")
    suffixes = ["/".join(parts[start:]) for start in range(len(parts))]
    name = chance.choice([suffix for suffix in suffixes if len(ending_in(suffix, paths)) == 1][-2:])
    return chance.choice(
        [
            f"[{number}]({quote(way)})",
            f"[{number}]({quote(nfc(way))}#title 'A title')",
            f"![{number}](<./{way.replace('%', '%25')}>)",
            f"[{number}]({quote('/' + paths[number])})",
            f"[[{name}|{number}]]",
            f"![[{name}#Title|{number}]]",
            f"[[{name.upper()}|{number}]]",
        ]
    )


def write_random_vault(scratch, chance):
    home = chance.choice(["", "vault/", "docs/내 노트/"])
    places = [f"{folder}/{chance.choice(['', '', 'sub/', '하위 폴더/deep/'])}" for folder in FOLDERS * 2]
    paths = sorted({f"{home}{place}{chance.choice(NAMES)}.md" for place in places})
    for number, path in enumerate(paths):
        layer = int(path[len(home) + 1])
        links = [random_link(chance, path, paths) for _ in range(chance.randrange(5))]
        fields = {"accessed_count": chance.choice([0, 5, 12, 30]), "confidence": chance.choice([0.4, 0.7, 0.95])}
        text = note(layer, f"# Title\n\nNote {number}. " + " 그리고\n".join(links), **fields)
        scratch.write(path, chance.choice(["", "\ufeff"]) + text.replace("\n", chance.choice(["\n", "\r\n"])))


def numbered(contents):
    notes = [(nfc(path), data.decode()) for path, data in contents.items() if path.endswith(".md")]
    found = {re.search(r"Note (\d+)\.", text)[1]: (path, text) for path, text in notes}
    assert len(found) == len(notes)
    return found


def assert_links_lead_to_their_notes(notes):
    paths = [path for path, _ in notes.values()]
    for source, text in notes.values():
        for number, bracketed, bare in re.findall(r"\[(\d+)\]\((?:<([^>]+)>|([^#\s)]+))", text):
            assert notes[number][0] == seen_from(source, unquote(bracketed or bare))
        for name, number in re.findall(r"\[\[([^#|]+)(?:#Title)?\|(\d+)\]\]", text):
            assert notes[number][0] in [*ending_in(name, paths), seen_from(source, f"{name}.md")]


def without_what_may_change(text):
    return re.sub(r"(?<=\]\()(?:<[^>]+>|[^#\s)]+)|(?<=\[\[)[^#|]+|(?<=layer: )\d|(?<=updated: )[\d-]+", "", text)


@pytest.mark.parametrize("seed", range(40))
def test_organizing_loses_nothing(repo, seed):
    chance = random.Random(seed)
    write_random_vault(repo, chance)
    repo.commit()
    before = repo.contents()
    assert repo.findings() == []

    due = [each["path"] for each in report(repo, "reflect")["directives"]]
    approvals = [f"--approve={path}" for path in due if chance.random() < 0.5]
    execution = report(repo, "organize", "--yes", *approvals)

    after = repo.contents()
    old, new = numbered(before), numbered(after)
    moves = {nfc(move["path"]): nfc(move["newPath"]) for move in execution["moved"]}
    assert {number: moves.get(path, path) for number, (path, _) in old.items()} == {n: new[n][0] for n in new}
    assert all(without_what_may_change(old[n][1]) == without_what_may_change(new[n][1]) for n in old)
    assert_links_lead_to_their_notes(new)
    assert {path: after[path] for path in after if "01_Core" in path} == {
        path: before[path] for path in before if "01_Core" in path
    }
    assert repo.findings() == []

    # Holding every move would pass all of the above.
    assert len(moves) <= 5
    for skip in execution["skipped"]:
        assert skip["status"] != "deferred" or len(moves) == 5
        assert skip["status"] != "held" or re.search("is in layer 1|never overwrites|would lead to", skip["reason"])
