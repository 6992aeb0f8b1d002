"""A store as the rest of the library uses it: one that never fails a call and never holds it up for long."""

from __future__ import annotations

import hashlib
import logging
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from .._locks import BriefLock
from .._net.deadline import Deadline
from .._net.pool import Pool
from .._process import loading
from .memory import MemoryStore
from .store import Store

T = TypeVar("T")
log = logging.getLogger("reliableweb")

FORMAT_VERSION = 1
PATIENCE_SECONDS = 0.75
RETRY_SECONDS = 1.0
_HUNG_PROBE_SECONDS = 10.0


def store_key(kind: str, *parts: object) -> str:
    """A versioned key. The parts, which may hold queries and API keys, appear only hashed."""
    digest = hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
    return f"reliableweb:{FORMAT_VERSION}:{kind}:{digest}"


def open_store(state: str | Store, max_entries: int) -> Store | None:
    """The store that the `state` setting names, or None for this process's memory alone. Opens nothing yet."""
    if not isinstance(state, str):
        return state
    scheme, _, place = state.partition("://")
    try:
        with loading:
            if scheme == "sqlite":
                from .sqlite import SqliteStore

                # `sqlite:///~/x`, `sqlite:///./x` and `sqlite:///C:/x` do not start at the root.
                is_rootless = place.startswith(("/~", "/./", "/../")) or place[2:3] == ":"
                return SqliteStore(place[1:] if is_rootless else place, max_entries)
            if scheme != "memory":
                from .redis import RedisStore

                return RedisStore(state, max_entries)
    except ImportError as error:
        remedy = "pip install 'reliableweb[redis]'" if scheme != "sqlite" else "this Python has no sqlite3"
        log.warning("The setting state needs the module %s: %s. State stays in memory.", error.name, remedy)
    except ValueError:
        log.warning("The setting state is no valid Redis URL. State stays in memory.")
    return None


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
            self._ask(lambda _: close(), Deadline(1.0))
        self._pool.shutdown()

    def _ask(self, operation: Callable[[Store], T], deadline: Deadline) -> T | None:
        if self._store is None or not self._is_up(self._store):
            return None
        patience = min(PATIENCE_SECONDS, deadline.left() / 4)
        answer = self._pool.submit(operation, self._store)
        if deadline.cancelled():
            return None
        if not deadline.wait([answer], patience):
            if patience > PATIENCE_SECONDS / 10:  # a caller with less time than that proves nothing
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
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else type(error).__name__


def _probe(store: Store) -> float:
    key, start = store_key("probe"), time.monotonic()
    store.set(key, "1", RETRY_SECONDS)
    store.get_many([key])
    return time.monotonic() - start
