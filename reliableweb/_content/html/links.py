"""The addresses that a page refers to."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import urljoin

from reliableweb._content.invisible import visible_text

_LONGEST_URL = 2048
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.I | re.A)
_PLAIN_PATH = re.compile(r"(?:/[\w%-][\w%.-]*)+/?")
_WEB = ("http:", "https:")
_FOLLOWABLE = (*_WEB, "mailto:", "tel:", "ftp:")


def absolute_url(reference: str, base: str, *, web_only: bool = False) -> str | None:
    """`reference` resolved against `base`. None if it is empty, overlong, or no address (`data:`, `javascript:`)."""
    if len(reference) > _LONGEST_URL:
        return None
    url = visible_text(reference).strip().replace("\n", "").replace("\t", "").replace("\r", "")
    if not url:
        return None
    if not url.startswith(("https://", "http://")):
        try:
            # Most references are plain paths from the root, and joining them costs more than all else in a link.
            url = urljoin(base, url) if not _PLAIN_PATH.fullmatch(url) else _root_of(base) + url[1:]
        except ValueError:
            return None
    scheme = _SCHEME.match(url)
    if scheme and scheme[0].lower() not in (_WEB if web_only else _FOLLOWABLE):
        return None
    return url if len(url) <= _LONGEST_URL else None


@lru_cache(maxsize=16)
def _root_of(base: str) -> str:
    return urljoin(base, "/")
