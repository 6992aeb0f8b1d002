"""A fetch from cache to page: direct first, readers only when they must."""

from __future__ import annotations

import http.client
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from reliableweb._core.deadline import Deadline
from reliableweb._core.process import is_interrupt
from reliableweb._core.redaction import safe_detail
from reliableweb._errors import BlockedURL, FetchTimeout, ProviderError, TooManyRedirects, WebError
from reliableweb._models import Attempt, Outcome, Page
from reliableweb._net.addresses import Address
from reliableweb._net.network import Unresolved
from reliableweb._net.urls import Url, follow, parse_url
from reliableweb._providers.base import Reader
from reliableweb._providers.calls import Service, explain
from reliableweb._settings.settings import Settings
from reliableweb._state.cache import Cache

from .credentials import looks_like_credential
from .direct import Visit
from .escalation import Escalation, page_wanted
from .pages import Verdict
from .robots import Robots
from .shape import Shape

# While readers could take over, a host gets this long to connect, and no more than a third of the budget.
CONNECT_SECONDS = 5.0
_WORDS = {
    Outcome.CHALLENGE: "a bot challenge",
    Outcome.SHELL: "an empty page that needs JavaScript",
    Outcome.CONSENT: "a consent form",
    Outcome.LOGIN: "a login form",
    Outcome.EMPTY: "a PDF without text",
}


@dataclass
class _Job:
    chain: list[Url]
    shape: Shape
    readers: list[Service[Reader]]
    deadline: Deadline
    in_batch: bool
    attempts: list[Attempt] = field(default_factory=list)
    robots_unknown: bool = False

    @property
    def holds_credential(self) -> bool:
        return any(looks_like_credential(str(hop)) for hop in self.chain)


def _failure(job: _Job, direct: WebError | None) -> WebError:
    """The error of a fetch that got no page from anyone."""
    if direct and len(job.attempts) == 1:
        kind = FetchTimeout if isinstance(direct, FetchTimeout) else ProviderError
        return kind(str(direct), retryable=direct.retryable)
    reasons = explain(job.attempts)
    if not job.deadline.left():
        return FetchTimeout(f"{job.deadline.overdue()}: {reasons}".removesuffix(": "))
    if isinstance(direct, FetchTimeout):
        return FetchTimeout(f"timed out: {reasons}")
    retryable = direct.retryable if direct else job.attempts[-1].outcome is not Outcome.WITHHELD
    return ProviderError(reasons, retryable=retryable)


