"""A fetch from cache to page: direct first, readers only when they must."""

from __future__ import annotations

import http.client
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from reliableweb._core.deadline import Deadline
from reliableweb._core.process import is_interrupt
from reliableweb._core.redaction import safe_detail
from reliableweb._errors import BlockedURL, FetchTimeout, ProviderError, WebError
from reliableweb._models import Attempt, Outcome, Page
from reliableweb._net.network import Unresolved
from reliableweb._net.urls import Url, parse_url
from reliableweb._providers.base import Reader
from reliableweb._providers.calls import Service, explain
from reliableweb._state.cache import Cache

from .credentials import looks_like_credential
from .direct import Download
from .escalation import Escalation, page_wanted
from .hops import Hops
from .job import Job
from .options import FetchOptions
from .pages import Verdict
from .robots import Robots

_WORDS = {
    Outcome.CHALLENGE: "a bot challenge",
    Outcome.SHELL: "an empty page that needs JavaScript",
    Outcome.CONSENT: "a consent form",
    Outcome.LOGIN: "a login form",
    Outcome.EMPTY: "a PDF without text",
}


def _failure(job: Job, direct: WebError | None) -> WebError:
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
    hops: Hops
    readers: Sequence[Service[Reader]]
    escalation: Escalation
    robots: Robots
    cache: Cache[Page]
    report: Callable[[Sequence[Attempt]], None]

    def download(self, url: Url, options: FetchOptions, deadline: Deadline, max_bytes: int) -> Download:
        """A body of any type as it is, from its own host alone. One that is longer than `max_bytes` is cut."""
        return self.hops.download(Job(replace(options, routes=("direct",)), deadline, [url]), max_bytes)

    def fetch(self, url: Url, options: FetchOptions, deadline: Deadline) -> Page:
        key = options.cache_key(url)
        use_cache = options.use_cache and not options.has_credentials and not options.check_redirect
        if use_cache and not options.fresh and not options.previous:
            page = self.cache.recall(key) or self.cache.load(key, deadline)
            if page:
                return page
        job = Job(options, deadline, [url])
        try:
            verdict = self._run(job, "direct" in options.routes)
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
        if use_cache and page.ok and verdict.may_cache:
            is_secret = any(looks_like_credential(str(hop)) for hop in job.chain)
            self.cache.save(key, page, deadline, share=self.cache.is_shared and not is_secret)
        return page

    def _run(self, job: Job, may_go_direct: bool) -> Verdict:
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

    def _try_direct(self, job: Job) -> Verdict | WebError:
        """The page, or the failure in transport that a reader might get round. Other errors are raised."""
        start = time.monotonic()

        def note(outcome: Outcome, detail: str, status: int | None = None) -> None:
            job.attempts.append(Attempt("direct", outcome, time.monotonic() - start, detail, status))

        try:
            verdict = self.hops.read_page(job)
        except WebError as error:
            in_transport = isinstance(error, ProviderError | FetchTimeout)
            refused = Outcome.BLOCKED if isinstance(error, BlockedURL) else Outcome.TARGET_ERROR
            note(Outcome.TRANSIENT if in_transport else refused, safe_detail(str(error)))
            if in_transport:
                return error
            raise
        status = 304 if verdict.page.unchanged else verdict.page.status
        words = _WORDS.get(verdict.outcome) or http.client.responses.get(status, "an error")
        note(verdict.outcome, "" if verdict.outcome is Outcome.OK else f"{status}: {words}", status)
        return verdict

    def _clear_for_readers(self, job: Job) -> None:
        url, guard = job.chain[0], self.escalation.guard
        guard.check_url(url)
        with suppress(Unresolved):  # reported as withheld
            guard.check_answers(url.host, self.escalation.network.resolve(url.host, url.port, job.deadline))
        self.hops.check_robots(job, url, job.deadline)

    def _try_readers(self, job: Job, direct: Verdict | WebError | None) -> Page | None:
        readers = [reader for reader in self.readers if reader.name in job.options.routes]
        if not readers or not job.deadline.left():
            return None
        if job.robots_unknown:
            reason: str | None = "its robots.txt could not be read"
        elif job.options.has_credentials:
            reason = "the fetch has credentials in its headers"
        elif isinstance(direct, Unresolved):
            reason = "the host does not resolve"
        else:
            reason = self.escalation.reason_to_withhold(job.chain, job.deadline, public=job.options.public)
        if reason:
            job.attempts += [Attempt(reader.name, Outcome.WITHHELD, 0.0, reason) for reader in readers]
            return None
        page = self.escalation.race(readers, page_wanted(job.chain), job.options.shape, job.deadline, job.attempts)
        if page:
            self.hops.check_robots(job, parse_url(page.url), job.deadline)  # the reader may have been led elsewhere
        return page
