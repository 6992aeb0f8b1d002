"""`map_site`: the start page, its links, and whatever the site lists."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import replace

from reliableweb._errors import ProviderError, UnsupportedContentType
from reliableweb._fetch.robots import DisallowedByRobots
from reliableweb._models import Link, Page
from reliableweb._net.urls import Url, parse_url

from .mapper import Mapper, is_sitemap_address
from .progress import Progress
from .scope import Patterns, Scope, page_key
from .site import Site, locate_text


class SiteMapper:
    def __init__(self, site: Site, start: Url, patterns: Patterns, progress: Progress) -> None:
        self._site = site
        self._start = start
        self._progress = progress
        # Until the start page has been read, this is the scope of the URL as it was given.
        self._scope = Scope.around(start, None, patterns)

    def links(self, max_urls: int) -> Generator[Link, None, None]:
        seen: set[str] = set()
        start_page = self._read_start_page()
        self._progress.root = str(self._scope.root)
        for url, link in self._all_links(start_page):
            key = page_key(url)
            if key in seen:
                continue
            if len(seen) == max_urls:
                self._progress.ended = "max_urls"
                return
            seen.add(key)
            yield link
        if not seen and str(self._start) in self._progress.problems:
            self._progress.ended = "failed"
            reason = self._progress.problems[str(self._start)]
            raise ProviderError(f"the site lists no pages, and its start URL was not read: {reason}", retryable=False)
        self._progress.ended = "done"

    def _read_start_page(self) -> Page | None:
        """A site may refuse its front page and still publish its sitemaps."""
        if is_sitemap_address(self._start):
            return None
        try:
            page = self._site.fetch(self._start, check_redirect=lambda *_: None)
        except (DisallowedByRobots, UnsupportedContentType) as error:
            self._progress.report(str(self._start), str(error))
            return None
        self._scope = Scope.around(parse_url(page.url), page, self._scope.patterns)
        if not page.ok:
            self._progress.report(str(self._start), page.attempts[0].detail)
            return None
        return page

    def _all_links(self, start_page: Page | None) -> Iterator[tuple[Url, Link]]:
        yield from Mapper(self._site, self._scope, start_page, self._progress.report).pages(self._start)
        if start_page is None:
            return
        for link in (Link(start_page.url, start_page.title or ""), *start_page.links):
            url = locate_text(link.url, self._scope)
            if url:
                yield url, replace(link, url=str(url))
