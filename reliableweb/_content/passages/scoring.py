"""Score the pieces of a corpus for a query.

The method is BM25F: a term counts in a piece's own text, and for less in its headings and in the text around it.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from .corpus import Corpus
from .folding import fold
from .terms import Term

Scores = dict[int, float]

# BM25's k1 and b.
_SATURATION = 0.8
_LENGTH_PENALTY = 0.7
# What a term is worth elsewhere, beside one in the piece itself. An answer often follows the words that were asked for.
_HEADING_WEIGHT = 1.0
_OUTER_HEADING_WEIGHT = 0.2
_SAME_BLOCK_WEIGHT = 0.12
_JUST_BEFORE_WEIGHT = 0.15
_JUST_AFTER_WEIGHT = 0.05
# A whole page is about the words of its title. So each of its pieces gets some credit for them, and having them
# counts for less: the other words of the query tell where the answer is.
_TITLE_CREDIT = 0.2
_TITLE_SHARE = 0.5
# For the same reason, a word that runs through all of a page loses up to this share of its weight there.
_COMMON_WORD_LOSS = 0.5
# Pages say the main things first, and engines put the better pages first.
_POSITION_DECAY = 0.07
_RANK_DECAY = 0.05
# Of two pieces that match alike, the shorter leaves more room.
_LENGTH_COST = 0.12
_DEFINITION_FACTOR = 3.0


def score_pieces(corpus: Corpus, terms: Sequence[Term], names: Sequence[str]) -> Scores:
    """The score of each piece that matches, or stands near a match. `names` are looked for among the defined terms."""
    mean_length = max(1.0, sum(map(len, corpus.words)) / max(1, len(corpus.words)))
    dampings = [1 - _LENGTH_PENALTY * (1 - len(words) / mean_length) for words in corpus.words]
    scores: Scores = defaultdict(float)
    title_credits = [0.0] * len(corpus.sources)
    for term in terms:
        counts = _count_term(corpus, term)
        weight = term.weight * math.log(1 + (len(corpus.words) - len(counts) + 0.5) / (len(counts) + 0.5))
        weights = [weight * share for share in _shares_by_source(corpus, counts)]
        for number, source in enumerate(corpus.sources):
            if term.pattern.search(source.title):
                title_credits[number] += _TITLE_CREDIT * weight
                weights[number] *= _TITLE_SHARE
        for index, frequency in _frequencies(corpus, term, counts, dampings).items():
            scores[index] += weights[corpus.sections_at[index].source] * frequency / (frequency + _SATURATION)

    for index, score in scores.items():
        scores[index] = (score + title_credits[corpus.sections_at[index].source]) * _prior(corpus, index)
    _favour_definitions(corpus, scores, names)
    return dict(scores)


def _count_term(corpus: Corpus, term: Term) -> dict[int, int]:
    stem, pattern, _ = term
    counts = {index: len(pattern.findall(words)) for index, words in enumerate(corpus.words) if stem in words}
    return {index: count for index, count in counts.items() if count}


def _shares_by_source(corpus: Corpus, counts: dict[int, int]) -> list[float]:
    """How much of its weight a term keeps in each document."""
    matches = Counter(corpus.sections_at[index].source for index in counts)
    shares = []
    for number, source in enumerate(corpus.sources):
        # A page of a few pieces is too short to show that a word is common.
        commonness = matches[number] / (len(source.indexes) + 5)
        shares.append(1 - _COMMON_WORD_LOSS * math.sqrt(commonness))
    return shares


def _frequencies(corpus: Corpus, term: Term, counts: dict[int, int], dampings: list[float]) -> Scores:
    frequencies: Scores = defaultdict(float)
    for index, count in counts.items():
        frequencies[index] += count / dampings[index]
        section = corpus.sections_at[index].indexes
        if index + 1 in section:
            frequencies[index + 1] += _JUST_BEFORE_WEIGHT
        if index - 1 in section:
            frequencies[index - 1] += _JUST_AFTER_WEIGHT

    for block in {corpus.blocks_at[index] for index in counts}:
        for index in block:
            if index not in counts:
                frequencies[index] += _SAME_BLOCK_WEIGHT

    for indexes, _, _, words, outer_words, _ in corpus.sections:
        weight = 0.0
        if term.stem in words and term.pattern.search(words):
            weight = _HEADING_WEIGHT
        elif term.stem in outer_words and term.pattern.search(outer_words):
            weight = _OUTER_HEADING_WEIGHT
        if weight:
            for index in indexes:
                frequencies[index] += weight
    return frequencies


def _prior(corpus: Corpus, index: int) -> float:
    """What a piece's place and length say for it, whatever the query."""
    source = corpus.sections_at[index].source
    position = index - corpus.sources[source].indexes.start
    place = (1 + _POSITION_DECAY * math.log(1 + position)) * (1 + _RANK_DECAY * source)
    return 1 / (place * math.pow(100 + len(corpus.words[index]), _LENGTH_COST))


def _favour_definitions(corpus: Corpus, scores: Scores, names: Sequence[str]) -> None:
    """A manual mentions `json.loads` many times, and defines it once."""
    for section in corpus.sections:
        first = section.indexes.start
        defined = fold(corpus.pieces[first].term).split(", ")
        if not any(_is_same_name(name, term) for name in names for term in defined):
            continue
        # A long signature thins out its match, but the definition is of no use without it.
        scores[first] = max(scores.get(index, 0.0) for index in section.indexes)
        for index in section.indexes:
            if index in scores:
                scores[index] *= _DEFINITION_FACTOR


def _is_same_name(name: str, term: str) -> bool:
    """Either may leave out the module or the class."""
    return name == term or name.endswith(f".{term}") or term.endswith(f".{name}")
