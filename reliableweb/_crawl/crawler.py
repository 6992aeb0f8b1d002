"""`crawl`: keeps a few pages in flight, and decides what each answer adds."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Generator, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial

from reliableweb._core.pool import Pool
from reliableweb._errors import Aborted, InvalidArgument, UnsupportedContentType, WebError
from reliableweb._fetch.robots import DisallowedByRobots
from reliableweb._models import Page
from reliableweb._net.urls import Url, parse_url

from .frontier import Entry, Frontier
from .links import LinkFollower
from .mapper import Mapper
from .progress import Progress
from .reading import EarlierPages, Redirected, read_page
from .scope import Patterns, Scope, page_key, tidy
from .site import OutOfScope, Site, locate_or_refuse, locate_text
from .traps import series_of
from .twins import Twins

Pair = tuple[str, Page | WebError]

# More than the six that a host gets at once, so that downloads go on while other pages are being converted.
_PAGES_IN_FLIGHT = 12
_MAX_HELD_PAGES = 50
_GONE = (404, 410)
_DOCUMENT = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|epub)$", re.I)
# Pages that only the map knows come after all that links lead to.
_FAR = 1_000_000


@dataclass(frozen=True)
class CrawlOptions:
    start: Url
    patterns: Patterns
    max_pages: int
    max_depth: int | None
    earlier: EarlierPages


class Crawler:
    """One crawl. Only `read_page` and `_check_redirect` run on the pool; all else runs on the caller's thread."""

    def __init__(self, site: Site, pool: Pool, options: CrawlOptions, progress: Progress) -> None:
        self._site = site
        self._pool = pool
        self._options = options
        self._progress = progress
        self._frontier = Frontier()
        self._twins = Twins()
        self._running: dict[Future[Page], Entry] = {}
        self._finished: set[str] = set()
        self._redirecting: set[str] = set()
        # Pages that wait to be compared with the page that they call canonical, by its key.
        self._held: defaultdict[str, list[tuple[Url, Page]]] = defaultdict(list)
        self._given = 0

    def run(self) -> Generator[Pair, None, None]:
        try:
            for pair in self._crawl():
                if self._given == self._options.max_pages:
                    self._progress.ended = "max_pages"
                    return
                self._given += 1
                self._progress.waiting = len(self._frontier) + len(self._running)
                yield pair
                self._site.deadline().check_cancel()
        finally:
            self._site.stop.set()

    def _crawl(self) -> Iterator[Pair]:
        try:
            start_page = self._read_start_page()
        except (Aborted, InvalidArgument):
            raise
        except WebError as error:
            self._progress.ended = "failed"
            yield str(self._options.start), error
            return
        url = self._begin(start_page)
        # A start page that the patterns leave out is read only for its links.
        if self._options.patterns.admit(url) or not start_page.ok:
            yield from self._take_page(Entry(url, 0), start_page)
        else:
            self._links.follow(url, 0, start_page)
        self._start_more()
        while self._running:
            while not self._site.deadline().wait(self._running):
                pass
            for future in [future for future in self._running if future.done()]:
                yield from self._take(self._running.pop(future), future)
            self._start_more()
        if not self._frontier:
            for key in list(self._held):
                yield from self._release(key)
        self._end(start_page)

    def _read_start_page(self) -> Page:
        """It may redirect anywhere. If it leads to an earlier page, that one is asked for conditionally."""
        start, earlier = tidy(self._options.start), self._options.earlier

        def stop_at_earlier_page(target: Url) -> None:
            if earlier.get(target) and not earlier.get(start):
                raise Redirected(target)

        try:
            return read_page(self._site, start, earlier.get(start), earlier.is_current(start), stop_at_earlier_page)
        except Redirected as redirect:
            target = redirect.target
            return read_page(self._site, target, earlier.get(target), earlier.is_current(target), lambda _: None)

    def _begin(self, start_page: Page) -> Url:
        url = tidy(parse_url(start_page.url))
        self._scope = Scope.around(url, [link.url for link in start_page.links], self._options.patterns)
        self._links = LinkFollower(
            self._scope, self._frontier, self._options.max_depth, obey_nofollow=self._site.options.obey_robots
        )
        self._unlinked = self._unlinked_pages(start_page)
        self._most_in_flight = 1 if self._site.crawl_delay(url) else _PAGES_IN_FLIGHT
        self._has_run_out_of_links = False
        self._frontier.claim(url)
        return url

    def _unlinked_pages(self, start_page: Page) -> Iterator[Url]:
        """The pages of the map, and then those of `previous`: one that nothing links to any more may have gone."""
        if self._options.max_depth is None:  # the depth of a page of the map is unknown
            for url, _ in Mapper(self._site, self._scope, start_page, self._progress.report).pages():
                yield url
        for text in self._options.earlier:
            earlier_url = locate_text(text, self._scope)
            if earlier_url:
                yield earlier_url

    def _start_more(self) -> None:
        while len(self._running) < self._most_in_flight and self._has_next():
            if self._given + len(self._running) >= self._options.max_pages or self._must_finish_level():
                return
            entry = self._frontier.pop()
            earlier = self._options.earlier
            page, is_current = earlier.get(entry.url), earlier.is_current(entry.url)
            check_redirect = partial(self._check_redirect, entry.url)
            self._running[self._pool.submit(read_page, self._site, entry.url, page, is_current, check_redirect)] = entry

    def _has_next(self) -> bool:
        """Whether a page can be started. Brings in the map once the plain links have run out."""
        has_plain_link = bool(self._frontier) and not self._frontier.peek().is_generated
        if not has_plain_link:
            self._has_run_out_of_links |= all(entry.is_generated for entry in self._running.values())
            if not self._has_run_out_of_links:
                return False
            for url in self._unlinked:
                if self._frontier.add(Entry(url, _FAR)):
                    break
        while self._frontier and self._is_in_trap(self._frontier.peek()):
            self._frontier.pop()
            self._progress.skipped["endless"] += 1
        return bool(self._frontier)

    def _is_in_trap(self, entry: Entry) -> bool:
        series = series_of(entry.url) if entry.is_generated else None
        return series is not None and self._links.traps.is_exhausted(series)

    def _must_finish_level(self) -> bool:
        """Under `max_depth`, a page must not be found by a longer way while a shorter one is still being read."""
        if self._options.max_depth is None:
            return False
        return any(entry.depth < self._frontier.peek().depth for entry in self._running.values())

    def _check_redirect(self, source: Url, target: Url) -> None:
        located = locate_or_refuse(target, self._scope)
        key = page_key(located)
        is_known = self._frontier.knows(located) or self._options.earlier.name_of(located) is not None
        # A known page that has not been read may itself redirect. Following it then lets a loop come to light.
        if is_known and key != page_key(source) and key not in self._redirecting:
            self._redirecting.add(page_key(source))
            raise Redirected(located)

    def _take(self, entry: Entry, future: Future[Page]) -> Iterator[Pair]:
        try:
            page = future.result()
        except (Aborted, InvalidArgument):
            raise
        except Redirected as redirect:
            self._frontier.add(entry._replace(url=redirect.target))
            self._skip(entry.url, "redirect")
        except OutOfScope:
            self._skip(entry.url, "redirect")
        except DisallowedByRobots:
            self._skip(entry.url, "robots")
        except WebError as error:
            if isinstance(error, UnsupportedContentType) and not _DOCUMENT.search(entry.url.path):
                self._skip(entry.url, "no_text")
            else:
                yield str(entry.url), error
        else:
            yield from self._take_page(entry, page)
        yield from self._release(page_key(entry.url))

    def _take_page(self, entry: Entry, page: Page) -> Iterator[Pair]:
        if not page.ok:
            if page.status in _GONE:
                self._note_gone(entry.url)
            yield self._name(entry.url), page
            return
        url = entry.url if entry.depth == 0 else locate_text(page.url, self._scope)
        if url is None:  # a reader was led elsewhere
            self._skip(entry.url, "redirect")
            return
        if page_key(url) != page_key(entry.url):
            self._note_gone(entry.url)
            if not self._frontier.claim(url):
                self._progress.skipped["duplicate"] += 1
                return
        self._links.follow(url, entry.depth, page)
        canonical = locate_text(page.canonical_url or page.url, self._scope) or url
        if self._should_wait_for(canonical, url, entry.depth):
            self._held[page_key(canonical)].append((url, page))
        else:
            yield from self._give(url, page, page_key(canonical))
        yield from self._release(page_key(url))

    def _should_wait_for(self, canonical: Url, url: Url, depth: int) -> bool:
        """Of twins, the canonical one is given, so that each crawl gives the same one."""
        key = page_key(canonical)
        if key == page_key(url) or key in self._finished or depth == 0:
            return False
        if sum(map(len, self._held.values())) >= _MAX_HELD_PAGES:
            return False
        self._frontier.add(Entry(canonical, depth))
        return True

    def _release(self, key: str) -> Iterator[Pair]:
        self._finished.add(key)
        for url, page in self._held.pop(key, ()):
            yield from self._give(url, page, key)

    def _give(self, url: Url, page: Page, canonical_key: str) -> Iterator[Pair]:
        if self._twins.is_new(url, page, canonical_key):
            yield self._name(url), page
        else:
            self._skip(url, "duplicate")

    def _name(self, url: Url) -> str:
        """A page keeps the spelling of its URL from one crawl to the next."""
        return self._options.earlier.name_of(url) or str(url)

    def _skip(self, url: Url, reason: str) -> None:
        self._progress.skipped[reason] += 1
        self._note_gone(url)

    def _note_gone(self, url: Url) -> None:
        name = self._options.earlier.name_of(url)
        if name:
            self._progress.gone.add(name)

    def _end(self, start_page: Page) -> None:
        if self._links.runaways:
            self._progress.skipped["endless"] += self._links.runaways
        if self._frontier:
            self._progress.ended = "max_pages"
        elif not all(self._frontier.knows(url) for url in self._links.too_deep):
            self._progress.ended = "max_depth"
        elif not start_page.ok and self._given <= 1:
            self._progress.ended = "failed"
        else:
            self._progress.ended = "done"
