"""Identical searches that overlap share one fan-out: within a process, and as far as possible across them."""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field

from reliableweb._core.deadline import Deadline
from reliableweb._core.locks import BriefLock
from reliableweb._errors import ProviderError
from reliableweb._models import SearchResults
from reliableweb._state.shared import SharedState

from .fanout import FanOut

# A leader renews its lease while it works, so one that is killed holds the others up for no longer than this.
LEASE_SECONDS = 1.5
_POLL_SECONDS = 0.03


@dataclass
class _Flight:
    fan: FanOut
    deadline: Deadline
    landed: Future[SearchResults | ProviderError | None] = field(default_factory=Future)


class Flights:
    def __init__(self) -> None:
        self._open: dict[Hashable, _Flight] = {}
        self._lock = BriefLock()

    def share(
        self,
        key: Hashable,
        fan: FanOut,
        deadline: Deadline,
        lead: Callable[[], SearchResults],
        salvage: Callable[[FanOut], SearchResults],
    ) -> SearchResults:
        """Lead with `fan`, or follow the thread that leads. A follower whose budget ends salvages what has come."""
        while True:
            own = _Flight(fan, deadline)
            outcome: SearchResults | ProviderError | None = None
            try:  # from before the flight opens: a signal can come at any moment, and must not leave it open
                with self._lock:
                    flight = self._open.get(key)
                    if flight is None or not flight.deadline.left():  # an overdue one may never land
                        flight = self._open[key] = own
                if flight is own:
                    outcome = results = lead()
                    return results
            except ProviderError as error:
                outcome = copy.copy(error)
                raise
            finally:
                self._land(key, own, outcome)
            if not deadline.wait([flight.landed]):
                return salvage(flight.fan)
            if isinstance(outcome := flight.landed.result(), ProviderError):
                raise copy.copy(outcome)
            if outcome is not None:
                return outcome

    def _land(self, key: Hashable, flight: _Flight, outcome: SearchResults | ProviderError | None) -> None:
        with self._lock:
            if self._open.get(key) is flight:
                del self._open[key]
        # What the leader's own budget or cancel cut short is not for others: one of them leads anew.
        flight.landed.set_result(None if flight.fan.cut_short else outcome)


class Lease:
    """The right to run one search, among the processes that share a store."""

    def __init__(self, state: SharedState, key: str, deadline: Deadline) -> None:
        self._state, self._key, self._deadline = state, key, deadline
        self._renewed: float | None = None

    def take_or_wait(self, finished: Callable[[], SearchResults | None]) -> SearchResults | None:
        """Another process's results, or None to run the search: with the lease, or after half the budget without."""
        patience = self._deadline.within(self._deadline.left() / 2)
        while (results := finished()) is None and self._renewed is None and patience.left():
            if self._state.add(self._key, LEASE_SECONDS, self._deadline):
                self._renewed = time.monotonic()  # and look once more: its last holder may just have finished
            else:
                patience.sleep(_POLL_SECONDS)
        return results

    def renew(self) -> None:
        if self._renewed is not None and time.monotonic() - self._renewed > LEASE_SECONDS / 5:
            self._renewed = time.monotonic()
            self._state.set(self._key, "1", LEASE_SECONDS, self._deadline)

    def release(self) -> None:
        if self._renewed is not None:
            self._state.delete(self._key, self._deadline)
