"""Makes a `pre` of code that a page lays out in some other way, and removes the line numbers beside listings."""

from __future__ import annotations

import re
from itertools import islice

from .code import GUTTER_CLASS, ONLY_NUMBERS, code_text
from .elements import CELLS, HEADINGS, Checkpoint, Element, erase, first_text, holds, lies_in, settable, text_of
from .index import Index
from .styles import read_style

# The parts of the editors CodeMirror, Ace and Monaco.
_EDITOR_LINES = ("cm-line", "ace_line", "view-line")
_EDITOR_BODIES = ("CodeMirror-code", "ace_text-layer")
_EDITOR_FURNITURE = ("cm-gutters", "CodeMirror-gutters", "CodeMirror-measure", "ace_gutter", "margin-view-overlays")
_LINE_TOP = re.compile(r"top:\s*(\d{1,9})")

# Poems and transcripts have such lines too.
_LINES = ("line", "code-line", "codeline", "token-line", "crayon-line")
_LISTING_CLASS = re.compile(r"highlight|code|syntax|fragment|listing|snippet|terminal", re.I)
# These are also given to advertisements and to highlighted prose.
_POSSIBLE_LISTINGS = (
    "code", "codeblock", "code-block", "code-snippet", "sourceCode", "programlisting", "highlight",
    "hljs", "prettyprint", "font-mono", "monospace", "whitespace-pre",
)  # fmt: skip
_NOT_IN_CODE = (*HEADINGS, "pre", "table", "ul", "img", "form", "blockquote", "article", "section")
_CODE_LINE = re.compile(
    r"[;{}(\[]$|^[})\]]|\w\(|[\w\]] ?[-+:]?= ?\S|^(?:#include|//|\$ |</?\w|(?:import|return|def|class) )"
    r"|^[a-z_\"-][\w\"-]*:(?: \S+)?$"
)
_LONGEST_CODE_LINE = 200
_MAX_ELEMENTS_IN_GUTTER = 5000


def restore_listings(index: Index, checkpoint: Checkpoint) -> None:
    _remove_gutter_columns(index.root, checkpoint)
    for furniture in index.with_class(_EDITOR_FURNITURE):
        erase(furniture)
    line_holders = _parents([line for line in index.with_class(_LINES) if line.tag == "div"])
    for container in _containers_of_lines(index, line_holders):
        checkpoint()
        if not lies_in(container, "pre"):
            _sort_by_position(container)
            _make_listing(container, code_text(container, checkpoint))
    for container in dict.fromkeys(line_holders + _possible_listings(index)):
        checkpoint()
        if container.tag in ("div", "p") and _may_be_listing(container):
            code = code_text(container, checkpoint)
            if _looks_like_code(code):
                _make_listing(container, code)
    for listing in list(index.root.iter("pre")):
        checkpoint()
        _remove_gutter_beside(listing)


def _containers_of_lines(index: Index, line_holders: list[Element]) -> list[Element]:
    """The elements that hold one `div` for each line of code."""
    containers = index.with_class(_EDITOR_BODIES)
    containers += _parents(index.with_class(_EDITOR_LINES))
    for parent in line_holders:
        names = " ".join(element.get("class", "") for element in (parent, *islice(parent.iterancestors(), 1)))
        if _LISTING_CLASS.search(names) and not holds(parent, *_NOT_IN_CODE, "p"):
            _move_notes_out(parent)
            containers.append(parent)
    return [container for container in containers if container.tag == "div"]


def _move_notes_out(container: Element) -> None:
    """Blocks that follow the last line, such as tooltips, are not code."""
    for child in reversed(container):
        if child.tag != "div" or "line" in child.get("class", "") or (child.tail or "").strip():
            return
        container.addnext(child)


def _parents(elements: list[Element]) -> list[Element]:
    parents = dict.fromkeys(element.getparent() for element in elements)
    return [parent for parent in parents if parent is not None]


