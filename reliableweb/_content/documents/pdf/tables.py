"""Find tables by the way in which their text lines up, whether or not they have rules."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from .lines import Line, Span

# In font sizes: how far apart the rows of a table, and the lines of one cell, can be.
_MOST_ROW_SPACING = 3.2
_MOST_LINE_SPACING = 1.6
# Text beside more lines than this is the next column of the page, not the next cell.
_MOST_LINES_IN_CELL = 12
_MOST_LABELS_IN_A_ROW = 4
_MOST_COLUMNS = 60
_MOST_MISFIT_SHARE = 0.15
_LETTER = re.compile(r"[^\W\d_]")
_WORD_OR_NUMBER = re.compile(r"\w\w|^\W*\w\W*$")
_DOT_LEADER = re.compile(r"\. ?\.(?: ?\.){3}")

Table = list[list[str]]
LineTest = Callable[[Line], bool]
JoinLines = Callable[[str, str], str]


@dataclass
class _Row:
    """Lines that stand side by side. A row of one cell is an ordinary line."""

    lines: list[Line]
    cells: list[Span] = field(default_factory=list)

    @property
    def top(self) -> float:
        return min(line.y for line in self.lines)

    @property
    def bottom(self) -> float:
        return max(line.y for line in self.lines)


@dataclass
class _Column:
    left: float
    right: float

    def overlap(self, cell: Span) -> float:
        return min(self.right, cell.right) - max(self.left, cell.left)

    def cells_in(self, row: _Row) -> list[Span]:
        return [cell for cell in row.cells if cell.left < self.right and self.left < cell.right]

    def is_flush_with(self, left: float, right: float) -> bool:
        return abs(left - self.left) < 1 or abs(right - self.right) < 1


def find_tables(lines: list[Line], is_code: LineTest, stands_alone: LineTest, join: JoinLines) -> list[Line | Table]:
    """The lines, with those that make up a table replaced by it.

    A line that `stands_alone` is never a row, whatever gaps it has. `join` puts two lines of a cell together.
    """
    rows = [row for gathered in _gather_rows(lines) for row in _split_if_many_rows(gathered)]
    for row in rows:
        first = row.lines[0]
        if len(row.lines) > 1 or not (stands_alone(first) or (is_code(first) and len(first.spans) == 1)):
            row.cells = _cells_of(row, join)

    blocks: list[Line | Table] = []
    start = 0
    while start < len(rows):
        end = _end_of_table(rows, start)
        table = _to_table(rows[start:end])
        # Columns of code are better kept with their spaces.
        if table and not all(is_code(line) for row in rows[start:end] for line in row.lines):
            blocks.append(table)
        else:
            for row in rows[start:end]:
                blocks += row.lines
        start = end
    return blocks


def _gather_rows(lines: list[Line]) -> list[_Row]:
    """Cells are drawn one after another, so the text of a row goes down each cell and then back up to the next."""
    rows: list[_Row] = []
    for line in lines:
        count = _rows_beside(rows, line)
        if count:
            earlier_lines = [earlier for row in rows[-count:] for earlier in row.lines]
            rows[-count:] = [_Row([*earlier_lines, line])]
        elif rows and _continues_last_cell(rows[-1], line):
            rows[-1].lines.append(line)
        else:
            rows.append(_Row([line]))
    return rows


def _split_if_many_rows(row: _Row) -> list[_Row]:
    """A small table that was drawn column by column looks like one row with tall cells, but those hold figures."""
    figure_count = sum(1 for line in row.lines if not _LETTER.search(line.text))
    if figure_count < 2 or 3 * figure_count < len(row.lines):
        return [row]
    rows: list[_Row] = []
    for line in sorted(row.lines, key=lambda line: line.y):
        if rows and line.y - rows[-1].top < 0.75 * line.size:
            rows[-1].lines.append(line)
        else:
            rows.append(_Row([line]))
    full_count = sum(1 for level in rows if len(level.lines) > 1)
    if full_count < 3:
        return [row]
    return rows


def _rows_beside(rows: list[_Row], line: Line) -> int:
    """How many of the last rows have this line to their right."""
    count = 0
    for row in reversed(rows[-_MOST_LINES_IN_CELL - 1 :]):
        if row.bottom < line.y - 0.75 * line.size:
            break
        is_to_the_right = all(earlier.right < line.left for earlier in row.lines)
        if not is_to_the_right or len(row.lines) > _MOST_COLUMNS:
            return 0
        count += 1
    if count > _MOST_LINES_IN_CELL:
        return 0
    if count and rows[-count].top - line.y > _MOST_LINES_IN_CELL * line.size / 2:
        return 0
    return count


def _continues_last_cell(row: _Row, line: Line) -> bool:
    previous = row.lines[-1]
    cell = previous.spans[-1]
    spans_before = [span for earlier in row.lines for span in earlier.spans if span.right < cell.left]
    if not spans_before or len(row.lines) > _MOST_COLUMNS:
        return False
    first = line.spans[0]
    is_under_cell = max(span.right for span in spans_before) < first.left and line.y > row.top - line.size
    if not is_under_cell:
        return False
    if line.y < row.bottom + 0.75 * line.size:
        return True  # beside another cell of the row
    # A figure under a figure belongs to a new row, whose first cells are empty.
    is_just_below = line.y - previous.y < _MOST_LINE_SPACING * line.size and first.left < cell.right
    return is_just_below and len(line.spans) == 1 and bool(_LETTER.search(cell.text))


def _cells_of(row: _Row, join: JoinLines) -> list[Span]:
    if len(row.lines) == 1:
        return sorted(row.lines[0].spans, key=lambda span: span.left)
    cells: list[Span] = []
    for line in row.lines:
        for span in line.spans:
            above = next((cell for cell in cells if cell.left < span.right and span.left < cell.right), None)
            if above is None:
                cells.append(replace(span))
            else:
                above.text = join(above.text, span.text)
                above.left = min(above.left, span.left)
                above.right = max(above.right, span.right)
    return sorted(cells, key=lambda cell: cell.left)


def _has_columns(row: _Row) -> bool:
    return 2 <= len(row.cells) <= _MOST_COLUMNS and not any(_DOT_LEADER.search(cell.text) for cell in row.cells)


def _end_of_table(rows: list[_Row], start: int) -> int:
    """The end of the run of rows that could be a table. Rows of one cell may lie inside it, such as "Assets:"."""
    end = start + 1
    if not _has_columns(rows[start]):
        return end
    for index in range(start + 1, len(rows)):
        row = rows[index]
        spacing = row.top - rows[index - 1].bottom
        if not 0 < spacing < _MOST_ROW_SPACING * row.lines[0].size:
            break
        if _has_columns(row):
            end = index + 1
        elif index - end >= _MOST_LABELS_IN_A_ROW or not _is_label(row, rows[end - 1]):
            break
        elif end == index and end - start > 1 and _is_lone_figure(row, rows[start:end]):
            end = index + 1
    return end


def _is_lone_figure(row: _Row, table: list[_Row]) -> bool:
    """Whether a row of one cell follows a table as closely as its rows follow each other. A page number does not."""
    spacing = row.top - table[-1].top
    return not _LETTER.search(row.cells[0].text) and spacing < 1.1 * (table[-1].top - table[-2].top)


def _is_label(row: _Row, last_full_row: _Row) -> bool:
    if len(row.cells) != 1:
        return False
    label = row.cells[0]
    crossed = [cell for cell in last_full_row.cells if cell.left < label.right and label.left < cell.right]
    return len(crossed) <= 1 and row.lines[0].size < 1.1 * last_full_row.lines[0].size


def _to_table(rows: list[_Row]) -> Table | None:
    if len(rows) < 2:
        return None
    columns = _find_columns(rows)
    if not 2 <= len(columns) <= _MOST_COLUMNS:
        return None
    columns = _merge_split_columns(columns, rows)
    table: Table = []
    misfits = 0
    for row in rows:
        texts = [""] * len(columns)
        for cell in _split_at_columns(row.cells, columns):
            overlaps = [column.overlap(cell) for column in columns]
            places = [place for place, overlap in enumerate(overlaps) if overlap > 0]
            place = overlaps.index(max(overlaps))
            if len(places) > 1 and not texts[places[0]]:
                place = places[0]  # a cell that spans columns is written in the first
            if texts[place] or (len(places) > 1 and table):
                misfits += 1
            texts[place] = f"{texts[place]} {cell.text}".lstrip()
        table.append(texts)
    if misfits > _MOST_MISFIT_SHARE * sum(len(row.cells) for row in rows) or not _holds_data(table):
        return None
    return table


def _find_columns(rows: list[_Row]) -> list[_Column]:
    """The fullest rows come first, so that a heading over two columns does not join them."""
    columns: list[_Column] = []
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        for cell in row.cells:
            touched = [column for column in columns if column.overlap(cell) > 0]
            if not touched and len(columns) <= _MOST_COLUMNS:
                columns.append(_Column(cell.left, cell.right))
            elif len(touched) == 1:
                touched[0].left = min(touched[0].left, cell.left)
                touched[0].right = max(touched[0].right, cell.right)
    return sorted(columns, key=lambda column: column.left)


def _split_at_columns(cells: list[Span], columns: list[_Column]) -> list[Span]:
    """Part the cells that are so full that no wide gap lies between them."""
    pieces = []
    for cell in cells:
        words = cell.text.split(" ")
        crossed = [column for column in columns if column.overlap(cell) > 0]
        if len(crossed) < 2 or len(words) != len(cell.lefts):
            pieces.append(cell)
            continue
        pieces.append(Span(words[0], cell.lefts[0], cell.rights[0]))
        for word, left, right in zip(words[1:], cell.lefts[1:], cell.rights[1:], strict=True):
            last = pieces[-1]
            if any(last.right < column.left + 1 and column.is_flush_with(left, right) for column in crossed):
                pieces.append(Span(word, left, right))
            else:
                pieces[-1] = Span(f"{last.text} {word}", last.left, right)
    return pieces


def _merge_split_columns(columns: list[_Column], rows: list[_Row]) -> list[_Column]:
    """A heading on the left of its column does not overlap figures on the right. Such halves are put together."""
    merged = columns[:1]
    for column in columns[1:]:
        last = merged[-1]
        in_last = [last.cells_in(row) for row in rows]
        in_column = [column.cells_in(row) for row in rows]
        shares_a_row = any(left and right and left != right for left, right in zip(in_last, in_column, strict=True))
        lacks_heading = not in_column[0] or (not in_last[0] and len(merged) > 1)
        if lacks_heading and not shares_a_row:
            last.right = column.right
        else:
            merged.append(column)
    return merged


def _holds_data(table: Table) -> bool:
    """Formulas, the labels of a chart and justified prose also have wide gaps, but few of those line up."""
    full_columns = [column for column in zip(*table, strict=True) if sum(map(bool, column)) >= 2]
    if len(full_columns) < 2 or 2 * len(full_columns) <= len(table[0]):
        return False
    cells = [cell for row in table for cell in row if cell]
    readable_count = sum(1 for cell in cells if _WORD_OR_NUMBER.search(cell))
    return 2 * readable_count > len(cells)
