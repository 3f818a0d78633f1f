"""A card as Markdown or plain text. Whatever a repository says stays text: never a link, an image or HTML."""

import re

from lsprotocol import types

from knowlint.editor.answers import Card
from knowlint.text.source import clip

_MAX_ITEMS, _MAX_LINE = 8, 400
_ACTIVE = re.compile(r"[][\\`*<>&~|$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=\d)[.)](?= )|:(?=//)|(?<=www)\.|@")


def to_markup(card: Card, *, as_markdown: bool) -> types.MarkupContent:
    escape, bold = (_escape, "**") if as_markdown else (_one_line, "")
    title = f"{bold}{escape(card.title)}{bold}" + (card.subtitle and f" · {escape(card.subtitle)}")
    blocks = ["  \n".join([title, *(escape(line) for line in card.lines if line)])]
    for heading, items in card.lists.items():
        rest = [f"and {len(items) - _MAX_ITEMS:,} more"] if len(items) > _MAX_ITEMS else []
        if len(items) == 1:
            blocks.append(f"{bold}{heading}:{bold} {escape(items[0])}")
        elif items:
            bullets = (f"- {escape(item)}" for item in (*items[:_MAX_ITEMS], *rest))
            blocks.append("\n".join([f"{bold}{heading}{bold}", *bullets]))
    if card.code:
        blocks.append(_fenced(card.code, card.language) if as_markdown else card.code)
    kind = types.MarkupKind.Markdown if as_markdown else types.MarkupKind.PlainText
    return types.MarkupContent(kind, "\n\n".join(blocks))


def _one_line(text: str) -> str:
    return clip(text, _MAX_LINE)


def _escape(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", _one_line(text))


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"