def _sort_by_position(container: Element) -> None:
    """An editor that places each line by its `top` may keep them in any order."""
    tops = {}
    for line in container:
        top = _LINE_TOP.match(line.get("style", ""))
        if not top:
            return
        tops[line] = int(top[1])
    container[:] = sorted(tops, key=tops.__getitem__)


def _possible_listings(index: Index) -> list[Element]:
    """The elements that have the class or the font of code, or lines that are indented with hard spaces."""
    found = index.with_class(_POSSIBLE_LISTINGS)
    for declarations, elements in index.by_style.items():
        if read_style(declarations).is_monospace:
            found += elements
    for line_break in index.root.iter("br"):
        text = line_break.tail
        if not text and line_break.getnext() is not None:
            text = line_break.getnext().text  # type: ignore[union-attr]
        if text and text.lstrip(" \r\n").startswith(("\xa0\xa0", "\xa0 ")):
            found += islice(line_break.iterancestors("div", "p", "td", "li"), 1)
    return found


def _may_be_listing(container: Element) -> bool:
    if not holds(container, "br", "div", "p") and "\n" not in text_of(container).strip():
        return False
    # Refusing containers of containers also keeps nested candidates from being read again and again.
    return not (holds(container, *_NOT_IN_CODE) or container.xpath("*/*/*/div | */*/*/p") or lies_in(container, "pre"))


def _looks_like_code(text: str) -> bool:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) < 2 or max(map(len, lines)) > _LONGEST_CODE_LINE:
        return False
    code_lines = [line for line in lines if _CODE_LINE.search(line)]
    return len(code_lines) >= 2 and 5 * len(code_lines) >= 3 * len(lines)


def _make_listing(container: Element, code: str) -> None:
    del container[:]
    container.tag = "pre"
    container.text = settable(code)


def _remove_gutter_beside(listing: Element) -> None:
    neighbours = [listing.getprevious(), listing.getnext()]
    wrapper = listing.getparent()
    if wrapper is not None and neighbours == [None, None]:
        neighbours = [wrapper.getprevious()]
    for neighbour in neighbours:
        if neighbour is None or first_text(neighbour).lstrip()[:1] not in ("1", ""):
            continue
        # A `pre` beside another may be what a program printed.
        is_named = GUTTER_CLASS.search(neighbour.get("class", "")) or neighbour.get("aria-hidden") == "true"
        if (is_named or neighbour.tag == "div") and _counts_lines_of(neighbour, listing, is_named=bool(is_named)):
            erase(neighbour)


def _counts_lines_of(gutter: Element, listing: Element, *, is_named: bool) -> bool:
    pieces = list(islice(gutter.itertext(), _MAX_ELEMENTS_IN_GUTTER))
    numbers = " ".join(pieces).split()
    if not numbers or numbers != [str(number + 1) for number in range(len(numbers))]:
        return False
    if is_named:
        return True
    return not holds(gutter, "pre") and len(numbers) == text_of(listing).strip().count("\n") + 1 > 1


def _remove_gutter_columns(root: Element, checkpoint: Checkpoint) -> None:
    """Make a listing of each table that sets line numbers beside code."""
    for table in list(root.iter("table")):
        checkpoint()
        first = next(table.iter(*CELLS), None)
        if first is None or first.getnext() is None or holds(table, "table") or not _is_gutter_cell(first):
            continue
        rows = list(table.iter("tr"))
        for row in rows:
            checkpoint()
            if len(row) > 1 and ONLY_NUMBERS.fullmatch(text_of(row[0])):
                erase(row[0])
        if len(rows) == 1 and holds(table, "pre"):
            table.tag = "div"
        else:
            table.tag = "pre"


def _is_gutter_cell(cell: Element) -> bool:
    if not ONLY_NUMBERS.fullmatch(text_of(cell)):
        return False
    if holds(cell, "pre"):
        return True
    names = " ".join(element.get("class", "") for element in islice(cell.iter(), 4))
    if not GUTTER_CLASS.search(names):
        return False
    row = cell.getparent()
    around = " ".join(element.get("class", "") for element in islice(cell.iterancestors(), 5))
    return bool(_LISTING_CLASS.search(around)) or row is None or holds(row, "pre")
