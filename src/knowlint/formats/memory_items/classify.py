"""Which kind of item a text is, taken whole."""

import re

from knowlint.formats.memory_items.items import Item

LOG_NAME = re.compile(r"\.log\b(?!\.md)")

_URL = re.compile(r"https?://\S+")
_CHECKBOX = re.compile(r"^\s*[-*+] \[([ xX])\]", re.MULTILINE)
_TASK = re.compile(r"(?im)\A(?:#.*\n+)*\W*(?:to-?dos?|fixme|action items?|next steps?|할 ?일)[ \t]*(?::|$)")
_MEETING = re.compile(r"(?i)(?<![a-z])(?:meetings?|minutes|stand-?up|retro(?:spective)?)(?![a-z])|회의|미팅")
_DATED = re.compile(r"\A\W*(\d{4}-\d\d-\d\d)")


def classified(text: str, title: str = "") -> Item:
    """The kind, and those of its fields that the text shows. `title` is the name of its file and its headings."""
    if _URL.fullmatch(text):
        return {"kind": "anchor", "href": text, "open_action": "url"}
    boxes = _CHECKBOX.findall(text)
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    if _TASK.match(text) or (boxes and 2 * len(boxes) >= len(lines)):
        return {"kind": "task", "status": "done" if boxes and " " not in boxes else "todo"}
    if _MEETING.search(title):
        return {"kind": "event", "topic": "meeting"}
    if _DATED.match(text) or LOG_NAME.search(title):
        return {"kind": "event", "topic": "log"}
    return {"kind": "fact"}
