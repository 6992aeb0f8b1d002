"""The store for the processes of many hosts."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from .memory import MAX_CACHE_BYTES

_TIMEOUT_SECONDS = 1.0
# Redis may hold other people's data, so its own eviction cannot be counted on. The index scores each evictable key
# by the bytes written before it, which gives both its age and the size of all newer ones. Its top member is the total.
_INDEX, _WRITTEN = "reliableweb:1:written", "total"
_INDEX_SECONDS = 31 * 86400
# How Celery's manual spells the option, in a URL that is often the same.
_CELERY_SPELLING = re.compile(r"(?<=[?&]ssl_cert_reqs=)CERT_(\w+)")


def _milliseconds(ttl: float) -> int:
    return max(1, math.ceil(ttl * 1000))


class RedisStore:
    def __init__(self, url: str, max_entries: int = 256) -> None:
        parts = urlsplit(url)
        if parts.scheme != "unix" and "@" not in parts.netloc and "@" in url.partition("password=")[0]:
            raise ValueError("a part of the login would be taken for the host")
        self._max_entries = max_entries
        self._redis: Any = redis.Redis.from_url(
            _CELERY_SPELLING.sub(lambda found: found[1].lower(), url),
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
            decode_responses=True,
            encoding_errors="replace",
        )
        pool = self._redis.connection_pool
        pool.connection_class(**pool.connection_kwargs)  # connects to nothing, but refuses an unknown option

    def get_many(self, keys: Sequence[str]) -> list[str | None]:
        return list(self._redis.mget(keys))

    def set(self, key: str, value: str, ttl: float, *, evictable: bool = False) -> None:
        if not evictable:
            self._redis.set(key, value, px=_milliseconds(ttl))
            return
        steps = self._redis.pipeline().zincrby(_INDEX, len(value), _WRITTEN).expire(_INDEX, _INDEX_SECONDS)
        written = steps.execute()[0]
        too_many, too_far = (_INDEX, 0, -self._max_entries - 2), (_INDEX, "-inf", f"({written - MAX_CACHE_BYTES}")
        steps.set(key, value, px=_milliseconds(ttl)).zadd(_INDEX, {key: written - len(value)})
        steps.zrange(*too_many).zremrangebyrank(*too_many).zrangebyscore(*too_far).zremrangebyscore(*too_far)
        *_, surplus, _, overflow, _ = steps.execute()
        if surplus or overflow:
            self._redis.delete(*surplus, *overflow)

    def add(self, key: str, value: str, ttl: float) -> bool:
        return bool(self._redis.set(key, value, px=_milliseconds(ttl), nx=True))

    def delete(self, key: str) -> None:
        self._redis.delete(key)

    def close(self) -> None:
        self._redis.close()
