"""The numbers from which the model judges a block: the page's, its group's, and its own.

After any change here, fit the model again with `tests/fitting/fit.py`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from math import tanh
from operator import add

from reliableweb._content.html.elements import Checkpoint
from reliableweb._content.metadata.reading import Metadata

from .lexicon import Lexicon, NameWeights, text_words
from .outline import Box, Name
from .survey import Survey, running_totals

Columns = Iterator[tuple[str, Sequence[float]]]

# Ordered so that a threshold parts like from unlike.
_KIND_ORDER = "button form a, figcaption, div, other, li, ul dl, ol td, table, pre blockquote, p, h4 h5 h6, h3, h2, h1"
_KINDS = {tag: number for number, tags in enumerate(_KIND_ORDER.split(",")) for tag in tags.split()}
_ENDING_ORDER = ("…", "", ":：", "!?！？؟", '"”“»’)」）', ".。।۔")
_ENDINGS = {sign: number for number, signs in enumerate(_ENDING_ORDER, -1) for sign in signs}
_FORUM = re.compile(r"forum|thread|topic|discuss|question|community")
_PRICE = re.compile(r"[$€£¥₹]")
_SUBJECT_WORD = re.compile(r"\w{5,}")


class Features:
    """Three sets of named columns: of one value for the page, one for each group, and one for each block.

    A block's "promise" is its prose, discounted by what the lexicon holds against it.
    """

    def __init__(self, survey: Survey, metadata: Metadata, lexicon: Lexicon, checkpoint: Checkpoint) -> None:
        self._survey, self._metadata = survey, metadata
        self._title = (metadata.document.title or "").lower()
        self._weigh_names(NameWeights(lexicon, checkpoint))
        self._weigh_texts(lexicon, checkpoint)
        blocks = survey.blocks
        self._prose = survey.page.prose + 1
        prose = [block.prose for block in blocks]
        self._prose_before, self._direct_prose = running_totals(prose), survey.direct_totals(prose)
        self._promise = [
            block.prose * (1 + tanh((name + wording) / 2)) / 2
            for block, name, wording in zip(blocks, self._full_names, self._wordings, strict=True)
        ]
        self._direct_promise = survey.direct_totals(self._promise)
        self._core = self._direct_promise.index(max(self._direct_promise))
        self.headline = _find_headline(blocks, self._title)
        comments = [_is_comments(group.names) for group in survey.groups]
        self._in_comments = survey.inherit([False, *comments[1:]], add)

    def _weigh_names(self, weights: NameWeights) -> None:
        survey, weigh = self._survey, weights.__getitem__
        self._group_names = [0.0] + [sum(map(weigh, group.names)) for group in survey.groups[1:]]
        self._names = [sum(map(weigh, block.names)) for block in survey.blocks]
        # The name of something that wraps the whole page ("has-sidebar") says little about what is inside.
        size = survey.page.size
        self._trusted_names = [
            name * (1 - group.size / size) ** 0.5 for name, group in zip(self._group_names, survey.groups, strict=True)
        ]
        self._path_names = paths = survey.inherit(self._trusted_names, add)
        self._full_names = [paths[home] + name for home, name in zip(survey.homes, self._names, strict=True)]

    def _weigh_texts(self, lexicon: Lexicon, checkpoint: Checkpoint) -> None:
        description = self._metadata.document.description or ""
        subject = set(_SUBJECT_WORD.findall(f"{self._title} {description.lower()}"))
        self._wordings: list[float] = []
        self._on_subject: list[int] = []
        for block in self._survey.blocks:
            checkpoint()
            words = text_words(block.text)
            self._wordings.append(lexicon.weigh_words(words))
            self._on_subject.append(len(subject.intersection(words)))

    def of_page(self) -> Columns:
        survey, metadata = self._survey, self._metadata
        page, blocks = survey.page, survey.blocks
        yield "page_size", [page.size]
        yield "page_blocks", [len(blocks)]
        yield "page_linked", [page.linked / page.size]
        yield "page_prose", [page.prose / page.size]
        yield "core_promise", [self._direct_promise[self._core]]
        yield "core_share", [self._direct_promise[self._core] / self._prose]
        yield "page_comments", [sum(compress(self._direct_prose, self._in_comments)) / self._prose]
        yield "page_prices", [len(_PRICE.findall("".join([block.text[:40] for block in blocks]))) / len(blocks)]
        yield "page_is_forum", [len(_FORUM.findall(f"{metadata.base_url} {self._title} {page.names}".lower()))]
        yield "page_is_article", [metadata.is_article]
        yield "page_is_dated", [metadata.document.published is not None]

    def of_groups(self) -> Columns:
        yield from self._group_shapes()
        yield from self._group_words()
        yield from self._group_places()

    def _group_shapes(self) -> Columns:
        survey = self._survey
        groups, outers = survey.groups, survey.outers
        linked = [group.linked / group.size for group in groups]
        yield "group_linked", linked
        yield "outer_linked", [linked[outer] for outer in outers]
        yield "group_link_size", [group.linked / (group.links or 1) for group in groups]
        kinds = [(outer, group.names[-1][1]) for outer, group in zip(outers, groups, strict=True)]
        yield "path_repeats", survey.inherit(list(map(Counter(kinds).__getitem__, kinds)), max)
        yield "group_direct_prose", [total / self._prose for total in self._direct_prose]
        most = self._direct_promise[self._core] + 1
        direct = [total / most for total in self._direct_promise]
        yield "group_direct_promise", direct
        yield "path_direct_promise", survey.inherit(direct, max)

    def _group_words(self) -> Columns:
        survey = self._survey
        yield "path_name_to_core", [name - self._path_names[self._core] for name in self._path_names]
        yield "path_worst_name", survey.inherit(self._trusted_names, min)
        yield "group_wording", survey.means(self._wordings)
        yield "group_on_subject", survey.means(self._on_subject)

    def _group_places(self) -> Columns:
        survey = self._survey
        totals = survey.totals(self._promise)
        shares = [total / (totals[0] + 1) for total in totals]
        yield "group_promise", shares
        yield "outer_promise", [shares[outer] for outer in survey.outers]
        yield "title_kinship", [-1] * len(shares) if self.headline is None else survey.kinship(self.headline, shares)
        yield "group_start", [self._prose_before[start] / self._prose for start in survey.starts]
        tags = [[name[0] for name in group.names] for group in survey.groups]
        in_main = survey.inherit(["main" in names for names in tags], add)
        yield "in_main", in_main if any(in_main) else [0.5] * len(tags)
        articles = [share if "article" in names else -1 for names, share in zip(tags, shares, strict=True)]
        yield "in_article", survey.inherit(articles, max)

    def of_blocks(self) -> Columns:
        yield from self._block_shapes()
        yield from self._block_words()
        yield from self._block_places()

    def _block_shapes(self) -> Columns:
        blocks = self._survey.blocks
        yield "size", [block.size for block in blocks]
        linked = [block.linked / block.size for block in blocks]
        yield "linked", linked
        yield "link_size", [block.linked / (block.links or 1) for block in blocks]
        other = _KINDS["other"]
        kinds = [_KINDS.get(block.tag, other) for block in blocks]
        yield "kind", kinds
        yield "kind_before", [0, *kinds[:-1]]
        yield "kind_after", [*kinds[1:], 0]
        yield "ending", [_ENDINGS.get(block.text[-1], 0) for block in blocks]
        firsts: dict[str, int] = {}
        yield "is_repeat", [firsts.setdefault(block.text, index) != index for index, block in enumerate(blocks)]

    def _block_words(self) -> Columns:
        yield "name", self._names
        yield "full_name", self._full_names
        yield "full_name_before", [-9, *self._full_names[:-1]]
        yield "full_name_after", [*self._full_names[1:], -9]
        yield "wording", self._wordings

    def _block_places(self) -> Columns:
        survey = self._survey
        blocks = survey.blocks
        *before, total = running_totals(self._promise)
        yield "promise_before", [promise / (total + 1) for promise in before]
        if (heading := self.headline) is None:
            yield "after_title", [-1e6] * len(blocks)
        else:
            origin = self._prose_before[heading] + heading
            yield "after_title", [prose + number - origin for number, prose in enumerate(self._prose_before[:-1])]
        first, last = survey.starts[self._core], survey.ends[self._core] - 1
        yield "after_core", [*range(-first, 0), *[0] * (last - first), *range(len(blocks) - last)]
        kinds = [group.names[0][:2] for group in survey.groups]
        twins = [(block.names[-1][:2], kinds[home]) for block, home in zip(blocks, survey.homes, strict=True)]
        prose = dict.fromkeys(twins, 0)
        for twin, block in zip(twins, blocks, strict=True):
            prose[twin] += block.prose
        yield "twins_prose", [prose[twin] / self._prose for twin in twins]


def _is_comments(names: list[Name]) -> bool:
    words = f"{names[-1][1]} {names[-1][2]} {names[0][1]}"
    return "omment" in words or "eview" in words or "disqus" in words


def _find_headline(blocks: list[Box], title: str) -> int | None:
    """The number of the block that is most likely the page's headline."""
    headings = [(number, block) for number, block in enumerate(blocks) if block.tag in ("h1", "h2")]
    named = [(number, block) for number, block in headings if block.size > 10 and block.text.lower() in title]
    candidates = [n for n, block in named if block.tag == "h1"] + [n for n, _ in named]
    return next(iter(candidates or [n for n, block in headings if block.tag == "h1"]), None)
