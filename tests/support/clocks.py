"""Time that a test controls: a simulated fan-out, and a process clock that can skip ahead."""

import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from types import SimpleNamespace

from reliableweb import Attempt, Outcome
from reliableweb._providers.calls import Answer
from reliableweb._search.engine_order import Candidate, EngineOrder, Resting
from reliableweb._search.events import Findings, Started
from reliableweb._search.fanout import FanOut


def remove_haste(monkeypatch):
    """Searches wait for their engines, however long a busy machine takes over them."""
    for name in ("MIN_PATIENCE_SECONDS", "STRAGGLER_SECONDS", "MIN_LATE_SECONDS"):
        monkeypatch.setattr(f"reliableweb._search.timing.{name}", 20)


class SkippingClock:
    """Moves `time.time` and `time.monotonic` ahead."""

    def __init__(self, monkeypatch):
        self._skipped = 0.0
        wall, steady = time.time, time.monotonic
        monkeypatch.setattr(time, "time", lambda: wall() + self._skipped)
        monkeypatch.setattr(time, "monotonic", lambda: steady() + self._skipped)

    def skip(self, seconds):
        self._skipped += seconds


@dataclass
class Simulated:
    """An engine that is expected to take `latency`, and ends each call with `outcome` after `takes`.

    It rests from the start until `rests_until`, and for `rests_for` after each call. `traits` are a `Candidate`'s.
    """

    name: str
    takes: float = 1.0
    outcome: str = "ok"
    latency: float = 1.0
    rests_until: float = 0.0
    rests_for: float = 0.0
    waited: float | None = None
    traits: dict = field(default_factory=dict)


class _Call:
    def __init__(self, engine, ends_at):
        self.engine, self.ends_at = engine, ends_at
        self.future = Future()
        self.is_abandoned = False
        self.waited = engine.waited

    def end(self):
        engine = self.engine
        engine.rests_until = self.ends_at + engine.rests_for
        if engine.outcome in ("ok", "empty"):
            entries = {"page": None} if engine.outcome == "ok" else {}
            findings = Findings(SimpleNamespace(entries=entries), len(entries))
            self.future.set_result(Answer(Attempt(engine.name, Outcome.OK), findings))
        else:
            self.future.set_result(Answer(Attempt(engine.name, Outcome(engine.outcome))))

    def abandon(self):
        self.is_abandoned = True
        return Attempt(self.engine.name, Outcome.LATE)


class Simulation:
    """A fan-out over engines in the given order, on a clock that jumps to the next thing that happens."""

    def __init__(self, *engines, budget=25.0, fanout=3, in_batch=False):
        self.budget, self.now = budget, 0.0
        self.calls, self.started, self.attempts = [], [], []
        self._engines = {engine.name: engine for engine in engines}
        self._steps = 0
        self.events = FanOut(self._read_order, self._start, self, fanout, in_batch=in_batch).run()

    @property
    def outcomes(self):
        return {attempt.provider: attempt.outcome for attempt in self.attempts}

    def run(self):
        self.attempts = [event.attempt for event in self.events if not isinstance(event, Started)]
        return self

    def elapsed(self):
        return self.now

    def wait(self, pending, seconds):
        self._steps += 1
        assert self._steps < 50, "the fan-out spins"
        out = [call for call in self.calls if call.future in pending]
        self.now = round(min(self.now + max(seconds, 1e-6), self.budget, *(call.ends_at for call in out)), 6)
        for call in out:
            if call.ends_at <= self.now:
                call.end()

    def _start(self, candidate):
        engine = self._engines[candidate.name]
        self.started.append((engine.name, round(self.now, 2)))
        self.calls.append(_Call(engine, round(self.now + engine.takes, 6)))
        return self.calls[-1]

    def _read_order(self):
        order = EngineOrder([], [])
        for authority, engine in enumerate(self._engines.values()):
            seconds_left = engine.rests_until - self.now
            if seconds_left > 0:
                rest = SimpleNamespace(outcome=Outcome.RATE_LIMIT, detail="", seconds_left=seconds_left, time_left="")
                order.resting.append(Resting(engine.name, rest, engine.traits.get("is_last_resort", False)))
            else:
                order.candidates.append(Candidate(engine, authority, engine.latency, **engine.traits))
        return order
