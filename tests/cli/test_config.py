import pytest


@pytest.mark.parametrize(
    ("text", "at", "words"),
    [
        ('exclud = ["a"]', "exclud", "did you mean exclude?"),
        ("[limits.entities]\nrecord = 1", "record", "did you mean records?"),
        ('[rules]\nsecrets = "off"', "secrets", "did you mean secret?"),
        ('[[files]]\nglob = "a"\n[[files]]\nglob = "b"\nlines = "9"', "lines", "a whole number"),
        ("[[files]]\nlines = 9", "files", "add glob"),
        ('[memory]\nitems = "../out"', "items", "inside the repository"),
        ("\ninclude = [ ,", ",", "invalid TOML"),
    ],
)
def test_a_wrong_setting_is_an_error_and_stops_writes(example, text, at, words):
    example.write(".knowlint.toml", text)
    finding = example.only("invalid-config")
    assert example.text_at(finding).startswith(at)
    assert words in finding["message"]
    assert example.knowlint("sync").code == 1


def test_globs_limits_and_severities(folder):
    settings = (
        'include = ["docs/**/*.md"]\nexclude = ["drafts"]\nrules = {missing-target = "warning", too-large = "off"}\n'
    )
    folder.write("pyproject.toml", f'[tool.knowlint]\n{settings}files = [{{glob = "*.txt", tokens = 2, bytes = 2}}]')
    for path in ("docs/a.md", "docs/x/drafts/b.md", "other.md"):
        folder.write(path, "[t](gone.md)")
    folder.write("z.txt", "세 글자")
    assert folder.rules() == ["missing-target?", "too-many-tokens"]


def test_an_unknown_rule_to_skip(folder):
    result = folder.knowlint("check", KNOWLINT_SKIP="secrets")
    assert result.code == 2
    assert "did you mean secret?" in result.err
