"""The client's verbs for fetching."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from reliableweb._core.deadline import Deadline
from reliableweb._errors import InvalidArgument, WebError
from reliableweb._fetch.shape import Shape
from reliableweb._models import Page
from reliableweb._net.session import Caps, SafeSession
from reliableweb._net.urls import parse_url
from reliableweb._providers.registry import READER_NAMES
from reliableweb._settings.arguments import check_flag, start_clock, wrong
from reliableweb._settings.values import entries, name_among

from .base import BaseClient
from .batches import start_batch
from .fetch_setup import build_fetcher
from .runtime import browser_agent

if TYPE_CHECKING:
    import requests

_GOVERNING_SETTINGS = ("blocked_domains", "proxy")


class FetchVerbs(BaseClient):
    @property
    def can_fetch(self) -> bool:
        """Whether the settings and keys leave any way to a page."""
        has_route = "direct" in self._settings.readers or bool(self._providers.readers)
        return has_route and not self._problem_with(_GOVERNING_SETTINGS)

    def fetch(
        self,
        url: str,
        main_content: bool = True,
        include_links: bool | None = None,
        readers: str | Iterable[str] | None = None,
        budget: float | None = None,
        cancel: threading.Event | None = None,
    ) -> Page:
        """Get a page as markdown. An error status is a `Page` whose `ok` is false. `readers` narrows the client's."""
        deadline = start_clock(budget, self._settings.fetch_budget, cancel)
        return self._fetch(url, self._shape(main_content, include_links), self._routes(readers), deadline)

    def fetch_many(
        self,
        urls: Iterable[str],
        *,
        concurrency: int = 32,
        main_content: bool = True,
        include_links: bool | None = None,
        readers: str | Iterable[str] | None = None,
        budget: float | None = None,
        cancel: threading.Event | None = None,
    ) -> Iterator[tuple[str, Page | WebError]]:
        """Yield each URL with its page or error as it finishes, at most six at once to a host. `budget` is for each."""
        shape, routes = self._shape(main_content, include_links), self._routes(readers)

        def fetch_one(url: str, deadline: Deadline) -> Page:
            return self._fetch(url, shape, routes, deadline, in_batch=True)

        seconds = start_clock(budget, self._settings.fetch_budget, cancel).seconds
        return start_batch(self._runtime.pool, "urls", urls, fetch_one, _host_of, concurrency, seconds, cancel)

    def safe_session(self) -> requests.Session:
        """A `requests.Session` with this client's guard, caps and total deadline."""
        settings = self._settings
        caps = Caps(
            settings.fetch_budget, settings.fetch_max_redirects, settings.fetch_max_bytes, settings.fetch_max_pdf_bytes
        )
        return SafeSession(lambda: self._checked_runtime(_GOVERNING_SETTINGS).guarded, caps, browser_agent(settings))

    def _fetch_for_research(self, url: str, deadline: Deadline) -> Page:
        return self._fetch(url, Shape(True, False), self._routes(None), deadline.within(self._settings.fetch_budget))

    def _check_fetch_settings(self) -> None:
        self._checked_runtime(_GOVERNING_SETTINGS)

    def _fetch(
        self, url: str, shape: Shape, routes: tuple[str, ...], deadline: Deadline, *, in_batch: bool = False
    ) -> Page:
        if not isinstance(url, str):
            raise wrong("url", "text", url)
        fetcher = self._checked_runtime(_GOVERNING_SETTINGS).build_once(build_fetcher)
        return fetcher.fetch(parse_url(url), shape, routes, deadline, in_batch=in_batch)

    def _shape(self, main_content: bool, include_links: bool | None) -> Shape:
        links = self._settings.include_links if include_links is None else include_links
        return Shape(check_flag("main_content", main_content), check_flag("include_links", links))

    def _routes(self, readers: str | Iterable[str] | None) -> tuple[str, ...]:
        own = tuple(name for name in self._settings.readers if name not in self._providers.lacking_keys)
        try:
            wanted = own if readers is None else [name_among(READER_NAMES)(name) for name in entries(readers)]
        except ValueError as error:
            raise InvalidArgument(f"readers: {error}") from None
        if not (routes := tuple(name for name in own if name in wanted)):
            raise InvalidArgument(f"readers leaves no way to fetch; the client has: {', '.join(own) or 'none'}")
        return routes


def _host_of(url: str) -> str:
    try:
        return parse_url(url).host if isinstance(url, str) else ""
    except WebError:
        return ""
