"""A lock for the few lines that every call passes through."""

from __future__ import annotations

import threading
import time

_PAUSE_SECONDS = 0.001


class BriefLock:
    """Only ever taken by a thread that is running.

    A thread that blocks on an ordinary lock gets it first and the GIL later, and others queue up meanwhile.
    In a busy process that queue never drains, and calls stand in it for seconds past their deadlines.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def acquire(self, blocking: bool = True) -> bool:
        while not (is_taken := self._lock.acquire(False)) and blocking:
            time.sleep(_PAUSE_SECONDS)
        return is_taken

    def release(self, *_: object) -> None:
        self._lock.release()

    def locked(self) -> bool:
        return self._lock.locked()

    __enter__, __exit__ = acquire, release
