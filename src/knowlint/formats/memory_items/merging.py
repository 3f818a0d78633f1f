"""Where a memory store's logs are. They merge by record, as all JSONL does."""

PATTERNS = ("**/.memory/**/*.jsonl", "**/status/checkpoints/*.jsonl", "**/status/evidence/**/*.jsonl")
