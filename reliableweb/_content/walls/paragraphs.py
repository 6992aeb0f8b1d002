"""Quick looks for text in the likeliest places. They spare most real pages a walk through their whole tree."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from reliableweb._content.html.elements import UNSEEN, Element, holds, text_of
from reliableweb._content.html.hidden import is_hidden

from .outline import PLENTY, Zone, is_about_consent, is_prose, size_of, tidy
from .zones import Zones

_MAX_BLOCKS = 300
_TEXT_BLOCKS = ("p", "h2", "h3", "h4", "td", "dd", "pre")


def has_plenty_of_prose(root: Element) -> bool:
    size = 0
    known_visible: set[Element] = set()
    for paragraph, text in _blocks(root, ("p",)):
        if is_prose(text) and _is_visible(paragraph, known_visible) and not is_about_consent(text):
            size += size_of(text)
            if size >= PLENTY:
                return True
    return False


def has_content(root: Element, zones: Zones, least_size: int) -> bool:
    size = 0
    for block, text in _blocks(root, _TEXT_BLOCKS):
        if text and zones.look_up(block) is Zone.CONTENT and not is_about_consent(text):
            size += size_of(text)
            if size >= least_size:
                return True
    return False


def _blocks(root: Element, tags: tuple[str, ...]) -> Iterator[tuple[Element, str]]:
    for block in islice(root.iter(*tags), _MAX_BLOCKS):
        # A block that holds others may be a part of the layout, with menus in it.
        if not len(block) or not holds(block, *tags, "div", "ul", "script", "style", "select"):
            yield block, tidy(text_of(block)[:PLENTY])


def _is_visible(block: Element, known_visible: set[Element]) -> bool:
    """Whether nothing around the block hides it. `known_visible` remembers what has been checked."""
    checked = []
    for element in (block, *block.iterancestors()):
        if element in known_visible:
            break
        if element.tag in UNSEEN or is_hidden(element):
            return False
        checked.append(element)
    known_visible.update(checked)
    return True
