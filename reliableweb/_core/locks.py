"""A lock for the few lines that every call passes through."""

from __future__ import annotations

import threading
import time
from contextlib import suppress
from operator import attrgetter
from typing import TYPE_CHECKING

_PAUSE_SECONDS = 0.001


class BriefLock:
    """Only ever taken by a thread that is running, and never left taken by Ctrl-C or a soft time limit.

    A thread that blocks on an ordinary lock gets it first and the GIL later, and others queue up meanwhile.
    In a busy process that queue never drains, and calls stand in it for seconds past their deadlines.
    """

    def __init__(self) -> None:
        # Not to be re-entered: this kind knows its owner, so an interrupted thread can give back what it got.
        self._lock = threading.RLock()
        self.release = self._lock.release
        self._is_owned = self._lock._is_owned  # type: ignore[attr-defined]  # for `threading.Condition`

    def acquire(self, blocking: bool = True) -> bool:
        try:
            while not (is_taken := self._lock.acquire(False)) and blocking:
                time.sleep(_PAUSE_SECONDS)
            return is_taken
        except BaseException:
            with suppress(RuntimeError):
                self.release()
            raise

    def locked(self) -> bool:
        """`threading.Condition` looks this up from Python 3.14 on."""
        if is_free := not self._is_owned() and self.acquire(False):
            self.release()
        return not is_free

    __enter__ = acquire

    if TYPE_CHECKING:

        def __exit__(self, *_: object) -> None: ...

    else:
        # The lock's own, because a signal's handler can raise before the first line of a method written in Python.
        __exit__ = property(attrgetter("_lock.__exit__"))
