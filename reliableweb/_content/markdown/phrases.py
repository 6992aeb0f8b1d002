"""Walks the elements inside a block, and turns each into text and marks on a `Line`."""

from __future__ import annotations

import re
from collections.abc import Callable
from urllib.parse import quote

from reliableweb._content.html.elements import BLOCKS, DROPPED, TEX, Checkpoint, Element, erase, text_of
from reliableweb._content.html.links import absolute_url
from reliableweb._content.invisible import visible_line

from .escaping import escape_inline
from .inline import Line

_MARKS = {"b": "**", "strong": "**", "em": "*", "i": "*", "del": "~~", "s": "~~", "strike": "~~"}
_PERMALINK_SIGNS = frozenset({"#", "¶", "§", "🔗", "⚓", "\uf0c1"})
_SCREEN_READER_ONLY = re.compile(r"(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text)(?:\s|$)")
_NEEDS_QUOTING = re.compile(r"[\s<>()\\]")
_PAIRED_PARENTHESES = re.compile(r"[^()]*(?:\([^()]*\)[^()]*)*")
_TEX_IN_TEXT = re.compile(r"(\\\(|\\\[|\$|\\begin)[^`]*")
# Short references to a long base would otherwise make the output far larger than the page.
_MOST_URL_CHARS = 16_000_000


class Phrases:
    """Writes inline content to `line`, and hands each block that it meets to `write_block`."""

    def __init__(
        self, base_url: str, include_links: bool, checkpoint: Checkpoint, write_block: Callable[[Element, str], None]
    ) -> None:
        self.line = Line()
        self._raw = self.line.raw
        self._base_url = base_url
        self._url_chars_left = _MOST_URL_CHARS if include_links else 0
        self._checkpoint = checkpoint
        self._write_block = write_block
        self._is_one_line = self._is_heading = False

    def write_children(self, element: Element) -> None:
        raw = self._raw
        if text := element.text:
            raw.append(text)
        if not len(element):
            return
        for child in element:
            self._checkpoint()
            tag: str = child.tag  # type: ignore[assignment]
            if tag not in BLOCKS:
                _WRITERS.get(tag, Phrases.write_children)(self, child)
            elif not self._is_one_line:
                self._write_block(child, tag)
            elif tag == DROPPED:
                raw.append(" ")
            elif tag == "pre":
                self._lines_of_code(child)
            elif tag == "li" and child.getnext() is not None:
                self.write_children(child)
                self.line.add_markdown(";")
                raw.append(" ")
            else:
                self._set_apart(child)
            if tail := child.tail:
                raw.append(tail)

    def one_line(self, element: Element, *, is_heading: bool = False) -> str:
        """An element's content with no line breaks, for a heading or a cell."""
        self._is_one_line, self._is_heading = True, is_heading
        self.write_children(element)
        self._is_one_line = self._is_heading = False
        return self.line.take(starts_line=False)

    def cell(self, cell: Element) -> str:
        """A cell's content, or else what its picture stands for, such as a tick. The cell is used up."""
        text = self.one_line(cell)
        if not text and (picture := next(cell.iter("img"), None)) is not None:
            text = escape_inline(visible_line(picture.get("alt", "")))
        erase(cell)
        return text

    def _marked(self, element: Element, opener: str, closer: str) -> None:
        is_open = self.line.open(opener, closer)
        self.write_children(element)
        if is_open:
            self.line.close()

    def _emphasis(self, element: Element) -> None:
        mark = _MARKS[str(element.tag)]
        if self._is_heading and mark == "**":
            self.write_children(element)
        elif element.text or len(element):
            self._marked(element, mark, mark)

    def _script(self, element: Element) -> None:
        """Raised and lowered text keeps its tag, or ten to the sixth would read as 106."""
        text = text_of(element).strip()
        if text.startswith("[") or text in ("®", "™", "©", "st", "nd", "rd", "th"):
            self.write_children(element)
        else:
            self._marked(element, f"<{element.tag!s}>", f"</{element.tag!s}>")

    def _link(self, link: Element) -> None:
        reference = link.get("href", "")
        if "#" in reference and text_of(link).strip() in _PERMALINK_SIGNS:
            return
        is_own_heading = self._is_heading and reference.startswith("#")
        if not is_own_heading and (target := self._target(reference)):
            self._marked(link, "[", f"]({target})")
        else:
            self.write_children(link)
        if not link.tail and _is_followed_by_its_like(link):
            self._raw.append(" ")

    def _target(self, reference: str) -> str | None:
        if self._url_chars_left <= 0 or not (url := absolute_url(reference, self._base_url)):
            return None
        self._url_chars_left -= len(url)
        if not _NEEDS_QUOTING.search(url):
            return url
        kept = "()" if _PAIRED_PARENTHESES.fullmatch(url) else ""
        return _NEEDS_QUOTING.sub(lambda sign: sign[0] if sign[0] in kept else quote(sign[0]), url)

    def _picture(self, picture: Element) -> None:
        if not (alt := visible_line(picture.get("alt", ""))):
            return
        if "emoji" in picture.get("class", ""):
            self._raw.append(alt)
        elif not self._is_heading and (target := self._target(picture.get("src", ""))):
            self.line.add_markdown(f"![{escape_inline(alt.replace('[', '(').replace(']', ')'))}]({target})")

    def _code(self, code: Element) -> None:
        text = text_of(code)
        has_breaks = len(code) > 0 and next(code.iter("br", "div"), None) is not None
        if code.tag == "code" and not self._is_one_line and (has_breaks or "\n" in text.strip()) and _is_alone(code):
            self._write_block(code, "code")
        elif has_breaks:
            self.line.add_code(" ".join(code.itertext()))
        elif len(code) == 1 and code[0].tag == "a" and text_of(code[0]) == text:
            target = self._target(code[0].get("href", ""))
            is_open = bool(target) and self.line.open("[", f"]({target})")
            self.line.add_code(text)
            if is_open:
                self.line.close()
        else:
            self.line.add_code(text)

    def _lines_of_code(self, listing: Element) -> None:
        for line in text_of(listing).splitlines():
            self._raw.append(" ")
            self.line.add_code(f"{line} ")

    def _span(self, span: Element) -> None:
        if not (names := span.get("class")):
            self.write_children(span)
        elif "math" in names and _TEX_IN_TEXT.fullmatch(text_of(span).strip()):
            self._tex(span)
        elif not (self._is_heading and _SCREEN_READER_ONLY.search(names)):
            self.write_children(span)
            if not span.tail and _ends_a_word(span):
                self._raw.append(" ")

    def _tex(self, formula: Element) -> None:
        self.line.add_markdown(visible_line(text_of(formula)))

    def _break(self, element: Element) -> None:
        if self._is_one_line:
            # Two numbers must not read as one with its thousands set apart.
            parts_numbers = "".join(self._raw[-1:])[-1:].isdigit() and (element.tail or "").lstrip()[:1].isdigit()
            self._raw.append("; " if parts_numbers else " ")
        else:
            self.line.add_break()

    def _surround(self, element: Element, before: str, after: str) -> None:
        self._raw.append(before)
        self.write_children(element)
        self._raw.append(after)

    def _set_apart(self, element: Element) -> None:
        self._surround(element, " ", " ")

    def _quotation(self, element: Element) -> None:
        self._surround(element, "“", "”")

    def _reading(self, element: Element) -> None:
        self._surround(element, "(", ")")

    def _checkbox(self, field: Element) -> None:
        parent = field.getparent()
        if field.get("type", "").lower() == "checkbox" and field.get("disabled") is not None and parent is not None:
            self.line.add_markdown("[ ]" if field.get("checked") is None else "[x]")
            self._raw.append(" ")


