"""From the bytes of a page to its text."""

from __future__ import annotations

from .document import extract, to_document
from .invisible import visible_text
from .tree import Tree, decode, parse, refresh_target

__all__ = ["Tree", "decode", "extract", "parse", "refresh_target", "to_document", "visible_text"]
