"""Whether the current version of a fact that changed comes first: `python -m benchmarks.recall_changes`.

A language model wrote the facts and labelled the answers. They are stored once with `--supersedes`, and once with
nothing but their times.
"""

import json
import tempfile
from pathlib import Path

from benchmarks.harness import Report, run
from benchmarks.recall import knowlint

# A query, and the versions of its answer from first to last.
HISTORIES = {
    "which region is the API deployed in": (
        "The API is deployed in us-east-1",
        "The API is deployed in eu-west-1 since the move",
        "The API is now deployed in ap-northeast-2, closer to most customers",
    ),
    "free shipping threshold": (
        "The free shipping threshold is 30,000 won",
        "The free shipping threshold was raised to 50,000 won",
    ),
    "who is on call for payments": ("The platform team is on call for payments", "Billing is on call for payments now"),
    "which database stores the orders": ("The database for orders is MySQL", "Orders were migrated to PostgreSQL 16"),
    "minimum Python version": (
        "The minimum Python version is 3.9",
        "The minimum Python version is 3.10",
        "The minimum Python version is 3.11, because of tomllib",
    ),
    "when do releases go out": ("Releases go out on Fridays", "Releases go out on Tuesdays, never before a holiday"),
    "session timeout": ("The session timeout is 30 minutes", "Security cut the session timeout to 15 minutes"),
    "what runs the CI": ("Jenkins runs the CI", "We replaced Jenkins with GitHub Actions"),
    "search rate limit": (
        "The search rate limit is 100 requests a minute",
        "The search rate limit is 600 requests a minute for each key",
    ),
    "checkout rate limit": ("The checkout rate limit is 10 a minute", "The checkout rate limit is 20 a minute"),
    "how long are logs kept": ("Logs are kept for 90 days", "Logs are kept for 30 days to save storage"),
    "which package manager do we use": ("Our package manager is npm", "Use pnpm: npm is no longer supported"),
    "배송 업체는 어디야": ("배송 업체는 한빛택배다", "배송 업체를 온누리택배로 바꿨다"),
    "정기 회의 요일": ("정기 회의 요일은 월요일이다", "정기 회의 요일은 수요일 오전으로 옮겼다"),
    "환불 기간": ("환불 기간은 7일이다", "환불 기간은 14일이다", "환불 기간은 수령일부터 30일이다"),
    "사무실 위치": ("사무실 위치는 판교다", "성수동으로 이사했다"),
}


def share_current(is_linked: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        run(root, "git", "init", "--quiet")
        for versions in HISTORIES.values():
            link = []
            for month, text in enumerate(versions, 1):
                options = "--kind", "fact", "--ts", f"2025-0{month}-01", "--format", "json", *link
                added = json.loads(knowlint(root, "memory", "add", text, *options))["items"][0]
                link = ["--supersedes", added["id"]] if is_linked else []
        (root / "queries").write_text("".join(json.dumps({"q": query}) + "\n" for query in HISTORIES))
        answers = map(json.loads, knowlint(root, "recall", "--batch", "queries", "-k", 1).splitlines())
        pairs = zip(answers, HISTORIES.values(), strict=True)
        return sum(answer["results"][0]["text"] == versions[-1] for answer, versions in pairs) / len(HISTORIES)


def measure(report: Report) -> None:
    report.at_least("current version first, with --supersedes", share_current(is_linked=True), 1)
    report.at_least("current version first, from times alone", share_current(is_linked=False), 0.5)


if __name__ == "__main__":
    measure(report := Report())
    raise SystemExit(report.missed)
