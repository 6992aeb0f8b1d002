"""A query's terms, and how to count them in text.

Documents are searched for the few terms rather than split into words, which is many times quicker.
"""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

_MAX_TERMS = 48
_MIN_STEM = 4
_MAX_WORD = 40
_SLICE = 700

# Scripts that put no spaces between words, and Korean, which glues particles to them.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_IDEOGRAPH = re.compile("[\u3400-\u9fff]")
_HIRAGANA = re.compile("[\u3040-\u309f]+")
_QUERY_PART = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+(?:\.\d+|\+\+|#)?)")
_UNIT = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_LETTER = rf"[^\W_{_UNSPACED}]"
_ACCENT = re.compile("[\u0300-\u036f]")
_LINK_TARGET = re.compile(r"\]\([^()\s]{1,2000}\)")
_SUFFIX = re.compile(
    r"(?:ations?|ions?|ments?|ingly|ings?|edly|ie[sd]|ers?|e[dns]|ly|[aeioy]|(?<!s)s|[аеиоуыяь]{1,2}[вмх]?)$"
)
_SHORT_SUFFIX = re.compile(r"(?<=...)(?:ing|ed|(?<!s)s)$")
_DOUBLED = re.compile(r"([bdgmnprt])\1$")
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about an and are as at be by can could did do does for from has have how i if in is it its me my of on or s "
        "should so that the their there this to was we were what when where which who why will with would you your "
        "das dem den der des ein eine ist mit und von wie zu de du en est et la le les que un une el las los por y "
        "的 了 是 在 和 吗 呢 什 么 什么 怎么 如何 为什",
    )
)


class Term(NamedTuple):
    """`stem` is a quick test for presence, `pattern` the exact one."""

    stem: str
    pattern: re.Pattern[str]
    weight: float


def fold(text: str) -> str:
    """Text as it is compared: without case, accents, width variants and link targets."""
    if "](" in text:
        text = _LINK_TARGET.sub("]", text)
    if not text.isascii():
        # Normalising a run of combining marks takes quadratic time.
        text = "".join(_unaccented(text[start : start + _SLICE]) for start in range(0, len(text), _SLICE))
    return text.casefold()


def _unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def units_of(folded: str) -> list[str]:
    """Words, or single characters in a script without spaces."""
    return _UNIT.findall(folded)


def terms_of(query: str) -> list[Term]:
    """The terms that count most come first. Stop words count only in a query that has nothing else."""
    words: list[str] = []
    runs: list[str] = []
    for run, word in _QUERY_PART.findall(fold(query)):
        (runs if run else words).append(run or word[:_MAX_WORD])
    pairs = [first + second for run in runs for first, second in pairwise(run)]
    pairs = [pair for pair in pairs if not _HIRAGANA.fullmatch(pair)] or pairs
    # Many Chinese and Japanese words are one character long, but a character alone is a weak match.
    singles = [single for run in runs for single in ([run] if len(run) == 1 else _IDEOGRAPH.findall(run))]
    ignored = _STOP_WORDS if not _STOP_WORDS.issuperset(words + pairs + singles) else frozenset()
    terms = [_word_term(word) for word in _distinct(words, ignored)]
    terms += [_literal_term(pair, 1.0) for pair in _distinct(pairs, ignored)]
    terms += [_literal_term(single, 0.3) for single in _distinct(singles, ignored)]
    return list({term.stem: term for term in terms}.values())[:_MAX_TERMS]


def _distinct(texts: list[str], ignored: frozenset[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text not in ignored][:_MAX_TERMS]


def _literal_term(text: str, weight: float) -> Term:
    return Term(text, re.compile(re.escape(text)), weight)


def _word_term(word: str) -> Term:
    stem = _stem_of(word)
    if not stem.isalpha() or len(stem) < 3:
        ending = ""
    elif len(stem) <= _MIN_STEM and stem.isascii():
        ending = rf"(?:{stem[-1]}?(?:ings?|ed|ers?)|e?[sn]?|y|ie[sd]|ly|a?t?ions?|ments?|[aoi]s?)"
    else:
        ending = f"{_LETTER}{{0,6}}"
    # The look-behind follows the literal, so that the engine can skip ahead to it.
    literal = re.escape(stem)
    return Term(stem, re.compile(f"{literal}(?<!{_LETTER}{literal}){ending}(?!{_LETTER})"), 1.0)


def _stem_of(word: str) -> str:
    stem = _SUFFIX.sub("", word)
    if len(stem) < _MIN_STEM:
        stem = _SHORT_SUFFIX.sub("", word)
    return stem[:-1] if word.endswith(("ing", "ed")) and len(stem) > 3 and _DOUBLED.search(stem) else stem
