"""Gets a page from its own host, hop by hop."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from reliableweb._core.deadline import Deadline
from reliableweb._errors import TooManyRedirects
from reliableweb._models import Outcome, Page
from reliableweb._net.addresses import Address
from reliableweb._net.guard import Guard
from reliableweb._net.urls import Url, follow
from reliableweb._providers.calls import _seconds as stated_seconds
from reliableweb._settings.settings import Settings

from .credentials import looks_like_credential
from .direct import ACCEPT_MARKDOWN, Download, Visit
from .headers import conditions, may_carry_headers, page_headers
from .job import Job
from .pages import Converter, Verdict
from .robots import Robots

# While readers could take over, a host gets this long to connect, and no more than a third of the budget.
CONNECT_SECONDS = 5.0


@dataclass(frozen=True)
class Hops:
    settings: Settings
    guard: Guard
    new_visit: Callable[[], Visit]
    robots: Robots
    converter: Converter

    def read_page(self, job: Job) -> Verdict:
        visit, deadline = self.new_visit(), job.deadline.within(self.settings.fetch_timeout)
        previous = job.options.previous
        while True:
            download = self._follow_redirects(job, visit, deadline)
            if download.status == 304 and previous and conditions(previous, job.url):
                return Verdict(_unchanged(previous, download), Outcome.OK, may_cache=False)
            result = self.converter.from_download(
                download, job.options.shape, job.deadline, in_batch=job.options.in_batch
            )
            if isinstance(result, Verdict):
                return result._replace(page=_with_headers(result.page, download))
            self._move_on(job, result)

    def download(self, job: Job, max_bytes: int) -> Download:
        return self._follow_redirects(job, self.new_visit(), job.deadline, max_bytes)

    def check_robots(self, job: Job, url: Url, deadline: Deadline) -> None:
        if self.settings.respect_robots or job.options.obey_robots:
            self.guard.check_url(url)
            job.robots_unknown = True
            self.robots.check(url, deadline)
            job.robots_unknown = False

    def _follow_redirects(self, job: Job, visit: Visit, deadline: Deadline, raw_bytes: int | None = None) -> Download:
        patience = partial(self._connect_seconds, job)
        while True:
            self.check_robots(job, job.url, deadline)
            download = visit.get(job.url, deadline, _request_headers(job), patience=patience, raw_bytes=raw_bytes)
            if not download.location:
                return download
            self._move_on(job, download.location)

    def _move_on(self, job: Job, reference: str) -> None:
        if len(job.chain) > self.settings.fetch_max_redirects:
            raise TooManyRedirects(f"more than {self.settings.fetch_max_redirects} redirects (fetch_max_redirects)")
        target = follow(job.url, reference)
        if job.options.check_redirect:
            job.options.check_redirect(target)
        job.chain.append(target)

    def _connect_seconds(self, job: Job, addresses: Sequence[Address]) -> float:
        options = job.options
        if options.routes == ("direct",) or options.has_credentials:
            return math.inf
        if not self.guard.is_public_host(job.url.host, addresses):
            return math.inf
        if any(looks_like_credential(str(hop)) for hop in job.chain):
            return math.inf
        return min(CONNECT_SECONDS, job.deadline.seconds / 3)


def _request_headers(job: Job) -> dict[str, str]:
    headers = conditions(job.options.previous, job.url)
    if job.options.prefer_markdown:
        headers["Accept"] = ACCEPT_MARKDOWN
    # Once the chain has left the origin they stay behind, or another site could choose where they are used.
    if all(map(may_carry_headers, job.chain, job.chain[1:])):
        headers.update(job.options.headers)
    return headers


def _with_headers(page: Page, download: Download) -> Page:
    retry_after = None
    if not page.ok:
        retry_after = stated_seconds(download.headers.get("Retry-After"))
    return replace(page, headers=page_headers(download.headers), retry_after=retry_after)


def _unchanged(previous: Page, download: Download) -> Page:
    """The earlier page. A 304's headers update the old ones, except for those that describe a body."""
    headers = dict(previous.headers)
    for name, value in page_headers(download.headers).items():
        if not name.startswith("content-"):
            headers[name] = value
    return replace(previous, url=str(download.url), headers=headers, unchanged=True, cached=False)
