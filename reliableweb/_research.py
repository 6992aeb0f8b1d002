"""Search, read the top pages side by side, and keep the passages that answer the question."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence

from ._content.passages import best_passages
from ._errors import WebError
from ._models import Attempt, Page, Research, Result, SearchResults, Source
from ._net.deadline import Deadline
from ._net.pool import Pool

BUDGET_SECONDS = 20.0
SEARCH_SHARE = 0.6
# One slow page should not cost the whole budget when its snippet is at hand.
PAGE_SECONDS = 8.0
_CHOOSING_SECONDS = 0.2
_SNIPPET_CHARS = 800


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
    texts, attempts = _read_pages(results, fetch, pool, deadline)
    # Snippets stand in for unread pages: the engines chose them for this query, in words that may not match it.
    share = max_chars // max(1, len(results))
    stand_ins = [() if text else _snippet(result, share) for result, text in zip(results, texts, strict=True)]
    room = max_chars - sum(len(passage) for passages in stand_ins for passage in passages)
    chosen = best_passages(found.query, texts, room)
    room -= sum(len(passage) for passages in chosen for passage in passages)
    sources, seen = [], set()
    for result, stand_in, best in zip(results, stand_ins, chosen, strict=True):
        passages = tuple(best) or stand_in
        if not any(chosen) and not passages:
            passages = _snippet(result, min(share, room))
            room -= sum(map(len, passages))
        if passages and passages not in seen:
            seen.add(passages)
            sources.append(Source(result.url, result.title, passages))
    return Research(found.query, tuple(sources), (*found.attempts, *attempts))


def _read_pages(
    results: Sequence[Result], fetch: Callable[[str, Deadline], Page], pool: Pool, deadline: Deadline
) -> tuple[list[str], list[Attempt]]:
    stop = threading.Event()
    reading = deadline.within(min(PAGE_SECONDS, max(deadline.left() - _CHOOSING_SECONDS, deadline.left() / 2)), stop)
    fetches = [pool.submit(fetch, result.url, reading) for result in results]
    texts, attempts = [], list[Attempt]()
    try:
        # A moment longer than the fetches have, so that those which time out can say so.
        waiting = deadline.within(reading.left() + 0.05)
        for future in fetches:
            outcome = (future.exception() or future.result()) if waiting.wait([future]) else WebError("late")
            if not isinstance(outcome, Page | WebError):
                raise outcome
            attempts += outcome.attempts
            texts.append(outcome.markdown if isinstance(outcome, Page) and outcome.ok else "")
    finally:
        stop.set()
    return texts, attempts


def _snippet(result: Result, room: int) -> tuple[str, ...]:
    text = (result.snippet or result.title)[: min(room, _SNIPPET_CHARS)]
    return (text,) if text else ()
