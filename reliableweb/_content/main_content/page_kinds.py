"""Tells what kind of page this is from the words of its markup and its URL."""

from __future__ import annotations

import re
from math import sqrt
from typing import NamedTuple

from reliableweb._content.html.elements import PREFORMATTED
from reliableweb._content.metadata.json_ld import types_of
from reliableweb._content.metadata.reading import Metadata

from .layout import Layout
from .lexicon import Lexicon, probability, weigh

# The entry in a kind's table that holds its log odds before any word is seen.
PRIOR = "(prior)"
# Most pages are of no special kind, and score near nothing. So even this probability is a strong sign.
LIKELY = 0.1
_URL_WORD = re.compile(r"[a-z]+")
_URL_CHARS = 200


class PageKinds(NamedTuple):
    """The probability that a page is of each kind. An article is of none of them."""

    thread: float
    reference: float
    product: float
    listing: float


def judge_page(layout: Layout, name_words: set[str], metadata: Metadata, lexicon: Lexicon) -> PageKinds:
    """`name_words` are the words of all the names on the page."""
    traits = page_traits(layout, name_words, metadata)
    chances = []
    for kind in PageKinds._fields:
        weights = lexicon.kinds.get(kind, {})
        log_odds = weights.get(PRIOR, 0.0) + weigh(traits, weights)
        log_odds += weigh(name_words, weights) * name_scale(name_words)
        chances.append(probability(log_odds))
    return PageKinds(*chances)


def name_scale(name_words: set[str]) -> float:
    """Each word counts for less on a page that has many."""
    return 10 / sqrt(len(name_words) + 10)


def page_traits(layout: Layout, name_words: set[str], metadata: Metadata) -> set[str]:
    """What the page's URL, metadata and shape say of it, as words that the lexicon can weigh."""
    address = metadata.base_url[:_URL_CHARS].lower().partition("//")[2]
    traits = {f"url:{word.removesuffix('s')}" for word in _URL_WORD.findall(address)}
    traits |= {f"schema:{name}" for name in schema_types(metadata)}
    if metadata.is_article:
        traits.add("type:article")
    if not metadata.document.image:
        traits.add("lacks:image")
    if not metadata.document.description:
        traits.add("lacks:description")
    # Counts are given by their number of binary digits. Each implies the smaller ones.
    listings = sum([block.tag in PREFORMATTED for block in layout.blocks])
    counts = {"names": len(name_words), "listings": listings, "row": max(layout.row_lengths)}
    for name, count in counts.items():
        traits |= {f"{name}:{digits}" for digits in range(count.bit_length())}
    return traits


def schema_types(metadata: Metadata) -> set[str]:
    """The types of the page's JSON-LD objects."""
    return {name for record in metadata.document.data for name in types_of(record)}
