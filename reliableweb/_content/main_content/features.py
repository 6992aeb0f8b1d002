"""The numbers from which the model judges a block: the page's, its group's, and its own.

Each feature is a named column, with one value for the page, for each group, or for each block. The terms are those
of `Box` and `Signals`. After any change here, fit the model again with `tests/fitting/fit.py`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import add

from .layout import Layout, running_totals
from .outline import Box
from .signals import Signals

Columns = Iterator[tuple[str, Sequence[float]]]

# Tags and last characters become numbers, in an order in which a threshold parts like from unlike.
_TAG_ORDER = "button form a, figcaption, div, other, li, ul dl, ol td, table, pre blockquote, p, h4 h5 h6, h3, h2, h1"
_TAG_NUMBERS = {tag: number for number, tags in enumerate(_TAG_ORDER.split(",")) for tag in tags.split()}
_ENDING_ORDER = ("…", "", ":：", "!?！？؟", '"”“»’)」）', ".。।۔")
_ENDING_NUMBERS = {sign: number for number, signs in enumerate(_ENDING_ORDER, -1) for sign in signs}
_COMMENTS_OR_REVIEWS = re.compile(r"comment|(?<!p)review|disqus")
_CURRENCY_SIGN = re.compile(r"[$€£¥₹]")
# Values that stand for "there is none", and lie outside the range of real ones.
_NO_NAME = -9
_NO_HEADLINE = -1e6


def page_features(signals: Signals) -> Columns:
    layout = signals.layout
    page, blocks = layout.page, layout.blocks
    all_prose = page.prose + 1
    yield "page_size", [page.size]
    yield "page_blocks", [len(blocks)]
    yield "page_linked", [page.linked / page.size]
    yield "page_prose", [page.prose / page.size]
    yield "core_promise", [signals.direct_promise[signals.core]]
    yield "core_share", [signals.direct_promise[signals.core] / all_prose]
    yield "page_comments", [_prose_in_comments(layout) / all_prose]
    beginnings = "".join([block.text[:40] for block in blocks])
    yield "page_prices", [len(_CURRENCY_SIGN.findall(beginnings)) / len(blocks)]
    yield "page_is_article", [signals.metadata.is_article]
    for kind, chance in signals.kinds._asdict().items():
        yield f"page_is_{kind}", [chance]


def group_features(signals: Signals) -> Columns:
    yield from _group_shapes(signals)
    yield from _group_words(signals)
    yield from _group_promises(signals)


def block_features(signals: Signals) -> Columns:
    yield from _block_shapes(signals.layout.blocks)
    yield from _block_words(signals)
    yield from _block_places(signals)
    yield from _block_twins(signals)


def _group_shapes(signals: Signals) -> Columns:
    layout = signals.layout
    groups = layout.groups
    linked = [group.linked / group.size for group in groups]
    yield "group_linked", linked
    yield "parent_linked", [linked[parent] for parent in layout.group_parents]
    yield "linked_around_core", layout.of_common_ancestor(layout.starts[signals.core], linked)
    yield "group_block_size", [group.size / group.parts for group in groups]
    yield "path_repeats", layout.inherit(layout.row_lengths, max)

    is_main = [group.has_tag("main") for group in groups]
    if any(is_main):
        yield "in_main", layout.inherit(is_main, add)
    else:
        yield "in_main", [0.5] * len(groups)


def _group_words(signals: Signals) -> Columns:
    layout = signals.layout
    core_name = signals.path_names[signals.core]
    yield "group_name", signals.group_names
    yield "path_name_to_core", [name - core_name for name in signals.path_names]
    yield "path_worst_name", layout.inherit(signals.group_names, min)
    yield "group_wording", layout.means(signals.wordings)
    yield "group_on_subject", layout.means(signals.subject_words)


def _group_promises(signals: Signals) -> Columns:
    layout = signals.layout
    core_promise = signals.direct_promise[signals.core] + 1
    direct = [promise / core_promise for promise in signals.direct_promise]
    yield "group_direct_promise", direct
    yield "path_direct_promise", layout.inherit(direct, max)

    *before, total = running_totals(signals.promise)
    yield "group_promise", [promise / (total + 1) for promise in layout.totals(signals.promise)]
    yield "group_start", [before[start] / (total + 1) for start in layout.starts]
    direct_prose = layout.direct_totals([block.prose for block in layout.blocks])
    yield "group_direct_prose", [prose / (layout.page.prose + 1) for prose in direct_prose]


def _block_shapes(blocks: list[Box]) -> Columns:
    yield "size", [block.size for block in blocks]
    linked = [block.linked / block.size for block in blocks]
    yield "linked", linked
    yield "linked_before", [1, *linked[:-1]]
    other = _TAG_NUMBERS["other"]
    tags = [_TAG_NUMBERS.get(block.tag, other) for block in blocks]
    yield "tag", tags
    yield "tag_before", [0, *tags[:-1]]
    yield "tag_after", [*tags[1:], 0]
    yield "ending", [_ENDING_NUMBERS.get(block.text[-1], 0) for block in blocks]
    first_with_text: dict[str, int] = {}
    yield "is_repeat", [first_with_text.setdefault(block.text, number) != number for number, block in enumerate(blocks)]


def _block_words(signals: Signals) -> Columns:
    yield "name", signals.block_names
    yield "full_name", signals.full_names
    yield "full_name_after", [*signals.full_names[1:], _NO_NAME]
    yield "wording", signals.wordings


def _block_places(signals: Signals) -> Columns:
    layout = signals.layout
    count = len(layout.blocks)
    *before, total = running_totals(signals.promise)
    yield "promise_before", [promise / (total + 1) for promise in before]
    yield "to_group_end", [layout.ends[parent] - number for number, parent in enumerate(layout.block_parents)]

    # The distance from the core in blocks: negative before it, and zero inside it.
    first, last = layout.starts[signals.core], layout.ends[signals.core] - 1
    yield "after_core", [*range(-first, 0), *[0] * (last - first), *range(count - last)]

    if signals.headline is None:
        yield "after_headline", [_NO_HEADLINE] * count
    else:
        places = running_totals([block.prose + 1 for block in layout.blocks])[:-1]
        headline_place = places[signals.headline]
        yield "after_headline", [place - headline_place for place in places]


def _block_twins(signals: Signals) -> Columns:
    """Twins are blocks that are marked up alike, in groups that are marked up alike: the posts of a thread, say."""
    layout = signals.layout
    group_markup = [group.names[0][:2] for group in layout.groups]
    markups = [
        (block.names[-1][:2], group_markup[parent])
        for block, parent in zip(layout.blocks, layout.block_parents, strict=True)
    ]
    counts = Counter(markups)
    promises = dict.fromkeys(counts, 0.0)
    for markup, promise in zip(markups, signals.promise, strict=True):
        promises[markup] += promise
    total = sum(signals.promise) + 1
    yield "twins", [counts[markup] for markup in markups]
    yield "twins_promise", [promises[markup] / total for markup in markups]


def _prose_in_comments(layout: Layout) -> float:
    is_comments = [False, *map(_is_comments, layout.groups[1:])]
    in_comments = layout.inherit(is_comments, add)
    direct_prose = layout.direct_totals([block.prose for block in layout.blocks])
    return sum(compress(direct_prose, in_comments))


def _is_comments(group: Box) -> bool:
    if not group.prose:
        return False
    _, outer_classes, outer_id = group.names[-1]
    _, inner_classes, _ = group.names[0]
    return bool(_COMMENTS_OR_REVIEWS.search(f"{outer_classes} {outer_id} {inner_classes}".lower()))
