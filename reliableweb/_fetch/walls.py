"""Tell a bot challenge or an empty client-rendered shell from a real page."""

from __future__ import annotations

import re
from collections.abc import Mapping

from .._models import Document, Outcome

_CHALLENGE = re.compile(r"just a moment|checking your browser|not a (?:ro)?bot|you are (?:a )?human|access denied")
_NEEDS_SCRIPTS = re.compile(r"enable (?:javascript|js)")


def find_wall(document: Document, html: str | None, status: int, headers: Mapping[str, str]) -> Outcome | None:
    """`CHALLENGE`, `SHELL`, or None for a real page. `html` is None for a reader's markdown."""
    if headers.get("cf-mitigated") == "challenge":
        return Outcome.CHALLENGE
    if len(document.markdown) > 1000:
        return None
    text = f"{document.title or ''} {document.markdown}".lower()
    if _CHALLENGE.search(text):
        return Outcome.CHALLENGE
    if status < 300 and (not document.markdown.strip() or _NEEDS_SCRIPTS.search(text)):
        return Outcome.SHELL
    return None
