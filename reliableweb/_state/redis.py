"""The store for the processes of many hosts."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

_TIMEOUT_SECONDS = 1.0
# Lists the evictable keys by age. Redis may hold other people's data, so its own eviction cannot be counted on.
_INDEX = "reliableweb:1:index"
_INDEX_SECONDS = 31 * 86400


def _milliseconds(ttl: float) -> int:
    return max(1, math.ceil(ttl * 1000))


class RedisStore:
    def __init__(self, url: str, max_entries: int = 256) -> None:
        self._max_entries = max_entries
        self._redis: Any = redis.Redis.from_url(
            url,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
            decode_responses=True,
            encoding_errors="replace",
        )

    def get_many(self, keys: Sequence[str]) -> list[str | None]:
        return list(self._redis.mget(keys))

    def set(self, key: str, value: str, ttl: float, *, evictable: bool = False) -> None:
        if not evictable:
            self._redis.set(key, value, px=_milliseconds(ttl))
            return
        surplus = (_INDEX, 0, -self._max_entries - 1)
        steps = self._redis.pipeline().set(key, value, px=_milliseconds(ttl)).zadd(_INDEX, {key: time.time()})
        *_, oldest, _ = steps.expire(_INDEX, _INDEX_SECONDS).zrange(*surplus).zremrangebyrank(*surplus).execute()
        if oldest:
            self._redis.delete(*oldest)

    def add(self, key: str, value: str, ttl: float) -> bool:
        return bool(self._redis.set(key, value, px=_milliseconds(ttl), nx=True))

    def delete(self, key: str) -> None:
        self._redis.delete(key)

    def close(self) -> None:
        self._redis.close()
