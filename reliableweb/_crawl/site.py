"""How a map and a crawl reach their site: politely, and within a scope."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from reliableweb._core.deadline import Deadline
from reliableweb._errors import BlockedURL, WebError
from reliableweb._fetch.direct import Download
from reliableweb._fetch.fetcher import Fetcher
from reliableweb._fetch.options import FetchOptions
from reliableweb._models import Page
from reliableweb._net.urls import Url, parse_url

from .scope import Scope


class OutOfScope(BlockedURL):
    """A redirect leads out of the crawl."""


@dataclass(frozen=True)
class Site:
    """`budget` is for each request, `origin` is the one that gets the caller's headers, and `stop` ends everything."""

    fetcher: Fetcher
    options: FetchOptions
    origin: str
    budget: float
    cancel: threading.Event | None
    stop: threading.Event = field(default_factory=threading.Event)

    def deadline(self, extra_seconds: float = 0.0) -> Deadline:
        return Deadline(self.budget + extra_seconds, self.cancel, self.stop)

    def crawl_delay(self, url: Url) -> float:
        if not self.options.obey_robots:
            return 0.0
        return self.fetcher.robots.crawl_delay(url, self.deadline())

    def fetch(self, url: Url, check_redirect: Callable[[Url], None], previous: Page | None = None) -> Page:
        options = replace(self._options_for(url), check_redirect=check_redirect, previous=previous)
        return self.fetcher.fetch(url, options, self.deadline(self.crawl_delay(url)))

    def fetch_in_scope(self, url: Url, scope: Scope) -> Page:
        def check_redirect(target: Url) -> None:
            locate_or_refuse(target, scope)

        return self.fetch(url, check_redirect)

    def download(self, url: Url, max_bytes: int) -> Download:
        return self.fetcher.download(url, self._options_for(url), self.deadline(self.crawl_delay(url)), max_bytes)

    def _options_for(self, url: Url) -> FetchOptions:
        if url.origin == self.origin:
            return self.options
        return replace(self.options, headers=())


def locate_or_refuse(target: Url, scope: Scope) -> Url:
    located = scope.locate(target)
    if located is None:
        raise OutOfScope("the page redirects out of the crawl's scope")
    return located


def locate_text(url: str, scope: Scope) -> Url | None:
    """Like `Scope.locate`, for an absolute URL as a site wrote it."""
    try:
        return scope.locate(parse_url(url))
    except WebError:
        return None
