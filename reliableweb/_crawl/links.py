"""Decides which of a page's links a crawl follows."""

from __future__ import annotations

import re

from reliableweb._models import Page
from reliableweb._net.urls import Url

from .frontier import Entry, Frontier
from .scope import Scope
from .site import locate_text
from .traps import Traps, is_runaway_path, series_of

# A rule after a crawler's name, as in `googlebot: nofollow`, is not meant for us.
_NOFOLLOW_HEADER = re.compile(r"^[^:]*\b(?:nofollow|none)\b", re.I)
_MAX_REMEMBERED_LINKS = 50_000


class LinkFollower:
    def __init__(self, scope: Scope, frontier: Frontier, max_depth: int | None, *, obey_nofollow: bool) -> None:
        self.traps = Traps()
        self.too_deep: set[Url] = set()
        self.runaways = 0
        self._scope = scope
        self._frontier = frontier
        self._max_depth = max_depth
        self._obey_nofollow = obey_nofollow
        # Most links of a page are on every other page too. Parsing each again would take most of a crawl's time.
        self._handled: set[str] = set()

    def follow(self, url: Url, depth: int, page: Page) -> None:
        """Queue the page's new links."""
        own_series = series_of(url)
        leads_elsewhere = False
        for target in self._new_targets(page):
            series = series_of(target)
            is_generated = own_series is not None and series is not None and series.name == own_series.name
            if self._max_depth is not None and depth >= self._max_depth:
                self.too_deep.add(target)
            elif is_runaway_path(target):
                self.runaways += 1
            elif self._frontier.add(Entry(target, depth + 1, is_generated)):
                leads_elsewhere |= not is_generated
        self.traps.note(url, page.markdown, leads_elsewhere=leads_elsewhere)

    def _new_targets(self, page: Page) -> list[Url]:
        if self._obey_nofollow and _NOFOLLOW_HEADER.match(page.headers.get("x-robots-tag", "")):
            return []
        if len(self._handled) > _MAX_REMEMBERED_LINKS:
            self._handled.clear()
        targets = []
        for link in page.links:
            address = link.url.partition("#")[0]
            if address in self._handled or (link.nofollow and self._obey_nofollow):
                continue
            self._handled.add(address)
            target = locate_text(address, self._scope)
            if target:
                targets.append(target)
        return targets
