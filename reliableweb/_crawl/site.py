"""How a map and a crawl reach their site: politely, and within a scope."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from reliableweb._core.deadline import Deadline
from reliableweb._errors import WebError
from reliableweb._fetch.direct import Download
from reliableweb._fetch.fetcher import Fetcher
from reliableweb._fetch.headers import may_carry_headers
from reliableweb._fetch.options import FetchOptions
from reliableweb._models import Page
from reliableweb._net.urls import Url, parse_url

from .scope import Scope


@dataclass(frozen=True)
class Site:
    """`budget` is for each request. The caller's headers are for the origin of `start`. `stop` ends everything."""

    fetcher: Fetcher
    options: FetchOptions
    start: Url
    budget: float
    cancel: threading.Event | None
    stop: threading.Event = field(default_factory=threading.Event)

    def deadline(self, extra_seconds: float = 0.0) -> Deadline:
        return Deadline(self.budget + extra_seconds, self.cancel, self.stop)

    def crawl_delay(self, url: Url) -> float:
        if not self.options.obey_robots:
            return 0.0
        return self.fetcher.robots.crawl_delay(url, self.deadline())

    def fetch(self, url: Url, check_redirect: Callable[[Url, str], None], previous: Page | None = None) -> Page:
        options = replace(self._options_for(url), check_redirect=check_redirect, previous=previous)
        return self.fetcher.fetch(url, options, self.deadline(self.crawl_delay(url)))

    def download(self, url: Url, max_bytes: int) -> Download:
        return self.fetcher.download(url, self._options_for(url), self.deadline(self.crawl_delay(url)), max_bytes)

    def _options_for(self, url: Url) -> FetchOptions:
        if may_carry_headers(self.start, url):
            return self.options
        return replace(self.options, headers=())


def locate_text(url: str, scope: Scope) -> Url | None:
    """Like `Scope.locate`, for an absolute URL as a site wrote it."""
    try:
        return scope.locate(parse_url(url))
    except WebError:
        return None
