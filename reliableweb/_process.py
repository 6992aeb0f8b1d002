"""What a fork or a task queue's signal can do to a call in progress."""

from __future__ import annotations

import os
import threading
from typing import Any
from weakref import WeakSet


class ForkBarrier:
    """A lock that `os.fork` waits for, so that no child inherits what it guards half done."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        with _registry_lock:
            _barriers.add(self)

    def __enter__(self) -> None:
        self.lock.acquire()

    def __exit__(self, *_: Any) -> None:
        self.lock.release()

    def before_fork(self) -> None:
        """Runs with the lock held."""


def _hold_all() -> None:
    # `loading` comes first because its holder may be about to register a barrier.
    loading.lock.acquire()
    _registry_lock.acquire()
    _held.extend(_barriers)
    for barrier in _held:
        barrier.lock.acquire()
        barrier.before_fork()


def _release_all() -> None:
    while _held:
        _held.pop().lock.release()
    _registry_lock.release()
    loading.lock.release()


_registry_lock = threading.RLock()
_barriers: WeakSet[ForkBarrier] = WeakSet()
_held: list[ForkBarrier] = []

# Held around late imports and one-time set-up: a child would wait for ever on another thread's import lock.
loading = ForkBarrier()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)


def is_interrupt(error: BaseException) -> bool:
    """Whether an exception tells the caller's task to stop. Celery's soft time limit is a plain Exception."""
    return not isinstance(error, Exception) or type(error).__name__ == "SoftTimeLimitExceeded"
