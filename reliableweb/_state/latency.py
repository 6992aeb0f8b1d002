"""How fast a provider answers."""

from __future__ import annotations

import math
import statistics
import time
from collections import deque

from reliableweb._core.locks import BriefLock

_SAMPLES = 31
# Old samples lapse, so that an engine which was slow once gets another chance.
SAMPLE_SECONDS = 300.0
# An open call this many times older than usual has hung, and would be counted for as long as it hangs.
_HUNG_FACTOR = 3


class Latency:
    def __init__(self) -> None:
        self._lock = BriefLock()
        self._samples: deque[tuple[float, float]] = deque(maxlen=_SAMPLES)
        self._open: list[float] = []

    def started(self) -> float:
        with self._lock:
            self._open.append(now := time.monotonic())
        return now

    def ended(self, start: float, *, counts: bool) -> None:
        with self._lock:
            self._open.remove(start)
            if counts:
                self._samples.append((start, time.monotonic() - start))

    def typical(self) -> float | None:
        """The median of recent calls. Quick ones finish first, so open calls that are already slower count too."""
        now = time.monotonic()
        with self._lock:
            recent = {start: seconds for start, seconds in self._samples if now - start < SAMPLE_SECONDS}
            open_calls = list(self._open)
        if not recent:
            return None
        usual, latest = statistics.median(recent.values()), max(recent)
        slower = [
            age
            for start in open_calls
            if usual < (age := now - start) < (math.inf if start > latest else _HUNG_FACTOR * usual)
        ]
        return statistics.median([*recent.values(), *slower])

    def longest_open(self) -> float:
        """The age of the oldest open call, or 0."""
        with self._lock:
            return time.monotonic() - self._open[0] if self._open else 0.0
