"""Records that stay on this machine, beside the caches and outside the work tree."""

import os
from contextlib import suppress

from knowlint.text.json_edit import one_line

MAX_LOG_BYTES = 5 * 1024 * 1024


def log_recall(state_folder: str, record: object) -> None:
    """A full log replaces the one before it. Reading goes on where the log cannot be written."""
    path = os.path.join(state_folder, "recalls.jsonl")
    with suppress(OSError):
        if _append(path, record) > MAX_LOG_BYTES:
            os.replace(path, os.path.join(state_folder, "recalls.old.jsonl"))


def quarantine_path(state_folder: str, name: str) -> str:
    return os.path.join(state_folder, "quarantine", f"{name}.jsonl")


def quarantine(path: str, record: object) -> None:
    if not os.path.exists(path):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        _append(path, record)


def _append(path: str, record: object) -> int:
    """Returns the new size. Only the owner may read the file."""
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(f"{one_line(record)}\n".encode())
        return file.tell()
