"""Cut markdown into passages that can be read alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_PASSAGE_CHARS = 700
_FRAGMENT_CHARS = 160

_INDENT = r"[ \t>]{0,40}(?:(?:[-*+]|\d{1,9}[.)]) {1,4})?"
_FENCE = r"`{3,40}(?![^`\n]*`)|~{3,40}"
_HEADING = r"#{1,6} .{0,200}$"
_TABLE_HEADER = r"(?=.*\|).*\n(?=.*\|)[ \t>|:]*-[ \t|:-]*$"
_BLOCK = re.compile(
    rf"^(?=.)(?:(?P<code>(?P<indent>{_INDENT})(?P<marks>{_FENCE}).*"
    r"(?:\n(?![ \t>]*(?P=marks)[`~]*[ \t]*$).*)*(?P<closing>\n.*)?)"
    rf"|(?P<heading>{_HEADING})"
    rf"|(?P<table>{_TABLE_HEADER}(?:\n[^|\n]*\|.*)*)"
    rf"|(?P<prose>[^\S\n]*\S.*(?:\n(?!{_INDENT}(?:{_FENCE})|{_HEADING}|{_TABLE_HEADER})[^\S\n]*\S.*)*))",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]*]{0,3}\s(?![a-z])|[。！？][”」』）]?|\n(?=[-*+] |\d{1,3}\. )")
_FULL_STOPS = tuple('.!?…。！？"”)」')


class Passage(NamedTuple):
    """`section` is the nearest heading below the page's title; `context` the headings above that."""

    text: str
    section: str
    context: str


def split_passages(markdown: str, max_chars: int) -> list[Passage]:
    """The passages in order. A heading, a label or a lead-in stays with what follows it."""
    passages: list[Passage] = []
    headings = [""] * 6
    section = context = heading = waiting = ""
    for kind, text in _blocks(markdown):
        if kind == "heading":
            if waiting != heading:
                passages.append(Passage(waiting, section, context))
            section, context = _enter(headings, text)
            waiting = heading = text
            continue
        for piece in _pieces(kind, text, max_chars):
            if waiting and len(waiting) + 2 + len(piece) <= max_chars:
                piece = f"{waiting}\n\n{piece}"
            elif waiting != heading:
                passages.append(Passage(waiting, section, context))
            waiting = heading = ""
            if kind == "prose" and _leads_on(piece):
                waiting = piece
            else:
                passages.append(Passage(piece, section, context))
    if waiting:
        passages.append(Passage(waiting, section, context))
    return passages


def _enter(headings: list[str], heading: str) -> tuple[str, str]:
    """Record a heading; gives the section and the context of what follows it."""
    level = heading.index(" ")
    headings[level - 1 :] = [heading[level + 1 :]] + [""] * (6 - level)
    return (headings[level - 1], " ".join(headings[: level - 1])) if level > 1 else ("", headings[0])


def _leads_on(text: str) -> bool:
    if text.endswith((":", "：")):
        return len(text) < _PASSAGE_CHARS
    return len(text) < _FRAGMENT_CHARS and not text.endswith(_FULL_STOPS)


def _blocks(markdown: str) -> Iterator[tuple[str | None, str]]:
    """Each block's kind and text."""
    for block in _BLOCK.finditer(markdown.replace("\r\n", "\n")):
        kind, text = block.lastgroup, block[0]
        if kind == "code" and not block["closing"]:
            # A document that was cut short may end inside its code.
            text += "\n" + re.sub("[^\t>]", " ", block["indent"]) + block["marks"]
        yield kind, text.strip() if kind == "prose" else text


def _pieces(kind: str | None, text: str, max_chars: int) -> Iterable[str]:
    size = min(_PASSAGE_CHARS, max_chars)
    if kind == "prose" and len(text) > size:
        return _sentence_groups(text, size)
    return _row_groups(text, size) if kind == "table" and len(text) > max_chars else (text,)


def _sentence_groups(text: str, size: int) -> Iterator[str]:
    start = 0
    while len(text) - start > size:
        end = _last_break(text, start, start + size)
        if piece := text[start:end].strip():
            yield piece
        start = end
    yield text[start:].strip()


def _last_break(text: str, start: int, limit: int) -> int:
    """The last sentence end before `limit`; failing that a line end, a space, or the limit itself."""
    for earliest in ((start + 2 * limit) // 3, start + (limit - start) // 8):
        ends = [end.end() for end in _SENTENCE_END.finditer(text, earliest, limit + 2) if end.end() <= limit + 1]
        if ends and (ends[-1] <= limit or text[limit].isspace()):
            return ends[-1]
    middle = (start + limit) // 2
    return text.rfind("\n", middle, limit) + 1 or text.rfind(" ", middle, limit) + 1 or limit


def _row_groups(table: str, size: int) -> Iterator[str]:
    names, rule, *rows = table.split("\n")
    header = f"{names}\n{rule}"
    # Repeating a header as large as this would cost more than linear time, and leave no room for rows.
    if len(header) > 3 * size:
        return
    group = ""
    for row in rows:
        if group and len(group) + 1 + len(row) > max(size - len(header), min(len(header), size // 4)):
            yield header + group
            group = ""
        group += f"\n{row}"
    yield header + group
