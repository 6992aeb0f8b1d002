"""What the words in a block's text, and in the names of its elements, say about the block and the page."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import repeat
from math import fsum, tanh

from reliableweb._content.html.elements import Checkpoint

from .clutter import Name

_NAME_WORD = re.compile(r"[A-Za-z][a-z]{2,}|[A-Z]{3,}(?![a-z])|\bad\b")
_NAME_CHARS = 120
_TEXT_CHARS = 80


def name_words(name: Name) -> set[str]:
    """The tag, and the words of the class and id: `postBody` and `post-body` give the same two."""
    tag, classes, identifier = name
    if not classes and not identifier:
        return {f"<{tag}/>"}
    words = _NAME_WORD.findall(f"{identifier} {classes}", 0, _NAME_CHARS)
    return {f"<{tag}>", *map(str.lower, words)}


def text_words(text: str) -> set[str]:
    """The words with which a text begins."""
    return set(text[:_TEXT_CHARS].lower().split())


def weigh(words: Iterable[str], weights: Mapping[str, float]) -> float:
    """The sum of the words' weights. An unknown word weighs nothing."""
    # The order of a set differs between processes. `fsum` gives the same result for any order, and `sum` does not.
    return fsum(map(weights.get, words, repeat(0.0)))


def probability(log_odds: float) -> float:
    """The logistic function, in a form that cannot overflow."""
    return (1 + tanh(log_odds / 2)) / 2


@dataclass(frozen=True)
class Lexicon:
    """Weights of words, in log odds.

    In `names` and `texts`, a positive weight speaks for content and a negative one for clutter. `kinds` has a table
    for each kind of page, in which a positive weight speaks for that kind.
    """

    names: dict[str, float]
    texts: dict[str, float]
    kinds: dict[str, dict[str, float]]


class NameWeights(dict[Name, float]):
    """The weight of each name on one page, worked out when first asked for. `words` collects the words met."""

    def __init__(self, lexicon: Lexicon, checkpoint: Checkpoint) -> None:
        self.words: set[str] = set()
        self._checkpoint = checkpoint
        self._weights = lexicon.names

    def __missing__(self, name: Name) -> float:
        self._checkpoint()
        words = name_words(name)
        self.words |= words
        self[name] = weigh(words, self._weights)
        return self[name]
