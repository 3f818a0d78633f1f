"""Which files a tool call edits, and what they held before, from the payload of Claude Code, Codex or Gemini CLI."""

import os
import re
from collections.abc import Callable, Iterator
from functools import partial

Payload = dict[str, object]

_NO_PATH = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")
_PATCHED_FILE = re.compile(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?")


class Edit:
    """One file of a tool call."""

    def __init__(self, project: str, path: str, undo: Callable[[str], str | None], replaced: str = "") -> None:
        self.file = os.path.realpath(os.path.join(project, path))
        self.undo = undo
        """Turns the file's text into what it was: empty if it is new, and None if the payload does not tell."""
        self.replaced = replaced
        """The first text that it replaces, if the payload tells."""


def edits_in(payload: Payload, project: str) -> list[Edit]:
    request, response = _object(payload, "tool_input"), _object(payload, "tool_response")
    if response.get("staged") is True:  # It is held for review.
        return []
    if file := text_in(request, "file_path"):
        first = edits[0] if isinstance(edits := request.get("edits"), list) and edits else request
        found = [(file, partial(_text_before, request, response), text_in(first, "old_string"))]
    else:
        found = list(_in_patch(text_in(request, "command"))) if payload.get("tool_name") == "apply_patch" else []
    return [Edit(project, path, undo, old) for path, undo, old in found if not _NO_PATH.search(path + project)]


def text_in(fields: object, key: str) -> str:
    value = fields.get(key) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""


def _object(fields: Payload, key: str) -> Payload:
    value = fields.get(key)
    return value if isinstance(value, dict) else {}


def _text_before(request: Payload, response: Payload, after: str) -> str | None:
    if response.get("type") == "create":
        return ""
    for original in (response.get("originalFile"), _object(response, "returnDisplay").get("originalContent")):
        if isinstance(original, str):
            return original
    edits = request.get("edits")
    for edit in reversed(edits if isinstance(edits, list) and edits else [request]):
        old, new = (text_in(edit, key).replace("\r\n", "\n") for key in ("old_string", "new_string"))
        if not new or new not in after or (after.count(new) > 1 and not edit.get("replace_all")):
            return None
        after = after.replace(new, old)
    return after


def _in_patch(patch: str) -> Iterator[tuple[str, partial[str | None], str]]:
    """Read the patch of Codex's `apply_patch`. It does not hold the text of a file that it deletes or moves."""
    _, *parts = _PATCHED_FILE.split(patch.replace("\r\n", "\n"))
    for action, path, moved_to, body in zip(*[iter(parts)] * 4, strict=True):
        is_gone = action == "Delete" or moved_to
        yield (
            path.strip(),
            partial(_known, None if is_gone else "") if is_gone or action == "Add" else partial(_unpatched, body),
            "\n".join(line[1:] for line in body.lstrip("@").partition("\n@@")[0].split("\n")[1:] if line[:1] in " -"),
        )
        if moved_to:
            yield moved_to.strip(), partial(_known, ""), ""


def _known(before: str | None, after: str) -> str | None:
    return before


def _unpatched(hunks: str, after: str) -> str | None:
    """Undo the hunks of one file. They are in order, and have no line numbers."""
    text, done, before = f"\n{after.removesuffix(chr(10))}\n", 0, list[str]()
    for hunk in re.split(r"(?m)^(?=@@)", hunks.partition("\n*** End Patch")[0]):
        lines = [line for line in hunk.removesuffix("\n").split("\n") if not line.startswith("*** ")] if hunk else []
        start = done
        if lines and lines[0].startswith("@@"):
            start = max(text.find(lines.pop(0)[2:].strip(), done), done)
        old, new = ("".join(f"\n{line[1:]}" for line in lines if not line.startswith(sign)) for sign in "+-")
        if old != new:
            if not new or (at := text.find(f"{new}\n", start)) < 0:
                return None
            before += text[done:at], old
            done = at + len(new)
    return "".join([*before, text[done:]])[1:]
