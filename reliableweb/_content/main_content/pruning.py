"""Chooses the blocks that are a page's content, and drops the others from its tree."""

from __future__ import annotations

from itertools import compress

from reliableweb._content.html.elements import BLOCKS, DROPPED, Checkpoint, Element, erase, squeeze, text_of
from reliableweb._content.html.tree import UNCHOSEN, Content
from reliableweb._content.metadata.reading import Metadata

from .features import Features
from .model import fitted_model
from .outline import Box, outline
from .selection import select
from .survey import Survey

_NEXT_TO_NOTHING = 300
_REAL_TEXT = 1000


def drop_clutter(root: Element, metadata: Metadata, checkpoint: Checkpoint) -> tuple[Element, Content]:
    """Mark the clutter as dropped. Returns the element that holds the rest, and what is known of that."""
    page = outline_content(root, checkpoint)
    if page is None or not page.children:
        return root, UNCHOSEN
    survey = Survey(page, checkpoint)
    model = fitted_model()
    features = Features(survey, metadata, model.lexicon, checkpoint)
    kept = select(survey, model.predict(survey, features, checkpoint), features.headline, checkpoint)
    holders = _prune(survey, kept, checkpoint)
    size = sum([block.size - block.linked for block in compress(survey.blocks, kept)])
    is_marked = any(name[0] in ("main", "article") for group in holders for name in group.names)
    holder = holders[-1].element
    # An item keeps its marker only if it is written as part of its list.
    return next(holder.iterancestors("ul", "ol"), holder) if holder.tag == "li" else holder, Content(size, is_marked)


def outline_content(root: Element, checkpoint: Checkpoint) -> Box | None:
    """The page's outline. Navigation, footers and dialogs are dropped unread, unless they are all that there is."""
    page, signposts = outline(root, checkpoint, skip_signposts=True)
    if page is None or (page.size < _NEXT_TO_NOTHING and _hold_real_text(signposts)):
        return outline(root, checkpoint, skip_signposts=False)[0]
    for signpost in signposts:
        signpost.tag = DROPPED
    return page


def _hold_real_text(signposts: list[Element]) -> bool:
    paragraphs = (paragraph for signpost in signposts for paragraph in signpost.iter("p"))
    return sum(len(squeeze(text_of(paragraph))) for paragraph in paragraphs) > _REAL_TEXT


def _prune(survey: Survey, kept: list[bool], checkpoint: Checkpoint) -> list[Box]:
    """Returns the groups that hold all that is kept, the outermost first."""
    counts = survey.totals(kept)
    for group, outer, count in zip(survey.groups, survey.outers, counts, strict=True):
        if not count and counts[outer]:
            group.element.tag = DROPPED
    for block, home, is_kept in zip(survey.blocks, survey.homes, kept, strict=True):
        checkpoint()
        if is_kept or not counts[home]:
            continue
        if block.is_loose:
            _drop_loose_text(survey.groups[home], checkpoint)
        else:
            block.element.tag = DROPPED
    return [group for group, count in zip(survey.groups, counts, strict=True) if count == counts[0]]


def _drop_loose_text(group: Box, checkpoint: Checkpoint) -> None:
    blocks = {child.element for child in group.children}
    element = group.children[0].element
    element.text = None
    for child in element:
        checkpoint()
        child.tail = None
        if child not in blocks and child.tag not in BLOCKS:
            erase(child)
