"""The interface of a store that several processes share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol


class Store(Protocol):
    """Text under keys, each for `ttl` seconds. Methods are called from many threads, and may raise or block."""

    def get_many(self, keys: Sequence[str]) -> list[str | None]:
        """The values in the order of the keys; None for one that is missing or has expired."""

    def set(self, key: str, value: str, ttl: float, *, evictable: bool = False) -> None:
        """Store a value. Evictable ones are cache entries: drop the oldest of them to stay bounded in size."""

    def add(self, key: str, value: str, ttl: float) -> bool:
        """Store a value only if the key is free, atomically, and say whether it was."""

    def delete(self, key: str) -> None:
        """Free a key, whether it is taken or not."""
