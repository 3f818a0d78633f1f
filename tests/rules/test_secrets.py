import pytest

from tests.scratch import LATEST, LOG, event

RANDOM = "q7Zt3KpW9xLm2Vb8Nc4Rd6Hs1Yf5Gj0Ue" * 3
TOKENS = [
    "ghp_" + RANDOM[:36],
    "github_pat_" + RANDOM[:82],
    "sk-ant-api03-" + RANDOM[:90],
    "sk-proj-" + RANDOM[:60],
    "AKIA" + RANDOM[:16].upper(),
    "xoxb-" + "2817364501-9182736450123-" + RANDOM[:24],
    "AIza" + RANDOM[:35],
    "glpat-" + RANDOM[:20],
    "sk_live_" + RANDOM[:40],
]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:7])
def test_a_token_is_found_never_shown_and_masked(folder, token):
    folder.write("CLAUDE.md", f"```\n키={token}을 쓴다\n```\n")
    assert folder.text_at(folder.only("secret")).startswith(token)
    for output in ("text", "json", "github", "sarif"):
        assert token[-12:] not in folder.knowlint("check", "--format", output).text
    assert folder.findings("--fix") == []
    assert folder.read("CLAUDE.md") == "```\n키=[REDACTED]을 쓴다\n```\n"


def test_a_private_key_is_masked_whole(folder):
    marker = "-----{} RSA PRIVATE KEY-----\n"
    folder.write("CLAUDE.md", f"{marker.format('BEGIN')}{RANDOM[:64]}\n{RANDOM[5:69]}\nq7Zt==\n{marker.format('END')}")
    assert folder.findings("--fix") == []
    assert folder.read("CLAUDE.md") == f"{marker.format('BEGIN')}[REDACTED]\n{marker.format('END')}"


@pytest.mark.parametrize(
    "text",
    [
        "AKIAIOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "sk-ant-api03-your-key-goes-here-0123456789abcdef",
        "task-" + RANDOM[:48],
        "POST https://www.youtube.com/youtubei/v1/player?key=AIza" + RANDOM[:35],
        "commit 9d2f1ae187231d8199c64b5b762e1bdf2244733d",
        "Look for -----BEGIN RSA PRIVATE KEY----- in the diff.",
    ],
)
def test_what_only_looks_like_one(folder, text):
    folder.write("CLAUDE.md", text)
    assert folder.findings() == []


def test_a_committed_event_may_be_masked_and_no_other_output_repeats_it(example):
    example.append(LOG, event(summary=f"key\n{TOKENS[0]}", source=TOKENS[0]))
    assert TOKENS[0][-12:] not in example.knowlint("check").text
    example.knowlint("sync")
    assert TOKENS[0][4:10] not in example.read(LATEST).replace(TOKENS[0].lower(), TOKENS[0])
    example.commit()
    assert example.rules("--fix") == ["schema-violation"]
