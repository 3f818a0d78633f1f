"""Each property with the inputs that suit it."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from tests.fuzz import editing, reading
from tests.fuzz.inputs import EXAMPLES, MARKUP, TAGS, WORDS, mutated


class Target(NamedTuple):
    holds: Callable[[bytes], None]
    seeds: list[bytes]
    tokens: list[str]
    rounds: int
    """How many inputs the test suite tries."""

    def vary(self, data: bytes, random: Random) -> bytes:
        """Changes each part of an input but a path."""
        parts = data.split(b"\0")
        return b"\0".join(part if part in _PATHS else mutated(part, self.tokens, random) for part in parts)


_PATHS = {path.encode(): EXAMPLES[path] for path in editing.EXAMPLE.files}
_NOTES = [data for path, data in EXAMPLES.items() if path.endswith(".md")]
_DATA = [data for path, data in EXAMPLES.items() if ".json" in path and len(data) < 1500]
_ANCHORS = [
    b"See a/b.py#L1-2, #L5 and `c d/e.py:3-4,7` in [b.py#L3](<a/b.py#L3> 'x') or [[n#L2|m]] @docs/x.md",
    rb'{"a": "see\na\/b.py#L1\u20132 and \ud55c/c.py:7", "b": ["x.md#top"]}',
]
_TAGS = [b"time==15:30", b"weekday==1-5", b"last_message_elapsed>3600"]
_SENTENCES = """\
remind me to water the plants on weekends at 9am
every weekday at half past eight in the morning, remind me to check mail
remind me to read every day except Sunday at quarter to ten pm
remind me to rest if I am silent for 2 hours
move the stretch reminder 30 minutes earlier
change the stretch rule to Monday through Thursday at 4:15
delete the stretch rule
평일 오후 3시 반에 스트레칭 하라고 알려줘
월요일부터 금요일까지 밤 11시에 일기 쓰라고 알려줘
2시간 동안 말이 없으면 쉬라고 알려줘
물 마시기 알림 오전 9시로 바꿔줘
물 마시기 규칙 삭제해줘"""

TARGETS = {
    target.holds.__name__: target
    for target in (
        Target(reading.anchors, _ANCHORS * 8 + _NOTES, MARKUP, 3000),
        Target(reading.json_positions, _DATA, MARKUP, 2000),
        Target(reading.conditions, _TAGS, TAGS, 10_000),
        Target(reading.requests, _SENTENCES.encode().split(b"\n"), WORDS, 4000),
        Target(editing.frontmatter, [note for note in _NOTES if note.startswith(b"---")], MARKUP, 1500),
        Target(editing.json_edits, [b"\0".join([data, data]) for data in _DATA if b"}\n{" not in data], MARKUP, 4000),
        Target(editing.merging, [b"\0".join([path, data, data]) for path, data in _PATHS.items()], MARKUP, 2000),
        Target(editing.fixing, [b"\0".join(each) for each in _PATHS.items()], MARKUP, 300),
    )
}
