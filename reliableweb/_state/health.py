"""What is known of each provider: whether it must rest, when it may be called, and how fast it answers."""

from __future__ import annotations

import json
import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reliableweb._core.deadline import Deadline
from reliableweb._core.locks import BriefLock
from reliableweb._errors import Aborted
from reliableweb._models import Outcome, ProviderStatus

from .latency import SAMPLE_SECONDS, Latency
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
_TELL_LATENCY_SECONDS = 30.0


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


class ProviderHealth(NamedTuple):
    cooldown: Cooldown | None
    is_paced: bool
    latency: float | None

    def to_status(self) -> ProviderStatus:
        if self.cooldown:
            return ProviderStatus("cooling", self.cooldown.reason, self.cooldown.seconds_left, self.latency)
        return ProviderStatus("ready", latency=self.latency)


def _read_cooldown(text: str | None) -> Cooldown | None:
    if not text:
        return None
    try:
        row = json.loads(text)
        cooldown = Cooldown(Outcome(row["outcome"]), str(row["detail"]), float(row["until"]), bool(row["soft"]))
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None
    return cooldown if 0 < cooldown.seconds_left <= MAX_COOLDOWN_SECONDS else None


def read_health(state: SharedState, healths: Sequence[Health], deadline: Deadline) -> list[ProviderHealth]:
    """For several providers in one trip to the store."""
    values = iter(state.get_many([key for health in healths for key in health.keys], deadline))
    return [
        ProviderHealth(_read_cooldown(cooldown), bool(pace), health.latency.typical() or _read_seconds(latency))
        for health, cooldown, pace, latency in zip(healths, values, values, values, strict=True)
    ]


def _read_seconds(text: str | None) -> float | None:
    try:
        return seconds if text and 0 < (seconds := float(text)) < math.inf else None
    except ValueError:
        return None


class Health:
    """Cooldowns and pacing are shared between processes. So is latency, for a process that has timed nothing yet."""

    def __init__(self, name: str, identity: object, state: SharedState) -> None:
        self.keys = [store_key(kind, identity) for kind in ("cooldown", "pace", "latency")]
        self._cooldown_key, self._pace_key, self._latency_key = self.keys
        self.latency = Latency()
        self._name, self._state = name, state
        self._lock = BriefLock()
        self._last_success = self._told_latency = -math.inf
        self._faults = self._empties = 0

    def cooldown(self, deadline: Deadline) -> Cooldown | None:
        return _read_cooldown(self._state.get_many([self._cooldown_key], deadline)[0])

    def take_turn(self, interval: float, deadline: Deadline, is_wanted: Callable[[], bool]) -> None:
        """Wait until no call, from any process, has begun within `interval`."""
        while not self._state.add(self._pace_key, interval, deadline):
            deadline.sleep(min(0.03, interval))
            deadline.check()
            if not is_wanted():
                raise Aborted("nobody waits for the call any more")

    def renew_turn(self, interval: float, deadline: Deadline) -> None:
        self._state.set(self._pace_key, "1", interval, deadline)

    def succeeded(self, was_cooling: Cooldown | None, deadline: Deadline) -> None:
        with self._lock:
            had_faults, self._faults, self._last_success = self._faults, 0, time.monotonic()
        if self._state.is_shared and self._last_success - self._told_latency > _TELL_LATENCY_SECONDS:
            self._told_latency = self._last_success
            self._state.set(self._latency_key, json.dumps(self.latency.typical()), SAMPLE_SECONDS, deadline)
        current = self.cooldown(deadline) if had_faults or was_cooling else None
        if current and current.soft and current.outcome is Outcome.TRANSIENT:
            self._state.delete(self._cooldown_key, deadline)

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
        self._state.set(self._cooldown_key, json.dumps(vars(cooldown)), seconds, deadline)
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
