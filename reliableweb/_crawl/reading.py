"""Reads one page of a crawl: conditionally if an earlier copy is known, and without following needless redirects."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from reliableweb._errors import WebError
from reliableweb._models import Page
from reliableweb._net.urls import Url, parse_url

from .scope import page_key, tidy
from .site import Site


class Redirected(WebError):
    """A page redirects to one that the crawl reads in its own right."""

    def __init__(self, target: Url) -> None:
        super().__init__("the page redirects to a known one")
        self.target = target


class ResumablePages(Mapping[str, Page]):
    """A `previous` that knows which pages an interrupted crawl has only just read. Those are not asked for again."""

    def is_current(self, url: str) -> bool:
        raise NotImplementedError


class EarlierPages:
    """The caller's `previous`. Only its keys are read ahead, so it may be a mapping over a database."""

    def __init__(self, pages: Mapping[str, object]) -> None:
        self._pages = pages
        self._keys: dict[tuple[str, str], str] = {}
        for text in pages:
            try:
                self._keys[_site_key(parse_url(text))] = text
            except WebError:
                continue  # no crawl gave this URL, so none will ask for it

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys.values())

    def name_of(self, url: Url) -> str | None:
        """The page's key in `previous`, which may be another spelling of the URL."""
        return self._keys.get(_site_key(url))

    def get(self, url: Url) -> Page | None:
        name = self.name_of(url)
        page = self._pages[name] if name else None
        # The pairs of an earlier crawl can be given as they are, errors included.
        if isinstance(page, Page) and page.ok:
            return page
        return None

    def is_current(self, url: Url) -> bool:
        name = self.name_of(url)
        return name is not None and isinstance(self._pages, ResumablePages) and self._pages.is_current(name)


def _site_key(url: Url) -> tuple[str, str]:
    return url.origin, page_key(tidy(url))


def read_page(
    site: Site, url: Url, earlier: Page | None, is_current: bool, check_redirect: Callable[[Url], None]
) -> Page:
    if earlier and is_current:
        return replace(earlier, unchanged=True)
    if earlier:
        url = tidy(parse_url(earlier.url))  # its validators belong to this spelling
    page = site.fetch(url, check_redirect, earlier)
    # Servers that give no validators send the whole page again.
    if earlier and page.ok and (page.markdown, page.title) == (earlier.markdown, earlier.title):
        return replace(page, unchanged=True)
    return page
