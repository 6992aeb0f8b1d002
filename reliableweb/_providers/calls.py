"""The one way in which engines and readers are called, paced, judged and cooled down."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from reliableweb._core.dates import parse_date
from reliableweb._core.deadline import Deadline
from reliableweb._core.pool import Pool
from reliableweb._core.redaction import safe_detail
from reliableweb._errors import Aborted, FetchTimeout, InvalidArgument, WebError
from reliableweb._models import Attempt, Outcome
from reliableweb._state.health import Cooldown, Health

from .base import Failure, Provider, Reply, Request, Send
from .wire import Wire

P = TypeVar("P", bound=Provider, covariant=True)
T = TypeVar("T")

# A call that nobody waits for runs on, because its reply tells the service's speed and limits. Only so many do.
MAX_LINGERING = 8
_BOOKKEEPING_SECONDS = 4.0


@dataclass(frozen=True)
class ServiceContext:
    """What the services of one client have in common."""

    wire: Wire
    pool: Pool
    keys: tuple[str, ...]
    closed: threading.Event

    def __repr__(self) -> str:
        return "<ServiceContext>"


class Service(Generic[P]):
    """A provider, as one client knows it."""

    def __init__(self, provider: P, health: Health, board: ServiceContext) -> None:
        self.provider, self.health, self.board = provider, health, board
        self.name = provider.name
        self.room_to_linger = threading.Semaphore(MAX_LINGERING)


@dataclass(frozen=True)
class Answer(Generic[T]):
    attempt: Attempt
    value: T | None = None


class Call(Generic[T]):
    """One job for one service, started at once on the pool."""

    def __init__(
        self, service: Service[Provider], job: Callable[[Send], T], deadline: Deadline, timeout: float
    ) -> None:
        self.service = service
        self._began = time.monotonic()
        self._stop = threading.Event()
        self._caller_deadline = deadline
        self._deadline = deadline.within(timeout, self._stop).within(math.inf, service.board.closed)
        self._is_wanted = True
        self._last_reply: Reply | None = None
        self.future = service.board.pool.submit(self._run, job)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def abandon(self) -> Attempt:
        """Stop waiting. That is no failure of the service."""
        self._is_wanted = False
        room = self.service.room_to_linger
        if room.acquire(blocking=False):
            self.future.add_done_callback(lambda _: room.release())
        else:
            self._stop.set()
        return self.unanswered()

    def unanswered(self) -> Attempt:
        return self._attempt(Outcome.LATE, f"no answer after {self.seconds:.2f} s")

    def _run(self, job: Callable[[Send], T]) -> Answer[T]:
        health = self.service.health
        try:
            cooldown = self._wait_for_turn()
        except (FetchTimeout, Aborted):
            return Answer(self._attempt(Outcome.LATE, "its turn did not come in time"))
        if cooldown and not cooldown.soft:
            return Answer(cooling_attempt(self.service.name, cooldown))
        start, tells_latency = health.latency.started(), True
        try:
            value = job(self._send)
        except (FetchTimeout, Aborted):
            tells_latency = self.seconds > (health.latency.typical() or 1.0)  # it would have taken at least this long
            if not (self._is_wanted and self._caller_deadline.left()) or self._deadline.cancelled():
                return Answer(self.unanswered())
            return self._fail(Failure(Outcome.TRANSIENT, f"no answer within {self._deadline.seconds:.3g} s"))
        except InvalidArgument:
            tells_latency = False
            raise
        except Exception as error:  # on a pool thread, where no signal of the caller's can arrive
            tells_latency = False
            return self._fail(self._as_failure(error))
        finally:
            health.latency.ended(start, counts=tells_latency)
        health.succeeded(cooldown, self._time_for_bookkeeping())
        return Answer(self._attempt(Outcome.OK), value)

    def _wait_for_turn(self) -> Cooldown | None:
        """The cooldown that holds by then: another call may have met a limit since this one was planned."""
        if interval := self.service.provider.interval:
            self.service.health.take_turn(interval, self._deadline, lambda: self._is_wanted)
        return self.service.health.cooldown(self._deadline)

    def _send(self, request: Request) -> Reply:
        self._last_reply = None
        self._last_reply = self.service.board.wire.send(request, self._deadline, self._on_connect)
        return self._last_reply

    def _on_connect(self) -> None:
        # The service counts from the request, which a new connection has held back.
        if interval := self.service.provider.interval:
            self.service.health.renew_turn(interval, self._deadline)

    def _as_failure(self, error: Exception) -> Failure:
        if isinstance(error, Failure):
            return error
        if isinstance(error, WebError):
            return Failure(Outcome.TRANSIENT, str(error))
        # The message could quote the reply, and with it a secret.
        return Failure(Outcome.TRANSIENT, f"the reply was not understood ({type(error).__name__})")

    def _fail(self, failure: Failure) -> Answer[T]:
        reply = self._last_reply
        status = failure.status or (reply.status if reply and reply.status != 200 else None)
        attempt = self._attempt(failure.outcome, ": ".join(str(part) for part in (status, failure.detail) if part))
        waits = (_seconds(failure.retry_after), _seconds(reply and reply.headers.get("Retry-After")))
        stated = next((wait for wait in waits if wait is not None), None)
        self.service.health.failed(failure.outcome, attempt.detail, stated, self._time_for_bookkeeping())
        return Answer(attempt)

    def _attempt(self, outcome: Outcome, detail: str = "") -> Attempt:
        detail = detail and safe_detail(detail, self.service.board.keys)
        return Attempt(self.service.name, outcome, self.seconds, detail)

    def _time_for_bookkeeping(self) -> Deadline:
        return Deadline(min(_BOOKKEEPING_SECONDS, self._caller_deadline.left()))


def _seconds(stated: object) -> float | None:
    """A wait given in seconds or as an HTTP date."""
    try:
        seconds = float(str(stated))
    except ValueError:
        moment = parse_date(stated) if isinstance(stated, str) else None
        return max(0.0, moment.timestamp() - time.time()) if moment else None
    return seconds if 0 <= seconds < math.inf else None


def cooling_attempt(name: str, cooldown: Cooldown) -> Attempt:
    detail = f"{cooldown.detail or cooldown.outcome} ({cooldown.outcome}, {cooldown.seconds_left:.0f} s left)"
    return Attempt(name, Outcome.COOLING, 0.0, safe_detail(detail))


def explain(attempts: Iterable[Attempt]) -> str:
    """Why each attempt ended, as in `tavily 401: Key not accepted; exa late: no answer after 2 s`."""
    parts = []
    for attempt in attempts:
        has_status = attempt.detail[:3].isdecimal() and attempt.detail[3:4] in (":", " ", "")
        words = attempt.detail if has_status else ": ".join(filter(None, (attempt.outcome.value, attempt.detail)))
        parts.append(f"{attempt.provider} {words}")
    return "; ".join(parts)
