"""Recognises a page that a crawl has already given under another URL."""

from __future__ import annotations

import heapq
from array import array
from typing import NamedTuple

from reliableweb._models import Page
from reliableweb._net.urls import Url

from .scope import page_key

_SAMPLED_LINES = 8


class _Fingerprint(NamedTuple):
    """Small enough to keep for each page of a large site. The lines with the least hashes stand for all the lines."""

    text: int
    title: int
    lines: array[int]

    @classmethod
    def of(cls, page: Page) -> _Fingerprint:
        hashes = {hash(line) for line in page.markdown.splitlines() if line}
        return cls(hash(page.markdown), hash(page.title), array("q", heapq.nsmallest(_SAMPLED_LINES, hashes)))

    def resembles(self, other: _Fingerprint) -> bool:
        if self.text == other.text:
            return True
        shared_lines = set(self.lines).intersection(other.lines)
        return self.title == other.title and 2 * len(shared_lines) > max(len(self.lines), len(other.lines))


class Twins:
    """A canonical URL alone proves nothing: sites name their front page, or page one of a list, on every page."""

    def __init__(self) -> None:
        self._by_canonical: dict[str, _Fingerprint] = {}
        self._texts_by_path: set[int] = set()

    def is_new(self, url: Url, page: Page, canonical_key: str) -> bool:
        """Note the page, and say whether it is the first of its twins."""
        fingerprint = _Fingerprint.of(page)
        original = self._by_canonical.setdefault(canonical_key, fingerprint)
        if original is not fingerprint and fingerprint.resembles(original):
            return False
        # The same text at the same path: the query, or the last slash, made no difference.
        path = page_key(url._replace(query="")).rstrip("/")
        text_at_path = hash((path, fingerprint.text, fingerprint.title))
        if text_at_path in self._texts_by_path:
            return False
        self._texts_by_path.add(text_at_path)
        return True
