"""A store as the rest of the library uses it: one that never fails a call and never holds it up for long."""

from __future__ import annotations

import hashlib
import logging
import os
import socket
import ssl
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from reliableweb._core.deadline import Deadline
from reliableweb._core.locks import BriefLock
from reliableweb._core.pool import Pool
from reliableweb._errors import ProviderError

from .stores.memory import MemoryStore
from .stores.protocol import Store

T = TypeVar("T")
log = logging.getLogger("reliableweb")

FORMAT_VERSION = 1
PATIENCE_SECONDS = 0.75
RETRY_SECONDS = 1.0
# A caller near its deadline gives up sooner than this, which proves nothing about the store.
_SLOW_SECONDS = 0.25
_HUNG_PROBE_SECONDS = 10.0


def store_key(kind: str, *parts: object) -> str:
    """A versioned key. The parts, which may hold queries and API keys, appear only hashed."""
    digest = hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
    return f"reliableweb:{FORMAT_VERSION}:{kind}:{digest}"


class SharedState:
    """Keeps what it is told in memory, and in the shared store as long as that answers.

    The store is called on other threads, because a caller's deadline cannot interrupt its driver.
    """

    def __init__(self, store: Store | None) -> None:
        self._memory = MemoryStore()
        self._store = store
        self._pool = Pool("store", 16)
        self._lock = BriefLock()
        self._probe_at: float | None = None  # set while the store is down
        self._unanswered: tuple[Future[Any], float] | None = None  # a call that was given up, and when it began
        self._warned = False

    @property
    def is_shared(self) -> bool:
        return self._store is not None

    def get_many(self, keys: Sequence[str], deadline: Deadline) -> list[str | None]:
        own = self._memory.get_many(keys)
        shared = self._ask(lambda store: dict(zip(keys, store.get_many(keys), strict=True)), deadline) or {}
        return [
            value if isinstance(value := shared.get(key), str) else mine for key, mine in zip(keys, own, strict=True)
        ]

    def set(self, key: str, value: str, ttl: float, deadline: Deadline) -> None:
        self._memory.set(key, value, ttl)
        self._ask(lambda store: store.set(key, value, ttl), deadline)

    def publish(self, key: str, value: str, ttl: float, deadline: Deadline) -> None:
        """Offer a cache entry to other processes. This one keeps the value itself, not its text."""
        self._ask(lambda store: store.set(key, value, ttl, evictable=True), deadline)

    def add(self, key: str, ttl: float, deadline: Deadline) -> bool:
        """Take a key for a while, if nobody holds it."""
        if not self._memory.add(key, "1", ttl):
            return False
        if self._ask(lambda store: bool(store.add(key, "1", ttl)), deadline) is False:
            self._memory.delete(key)
            return False
        return True

    def delete(self, key: str, deadline: Deadline) -> None:
        self._memory.delete(key)
        self._ask(lambda store: store.delete(key), deadline)

    def close(self, *, also_store: bool) -> None:
        if also_store and (close := getattr(self._store, "close", None)):
            with suppress(ProviderError):  # no thread can be started in an `atexit` function
                Deadline(_SLOW_SECONDS).wait([self._pool.submit(close)])
        self._pool.shutdown()

    def _ask(self, operation: Callable[[Store], T], deadline: Deadline) -> T | None:
        if self._store is None or not self._is_up(self._store):
            return None
        answer = self._pool.submit(operation, self._store)
        if deadline.cancelled():
            return None
        # Patience counts from the start of a stall, so that one search does not pay for it at each step.
        earlier = self._unanswered
        oldest = earlier if earlier and not earlier[0].done() else (answer, time.monotonic())
        patience = min(PATIENCE_SECONDS, deadline.left() / 4)
        if not deadline.wait([answer], oldest[1] + patience - time.monotonic()):
            self._unanswered = oldest
            if time.monotonic() - oldest[1] >= _SLOW_SECONDS:
                answer.cancel()
                self._mark_down("it is slow")
        elif error := answer.exception():
            self._mark_down(_reason(error))
        else:
            return answer.result()
        return None

    def _is_up(self, store: Store) -> bool:
        if (probe_at := self._probe_at) is None or time.monotonic() < probe_at:
            return probe_at is None
        with self._lock:
            if self._probe_at != probe_at:
                return False  # another thread is probing
            self._probe_at = time.monotonic() + _HUNG_PROBE_SECONDS
        self._pool.submit(_probe, store).add_done_callback(self._after_probe)
        return False

    def _after_probe(self, probe: Future[Any]) -> None:
        is_back = probe.exception() is None and probe.result() < PATIENCE_SECONDS / 4
        with self._lock:
            self._unanswered = None  # it may hang for good on a dead connection
            self._probe_at = None if is_back else time.monotonic() + RETRY_SECONDS
        if is_back:
            log.info("The shared store answers again.")

    def _mark_down(self, reason: str) -> None:
        with self._lock:
            self._probe_at = self._probe_at or time.monotonic() + RETRY_SECONDS
            level, self._warned = logging.INFO if self._warned else logging.WARNING, True
        log.log(level, "The shared store (setting state) cannot be used: %s. Going on in memory for now.", reason)


def _reason(error: BaseException) -> str:
    """Only SQLite's and the system's own words: another driver's can hold its URL, with the password."""
    if type(error).__module__ == "sqlite3":
        return str(error)
    for cause in (error, error.__cause__ or error.__context__):
        if isinstance(cause, ssl.SSLError | socket.gaierror) and cause.strerror:  # their numbers are not the system's
            return cause.strerror
        if isinstance(cause, OSError) and cause.errno:
            return os.strerror(cause.errno)
    return type(error).__name__


def _probe(store: Store) -> float:
    key, start = store_key("probe"), time.monotonic()
    store.set(key, "1", RETRY_SECONDS)
    store.get_many([key])
    return time.monotonic() - start
