"""Rewrites the markup that libxml2 would cut short because it nests too deeply."""

from __future__ import annotations

import re
from collections import Counter

from .elements import BLOCKS, Checkpoint, Element

# libxml2 gives up at 256 levels.
_KEPT_LEVELS = 100
_HIDING_LEVELS = 20
_MAY_HIDE = re.compile(rb"hidden|display\s*:\s*none", re.I)
_TAG = re.compile(rb"""<(/?)([a-z][^\s/<>]*)(?:[^<>"]+|"[^"<]*"|")*>?""", re.I)


def nested_tags(root: Element) -> set[str]:
    """The tags that repeat on the way down to the last element, where the parser stopped."""
    counts: Counter[str] = Counter()
    element: Element | None = root
    while element is not None:
        counts[str(element.tag)] += 1
        element = next(reversed(element), None)
    return {tag for tag, count in counts.items() if count > 3}


def flatten(source: bytes, tags: set[str], checkpoint: Checkpoint) -> bytes:
    """`source` with `tags` taken out where they nest deeply. Their text stays, and so do the breaks between blocks."""
    stand_ins = {tag.encode(): b"<div></div>" if tag in BLOCKS else b"" for tag in tags}
    were_kept: dict[bytes, list[bool]] = {name: [] for name in stand_ins}
    depth = 0

    def rewrite(tag: re.Match[bytes]) -> bytes:
        nonlocal depth
        checkpoint()
        name = tag[2].lower()
        if name not in stand_ins:
            return tag[0]
        if not tag[1]:
            kept = depth < _KEPT_LEVELS or (depth < _KEPT_LEVELS + _HIDING_LEVELS and bool(_MAY_HIDE.search(tag[0])))
            were_kept[name].append(kept)
            depth += kept
        elif kept := bool(were_kept[name]) and were_kept[name].pop():
            depth -= 1
        return tag[0] if kept else stand_ins[name]

    return _TAG.sub(rewrite, source)
