"""A quick first look for prose, in the likeliest place. It spares most real pages a walk through their tree."""

from __future__ import annotations

from itertools import islice

from reliableweb._content.html.elements import UNSEEN, Element, holds, text_of
from reliableweb._content.html.hidden import is_hidden

from .outline import PLENTY, is_about_consent, is_prose, size_of, tidy

_MAX_PARAGRAPHS = 300


def has_plenty_of_paragraphs(root: Element) -> bool:
    prose_size = 0
    known_visible: set[Element] = set()
    for paragraph in islice(root.iter("p"), _MAX_PARAGRAPHS):
        # Paragraphs can nest, and their text must not be counted twice.
        if len(paragraph) and holds(paragraph, "p", "script", "style"):
            continue
        text = tidy(text_of(paragraph)[:PLENTY])
        if is_prose(text) and is_visible(paragraph, known_visible) and not is_about_consent(text):
            prose_size += size_of(text)
            if prose_size >= PLENTY:
                return True
    return False


def is_visible(block: Element, known_visible: set[Element]) -> bool:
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
