"""A memory store, driven through its commands."""

import json
from pathlib import Path

NOW = "2026-04-11T09:00:00Z"
LOG = ".memory/items/2026-04.jsonl"
AUDIT = ".memory/audit.jsonl"
LEDGER = "status/checkpoints/decisions.jsonl"
TOKEN = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY1zA2"


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


class Store:
    def __init__(self, scratch):
        self.repo = scratch

    def run(self, *arguments, **options):
        return self.repo.knowlint(*arguments, **{"KNOWLINT_NOW": NOW, **options})

    def json(self, *arguments, **options):
        result = self.run(*arguments, "--format", "json", **options)
        assert result.code == 0, result.text
        return result.json

    def add(self, *arguments, **options):
        return self.json("memory", "add", *arguments, **options)["items"][0]["id"]

    def ingest(self, *arguments, **options):
        return self.json("memory", "ingest", *arguments, **options)

    def feed(self, *records, **options):
        return self.ingest("-", stdin=jsonl(*records), **options)

    def recall(self, *arguments, **options):
        return self.json("recall", *arguments, **options)["results"]

    def texts(self, *arguments, **options):
        return [result["text"] for result in self.recall(*arguments, **options)]

    def refused(self, *arguments, code=1, **options):
        """The message of a command that fails and changes nothing."""
        before = self.repo.contents()
        result = self.run(*arguments, **options)
        assert result.code == code, result.text
        assert self.repo.contents() == before
        return result.err

    def records(self, path=LOG):
        return [json.loads(line) for line in self.repo.read(path).lstrip("\ufeff").split("\n") if line.strip()]

    @property
    def state(self) -> Path:
        return self.repo.root / ".git" / "knowlint"
