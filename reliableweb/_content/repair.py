"""Rewrites the markup that libxml2 would cut short, or take minutes over."""

from __future__ import annotations

import re
from collections import Counter

from .elements import BLOCKS, Checkpoint, Element

# libxml2 gives up at 256 levels.
_KEPT_LEVELS = 100
_HIDING_LEVELS = 20
_MAY_HIDE = re.compile(rb"hidden|display\s*:\s*none", re.I)
_TAG = re.compile(rb"""<(/?)([a-z][^\s/<>]*)(?:[^<>"]+|"[^"<]*"|")*>?""", re.I)

_ATTRIBUTE = rb"""[\s/]*[^\s/<>=]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]*))?"""
_FULL_TAG = re.compile(rb"(?:%s){0,299}(%s)?" % (_ATTRIBUTE, _ATTRIBUTE))
_PROBE_BYTES, _NEAR_BYTES = 8192, 2048


def split_attribute_floods(source: bytes) -> bytes:
    """Spread a tag's attributes over empty tags if it has thousands: libxml2 takes quadratic time to store them."""
    cuts, position = [0], 0
    for probe in range(_PROBE_BYTES, len(source), _PROBE_BYTES):
        if source.find(b">", probe, probe + _NEAR_BYTES) >= 0:
            continue
        opening = source.rfind(b"<", max(position, probe - _PROBE_BYTES), probe)
        if opening < 0 or not source[opening + 1 : opening + 2].isalpha():
            continue
        position = opening + 1
        while attributes := _FULL_TAG.match(source, position):
            position = attributes.end()
            if attributes[1] is None:
                break
            cuts.append(position)
    return b" ><meta ".join(source[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True))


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
