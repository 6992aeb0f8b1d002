"""robots.txt, after RFC 9309."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from reliableweb._content.decoding import decode_text
from reliableweb._core.deadline import Deadline
from reliableweb._core.process import import_lock
from reliableweb._errors import BlockedURL
from reliableweb._net.urls import Url, follow
from reliableweb._state.stores.memory import Lru

from .direct import Download, Visit

if TYPE_CHECKING:
    from protego import Protego

_PATH = "/robots.txt"
_KEEP_SECONDS = 3600.0
_MAX_BYTES = 500 * 1024
_MAX_REDIRECTS = 5


class Robots:
    def __init__(self, new_visit: Callable[[], Visit], agent: str) -> None:
        self._new_visit, self._agent = new_visit, agent
        self._rules = Lru(512, 8_000_000)

    def check(self, url: Url, deadline: Deadline) -> None:
        rules = self._rules.get(url.origin) or self._load(url, deadline)
        if not rules.can_fetch(url.origin + url.target, self._agent):
            raise BlockedURL(f"the robots.txt of {url.host} disallows this page (respect_robots)")

    def sitemaps(self, url: Url, deadline: Deadline) -> list[str]:
        """The sitemaps that the site's robots.txt names, as it writes them."""
        rules = self._rules.get(url.origin) or self._load(url, deadline)
        return list(rules.sitemaps)

    def _load(self, site: Url, deadline: Deadline) -> Protego:
        with import_lock:
            from protego import Protego
        visit = self._new_visit()

        def get(url: Url) -> Download:
            # An allowed_domains entry with a path would otherwise refuse the site's robots.txt.
            return visit.get(url, deadline, listed_as=site if url.path == _PATH else None)

        download = get(Url(site.scheme, site.host, site.port, _PATH))
        for _ in range(_MAX_REDIRECTS):
            if download.location:
                download = get(follow(download.url, download.location))
        if download.status >= 500 or download.status == 429:
            message = f"the robots.txt of {site.host} answered {download.status}, which disallows all (respect_robots)"
            raise BlockedURL(message, retryable=True)
        text = decode_text(download.body[:_MAX_BYTES]) if download.status < 300 else ""
        rules = Protego.parse(text)
        self._rules.put(site.origin, rules, _KEEP_SECONDS, 1000 + len(text))
        return rules
