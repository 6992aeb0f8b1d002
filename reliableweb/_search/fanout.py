"""One search's calls: start enough, replace those that fail or lag, and know when to stop."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from reliableweb._core.deadline import Deadline
from reliableweb._models import Attempt, Outcome
from reliableweb._providers.base import Query, Send
from reliableweb._providers.calls import Call, cooling_attempt

from .engine_order import FAST_SECONDS, HOPELESS_SECONDS, Candidate
from .fusion import Ranking, screen
from .options import SearchOptions

# An engine is late at this multiple of its usual time, but never sooner than the floor.
LATE_FACTOR = 1.4
MIN_LATE_SECONDS = 0.5
# One answer short, a search settles at this multiple of the time in which it expected them all.
PATIENCE_FACTOR = 1.8
MIN_PATIENCE_SECONDS = FAST_SECONDS
# But an engine known to be slow is not waited for past this, or past twice the time that the others took.
STRAGGLER_SECONDS = 2.5
# Each further missing answer is worth this share of that patience again.
PATIENCE_PER_MISSING = 0.5
# When everything is slow, answers come close together: after one, wait this share longer for the next.
GRACE_SHARE = 0.05
_HEARTBEAT_SECONDS = 0.4


class FanOut:
    """Other threads may read `rankings` and `attempts` while it runs."""

    def __init__(self, options: SearchOptions, query: Query, fanout: int, timeout: float) -> None:
        self.rankings: list[Ranking] = []
        self.attempts: list[Attempt] = []
        self.found_nothing: list[Candidate] = []
        self.found_something: list[Candidate] = []
        self.cut_short = False
        self._options, self._query, self._fanout, self._timeout = options, query, fanout, timeout
        self._running: dict[Call[tuple[Ranking, int]], Candidate] = {}

    @property
    def answers(self) -> int:
        return sum(bool(ranking.entries) for ranking in self.rankings)

    def attempts_so_far(self) -> list[Attempt]:
        return [*self.attempts, *(call.unanswered() for call in list(self._running))]

    def run(self, seats: Sequence[Candidate], deadline: Deadline, heartbeat: Callable[[], None]) -> None:
        """Ask some of the seats. May be run again with others; the answers add up."""
        if not seats:
            return
        self._waiting, self._deadline = list(seats), deadline
        self._wanted = min(self._fanout, len(seats))
        self._began, self._last_answer = time.monotonic(), 0.0
        times = sorted(seat.expected_seconds for seat in seats[: self._wanted + 1])[: self._wanted]
        expected = max((seconds for seconds in times if seconds < HOPELESS_SECONDS), default=FAST_SECONDS)
        self._patience = max(MIN_PATIENCE_SECONDS, PATIENCE_FACTOR * expected)
        self.cut_short = False
        try:
            while self._step():
                heartbeat()
        finally:
            self.attempts += [call.abandon() for call in self._running]
            self._running = {}
        for seat in self._waiting:
            if seat.standing.cooldown:
                self.attempts.append(cooling_attempt(seat.service.name, seat.standing.cooldown))

    def _step(self) -> bool:
        """Take what has come, start what is needed, and wait for the next event. False when the search is over."""
        self._deadline.check_cancel()
        self._collect()
        if self.answers >= self._wanted or self._elapsed() >= self._settles_at():
            return False
        if not self._deadline.left():
            self.cut_short = True
            return False
        while self._waiting and self._needs(self._waiting[0]):
            self._start(self._waiting.pop(0))
        if not self._running:
            return False
        moments = [self._late_after(seat) - call.seconds for call, seat in self._running.items()]
        moments += [self._reserves_at() - self._elapsed(), _HEARTBEAT_SECONDS]
        pause = min(self._settles_at() - self._elapsed(), *(moment for moment in moments if moment > 0))
        self._deadline.wait([call.future for call in self._running], pause)
        return True

    def _needs(self, seat: Candidate) -> bool:
        possible = self.answers + len(self._running)
        likely = self.answers + sum(call.seconds < self._late_after(asked) for call, asked in self._running.items())
        if seat.is_reserve:
            return possible < self._wanted or (likely < self._wanted and self._elapsed() >= self._reserves_at())
        return possible <= self._wanted or likely < self._wanted  # the first keeps one spare

    def _late_after(self, seat: Candidate) -> float:
        usual = max(MIN_LATE_SECONDS, LATE_FACTOR * seat.expected_seconds)
        return min(usual, self._patience, 0.4 * self._deadline.seconds)

    def _reserves_at(self) -> float:
        return min((1 + PATIENCE_PER_MISSING) * self._patience, 0.6 * self._deadline.seconds)

    def _settles_at(self) -> float:
        if self.answers:
            patience = min(self._patience, max(STRAGGLER_SECONDS, 2 * self._last_answer))
            patience *= 1 + PATIENCE_PER_MISSING * (self._wanted - self.answers - 1)
            return max(patience, self._last_answer * (1 + GRACE_SHARE))
        is_surely_empty = len(self.rankings) >= self._wanted and not self._waiting
        return 3 * self._patience if is_surely_empty else math.inf

    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _start(self, seat: Candidate) -> None:
        engine = seat.service.provider

        def job(send: Send) -> tuple[Ranking, int]:
            hits = list(engine.search(self._query, send))
            kept = screen(hits, self._options, self._query.since, filtered_by_time=engine.filters_time)
            return Ranking(engine.name, seat.authority, *kept), len(hits)

        self._running[Call(seat.service, job, self._deadline, self._timeout)] = seat

    def _collect(self) -> None:
        for call in [call for call in self._running if call.future.done()]:
            seat, answer = self._running.pop(call), call.future.result()
            attempt = answer.attempt
            if answer.value:
                ranking, offered = answer.value
                self.rankings.append(ranking)
                (self.found_something if offered else self.found_nothing).append(seat)
                if ranking.entries:
                    self._last_answer = self._elapsed()
                else:
                    detail = f"none of its {offered} results passed the filters" if offered else ""
                    attempt = replace(attempt, outcome=Outcome.EMPTY, detail=detail)
            self.attempts.append(attempt)
