"""When two URLs are the same page. Pure."""

from __future__ import annotations

import re
from urllib.parse import unquote

from reliableweb._net.urls import DEFAULT_PORTS, Url

_TRACKER = re.compile(
    r"(?:utm_\w*|[gd]clid|[gw]braid|gclsrc|gad_source|(?:fb|y|tw|tt|ms)clid|msclkid|srsltid|igshi?d?|mc_[ce]id|_ga|_gl"
    r"|_hs(?:enc|mi)|__hs\w+|hsctatracking|mkt_tok|vero_(?:id|conv)|oly_(?:anon|enc)_id|li_fat_id|ref_src|s_kwcid"
    r"|pk_(?:campaign|kwd|source|medium)|mtm_\w+|_openstat|spm)(?:=|$)",
    re.I,
)
_GITHUB_BLOB = re.compile(r"^(/[^/]+/[^/]+/blob/)(?:refs/(?:heads|tags)/)?[^/]+(?=/)")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")


def without_trackers(url: Url) -> Url:
    if not url.query:
        return url
    return url._replace(query="&".join(pair for pair in url.query.split("&") if pair and not _TRACKER.match(pair)))


def _one_spelling(escape: re.Match[str]) -> str:
    char = unquote(escape[0], "latin-1")
    return char if char.isascii() and (char.isalnum() or char in "-._~!'()*,:@") else escape[0].upper()


def page_key(url: Url) -> str:
    """Equal for URLs, already without trackers, that differ only in scheme, `www.`, last slash, fragment or Git ref."""
    host, path = url.host.removeprefix("www."), url.path.rstrip("/")
    if host == "github.com":
        path = _GITHUB_BLOB.sub(r"\1", path)
    port = "" if url.port == DEFAULT_PORTS[url.scheme] else url.port
    # Sorted by name alone: the order of a repeated parameter's values can matter.
    query = "&".join(sorted(url.query.split("&"), key=lambda pair: pair.partition("=")[0])) if url.query else ""
    return _ESCAPE.sub(_one_spelling, f"{host}:{port}{path}?{query}")
