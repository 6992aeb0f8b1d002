"""One wall-clock limit, which also carries cancellation, from a verb down to the socket."""

from __future__ import annotations

import threading
import time
from collections.abc import Collection
from concurrent import futures
from typing import Any

from reliableweb._errors import Aborted, FetchTimeout

# A thread cannot block on a socket and an event at once, so a wait that can be cancelled is cut into slices.
POLL_SECONDS = 0.05


class Deadline:
    __slots__ = ("_cancels", "_end", "seconds")

    def __init__(self, seconds: float, *cancels: threading.Event | None) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds
        self._cancels = [event for event in cancels if event is not None]

    def within(self, seconds: float, cancel: threading.Event | None = None) -> Deadline:
        """A deadline that ends after `seconds` or with this one, and that `cancel` aborts as well."""
        inner = Deadline(seconds, *self._cancels, cancel)
        if inner._end > self._end:
            inner.seconds, inner._end = self.seconds, self._end
        return inner

    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def cancelled(self) -> bool:
        return any(event.is_set() for event in self._cancels)

    def check_cancel(self) -> None:
        if self._cancels and self.cancelled():
            raise Aborted("the call was cancelled")

    def check(self) -> None:
        # Extraction asks at each element of a large page.
        if self._cancels or time.monotonic() >= self._end:
            self.next_wait()

    def next_wait(self) -> float:
        """How long a blocking call may take before it must ask again. Raises once there is no such time."""
        self.check_cancel()
        left = self._end - time.monotonic()
        if left <= 0:
            raise self.overdue()
        return min(left, POLL_SECONDS) if self._cancels else left

    def overdue(self) -> FetchTimeout:
        return FetchTimeout(f"timed out after {self.seconds:.3g} s")

    def sleep(self, seconds: float) -> None:
        """Sleep, but not past the end."""
        self.wait((), seconds)

    def wait(self, pending: Collection[futures.Future[Any]], seconds: float = float("inf")) -> bool:
        """Wait for the first of some futures; false if `seconds` or this deadline ended first."""
        end = min(self._end, time.monotonic() + seconds)
        while True:
            self.check_cancel()
            left = max(0.0, end - time.monotonic())
            step = min(left, POLL_SECONDS) if self._cancels else left
            if not pending:
                time.sleep(step)
            elif futures.wait(pending, step, futures.FIRST_COMPLETED).done:
                return True
            if step == left:
                return False
