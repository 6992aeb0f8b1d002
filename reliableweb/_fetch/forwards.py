"""Other addresses for a page than a redirect's: a `Refresh` header's, and a GitHub file's raw one. Pure."""

from __future__ import annotations

import re

from reliableweb._content.walls.forwards import read_refresh
from reliableweb._errors import WebError
from reliableweb._models import Page
from reliableweb._net.urls import Url, follow, from_header

from .direct import Download

_STUB_CHARS = 500

_GITHUB_HOSTS = ("github.com", "www.github.com")
_GITHUB_FILE = re.compile(r"(/[^/]+/[^/]+)/blob(/[^/]+/.+)")
_LARGE_FILE_POINTER = b"version https://git-lfs."


def refresh_target(download: Download, page: Page) -> str | None:
    """A refresh is ignored if it reloads the same page, or if it is delayed and the page has text of its own."""
    refresh = read_refresh(from_header(download.headers.get("Refresh", "")))
    if not refresh or not 200 <= download.status < 300:
        return None
    seconds, written = refresh
    if seconds and len(page.markdown) >= _STUB_CHARS:
        return None
    try:
        target = follow(download.url, written)
    except WebError:
        return None
    if target._replace(fragment="") == download.url._replace(fragment=""):
        return None
    return str(target)


def raw_address(url: Url) -> Url | None:
    """Where GitHub serves the file itself. The file's page is ten times the size, and needs scripts to show it all."""
    if url.host not in _GITHUB_HOSTS:
        return None
    found = _GITHUB_FILE.fullmatch(url.path)
    if not found:
        return None
    return Url("https", "raw.githubusercontent.com", 443, found[1] + found[2])


def is_raw_file(download: Download) -> bool:
    """Whether the raw address gave what the file's page shows. Of an HTML file, that page shows the source."""
    if download.status == 304:
        return True
    if download.status != 200 or download.kind in (None, "html"):
        return False
    return not download.body.startswith(_LARGE_FILE_POINTER)
