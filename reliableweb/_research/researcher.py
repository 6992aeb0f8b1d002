"""Search, read the top pages side by side, and keep the passages that answer the question."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from reliableweb._core.deadline import Deadline
from reliableweb._core.pool import Pool
from reliableweb._core.process import import_lock
from reliableweb._errors import WebError
from reliableweb._models import Attempt, Document, Page, Research, Result, SearchResults, Source
from reliableweb._output.prompts import SNIPPET_CHARS

BUDGET_SECONDS = 20.0
SEARCH_SHARE = 0.6
# One slow page should not cost the whole budget when its snippet is at hand.
PAGE_SECONDS = 8.0
_CHOOSING_SECONDS = 0.2
# A snippet is all there is of its source, so it goes only if it adds next to nothing.
_REPEATED_SNIPPET_SHARE = 0.95


def research(
    search: Callable[[Deadline], SearchResults],
    fetch: Callable[[str, Deadline], Page],
    pool: Pool,
    max_pages: int,
    max_chars: int,
    deadline: Deadline,
) -> Research:
    found = search(deadline.within(SEARCH_SHARE * deadline.seconds))
    results = found[:max_pages]
    pages, attempts = _read_pages(results, fetch, pool, deadline)
    sources = (source for source in _choose(found.query, results, pages, max_chars) if source.passages)
    return Research(found.query, tuple(sources), (*found.attempts, *attempts))


def _choose(query: str, results: Sequence[Result], pages: Sequence[Page | None], max_chars: int) -> list[Source]:
    """For each result, its page's best passages or else its snippet."""
    with import_lock:
        from reliableweb._content.passages.duplicates import SeenPassages
        from reliableweb._content.passages.ranking import best_passages

    share = min(max_chars // max(1, len(results)), SNIPPET_CHARS)
    snippets = [(result.snippet or result.title)[:share] for result in results]
    # Snippets stand in for unread pages: the engines chose them for this query, in words that may not match it.
    stand_ins = ["" if page else snippet for snippet, page in zip(snippets, pages, strict=True)]
    texts = [page or Document(markdown="") for page in pages]
    chosen = best_passages(query, texts, max_chars - sum(map(len, stand_ins)))
    if not any(chosen):
        stand_ins = snippets
    said = SeenPassages(passage for passages in chosen for passage in passages) if any(stand_ins) else SeenPassages()
    return [
        Source(result.url, _title(result, page), (snippet,), from_snippet=True)
        if snippet and said.add_if_new(snippet, _REPEATED_SNIPPET_SHARE)
        else Source((page or result).url, _title(result, page), tuple(passages))
        for result, page, snippet, passages in zip(results, pages, stand_ins, chosen, strict=True)
    ]


def _title(result: Result, page: Page | None) -> str:
    return result.title or (page and page.title) or ""


def _read_pages(
    results: Sequence[Result], fetch: Callable[[str, Deadline], Page], pool: Pool, deadline: Deadline
) -> tuple[list[Page | None], list[Attempt]]:
    stop = threading.Event()
    reading = deadline.within(min(PAGE_SECONDS, max(deadline.left() - _CHOOSING_SECONDS, deadline.left() / 2)), stop)
    fetches = [pool.submit(fetch, result.url, reading) for result in results]
    pages, attempts = list[Page | None](), list[Attempt]()
    try:
        # A moment longer than the fetches have, so that those which time out can say so.
        waiting = deadline.within(reading.left() + 0.05)
        for future in fetches:
            outcome = (future.exception() or future.result()) if waiting.wait([future]) else WebError("late")
            if not isinstance(outcome, Page | WebError):
                raise outcome
            attempts += outcome.attempts
            pages.append(outcome if isinstance(outcome, Page) and outcome.ok and outcome.markdown else None)
    finally:
        stop.set()
    return pages, attempts
