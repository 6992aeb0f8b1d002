"""Removes what a visitor could never see. Tabs and collapsed sections stay: one click shows them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import cast

from lxml import etree

from reliableweb._content.invisible import visible_line

from .elements import UNSEEN, Checkpoint, Element, erase, squeeze, text_of

_DISPLAY_NONE = re.compile(r";display:none")
_NOT_DRAWN = re.compile(
    r";(?:visibility:(?:hidden|collapse)|opacity:0(?:\.0+)?(?:[;!]|$)|(?:left|top|text-indent):-\d{4,}px)"
)
_NO_FONT = re.compile(r";(?:font-size:0(?:\.0+)?[a-z%]*|color:transparent)(?:[;!]|$)")
_MAY_HIDE = re.compile(f";(?:{'|'.join(rule.pattern[1:] for rule in (_DISPLAY_NONE, _NOT_DRAWN, _NO_FONT))})")
_ANIMATED = re.compile(r"transform|transition|animation|will-change")
_PANEL = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab_?(?:pan|content|bed)|accord[ie]on|collaps|expand|toggle|spoiler|faq|answer"
    r"|(?:read|show)[-_]?more|until-found"
)
# React streams the parts of a page in hidden elements named so, and a script moves them into place.
_STREAMED = re.compile(r"S:[0-9a-f]+")
_SHORTEST_FALLBACK = 400
_SHORTEST_HIDDEN_PAGE = 1000


def remove_unseen(root: Element, checkpoint: Checkpoint) -> None:
    """Remove scripts, styles, embedded media, and elements that their attributes hide for good."""
    _spare_what_shows(root, checkpoint)
    etree.strip_elements(root, *UNSEEN, "meta", "link", with_tail=False)
    checkpoint()
    hiding = _hiding_elements(root, checkpoint)
    panels = _panel_ids(root) if any(element.get("id") for element in hiding) else set()
    page_length = cache(lambda: _text_length(root))
    for element in hiding:
        checkpoint()
        if not _is_panel(element, panels) and not _is_whole_page(element, page_length):
            erase(element)
    # A long `noscript` is the page as served to clients like this one. A short one asks for JavaScript.
    for element in list(root.iter("noscript")):
        checkpoint()
        if _text_length(element) < _SHORTEST_FALLBACK:
            erase(element)


def _spare_what_shows(root: Element, checkpoint: Checkpoint) -> None:
    """Keep what a browser shows though it is, or the parser put it inside, an element that is removed."""
    for element in list(root.iter("h1", "main", "table", "template")):
        checkpoint()
        if element.tag == "table":
            _name_icons(element)
        elif element.tag != "template":
            for unclosed in list(element.iterancestors("svg", "select", "video", "audio", "canvas")):
                unclosed.tag = "div"
        elif element.get("shadowrootmode"):
            element.tag = "div"


def _name_icons(table: Element) -> None:
    """A tick that is drawn in a table's cell becomes a picture with its label."""
    if next(table.iterdescendants("table"), None) is None:
        for icon in list(table.iter("svg")):
            if label := icon.get("aria-label") or icon.findtext("title"):
                icon.clear(keep_tail=True)
                icon.tag = "img"
                icon.set("alt", visible_line(label))


def _hiding_elements(root: Element, checkpoint: Checkpoint) -> list[Element]:
    # Asking for attributes is several times quicker than testing each element for them.
    found = [flag.getparent() for flag in root.xpath("descendant::*/@hidden")]
    suspects: dict[str, bool] = {}
    for style in root.xpath("descendant::*/@style"):
        checkpoint()
        if (is_suspect := suspects.get(style)) is None:
            is_suspect = suspects[style] = bool(_MAY_HIDE.search(_rules(style)))
        if is_suspect and _style_hides(element := style.getparent()):
            found.append(element)
    return cast("list[Element]", found)


def _rules(style: str) -> str:
    return ";" + "".join(style.lower().split())


def _style_hides(element: Element) -> bool:
    style = _rules(element.get("style", ""))
    if _DISPLAY_NONE.search(style):
        return True
    if _NOT_DRAWN.search(style):
        # Scroll effects start from an invisible element, which they find by a data attribute.
        return not _ANIMATED.search(style) and not any(name.startswith("data-") for name in element.attrib)
    # Children can set a size or colour of their own, and a background can show through the letters.
    return bool(_NO_FONT.search(style)) and not len(element) and "background" not in style


def _panel_ids(root: Element) -> set[str]:
    """The ids of the elements that some control on the page opens."""
    return set(" ".join(root.xpath("descendant::*/@aria-controls", smart_strings=False)).split())


def _is_panel(element: Element, panels: set[str]) -> bool:
    identifier = element.get("id", "")
    if _STREAMED.fullmatch(identifier) or identifier in panels:
        return True
    parent = element.getparent()
    names = [element.get(name, "") for name in ("class", "id", "role", "hidden")]
    if parent is not None and element.tag != "span":
        names.append(parent.get("class", "")[:200])
    return bool(_PANEL.search(" ".join(names).lower()))


def _is_whole_page(element: Element, page_length: Callable[[], int]) -> bool:
    """Some pages hide everything until their fonts and scripts have loaded."""
    if next(element.iter("body", "main"), None) is not None:
        return True
    if next(element.iter("h1", "h2"), None) is None:
        return False
    length = _text_length(element)
    return length > _SHORTEST_HIDDEN_PAGE and 2 * length > page_length()


def _text_length(element: Element) -> int:
    return len(squeeze(text_of(element)))