def _is_alone(element: Element) -> bool:
    parent = element.getparent()
    return parent is not None and len(parent) == 1 and not f"{parent.text or ''}{element.tail or ''}".strip()


def _is_followed_by_its_like(link: Element) -> bool:
    following = link.getnext()
    return following is not None and following.tag == "a" and following.get("href") != link.get("href")


def _ends_a_word(span: Element) -> bool:
    """Whether only a style sheet parts this span from the next, as in `<span>Price</span><span>12</span>`."""
    following = span.getnext()
    if following is None or following.tag not in ("span", "a", "time"):
        return False
    last, first = (span.text or "")[-2:], (following.text or "")[:1]
    return len(last) == 2 and (
        (last[1].islower() and (first.isupper() or first.isdigit())) or (last[1] in "0123456789:" and first.isupper())
    )


_WRITERS: dict[str, Callable[[Phrases, Element], None]] = {
    **dict.fromkeys(_MARKS, Phrases._emphasis),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), Phrases._code),
    **dict.fromkeys(("sub", "sup"), Phrases._script),
    **dict.fromkeys(("button", "label"), Phrases._set_apart),
    "a": Phrases._link,
    "br": Phrases._break,
    "img": Phrases._picture,
    "input": Phrases._checkbox,
    "q": Phrases._quotation,
    "rt": Phrases._reading,
    "span": Phrases._span,
    TEX: Phrases._tex,
}
