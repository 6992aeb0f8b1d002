"""Chooses the blocks that are a page's content, and drops the others from its tree."""

from __future__ import annotations

from .elements import BLOCKS, DROPPED, HEADINGS, Checkpoint, Element, erase
from .features import Features
from .metadata import Metadata
from .model import fitted_model
from .outline import Box, outline
from .selection import select
from .survey import Survey


def drop_clutter(root: Element, metadata: Metadata, checkpoint: Checkpoint) -> Element:
    """Mark the clutter as dropped, and return the element that holds the rest."""
    page = outline(root, checkpoint)
    if page is None or not page.children:
        return root
    survey = Survey(page, checkpoint)
    model = fitted_model()
    chances = model.predict(survey, Features(survey, metadata, model.lexicon, checkpoint), checkpoint)
    kept = select(survey, chances, checkpoint)
    return _prune(survey, kept, checkpoint)


def _prune(survey: Survey, kept: list[bool], checkpoint: Checkpoint) -> Element:
    counts = survey.totals(kept)
    for group, outer, count in zip(survey.groups, survey.outers, counts, strict=True):
        if not count and counts[outer]:
            _drop(group, checkpoint)
    for block, home, is_kept in zip(survey.blocks, survey.homes, kept, strict=True):
        if not is_kept and counts[home]:
            _drop(block, checkpoint, survey.groups[home].children)
    innermost = [group for group, count in zip(survey.groups, counts, strict=True) if count == counts[0]][-1]
    holder = innermost.element
    # An item keeps its marker only if it is written as part of its list.
    return next(holder.iterancestors("ul", "ol"), holder) if holder.tag == "li" else holder


def _drop(box: Box, checkpoint: Checkpoint, siblings: list[Box] | None = None) -> None:
    checkpoint()
    if not box.is_loose:
        box.element.tag = DROPPED
        return
    others = {sibling.element for sibling in siblings or ()}
    box.element.text = None
    for child in box.element:
        checkpoint()
        child.tail = None
        if child not in others and child.tag not in BLOCKS:
            erase(child)
