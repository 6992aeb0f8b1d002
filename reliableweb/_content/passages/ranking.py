"""Choose the passages of some documents that best answer a query: BM25, helped by headings and position."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .splitting import split_passages
from .terms import Term, fold, terms_of, units_of

_SATURATION = 1.2
_LENGTH_PENALTY = 0.5
_SECTION_WEIGHT = 0.7
_CONTEXT_WEIGHT = 0.2
_NEIGHBOUR_WEIGHT = 0.15
_LEAD_BONUS = 0.2
_RANK_DECAY = 0.05
_DUPLICATE_SHARE = 0.75


class _Candidate(NamedTuple):
    """A passage, where it stands, and its folded text and headings."""

    source: int
    position: int
    text: str
    words: str
    section: str
    context: str


class SeenPassages:
    """The phrases of some texts, to tell which further texts would mostly repeat them."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._phrases = {phrase for text in texts for phrase in _phrases_of(fold(text))}

    def admits(self, text: str, share: float = _DUPLICATE_SHARE) -> bool:
        """Take the text in, unless `share` of its phrases have been said."""
        phrases = _phrases_of(fold(text))
        if is_new := len(phrases & self._phrases) < share * len(phrases):
            self._phrases |= phrases
        return is_new


def best_passages(query: str, documents: Sequence[str], max_chars: int) -> list[list[str]]:
    """For each markdown document, its chosen passages in order; at most `max_chars` in all.

    Documents come best first. A passage is chosen only if it, or the heading of its section, matches the query.
    """
    terms = terms_of(query)
    candidates = _candidates(documents, max_chars) if terms and max_chars > 0 else []
    chosen: list[list[str]] = [[] for _ in documents]
    for candidate in sorted(_fill(_ranked(candidates, terms), max_chars)):
        chosen[candidate.source].append(candidate.text)
    return chosen


def _candidates(documents: Sequence[str], max_chars: int) -> list[_Candidate]:
    candidates = []
    for source, document in enumerate(documents):
        passages = split_passages(document, max_chars)
        headings = {heading: fold(heading) for heading in {part for passage in passages for part in passage[1:]}}
        for position, (text, section, context) in enumerate(passages):
            if len(text) <= max_chars:
                candidates.append(_Candidate(source, position, text, fold(text), headings[section], headings[context]))
    return candidates


def _ranked(candidates: list[_Candidate], terms: list[Term]) -> list[_Candidate]:
    scores = _relevance(candidates, terms)

    def worth(index: int) -> float:
        candidate = candidates[index]
        # An answer often runs on from the paragraph that names its subject.
        around = sum(
            scores[other]
            for other in (index - 1, index + 1)
            if other in scores and candidates[other].source == candidate.source
        )
        prior = (1 + _LEAD_BONUS / (1 + candidate.position)) / (1 + _RANK_DECAY * candidate.source)
        return (scores[index] + _NEIGHBOUR_WEIGHT * min(around, scores[index])) * prior

    return [candidates[index] for index in sorted(sorted(scores), key=worth, reverse=True)]


def _relevance(candidates: list[_Candidate], terms: list[Term]) -> dict[int, float]:
    """The BM25 score of each candidate that matches, by index."""
    mean_length = sum(len(candidate.words) for candidate in candidates) / (len(candidates) or 1) or 1
    damping = [1 - _LENGTH_PENALTY * (1 - len(candidate.words) / mean_length) for candidate in candidates]
    texts = [candidate.words for candidate in candidates]
    sections = _indexes_by([candidate.section for candidate in candidates])
    contexts = _indexes_by([candidate.context for candidate in candidates])
    scores: dict[int, float] = defaultdict(float)
    matching: set[int] = set()
    for stem, pattern, weight in terms:
        counts = {at: len(pattern.findall(text)) for at, text in enumerate(texts) if stem in text}
        frequencies = {index: count / damping[index] for index, count in counts.items() if count}
        rarity = math.log(1 + (len(candidates) - len(frequencies) + 0.5) / (len(frequencies) + 0.5))
        for headings, share in ((sections, _SECTION_WEIGHT), (contexts, _CONTEXT_WEIGHT)):
            for index in (index for heading in filter(pattern.search, headings) for index in headings[heading]):
                frequencies[index] = frequencies.get(index, 0) + share
            if headings is sections:
                matching.update(frequencies)
        for index, frequency in frequencies.items():
            scores[index] += weight * rarity * frequency / (frequency + _SATURATION)
    return {index: scores[index] for index in matching}


def _indexes_by(headings: list[str]) -> dict[str, list[int]]:
    indexes = defaultdict(list)
    for index, heading in enumerate(headings):
        indexes[heading].append(index)
    return indexes


def _fill(ranked: list[_Candidate], room: int) -> list[_Candidate]:
    """The best candidates that fit, without those that mostly repeat better ones."""
    chosen = []
    tried: set[str] = set()
    said = SeenPassages()
    for candidate in ranked:
        if len(candidate.text) > room or candidate.words in tried:
            continue
        tried.add(candidate.words)
        if said.admits(candidate.text):
            chosen.append(candidate)
            room -= len(candidate.text)
    return chosen


def _phrases_of(words: str) -> set[tuple[str, ...]]:
    """Every three words in a row. A heading is left out, as copies of one text often stand under different ones."""
    units = units_of(words.partition("\n")[2] or words if words.startswith("#") else words)
    return set(zip(units, units[1:], units[2:], strict=False)) or {tuple(units)}
