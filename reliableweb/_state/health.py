"""What is known of each provider: whether it must rest, when it may be called, and how fast it answers."""

from __future__ import annotations

import json
import logging
import math
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._errors import Aborted
from .._models import Outcome
from .._net.deadline import Deadline
from .shared import SharedState, store_key

log = logging.getLogger("reliableweb.health")

COOLDOWN_SECONDS = {
    Outcome.RATE_LIMIT: 60.0,
    Outcome.QUOTA: 1800.0,
    Outcome.AUTH: 1800.0,
    Outcome.CHALLENGE: 1800.0,
    Outcome.TRANSIENT: 15.0,
    Outcome.EMPTY: 60.0,
}
MAX_COOLDOWN_SECONDS = 31 * 86400.0
# This many faults, or empty answers where others found results, in a row are no longer bad luck.
STRIKES = 3
_SAMPLES = 31
# Old samples lapse, so that an engine which was slow once gets another chance.
_SAMPLE_SECONDS = 300.0


@dataclass(frozen=True)
class Cooldown:
    """A soft one is our own guess, and is set aside when too few providers are ready."""

    outcome: Outcome
    detail: str
    until: float
    soft: bool

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.until - time.time())

    @property
    def reason(self) -> str:
        return f"{self.outcome} ({self.detail})" if self.detail else str(self.outcome)


class Standing(NamedTuple):
    cooldown: Cooldown | None
    is_paced: bool


def _read_cooldown(text: str | None) -> Cooldown | None:
    if not text:
        return None
    try:
        row = json.loads(text)
        cooldown = Cooldown(Outcome(row["outcome"]), str(row["detail"]), float(row["until"]), bool(row["soft"]))
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None
    return cooldown if 0 < cooldown.seconds_left <= MAX_COOLDOWN_SECONDS else None


def read_standings(state: SharedState, healths: Sequence[Health], deadline: Deadline) -> list[Standing]:
    """For several providers in one trip to the store."""
    values = state.get_many([key for health in healths for key in (health.cooldown_key, health.pace_key)], deadline)
    return [Standing(_read_cooldown(text), bool(pace)) for text, pace in zip(values[::2], values[1::2], strict=True)]


class Health:
    """Cooldowns and pacing are shared between processes; latency and streaks are each process's own."""

    def __init__(self, name: str, identity: object, state: SharedState) -> None:
        self.cooldown_key, self.pace_key = store_key("cooldown", identity), store_key("pace", identity)
        self._name, self._state = name, state
        self._lock = threading.Lock()
        self._samples: deque[tuple[float, float]] = deque(maxlen=_SAMPLES)
        self._running: list[float] = []
        self._last_success = -math.inf
        self._faults = self._empties = 0

    def cooldown(self, deadline: Deadline) -> Cooldown | None:
        return _read_cooldown(self._state.get_many([self.cooldown_key], deadline)[0])

    def take_turn(self, interval: float, deadline: Deadline, is_wanted: Callable[[], bool]) -> None:
        """Wait until no call, from any process, has begun within `interval`."""
        while not self._state.add(self.pace_key, interval, deadline):
            deadline.sleep(min(0.03, interval))
            deadline.check()
            if not is_wanted():
                raise Aborted("nobody waits for the call any more")

    def renew_turn(self, interval: float, deadline: Deadline) -> None:
        self._state.set(self.pace_key, "1", interval, deadline)

    def started(self) -> float:
        with self._lock:
            self._running.append(now := time.monotonic())
        return now

    def ended(self, start: float, *, tells_latency: bool) -> None:
        with self._lock:
            self._running.remove(start)
            if tells_latency:
                self._samples.append((start, time.monotonic() - start))

    def latency(self, guess: float | None = None) -> float | None:
        """The median of recent calls, or else `guess`. If the provider has gone silent, its open calls count too."""
        now = time.monotonic()
        with self._lock:
            recent = {start: seconds for start, seconds in self._samples if now - start < _SAMPLE_SECONDS}
            latest = max(recent, default=-math.inf)
            ages = [now - start for start in self._running if start > latest]
        if not recent:
            return guess and max([guess, *ages])
        typical = statistics.median(recent.values())
        return statistics.median([*recent.values(), *(age for age in ages if age > typical)])

    def is_on_trial(self) -> bool:
        """Whether calls are out and none has been timed of late."""
        with self._lock:
            return bool(self._running) and not (
                self._samples and time.monotonic() - self._samples[-1][0] < _SAMPLE_SECONDS
            )

    def succeeded(self, was_cooling: Cooldown | None, deadline: Deadline) -> None:
        with self._lock:
            had_faults, self._faults, self._last_success = self._faults, 0, time.monotonic()
        current = self.cooldown(deadline) if had_faults or was_cooling else None
        if current and current.soft and current.outcome is Outcome.TRANSIENT:
            self._state.delete(self.cooldown_key, deadline)

    def failed(self, outcome: Outcome, detail: str, stated_wait: float | None, deadline: Deadline) -> None:
        if outcome not in COOLDOWN_SECONDS:
            return
        is_guess = outcome in (Outcome.TRANSIENT, Outcome.EMPTY) and stated_wait is None
        if is_guess and outcome is Outcome.TRANSIENT:
            with self._lock:
                self._faults += 1
                is_working = time.monotonic() - self._last_success < COOLDOWN_SECONDS[outcome]
                if is_working and self._faults < STRIKES:
                    return
        seconds = min(COOLDOWN_SECONDS[outcome] if stated_wait is None else stated_wait, MAX_COOLDOWN_SECONDS - 1)
        current = self.cooldown(deadline)
        if seconds <= 0 or (current and not current.soft and (is_guess or current.seconds_left > seconds)):
            return
        cooldown = Cooldown(outcome, detail, time.time() + seconds, is_guess)
        self._state.set(self.cooldown_key, json.dumps(vars(cooldown)), seconds, deadline)
        if not current:
            level = logging.WARNING if outcome in (Outcome.AUTH, Outcome.QUOTA) else logging.INFO
            log.log(level, "%s rests for %.0f s: %s.", self._name, seconds, outcome)

    def compared(self, *, was_empty: bool, deadline: Deadline) -> None:
        """Note how the provider did on a query for which there were results."""
        with self._lock:
            self._empties = self._empties + 1 if was_empty else 0
            if self._empties < STRIKES:
                return
            self._empties = 0
        self.failed(Outcome.EMPTY, "it keeps finding nothing where others do", None, deadline)
