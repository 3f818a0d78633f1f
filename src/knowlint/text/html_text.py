"""The words of a web page, with its headings and list items as Markdown."""

import re
from html.parser import HTMLParser

_UNSEEN = ("script", "style", "title", "template", "svg", "nav")
_OPENINGS = {
    **{f"h{level}": f"\n\n{'#' * level} " for level in range(1, 7)},
    **dict.fromkeys(("p", "div", "section", "article", "table", "pre", "blockquote", "ul", "ol"), "\n\n"),
    "li": "\n- ",
    "br": "\n",
    "tr": "\n",
    "td": " ",
    "th": " ",
}


def page_text(html: str) -> str:
    page = _Page()
    page.feed(html)
    page.close()
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in "".join(page.parts).split("\n"))).strip()


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen += tag in _UNSEEN
        self.parts.append("" if self._unseen else _OPENINGS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._unseen = max(self._unseen - (tag in _UNSEEN), 0)
        self.parts.append("\n\n" * _OPENINGS.get(tag, "").startswith("\n\n"))

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.parts.append(re.sub(r"\s+", " ", data))
