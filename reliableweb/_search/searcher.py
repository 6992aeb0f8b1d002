"""A search from cache to result."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from reliableweb._core.deadline import Deadline
from reliableweb._errors import Aborted, ProviderError
from reliableweb._models import Attempt, Outcome, SearchResults
from reliableweb._providers.base import Engine, Query
from reliableweb._providers.calls import Service, explain
from reliableweb._settings.settings import Settings
from reliableweb._state.cache import Cache
from reliableweb._state.health import Cooldown, read_health
from reliableweb._state.shared import SharedState

from .engine_order import Candidate, line_up
from .fanout import FanOut
from .fusion import Ranking, fuse
from .options import SearchOptions
from .single_flight import Flights, Lease

# The share of its budget that a batch search gives to the main engines, waiting included.
_BATCH_SHARE = 0.75


class Searcher:
    def __init__(
        self,
        settings: Settings,
        engines: Sequence[Service[Engine]],
        state: SharedState,
        cache: Cache[SearchResults],
        report: Callable[[Sequence[Attempt]], None],
    ) -> None:
        self._settings, self._engines, self._state, self._cache, self._report = settings, engines, state, cache, report
        self._flights = Flights()

    def search(self, options: SearchOptions, deadline: Deadline, *, in_batch: bool = False) -> SearchResults:
        if (results := self._cache.recall(options)) is not None:
            return results
        query = options.to_query()
        fan = FanOut(options, query, self._settings.search_fanout, self._settings.search_timeout)
        return self._flights.share(
            (options, in_batch),
            fan,
            deadline,
            lambda: self._lead(options, query, fan, deadline, in_batch),
            lambda leader: self._conclude(options, query, leader, deadline),
        )

    def _lead(
        self, options: SearchOptions, query: Query, fan: FanOut, deadline: Deadline, in_batch: bool
    ) -> SearchResults:
        lease = Lease(self._state, self._cache.key_in_store("lease", options), deadline)
        try:
            results = self._cache.recall(options)  # the last leader may have finished since we looked
            if results is None and self._cache.is_shared:
                results = lease.take_or_wait(lambda: self._cache.load(options, deadline))
            if results is not None:
                return results
            (self._ask_patiently if in_batch else self._ask)(query, fan, deadline, lease.renew)
            self._compare(query, fan, deadline)
            results = self._conclude(options, query, fan, deadline)
            is_certain = len(results) > 0 or all(attempt.outcome is Outcome.EMPTY for attempt in fan.attempts)
            if is_certain and not fan.cut_short:
                self._cache.save(options, results, deadline)
            return results
        except Aborted as error:
            error.attempts = tuple(fan.attempts)
            raise
        finally:
            lease.release()
            self._report(fan.attempts)

    def _line_up(self, query: Query, deadline: Deadline) -> tuple[list[Candidate], list[Attempt]]:
        standings = read_health(self._state, [service.health for service in self._engines], deadline)
        return line_up(self._engines, standings, query)

    def _ask(self, query: Query, fan: FanOut, deadline: Deadline, heartbeat: Callable[[], None]) -> None:
        seats, resting = self._line_up(query, deadline)
        try:
            fan.run(seats, deadline, heartbeat)
        finally:
            fan.attempts += resting

    def _ask_patiently(self, query: Query, fan: FanOut, deadline: Deadline, heartbeat: Callable[[], None]) -> None:
        """Wait out the main engines' short cooldowns: a batch would soon be blocked by the last resorts."""
        main = [service for service in self._engines if not service.provider.last_resort]
        seats, resting = self._line_up(query, deadline)
        last_resorts = [seat for seat in seats if seat.service not in main]
        patience = deadline.within(deadline.left() * _BATCH_SHARE) if last_resorts else deadline
        fan.run([seat for seat in seats if seat.service in main], patience, heartbeat)
        while not fan.rankings:
            waits = {service: rest.seconds_left for service, rest in self._cooldowns(main, query, deadline) if rest}
            if not waits or min(waits.values()) >= patience.left():
                break
            patience.sleep(min(waits.values()) + 0.01)
            seats, resting = self._line_up(query, deadline)
            fan.run([seat for seat in seats if seat.service in waits and not seat.is_reserve], patience, heartbeat)
        if not fan.answers:
            fan.run(last_resorts, deadline, heartbeat)
        asked = {attempt.provider for attempt in fan.attempts}
        fan.attempts += [attempt for attempt in resting if attempt.provider not in asked]

    def _cooldowns(
        self, services: Sequence[Service[Engine]], query: Query, deadline: Deadline
    ) -> list[tuple[Service[Engine], Cooldown | None]]:
        able = [service for service in services if service.provider.can_serve(query)]
        standings = read_health(self._state, [service.health for service in able], deadline)
        return [(service, standing.cooldown) for service, standing in zip(able, standings, strict=True)]

    def _compare(self, query: Query, fan: FanOut, deadline: Deadline) -> None:
        # Engines differ too much in how they filter for an empty answer to a filtered query to count.
        if fan.answers and not (query.time_range or query.include_domains):
            for seat in (*fan.found_something, *fan.found_nothing):
                seat.service.health.compared(was_empty=seat in fan.found_nothing, deadline=deadline)

    def _is_outage(self, rankings: Sequence[Ranking]) -> bool:
        """That Wikipedia has nothing says nothing of what the failed engines would have found on the whole web."""
        engines = [service.provider for service in self._engines]
        blind = {engine.name for engine in engines if engine.last_resort and not engine.filters_domains}
        says_nothing = all(ranking.engine in blind and not ranking.entries for ranking in rankings)
        return says_nothing and len(blind) < len(engines)

    def _conclude(self, options: SearchOptions, query: Query, fan: FanOut, deadline: Deadline) -> SearchResults:
        rankings, attempts = list(fan.rankings), tuple(fan.attempts_so_far())
        if rankings and not self._is_outage(rankings):
            return SearchResults(options.text, *fuse(rankings, options.max_results), attempts=attempts)
        if not any(service.provider.can_serve(query) for service in self._engines):
            why = "it neither applies a time_range nor gives dates"
            unasked = tuple(Attempt(service.name, Outcome.WITHHELD, detail=why) for service in self._engines)
            return SearchResults(options.text, attempts=unasked)
        hopeless = {attempt.provider for attempt in attempts if attempt.outcome is Outcome.BAD_REQUEST}
        waits = [
            rest.seconds_left if rest else 0.0
            for service, rest in self._cooldowns(self._engines, query, deadline)
            if service.name not in hopeless and not (rest and rest.outcome is Outcome.AUTH)
        ]
        message = explain(attempts) or f"no engine answered within {deadline.seconds:.3g} s"
        raise ProviderError(message, attempts=attempts, retryable=bool(waits), retry_after=min(waits or [0]) or None)
