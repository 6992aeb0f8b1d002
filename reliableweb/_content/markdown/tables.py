"""Tells tables of data from tables that lay out a page, and lays the former out as pipe tables."""

from __future__ import annotations

import re
from collections.abc import Callable

from reliableweb._content.html.elements import CELLS, Checkpoint, Element, text_of

_NOT_IN_DATA = ("table", "h1", "article", "main")
_LONGEST_BARE_CELL = 1000
_MOST_BLOCKS_IN_BARE_CELL = 5
_MAX_COLUMNS = 100
_NUMBER = re.compile(r"\s*(\d{1,9})")


def is_data_table(table: Element, checkpoint: Checkpoint) -> bool:
    """Whether a table has rows and columns of values, rather than a page's parts."""
    if table.get("role") in ("presentation", "none") or next(table.iterdescendants(*_NOT_IN_DATA), None) is not None:
        return False
    has_header = next(table.iter("th"), None) is not None
    # Code needs its line breaks, so its table is unwrapped, unless a gap would then put values under the wrong header.
    if next(table.iter("pre"), None) is not None and not (has_header and any(map(_is_gap, table.iter("td")))):
        return False
    has_columns = False
    for row in table.iter("tr"):
        checkpoint()
        cells = _cells(row)
        has_columns = has_columns or len(cells) > 1
        if has_header and has_columns:
            return True
        if not has_header and any(_is_page_part(cell, checkpoint) for cell in cells):
            return False
    return has_columns


def _cells(row: Element) -> list[Element]:
    return list(row.iter(*CELLS))


def _is_gap(cell: Element) -> bool:
    return not len(cell) and not (cell.text or "").strip()


def _is_page_part(cell: Element, checkpoint: Checkpoint) -> bool:
    checkpoint()
    if not len(cell):
        return False
    blocks = sum(1 for _ in cell.iter("p", "div", "h2", "h3", "ul", "ol", "blockquote"))
    return blocks > _MOST_BLOCKS_IN_BARE_CELL or (blocks > 1 and len(text_of(cell)) > _LONGEST_BARE_CELL)


def pipe_table(table: Element, cell_text: Callable[[Element], str], checkpoint: Checkpoint) -> str:
    """A data table's markdown. Its cells are used up; the first row is the header."""
    rows = [row for row in _grid(table, cell_text, checkpoint) if any(row)]
    if not rows:
        return ""
    width = max(map(len, rows))
    header = rows[0] + [""] * (width - len(rows[0]))
    # Renderers pad short rows themselves, and padding many rows to one wide one would not be linear.
    padded = [row + [""] * (width - len(row)) for row in rows[1:]] if width * len(rows) < 100_000 else rows[1:]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * width, *padded))


def _grid(table: Element, cell_text: Callable[[Element], str], checkpoint: Checkpoint) -> list[list[str]]:
    """The cells by row and column. A cell that spans is written once, in its first slot."""
    rows = sorted(table.iter("tr"), key=_is_in_foot)
    widest = min(_MAX_COLUMNS, 2 * max(len(row) for row in rows), max(2, 1_000_000 // len(rows)))
    grid, group = [], None
    taken_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        if group is not (group := row.getparent()):
            taken_until = {}
        slots: list[str] = []
        for cell in _cells(row):
            checkpoint()
            while taken_until.get(len(slots), 0) > number:
                slots.append("")
            columns = max(1, min(_span(cell, "colspan"), widest - len(slots)))
            if (height := _span(cell, "rowspan") or len(rows)) > 1 and len(slots) < widest:
                taken_until.update(dict.fromkeys(range(len(slots), len(slots) + columns), number + height))
            slots += [cell_text(cell).replace("|", "\\|")] + [""] * (columns - 1)
        while slots and not slots[-1]:
            slots.pop()
        grid.append(slots)
    return grid


def _is_in_foot(row: Element) -> bool:
    parent = row.getparent()
    return parent is not None and parent.tag == "tfoot"


def _span(cell: Element, name: str) -> int:
    value = cell.get(name)
    number = _NUMBER.match(value) if value else None
    return int(number[1]) if number else 1
