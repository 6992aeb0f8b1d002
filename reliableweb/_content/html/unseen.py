"""Removes the kinds of element whose text a browser never draws: scripts, styles, embedded media and the like."""

from __future__ import annotations

from collections import Counter

from lxml import etree

from .elements import UNSEEN, Checkpoint, Element, erase, squeeze, text_of
from .listings import is_editor_with_code

_REMOVED = UNSEEN | {"meta", "link"}
_OFTEN_UNCLOSED = ("svg", "select", "video", "audio", "canvas")
_MAX_JOINED_PIECES = 200
_SHORTEST_FALLBACK = 400


def remove_unseen(root: Element, checkpoint: Checkpoint) -> None:
    elements = list(root.iter(*_REMOVED, "h1", "main", "noscript"))
    _spare_what_shows(elements, checkpoint)
    _limit_joined_text([element for element in elements if element.tag in _REMOVED], checkpoint)
    etree.strip_elements(root, *_REMOVED, with_tail=False)
    # A long `noscript` is the page as served to clients like this one. A short one asks for JavaScript.
    for element in elements:
        checkpoint()
        if element.tag == "noscript" and len(squeeze(text_of(element))) < _SHORTEST_FALLBACK:
            erase(element)


def _spare_what_shows(elements: list[Element], checkpoint: Checkpoint) -> None:
    """Keep a shadow root, the code in an editor, and content that the parser put inside an unclosed element."""
    for element in elements:
        checkpoint()
        if element.tag in ("h1", "main"):
            for unclosed in list(element.iterancestors(*_OFTEN_UNCLOSED)):
                unclosed.tag = "div"
        elif element.tag == "template" and element.get("shadowrootmode"):
            element.tag = "div"
        elif element.tag == "textarea" and is_editor_with_code(element):
            element.tag = "pre"


def _limit_joined_text(removed: list[Element], checkpoint: Checkpoint) -> None:
    """Leave an empty element now and then among very many siblings that are to be removed.

    The text between removed elements stays in pieces, and lxml takes quadratic time to join a run of them.
    """
    if len(removed) < _MAX_JOINED_PIECES:
        return
    counts: Counter[Element | None] = Counter()
    for element in removed:
        checkpoint()
        parent = element.getparent()
        counts[parent] += 1
        if counts[parent] % _MAX_JOINED_PIECES == 0:
            erase(element)
