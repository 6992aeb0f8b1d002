"""What the words in a block's text and in its elements' names say about it."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import repeat
from math import fsum  # unlike `sum`, the same for any order of a set, which differs between processes

from reliableweb._content.html.elements import Checkpoint

from .outline import Name

_NAME_WORD = re.compile(r"[A-Za-z][a-z]{2,}|[A-Z]{3,}(?![a-z])|\bad\b")
_NAME_CHARS = 120
_TEXT_CHARS = 80


def name_words(name: Name) -> set[str]:
    """The tag, and the words of the class and id: `postBody` and `post-body` give the same two."""
    tag, classes, identifier = name
    if not classes and not identifier:
        return {f"<{tag}/>"}
    words = _NAME_WORD.findall(f"{identifier} {classes or ''}" if identifier else classes or "", 0, _NAME_CHARS)
    return {f"<{tag}>", *map(str.lower, words)}


def text_words(text: str) -> set[str]:
    """The words with which a text begins."""
    return set(text[:_TEXT_CHARS].lower().split())


@dataclass(frozen=True)
class Lexicon:
    """Weights in log odds: positive for content, negative for clutter. An unknown word says nothing."""

    names: dict[str, float]
    texts: dict[str, float]

    def weigh_words(self, words: set[str]) -> float:
        return fsum(map(self.texts.get, words, repeat(0.0)))


class NameWeights(dict[Name, float]):
    """The weight of each name on one page, worked out when first asked for."""

    def __init__(self, lexicon: Lexicon, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._weight_of = lexicon.names.get

    def __missing__(self, name: Name) -> float:
        self._checkpoint()
        self[name] = weight = fsum(map(self._weight_of, name_words(name), repeat(0.0)))
        return weight
