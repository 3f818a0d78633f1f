"""Text with positions: decoding, JSON, JSONL, YAML, Markdown and minimal edits. Knows nothing of files."""
