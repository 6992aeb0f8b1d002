"""Code listings, freed from the markup of syntax highlighters."""

from __future__ import annotations

import re
from itertools import islice

from reliableweb._content.invisible import visible_text
from reliableweb._content.markdown.escaping import fence_for

from .elements import BLOCKS, CELLS, Checkpoint, Element, erase, text_of

_GUTTER = re.compile(r"line-?_?n(?:o|um)|gutter|blob-num|numbering|crayon-num|(?:^|[\s-])ln[ts]?(?:$|[\s-])", re.I)
_LISTING = re.compile(r"highlight|code|syntax", re.I)
_NUMBERS = re.compile(r"[\d\s.:|]*")
_LINE = re.compile(r"(?:^|\s)(?:code-|token-)?line(?:\s|$)")
_LANGUAGE = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+|hljs\s+(?!lang))([\w+#]+)(?![\w+#])"
)
_LANGUAGE_NAME = re.compile(r"[\w+#.-]{1,30}")
_NO_LANGUAGE = frozenset({"default", "none", "plain", "plaintext", "undefined", "auto", "nohighlight"})
_WRAPPER_LEVELS = 3


def restore_listings(root: Element, checkpoint: Checkpoint) -> None:
    """Make a `pre` of each table that sets line numbers beside code."""
    for table in list(root.iter("table")):
        checkpoint()
        first = next(table.iter(*CELLS), None)
        if first is None or first.getnext() is None or next(table.iterdescendants("table"), None) is not None:
            continue
        if not _is_gutter_cell(first):
            continue
        for row in list(table.iter("tr")):
            checkpoint()
            if len(row) > 1 and _NUMBERS.fullmatch(text_of(row[0])):
                erase(row[0])
        has_listing = next(table.iter("pre"), None) is not None and len(list(islice(table.iter("tr"), 2))) == 1
        table.tag = "div" if has_listing else "pre"


def _is_gutter_cell(cell: Element) -> bool:
    if not _NUMBERS.fullmatch(text_of(cell)):
        return False
    row = cell.getparent()
    names = " ".join(element.get("class", "") for element in islice(cell.iter(), 4))
    around = " ".join(element.get("class", "") for element in islice(cell.iterancestors(), 5))
    if _GUTTER.search(names) and (_LISTING.search(around) or row is None or row.find(".//pre") is not None):
        return True
    return cell.find(".//pre") is not None


def fenced_code(listing: Element, checkpoint: Checkpoint) -> str:
    """A listing as a fenced block, with its language if the page names one."""
    pieces: list[str] = []
    _collect(listing, pieces, checkpoint)
    lines = visible_text("".join(pieces)).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    code = "\n".join([line.rstrip() for line in lines]).strip("\n")
    fence = fence_for(code, 3)
    return f"{fence}{_language(listing)}\n{code}\n{fence}" if code else ""


def _collect(element: Element, pieces: list[str], checkpoint: Checkpoint) -> None:
    is_frame = element.tag in ("table", "tbody", "tr", "ol")
    if (text := element.text) and not (is_frame and text.isspace()):
        pieces.append(text)
    for child in element:
        checkpoint()
        tag, names, tail, start = child.tag, child.get("class"), child.tail, len(pieces)
        if tag == "br":
            pieces.append("\n")
        elif tag != "button" and not (names and _GUTTER.search(names) and _NUMBERS.fullmatch(text_of(child))):
            _collect(child, pieces, checkpoint)
            is_line = (tag in BLOCKS and tag not in CELLS) or (names and not tail and _is_line(child, names))
            is_ended = len(pieces) > start and pieces[-1].endswith("\n")
            if is_line and not is_ended and (is_frame or not (tail or "").startswith("\n")):
                pieces.append("\n")
        if tail and not (is_frame and tail.isspace()):
            pieces.append(tail)


def _is_line(element: Element, names: str) -> bool:
    """Whether a style sheet must be what breaks the line after this element."""
    if "line" not in names or not _LINE.search(names):
        return False
    following = element.getnext()
    return following is not None and following.tag != "br" and not text_of(following).startswith("\n")


def _language(listing: Element) -> str:
    for element in (*islice(listing.iter("code"), 1), listing, *islice(listing.iterancestors(), _WRAPPER_LEVELS)):
        if element.tag in ("body", "html", "main", "article"):
            break
        named = _LANGUAGE.search(element.get("class", ""))
        name = element.get("data-language") or element.get("data-lang") or (named[1] if named else "")
        if _LANGUAGE_NAME.fullmatch(name) and name.lower() not in _NO_LANGUAGE:
            return name.lower()
    return ""
