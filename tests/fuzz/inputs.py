"""What the fuzzers start from, and changes to it that mostly keep its syntax."""

import re
from random import Random

from tests.scratch import PROJECT

EXAMPLES = {
    path.relative_to(PROJECT / "examples").as_posix(): path.read_bytes()
    for path in sorted((PROJECT / "examples").rglob("*"))
    if path.is_file()
}

MARKUP = [
    *"[]()<>{}`\"'\\#:,-*&!|@ \t\n\r한😀\u2028\ufeff\u1112\u1161",
    *("\r\n", "\n\n", "](", "[[", "]]", "]: ", "```\n", "---\n", "<!--", "-->", "> ", "\n    ", "**", "\n- ", "\n# "),
    *("a/b.py", "src/checkout.py", "SRC/Checkout.py", "#L1", "#L7-L11", ":3-4", ", #L9", "C2", "–", ".md#top", "%20"),
    *("[a](b.md#L2 'c')", "[b.py#L2](b.py#L2)", "![[a|b]]", "\n[a]: <b c.md>\n", "\n| a | b |\n|-|-|\n", "[^1]"),
    *("\\n", '\\"', "\\u00e9", "\\ud83d", "\\/", '{"a": 1}', '"a": 1, ', "{\n", "\n}", "1e999", "\n=======\n"),
    *("a: ", "&x ", "*x", "<<: ", "? ", "!!str ", ": |\n  ", " # why", "\n...\n", "\nlayer: 1\n", "\ntags:\n- a\n"),
    " ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8" + " ",
]
VALUES = [
    *(
        "null",
        "true",
        "0",
        "1",
        "-1",
        "0.5",
        "1e999",
        "9" * 400,
        '""',
        '"0.9"',
        '"3"',
        "[]",
        "{}",
        "[1]",
        "[[]]",
        "[{}]",
    ),
    *('"새 값"', '"\\u1112\\u1161"', '"\\ud83d"', '{"from": 1, "to": 2, "status": "a"}', '{"é": 1, "e\\u0301": 2}'),
    *('"2026-04-12T00:00:00Z"', '"2026-04-12"', '"0001-01-01T00:00:00+09:00"', '"evt_20260401_001"', '"time=8:00"'),
]
TAGS = ["time", "weekday", "last_message_elapsed", "==", *"=>:-~– 0179²٣", "24", "60", ":00"]
WORDS = [
    *(f" {word} " for word in "at on to am pm noon night every except the rule by earlier hours half past".split()),  # noqa: SIM905
    *"매일 평일 주말 오전 오후 밤 시 분 반 부터 까지 빼고 규칙 알림 삭제 월 금요일 시간 에 로".split(),  # noqa: SIM905
    *" ,.:-~\"'0179²٣İ",
    *("12", "24", "60", "1.5", "Mon", "Sunday"),
]

_JSON_VALUE = re.compile(r'(?<=": )(?:"[^"\n]*"|[\w.]+|\[[^][]*\]|\{[^{}]*\})')


def mutated(data: bytes, tokens: list[str], random: Random) -> bytes:
    text = data.decode(errors="ignore")
    for _ in range(random.choice((1, 1, 2, 3, 8))):
        text = random.choice((_insert, _insert, _cut, _change_lines, _change_value, _change_value))(
            text, tokens, random
        )
    return text.encode()


def _insert(text: str, tokens: list[str], random: Random) -> str:
    at = random.randint(0, len(text))
    return text[:at] + "".join(random.choices(tokens, k=random.randint(1, 3))) + text[at:]


def _cut(text: str, tokens: list[str], random: Random) -> str:
    at = random.randint(0, len(text))
    return text[:at] + text[at + random.choice((1, 1, 3, 20)) :]


def _change_lines(text: str, tokens: list[str], random: Random) -> str:
    lines = text.split("\n")
    at = random.randrange(len(lines))
    line, other = lines[at], random.choice(lines)
    lines[at : at + 1] = random.choice(([], [line, other], [line + other], [line, f"- new {random.randrange(999)}"]))
    return "\n".join(lines)


def _change_value(text: str, tokens: list[str], random: Random) -> str:
    if not (values := list(_JSON_VALUE.finditer(text))):
        return _insert(text, tokens, random)
    old, new = random.choice(values), random.choice(VALUES)
    new = random.choice((new, new, f'{old[0]}, "new{random.randrange(9)}": {new}'))
    return text[: old.start()] + new + text[old.end() :]