@dataclass(frozen=True)
class Fetcher:
    settings: Settings
    new_visit: Callable[[], Visit]
    readers: Sequence[Service[Reader]]
    escalation: Escalation
    robots: Robots | None
    cache: Cache[Page]
    report: Callable[[Sequence[Attempt]], None]

    def fetch(self, url: Url, shape: Shape, routes: tuple[str, ...], deadline: Deadline, *, in_batch: bool) -> Page:
        """`routes` names `direct` and the readers that this call may use."""
        key = (url, shape, routes)
        if page := self.cache.recall(key) or self.cache.load(key, deadline):
            return page
        job = _Job([url], shape, [reader for reader in self.readers if reader.name in routes], deadline, in_batch)
        try:
            verdict = self._run(job, "direct" in routes)
        except WebError as error:
            error.attempts = tuple(job.attempts)
            raise
        except Exception as error:
            if is_interrupt(error):
                raise
            # One odd page must not end a batch. The cause's message could quote the page, so it is left out.
            message = f"the page could not be handled ({type(error).__name__})"
            raise ProviderError(message, attempts=job.attempts, retryable=False) from error
        finally:
            self.report(job.attempts)
        page = replace(verdict.page, attempts=tuple(job.attempts))
        if page.ok and verdict.may_cache:
            self.cache.save(key, page, deadline, share=self.cache.is_shared and not job.holds_credential)
        return page

    def _run(self, job: _Job, may_go_direct: bool) -> Verdict:
        if not may_go_direct:
            self._clear_for_readers(job)
        direct = self._try_direct(job) if may_go_direct else None
        if isinstance(direct, Verdict) and direct.outcome in (Outcome.OK, Outcome.TARGET_ERROR):
            return direct
        try:
            if page := self._try_readers(job, direct):
                # The no-store of a refusal or a challenge is about that reply, not about the page behind it.
                if isinstance(direct, Verdict) and direct.outcome in (Outcome.SHELL, Outcome.EMPTY):
                    return Verdict(page, Outcome.OK, direct.may_cache)
                return Verdict(page, Outcome.OK)
        except FetchTimeout:
            pass
        if isinstance(direct, Verdict):
            return direct
        raise _failure(job, direct) from direct

    def _try_direct(self, job: _Job) -> Verdict | WebError:
        """The page, or the failure in transport that a reader might get round. Other errors are raised."""
        start = time.monotonic()

        def note(outcome: Outcome, detail: str) -> None:
            job.attempts.append(Attempt("direct", outcome, time.monotonic() - start, detail))

        try:
            verdict = self._follow(job)
        except WebError as error:
            in_transport = isinstance(error, ProviderError | FetchTimeout)
            refused = Outcome.BLOCKED if isinstance(error, BlockedURL) else Outcome.TARGET_ERROR
            note(Outcome.TRANSIENT if in_transport else refused, safe_detail(str(error)))
            if in_transport:
                return error
            raise
        status = verdict.page.status
        words = _WORDS.get(verdict.outcome) or http.client.responses.get(status, "an error")
        note(verdict.outcome, "" if verdict.outcome is Outcome.OK else f"{status}: {words}")
        return verdict

    def _follow(self, job: _Job) -> Verdict:
        visit, deadline = self.new_visit(), job.deadline.within(self.settings.fetch_timeout)
        while True:
            url = job.chain[-1]
            self._check_robots(job, deadline)
            download = visit.get(url, deadline, partial(self._connect_seconds, job))
            onward = download.location or self.escalation.converter.from_download(
                download, job.shape, job.deadline, in_batch=job.in_batch
            )
            if isinstance(onward, Verdict):
                return onward
            if len(job.chain) > self.settings.fetch_max_redirects:
                raise TooManyRedirects(f"more than {self.settings.fetch_max_redirects} redirects (fetch_max_redirects)")
            job.chain.append(follow(url, onward))

    def _connect_seconds(self, job: _Job, addresses: Sequence[Address]) -> float:
        is_public = self.escalation.guard.is_public_host(job.chain[-1].host, addresses)
        if not job.readers or not is_public or job.holds_credential:
            return math.inf
        return min(CONNECT_SECONDS, job.deadline.seconds / 3)

    def _check_robots(self, job: _Job, deadline: Deadline) -> None:
        if self.robots:
            self.escalation.guard.check_url(job.chain[-1])
            job.robots_unknown = True
            self.robots.check(job.chain[-1], deadline)
            job.robots_unknown = False

    def _clear_for_readers(self, job: _Job) -> None:
        url, guard = job.chain[0], self.escalation.guard
        guard.check_url(url)
        with suppress(Unresolved):  # reported as withheld
            guard.check_answers(url.host, self.escalation.network.resolve(url.host, url.port, job.deadline))
        self._check_robots(job, job.deadline)

    def _try_readers(self, job: _Job, direct: Verdict | WebError | None) -> Page | None:
        if not job.readers or not job.deadline.left():
            return None
        if job.robots_unknown:
            reason: str | None = "its robots.txt could not be read"
        elif isinstance(direct, Unresolved):
            reason = "the host does not resolve"
        else:
            reason = self.escalation.reason_to_withhold(job.chain, job.deadline)
        if reason:
            job.attempts += [Attempt(reader.name, Outcome.WITHHELD, 0.0, reason) for reader in job.readers]
            return None
        page = self.escalation.race(job.readers, page_wanted(job.chain), job.shape, job.deadline, job.attempts)
        if page and self.robots:
            self.robots.check(parse_url(page.url), job.deadline)  # the reader may have been led elsewhere
        return page
