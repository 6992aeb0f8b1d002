"""The store over one of Django's caches."""

from __future__ import annotations

import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from django.core.cache import BaseCache, caches
from django.core.cache.backends.db import DatabaseCache
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.memcached import BaseMemcachedCache
from django.db import connections

from reliableweb._state.shared import store_key

# Backends count whole seconds, some of them early. So the true expiry is in the value, which outstays it by this.
_MARGIN_SECONDS = 5
# The few keys that workers compete for stay far longer: the database cache does not drop an entry atomically.
_CONTESTED_MARGIN_SECONDS = 86400
_MEMCACHED_MAX_CHARS = 1_000_000
# A database cache on SQLite fails a write at once while another one is under way.
_PAUSES = (0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0)


def _pack(value: str, ttl: float) -> str:
    return json.dumps([time.time() + ttl, value])


def _unpack(entry: str | None) -> str | None:
    try:
        expires, value = json.loads(entry or "")
        return value if expires > time.time() else None
    except (ValueError, TypeError):
        return None


def _timeout(ttl: float, *, evictable: bool = False) -> int:
    return math.ceil(ttl) + (_MARGIN_SECONDS if evictable else _CONTESTED_MARGIN_SECONDS)


def _insist(write: Callable[[], bool], has_lost: Callable[[], bool]) -> bool:
    """Some backends answer a fault with false, which would look like a key that stays taken for ever."""
    for pause in _PAUSES:
        if write():
            return True
        if has_lost():
            return False
        time.sleep(pause)
    raise OSError("the cache takes no writes")


def _add(cache: BaseCache, key: str, entry: str, timeout: int) -> bool:
    return _insist(lambda: cache.add(key, entry, timeout), lambda: cache.has_key(key))


def _replace(cache: BaseCache, key: str, held: str, entry: str, timeout: int) -> bool:
    def has_changed() -> bool:
        return bool(cache.get(key) != held)

    def write() -> bool:
        cache.set(key, entry, timeout)
        return has_changed()

    # Pin it and look again: the backend may have dropped it meanwhile, and let someone else add the key.
    return _insist(lambda: cache.touch(key, timeout), has_changed) and not has_changed() and _insist(write, has_changed)


def _room_in(cache: BaseCache) -> int:
    """A backend that counts keys drops any when full, also cooldowns and the project's own. An entry takes two."""
    counts_keys = isinstance(cache, DatabaseCache | FileBasedCache | LocMemCache)
    return int(vars(cache)["_max_entries"]) // 3 if counts_keys else sys.maxsize


class CacheStore:
    """What `"state": "django://alias"` stands for. It keeps at most `max_entries` searches and pages."""

    def __init__(self, alias: str = "default", max_entries: int = 256) -> None:
        self.alias, self._max_entries = alias, max_entries

    def get_many(self, keys: Sequence[str]) -> list[str | None]:
        with self._cache() as cache:
            found = cache.get_many(keys)
        return [_unpack(found.get(key)) for key in keys]

    def set(self, key: str, value: str, ttl: float, *, evictable: bool = False) -> None:
        entry = _pack(value, ttl)
        with self._cache() as cache:
            if isinstance(cache, BaseMemcachedCache) and len(entry) > _MEMCACHED_MAX_CHARS:
                return  # its refusal would count as an outage
            if evictable:
                self._make_room(cache, key, ttl)
            cache.set(key, entry, _timeout(ttl, evictable=evictable))

    def add(self, key: str, value: str, ttl: float) -> bool:
        with self._cache() as cache:
            if (held := cache.get(key)) is None:
                return _add(cache, key, _pack(value, ttl), _timeout(ttl))
            # The backend still has an entry that is over. Of those who see it, one wins the right to replace it.
            if _unpack(held) is not None or not _add(cache, store_key("heir", key, held), "1", _MARGIN_SECONDS):
                return False
            return _replace(cache, key, held, _pack(value, ttl), _timeout(ttl))

    def delete(self, key: str) -> None:
        with self._cache() as cache:
            cache.delete(key)

    def _make_room(self, cache: BaseCache, key: str, ttl: float) -> None:
        """A cache cannot list its keys, so entries take turns in a ring of slots and evict the one before them."""
        counter = store_key("writes")
        cache.add(counter, 0, None)
        slot = store_key("slot", cache.incr(counter) % max(1, min(self._max_entries, _room_in(cache))))
        if oldest := cache.get(slot):
            cache.delete(oldest)
        cache.set(slot, key, _timeout(ttl, evictable=True))

    @contextmanager
    def _cache(self) -> Iterator[BaseCache]:
        cache = caches[self.alias]
        try:
            yield cache
        finally:
            # Django tidies a thread's connections when its request ends, and the library's threads serve none.
            for connection in connections.all(initialized_only=True) if isinstance(cache, DatabaseCache) else ():
                if not connection.in_atomic_block:
                    connection.close_if_unusable_or_obsolete()
