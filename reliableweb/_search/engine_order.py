"""The order in which a search asks its engines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from reliableweb._models import Attempt
from reliableweb._providers.base import Engine, Query
from reliableweb._providers.calls import Service, cooling_attempt
from reliableweb._state.health import ProviderHealth

# Below this, speed is no reason to pass over authority. An engine not yet timed is assumed to be this fast.
FAST_SECONDS = 1.0
# While its first calls are out, an engine is assumed to be slower: a busy server should not bet many searches on it.
ON_TRIAL_SECONDS = 1.5
# One place in the order of authority is worth this much waiting.
PLACE_SECONDS = 0.05
# The most authoritative engine is asked whatever the others' speed, unless it is slower than this.
HOPELESS_SECONDS = 4.0


@dataclass(frozen=True)
class Candidate:
    """A reserve is asked only when the others cannot give enough answers."""

    service: Service[Engine]
    authority: int
    expected_seconds: float
    is_reserve: bool
    standing: ProviderHealth


def line_up(
    services: Sequence[Service[Engine]], standings: Sequence[ProviderHealth], query: Query
) -> tuple[list[Candidate], list[Attempt]]:
    """The engines that may be asked, first choice first, and an attempt for each that must rest."""
    seats, resting = [], []
    for authority, (service, standing) in enumerate(zip(services, standings, strict=True)):
        if not service.provider.can_serve(query):
            continue
        if standing.cooldown and not standing.cooldown.soft:
            resting.append(cooling_attempt(service.name, standing.cooldown))
        else:
            expected = standing.latency or max(FAST_SECONDS, service.health.latency.longest_open())
            is_reserve = service.provider.last_resort or standing.cooldown is not None
            seats.append(Candidate(service, authority, expected, is_reserve, standing))
    leader = min(seats, key=lambda seat: _drawbacks(seat, query), default=None)

    def cost(seat: Candidate) -> float:
        if seat is leader and seat.expected_seconds < HOPELESS_SECONDS:
            return 0.0
        is_on_trial = seat.standing.latency is None and seat.service.health.latency.longest_open()
        floor = ON_TRIAL_SECONDS if is_on_trial else FAST_SECONDS
        return max(seat.expected_seconds, floor) + PLACE_SECONDS * seat.authority

    return sorted(seats, key=lambda seat: (_drawbacks(seat, query), cost(seat))), resting


def _drawbacks(seat: Candidate, query: Query) -> tuple[bool, ...]:
    """The gravest first."""
    engine = seat.service.provider
    return (
        engine.last_resort,
        seat.standing.cooldown is not None,
        bool(query.time_range) and not engine.filters_time,
        bool(query.include_domains) and not engine.filters_domains,
        seat.standing.is_paced,
    )
