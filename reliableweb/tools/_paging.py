"""A page in parts that each fit a bound, and the memory that keeps the parts of one reading together."""

from __future__ import annotations

import sys
from collections.abc import Hashable
from dataclasses import replace

from reliableweb._content.passages.ranking import best_passages
from reliableweb._errors import InvalidArgument
from reliableweb._models import Page, part_of_page, truncation_note
from reliableweb._net.urls import parse_url
from reliableweb._output.envelope import clean_url
from reliableweb._state.stores.memory import Lru

PASSAGE_CHARS = 8000
_KEPT_PAGES = 32
_KEPT_BYTES = 16_000_000
_KEPT_SECONDS = 1800


class RecentPages:
    """Long pages that a model has begun. The client's cache may be off or expire, and a page may change."""

    def __init__(self) -> None:
        self._pages = Lru(_KEPT_PAGES, _KEPT_BYTES)

    def get(self, owner: Hashable, url: str) -> Page | None:
        page: Page | None = self._pages.get((owner, _key(url)))
        return page

    def keep(self, owner: Hashable, url: str, page: Page) -> None:
        # Never under the final URL: a redirect's cookie may have opened a page that is private at that address.
        text_only = replace(page, html=None)
        self._pages.put((owner, _key(url)), text_only, _KEPT_SECONDS, sys.getsizeof(page.markdown))


def _key(url: str) -> str:
    return clean_url(str(parse_url(url, sys.maxsize)._replace(fragment="")))


def fits(page: Page, max_chars: int) -> bool:
    return len(page.markdown) <= _room(page, truncation_note(page), max_chars)


def part_from(page: Page, start: int, max_chars: int) -> str:
    """The page's text from `start` on, as far as it fits. The parts, put together, are the whole text."""
    text, total = page.markdown, len(page.markdown)
    if not start and fits(page, max_chars):
        return part_of_page(page, text, truncation_note(page), max_chars)
    if start >= total:
        raise InvalidArgument(f"start is past the end: the page has {total} characters")
    note = f"Characters {start} to {total} of {total}: this is the last part. {truncation_note(page)}".rstrip()
    if total - start <= _room(page, note, max_chars):
        return part_of_page(page, text[start:], note, max_chars)
    limit = min(start + _room(page, _go_on(total, total, total), max_chars), total - 1)
    end = _break_before(text, start, limit)
    return part_of_page(page, text[start:end], _go_on(start, end, total), max_chars)


def passages_about(page: Page, query: str, max_chars: int) -> str:
    how_to_read = f"To read all its {len(page.markdown)} characters, call web_fetch without query. "
    how_to_read += truncation_note(page)
    note = f"These are only the page's passages that match the query. {how_to_read}".rstrip()
    room = min(PASSAGE_CHARS, _room(page, note, max_chars))
    passages = best_passages(query, [page], room, gap_chars=2)[0]
    if not passages:
        note = f"No passage of the page matches the query. {how_to_read}".rstrip()
    return part_of_page(page, "\n\n".join(passages), note, max_chars)


def _go_on(start: int, end: int, total: int) -> str:
    return f"Characters {start} to {end} of {total}. To go on, call web_fetch with the same url and start={end}."


def _room(page: Page, note: str, max_chars: int) -> int:
    return max_chars - len(part_of_page(page, "", note, max_chars))


def _break_before(text: str, start: int, limit: int) -> int:
    """The end of the last paragraph, line or word in the final fifth of the room; else the limit itself."""
    earliest = limit - (limit - start) // 5
    for gap in ("\n\n", "\n", " "):
        if (found := text.rfind(gap, earliest, limit)) >= 0:
            return found + len(gap)
    return limit
