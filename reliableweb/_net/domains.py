"""Entries of domain lists: a host with its subdomains, and optionally a path prefix."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from .._errors import WebError
from .urls import Url, bracket, parse_url

_LEAD = re.compile(r"^(?:site:)?(?:https?://)?(?:\*?\.)?", re.I)
_SLASHES = re.compile(r"/+")


class Site(NamedTuple):
    host: str
    path: str = ""

    def covers(self, url: Url) -> bool:
        if url.host != self.host and not url.host.endswith(f".{self.host}"):
            return False
        return not self.path or f"{_comparable(url.path)}/".startswith(f"{self.path}/")

    def without_www(self) -> Site:
        bare = self.host.removeprefix("www.")
        return self._replace(host=bare) if "." in bare else self


def parse_site(entry: object) -> Site:
    """Read `x.org`, `*.x.org`, `https://x.org/`, `edu` or `github.com/org/repo`. Raises ValueError."""
    if not isinstance(entry, str):
        raise ValueError(f"a domain must be text, not {type(entry).__name__}")
    text = _LEAD.sub("", entry.strip()).removesuffix("/*")
    if text.count(":") > 1 and "/" not in text and not text.startswith("["):
        text = bracket(text)
    try:
        url = parse_url(f"https://{text}")
    except WebError as error:
        raise ValueError(f"an entry is no domain: {error}") from None
    if "*" in url.path or (url.path != "/" and url.host.replace(".", "").isdigit() and url.path[1:].isdigit()):
        raise ValueError(f"the entry for {url.host} is a pattern or an address range, not a domain")
    return Site(url.host, _comparable(url.path))


def any_covers(sites: Iterable[Site], url: Url) -> bool:
    return any(site.covers(url) for site in sites)


def _comparable(path: str) -> str:
    return _SLASHES.sub("/", unquote(path)).lower().rstrip("/")
