"""Cut markdown into passages that can be read alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_PASSAGE_CHARS = 700
_FRAGMENT_CHARS = 160
_MAX_HEADING_CHARS = 200

_FENCE = re.compile(r"([ \t>]{0,40})((?:[-*+]|\d{1,9}[.)]) {1,4})?(`{3,}(?!.*`)|~{3,})")
_HEADING = re.compile(r"(#{1,6}) ")
_TABLE_RULE = re.compile(r"[ \t>|:]*-[ \t|:-]*")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]*]{0,3}\s(?![a-z])|[。！？][”」』）]?|\n(?=[-*+] |\d{1,3}\. )")
_FULL_STOPS = tuple('.!?…。！？"”)」')


class Passage(NamedTuple):
    """`section` is the nearest heading below the page's title; `context` the headings above that."""

    text: str
    section: str
    context: str


class _Block(NamedTuple):
    kind: Literal["heading", "code", "table", "prose"]
    text: str


def split_passages(markdown: str, max_chars: int) -> list[Passage]:
    """The passages in order. A heading, a label or a lead-in stays with what follows it."""
    size = min(_PASSAGE_CHARS, max_chars)
    passages: list[Passage] = []
    headings = [""] * 6
    section = context = waiting = ""
    for block in _blocks(markdown):
        if block.kind == "heading":
            if waiting and not _HEADING.match(waiting.rpartition("\n")[2]):
                passages.append(Passage(waiting, section, context))
            section, context = _enter(headings, block.text)
            waiting = block.text
            continue
        for piece in _pieces(block, size, max_chars):
            if waiting and len(waiting) + 2 + len(piece) <= max_chars:
                piece = f"{waiting}\n\n{piece}"
            elif waiting and not _HEADING.match(waiting):
                passages.append(Passage(waiting, section, context))
            waiting = piece if block.kind == "prose" and _leads_on(piece) else ""
            if not waiting:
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


def _blocks(markdown: str) -> Iterator[_Block]:
    lines = markdown.replace("\r\n", "\n").split("\n")
    start = 0
    while start < len(lines):
        line, end = lines[start], start + 1
        if fence := _FENCE.match(line):
            end = _fence_end(lines, end, fence[3])
            # A document that was cut short may end inside its code.
            closing = [fence[1] + " " * len(fence[2] or "") + fence[3]] if end > len(lines) else []
            yield _Block("code", "\n".join(lines[start:end] + closing))
        elif _is_heading(line):
            yield _Block("heading", line)
        elif _starts_table(lines, start):
            while end < len(lines) and "|" in lines[end]:
                end += 1
            yield _Block("table", "\n".join(lines[start:end]))
        elif line.strip():
            while end < len(lines) and _continues_prose(lines, end):
                end += 1
            yield _Block("prose", "\n".join(lines[start:end]).strip())
        start = end


def _fence_end(lines: list[str], start: int, marks: str) -> int:
    """The index after the closing fence, which is past the end if there is none."""
    for index in range(start, len(lines)):
        if marks in lines[index] and not lines[index].strip(" \t>").strip(marks[0]):
            return index + 1
    return len(lines) + 1


def _is_heading(line: str) -> bool:
    return len(line) <= _MAX_HEADING_CHARS and bool(_HEADING.match(line))


def _starts_table(lines: list[str], index: int) -> bool:
    if "|" not in lines[index] or index + 1 == len(lines):
        return False
    return "|" in lines[index + 1] and bool(_TABLE_RULE.fullmatch(lines[index + 1]))


def _continues_prose(lines: list[str], index: int) -> bool:
    line = lines[index]
    return bool(line.strip()) and not (_FENCE.match(line) or _is_heading(line) or _starts_table(lines, index))


def _pieces(block: _Block, size: int, max_chars: int) -> Iterator[str]:
    if block.kind == "prose":
        yield from _sentence_groups(block.text, size)
    elif block.kind == "table" and len(block.text) > max_chars:
        yield from _row_groups(block.text, size)
    else:
        yield block.text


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
