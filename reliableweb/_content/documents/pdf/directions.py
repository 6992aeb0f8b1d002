"""Text that does not run from left to right. PDFium puts most of it in reading order; this mends the rest."""

from __future__ import annotations

import re
from itertools import groupby

_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")
EAST_ASIAN = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]")

_RIGHT_TO_LEFT_WORD = re.compile(f"[{_LETTERS}]{{2,}}")
_LATIN = re.compile("[A-Za-z]")
# Brackets that are still as they were drawn, facing outwards and with the space on the wrong side.
_REVERSED_BRACKETS = re.compile(rf"\) ?([{_LETTERS}][^()]{{0,200}}?) ?\(")


def in_reading_order(words: list[str], first_places: list[float], last_places: list[float]) -> list[str]:
    """The words of a line with Hebrew or Arabic in it. The places are those of each one's first and last character."""
    mended = []
    for word, first, last in zip(words, first_places, last_places, strict=True):
        if first < last and _RIGHT_TO_LEFT_WORD.fullmatch(word):
            word = word[::-1]
        mended.append((first, word))

    ordered = []
    for is_right_to_left, group in groupby(mended, key=lambda pair: bool(RIGHT_TO_LEFT.search(pair[1]))):
        run = list(group)
        if not is_right_to_left and any(_LATIN.search(word) for _, word in run):
            run.sort()  # a phrase such as "Python 3" runs to the right
        ordered += [word for _, word in run]
    return ordered


def mend_brackets(text: str) -> str:
    if not 0 <= text.find(")") < text.find("("):
        return text
    return _REVERSED_BRACKETS.sub(r" (\1) ", text).replace(") .", ").").replace(") ,", "),").strip()
