"""The client: it owns the settings and everything built from them, and offers the verbs."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from . import _research
from ._arguments import check_count, check_flag, start_clock, wrong
from ._batches import run_batch
from ._errors import InvalidArgument, ProviderError, WebError
from ._fetch.shape import Shape
from ._models import Page, ProviderStatus, Research, SearchResults
from ._net.deadline import Deadline
from ._net.network import Network
from ._net.session import Caps, SafeSession
from ._net.urls import parse_url
from ._process import loading
from ._roster import build_roster, how_to_add_key
from ._runtime import Runtime, browser_agent
from ._search.terms import Terms, read_query, read_terms
from ._setting_values import entries
from ._settings import READER_NAMES, name_among, read_settings

if TYPE_CHECKING:
    import requests

T = TypeVar("T")
Domains = str | Iterable[str] | None
log = logging.getLogger("reliableweb")

MAX_CONCURRENCY = 256
MAX_RESEARCH_PAGES = 20


class Client:
    """Searches and fetches under one set of settings. Safe to share between threads and to keep across a fork."""

    def __init__(self, **settings: Any) -> None:
        self._settings, problems = read_settings(settings)
        for problem in problems:
            log.warning("%s", problem.message)
        self._fatal = {problem.setting: problem.message for problem in problems if problem.fatal}
        self._roster = build_roster(self._settings)
        # By process and network. A child never drops its parent's: tidying up would need locks held at the fork.
        self._runtimes: dict[tuple[int, Network | None], Runtime] = {}

    def __repr__(self) -> str:
        return f"<reliableweb.Client engines={[engine.name for engine in self._roster.engines]}>"

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Free threads, sockets and caches. A later call starts afresh."""
        with loading:
            own = [self._runtimes.pop(key) for key in list(self._runtimes) if key[0] == os.getpid()]
        for runtime in own:
            runtime.close()

    @property
    def can_search(self) -> bool:
        """Whether the settings and keys leave any engine to ask."""
        return bool(self._roster.engines) and not self._fatal.keys() & {"disabled_engines", "proxy"}

    @property
    def can_fetch(self) -> bool:
        """Whether the settings and keys leave any way to a page."""
        has_route = "direct" in self._settings.readers or bool(self._roster.readers)
        return has_route and not self._fatal.keys() & {"blocked_domains", "proxy"}

    def search(
        self,
        query: str,
        max_results: int = 8,
        time_range: str | None = None,
        include_domains: Domains = (),
        exclude_domains: Domains = (),
        language: str | None = None,
        region: str | None = None,
        budget: float | None = None,
        cancel: threading.Event | None = None,
    ) -> SearchResults:
        """Ask several engines and fuse their rankings. `budget` is in seconds; setting `cancel` aborts the call."""
        terms = read_terms(query, max_results, time_range, include_domains, exclude_domains, language, region)
        return self._search(terms, start_clock(budget, self._settings.search_budget, cancel))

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

    def research(
        self,
        query: str,
        max_pages: int = 5,
        max_chars: int = 8000,
        *,
        max_results: int | None = None,
        time_range: str | None = None,
        include_domains: Domains = (),
        exclude_domains: Domains = (),
        language: str | None = None,
        region: str | None = None,
        budget: float | None = None,
        cancel: threading.Event | None = None,
    ) -> Research:
        """Search, read the top pages, and return the passages that best answer the query. Takes 20 s at most."""
        check_count("max_pages", max_pages, MAX_RESEARCH_PAGES)
        check_count("max_chars", max_chars, 1_000_000)
        count = max_pages if max_results is None else max_results
        terms = read_terms(query, count, time_range, include_domains, exclude_domains, language, region)
        settings = self._settings

        def read(url: str, deadline: Deadline) -> Page:
            page = self._fetch(url, Shape(True, False), self._routes(None), deadline.within(settings.fetch_budget))
            return page if terms.admits(parse_url(page.url)) else replace(page, ok=False)

        return _research.research(
            lambda deadline: self._search(terms, deadline.within(settings.search_budget)),
            read,
            self._ready("blocked_domains").pool,
            max_pages,
            max_chars,
            start_clock(budget, _research.BUDGET_SECONDS, cancel),
        )

    def search_many(
        self,
        queries: Iterable[str],
        *,
        concurrency: int = 4,
        max_results: int = 8,
        time_range: str | None = None,
        include_domains: Domains = (),
        exclude_domains: Domains = (),
        language: str | None = None,
        region: str | None = None,
        budget: float | None = None,
        cancel: threading.Event | None = None,
    ) -> Iterator[tuple[str, SearchResults | WebError]]:
        """Yield each query with its outcome as it finishes, waiting out short cooldowns. Each has `budget`."""
        shared = read_terms("?", max_results, time_range, include_domains, exclude_domains, language, region)

        def work(query: str, deadline: Deadline) -> SearchResults:
            return self._search(shared._replace(text=read_query(query)), deadline, in_batch=True)

        seconds = start_clock(budget, self._settings.search_budget, cancel).seconds
        # All searches go to the same hosts, so the limit for one host holds for the whole batch.
        return self._batch("queries", queries, work, lambda _: "", concurrency, seconds, cancel)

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

        def work(url: str, deadline: Deadline) -> Page:
            return self._fetch(url, shape, routes, deadline)

        seconds = start_clock(budget, self._settings.fetch_budget, cancel).seconds
        return self._batch("urls", urls, work, _host_of, concurrency, seconds, cancel)

    def safe_session(self) -> requests.Session:
        """A `requests.Session` with this client's guard, caps and total deadline."""
        settings = self._settings
        caps = Caps(
            settings.fetch_budget, settings.fetch_max_redirects, settings.fetch_max_bytes, settings.fetch_max_pdf_bytes
        )
        return SafeSession(lambda: self._ready("blocked_domains").guarded, caps, browser_agent(settings))

    def status(self) -> dict[str, ProviderStatus]:
        """Each engine and reader by name: ready, cooling (why, and for how long) or lacking a key."""
        return self._runtime.status()

    @property
    def _runtime(self) -> Runtime:
        key = (os.getpid(), Network.stand_in)
        if runtime := self._runtimes.get(key):
            return runtime
        with loading:
            for over in [old for old in self._runtimes if old[0] == key[0] and old[1] not in (None, key[1])]:
                self._runtimes.pop(over).close()
            if key not in self._runtimes:
                self._runtimes[key] = Runtime(self._settings, self._roster, key[1])
            return self._runtimes[key]

    def _ready(self, block_list: str) -> Runtime:
        if self._fatal and (message := self._fatal.get(block_list) or self._fatal.get("proxy")):
            raise InvalidArgument(message)
        return self._runtime

    def _search(self, terms: Terms, deadline: Deadline, *, in_batch: bool = False) -> SearchResults:
        runtime = self._ready("disabled_engines")
        if not self._roster.engines:
            lacking = [f"{name} has no key: {how_to_add_key(name)}" for name in self._roster.lacking_keys]
            reason = "; ".join(lacking) or "the settings engines and disabled_engines leave none"
            raise ProviderError(f"no engine can be used: {reason}", retryable=False)
        return runtime.searcher.search(terms, deadline, in_batch=in_batch)

    def _fetch(self, url: str, shape: Shape, routes: tuple[str, ...], deadline: Deadline) -> Page:
        if not isinstance(url, str):
            raise wrong("url", "text", url)
        return self._ready("blocked_domains").fetcher.fetch(parse_url(url), shape, routes, deadline)

    def _shape(self, main_content: bool, include_links: bool | None) -> Shape:
        links = self._settings.include_links if include_links is None else include_links
        return Shape(check_flag("main_content", main_content), check_flag("include_links", links))

    def _routes(self, readers: str | Iterable[str] | None) -> tuple[str, ...]:
        own = tuple(name for name in self._settings.readers if name not in self._roster.lacking_keys)
        try:
            wanted = own if readers is None else [name_among(READER_NAMES)(name) for name in entries(readers)]
        except ValueError as error:
            raise InvalidArgument(f"readers: {error}") from None
        if not (routes := tuple(name for name in own if name in wanted)):
            raise InvalidArgument(f"readers leaves no way to fetch; the client has: {', '.join(own) or 'none'}")
        return routes

    def _batch(
        self,
        name: str,
        items: Iterable[str],
        work: Callable[[str, Deadline], T],
        host_of: Callable[[str], str],
        concurrency: int,
        seconds: float,
        cancel: threading.Event | None,
    ) -> Iterator[tuple[str, T | WebError]]:
        if isinstance(items, str | bytes) or not isinstance(items, Iterable):
            raise wrong(name, "a list or another iterable of text", items)
        check_count("concurrency", concurrency, MAX_CONCURRENCY)
        pool = self._runtime.pool
        return run_batch(
            pool, items, lambda item, stop: work(item, Deadline(seconds, stop)), host_of, concurrency, cancel
        )


def _host_of(url: str) -> str:
    try:
        return parse_url(url).host if isinstance(url, str) else ""
    except WebError:
        return ""
