"""Many calls side by side, in bounded memory and politely to each host."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from typing import TypeVar

from reliableweb._core.deadline import Deadline
from reliableweb._core.pool import Pool
from reliableweb._core.process import is_interrupt
from reliableweb._errors import Aborted, WebError
from reliableweb._settings.arguments import check_count, wrong

Item = TypeVar("Item")
Value = TypeVar("Value")

PER_HOST = 6
MAX_CONCURRENCY = 256
# Items of a busy host are held back while others pass, but only this many.
MAX_HELD = 256


def _until_it_breaks(items: Iterator[Item], broke: list[Exception]) -> Iterator[Item]:
    """The source's error is put off, so that the items which it has given are not lost."""
    try:
        for item in items:  # noqa: UP028 (`yield from` would close the caller's generator)
            yield item
    except Exception as error:
        if is_interrupt(error):
            raise
        broke.append(error)


def start_batch(
    pool: Pool,
    name: str,
    items: Iterable[str],
    work: Callable[[str, Deadline], Value],
    host_of: Callable[[str], str],
    concurrency: int,
    seconds: float,
    cancel: threading.Event | None,
) -> Iterator[tuple[str, Value | WebError]]:
    """Check the arguments now, and run the batch as it is iterated. `name` is the caller's word for the items."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise wrong(name, "a list or another iterable of text", items)
    check_count("concurrency", concurrency, MAX_CONCURRENCY)
    return run_batch(pool, items, lambda item, stop: work(item, Deadline(seconds, stop)), host_of, concurrency, cancel)


def run_batch(
    pool: Pool,
    items: Iterable[Item],
    work: Callable[[Item, threading.Event], Value],
    host_of: Callable[[Item], str],
    concurrency: int,
    cancel: threading.Event | None,
) -> Iterator[tuple[Item, Value | WebError]]:
    """Yield each item with its result or error as it finishes. Leaving the loop early stops the rest."""
    broke: list[Exception] = []
    source, stop = _until_it_breaks(iter(items), broke), threading.Event()
    running: dict[futures.Future[Value], tuple[Item, str]] = {}
    held: list[tuple[Item, str]] = []
    busy: Counter[str] = Counter()

    def next_startable() -> tuple[Item, str] | None:
        for index, (_, host) in enumerate(held):
            if busy[host] < PER_HOST:
                return held.pop(index)
        for item in source if len(held) < MAX_HELD else ():
            if busy[host := host_of(item)] < PER_HOST:
                return item, host
            held.append((item, host))
            if len(held) == MAX_HELD:
                break
        return None

    try:
        while True:
            if cancel is not None and cancel.is_set():
                raise Aborted("the batch was cancelled")
            while len(running) < concurrency and (entry := next_startable()):
                busy[entry[1]] += 1
                running[pool.submit(work, entry[0], stop)] = entry
            if not running:
                if broke:
                    raise broke[0]
                return
            for future in futures.wait(running, None if cancel is None else 0.05, futures.FIRST_COMPLETED).done:
                item, host = running.pop(future)
                busy -= Counter([host])  # which also forgets a host that is no longer busy
                error = future.exception()
                yield item, error if isinstance(error, WebError) else future.result()
    finally:
        stop.set()
