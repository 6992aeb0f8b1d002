"""Reads a prompt as a credulous model would: anything like a tag opens or closes an envelope."""

import re
import unicodedata

_TAG = re.compile("[^a-z0-9<>]*".join("<untrustedcontent") + "[^>]*>?", re.I)
_OPENING = re.compile(r'<untrusted_content source="[^"\'<>\s]*">')


def take_apart(prompt):
    """The lines outside envelopes, and the text inside each."""
    tags, pieces = _TAG.findall(prompt), _TAG.split(prompt)
    assert all(map(_OPENING.fullmatch, tags[::2])), tags
    assert tags[1::2] == ["</untrusted_content>"] * len(tags[::2])
    outside = [line for piece in pieces[::2] for line in piece.splitlines() if line]
    assert not any(unicodedata.category(char).startswith("C") for line in outside for char in line)
    return outside, [piece[1:-1] for piece in pieces[1::2]]
