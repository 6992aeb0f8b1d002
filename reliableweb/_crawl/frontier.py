"""The pages that a crawl has yet to read, nearest first."""

from __future__ import annotations

import heapq
import itertools
from typing import NamedTuple

from reliableweb._net.urls import Url

from .scope import page_key


class Entry(NamedTuple):
    """A page to read. `is_generated` says that a page of the same series linked to it, as in a calendar."""

    url: Url
    depth: int
    is_generated: bool = False


class Frontier:
    def __init__(self) -> None:
        self._known: set[str] = set()
        self._queue: list[tuple[bool, int, int, Entry]] = []
        self._order = itertools.count()

    def __len__(self) -> int:
        return len(self._queue)

    def knows(self, url: Url) -> bool:
        return page_key(url) in self._known

    def claim(self, url: Url) -> bool:
        """Make sure that a page is not queued from now on, and say whether it was new."""
        key = page_key(url)
        is_new = key not in self._known
        self._known.add(key)
        return is_new

    def add(self, entry: Entry) -> bool:
        """Queue a page unless it is known. Generated pages come after all others."""
        is_new = self.claim(entry.url)
        if is_new:
            heapq.heappush(self._queue, (entry.is_generated, entry.depth, next(self._order), entry))
        return is_new

    def peek(self) -> Entry:
        return self._queue[0][-1]

    def pop(self) -> Entry:
        return heapq.heappop(self._queue)[-1]
