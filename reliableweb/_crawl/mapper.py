"""Lists a site's pages from the files that it publishes about itself."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from lxml import etree

from reliableweb._content.documents.feed_entries import read_feed
from reliableweb._errors import Aborted, WebError
from reliableweb._fetch.direct import Download
from reliableweb._models import Link, Page
from reliableweb._net.urls import Url, follow, parse_url

from . import sitemaps
from .scope import Scope
from .site import Site

MAX_SITEMAPS = 2000

_USUAL_SITEMAPS = ("sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz", "sitemap.txt", "wp-sitemap.xml")
_USUAL_FEEDS = ("feed", "feed.xml", "rss.xml", "atom.xml", "index.xml")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_MAX_FEEDS = 5
_MAX_SMALL_FILE_BYTES = 8_000_000
_LINKS_BETWEEN_CHECKS = 500


class Mapper:
    """`report` is told of each listing that could not be read whole, with the reason."""

    def __init__(self, site: Site, scope: Scope, start: Page | None, report: Callable[[str, str], None]) -> None:
        self._site = site
        self._scope = scope
        self._start = start
        self._report = report
        self._asked: set[Url] = set()
        self._has_sitemap = False

    def pages(self) -> Iterator[tuple[Url, Link]]:
        """The listed pages that are in scope, the same one perhaps several times. Files are read only as needed."""
        deadline = self._site.deadline()
        for count, (base, link) in enumerate(self._listed_links()):
            if count % _LINKS_BETWEEN_CHECKS == 0:
                deadline.check_cancel()
            url = _resolve(base, link.url)
            located = url and self._scope.locate(url)
            if located:
                yield located, replace(link, url=str(located))

    def _listed_links(self) -> Iterator[tuple[Url, Link]]:
        """Each link with the URL of the file that holds it. Sitemaps come first, because they give dates."""
        yield from self._read_sitemaps(self._named_sitemaps(), is_guess=False)
        for folder in self._folders():
            yield from self._read_first_of(folder, _USUAL_SITEMAPS)
        named_feeds = self._named_feeds()
        yield from self._read_sitemaps(named_feeds, is_guess=False)
        if not named_feeds and not self._has_sitemap:
            yield from self._read_first_of(self._scope.root, _USUAL_FEEDS)
        for folder in self._folders():
            yield from self._read_llms_txt(follow(folder, "llms.txt"))

    def _folders(self) -> list[Url]:
        root = self._scope.root
        return list(dict.fromkeys([root, root._replace(path="/")]))

    def _named_sitemaps(self) -> list[Url]:
        root = self._scope.root
        try:
            named = self._site.fetcher.robots.sitemaps(root, self._site.deadline())
        except Aborted:
            raise
        except WebError as error:
            self._report(f"{root.origin}/robots.txt", str(error))
            return []
        return _resolve_all(root._replace(path="/"), named)

    def _named_feeds(self) -> list[Url]:
        if not self._start or not self._start.html:
            return []
        root = etree.fromstring(self._start.html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
        if root is None:
            return []
        named = [link.get("href", "") for link in root.iter("link") if link.get("type", "").lower() in _FEED_TYPES]
        return _resolve_all(parse_url(self._start.url), named)[:_MAX_FEEDS]

    def _read_first_of(self, folder: Url, names: Iterable[str]) -> Iterator[tuple[Url, Link]]:
        for name in names:
            url = follow(folder, name)
            if url in self._asked:
                return  # robots.txt named it, so the site's listing has been read
            found_any = False
            for entry in self._read_sitemaps([url], is_guess=True):
                found_any = True
                yield entry
            if found_any:
                return

    def _read_sitemaps(self, urls: list[Url], *, is_guess: bool) -> Iterator[tuple[Url, Link]]:
        """Read sitemaps and feeds, and the sitemaps that the indexes among them name."""
        waiting = deque((url, is_guess) for url in urls)
        while waiting:
            url, is_guess = waiting.popleft()
            if url in self._asked:
                continue
            if len(self._asked) >= MAX_SITEMAPS:
                self._report(str(url), f"the site has more than {MAX_SITEMAPS:,} sitemaps, and the rest were not read")
                return
            download = self._download(url, sitemaps.MAX_BYTES, is_guess=is_guess)
            if download is None:
                continue
            try:
                for is_sitemap, link in self._read_listing(download, is_guess=is_guess):
                    if is_sitemap:
                        waiting += [(child, False) for child in self._children(download.url, link)]
                    else:
                        yield download.url, link
            except ValueError as error:
                self._report(str(url), str(error))

    def _read_listing(self, download: Download, *, is_guess: bool) -> Iterator[tuple[bool, Link]]:
        """Each entry, and whether it names another sitemap. Raises ValueError after the entries that could be read."""
        body, is_cut = sitemaps.unpack(download.body)
        is_cut |= download.truncated
        if is_cut:
            body = body[: max(body.rfind(b"\n"), body.rfind(b">")) + 1]  # not half a URL
        listing = sitemaps.read_listing(body, download.content_type)
        if listing.kind == "other" and not is_guess:
            raise ValueError("it is a web page, not a sitemap")
        links = listing.links
        if listing.kind == "feed":
            links = self._feed_links(body, download)
        try:
            for link in links:
                self._has_sitemap |= listing.kind == "pages"
                yield listing.kind == "sitemaps", link
        except ValueError:
            if not is_cut:
                raise
        if is_cut:
            raise ValueError("it is cut short or larger than 50 MB, so entries are missing")

    def _feed_links(self, body: bytes, download: Download) -> Iterator[Link]:
        feed = read_feed(body, download.content_type, str(download.url), self._site.deadline().check_cancel)
        if feed is None:
            raise ValueError("it is neither a sitemap nor a feed")
        for entry in feed.entries:
            if entry.url:
                yield Link(entry.url, entry.title, entry.updated or entry.published)

    def _children(self, index: Url, link: Link) -> list[Url]:
        """An index may name sitemaps of its own host and of the site's."""
        named = _resolve_all(index, [link.url])
        return [url for url in named if url.host == index.host or self._scope.is_on_host(url)]

    def _read_llms_txt(self, url: Url) -> Iterator[tuple[Url, Link]]:
        download = self._download(url, _MAX_SMALL_FILE_BYTES, is_guess=True)
        # Some sites answer every URL with their front page.
        if download and not download.body.lstrip().lower().startswith((b"<!doctype", b"<html")):
            for link in sitemaps.markdown_links(download.body, download.content_type):
                yield download.url, link

    def _download(self, url: Url, max_bytes: int, *, is_guess: bool) -> Download | None:
        """None if there is no such file. That is reported unless we only guessed that there might be."""
        self._asked.add(url)
        try:
            download = self._site.download(url, max_bytes)
        except Aborted:
            raise
        except WebError as error:
            if error.retryable or not is_guess:
                self._report(str(url), str(error))
            return None
        if 200 <= download.status < 300:
            return download
        if download.status >= 500 or download.status == 429 or not is_guess:
            self._report(str(url), f"the server answered {download.status}")
        return None


def _resolve(base: Url, reference: str) -> Url | None:
    try:
        return follow(base, reference)
    except WebError:
        return None


def _resolve_all(base: Url, references: Iterable[str]) -> list[Url]:
    resolved = [_resolve(base, reference) for reference in references if reference.strip()]
    return [url for url in resolved if url]
