"""The services' side of each wire format: which request is whose, and how that service words its answer."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from reliableweb._providers.base import Hit, Rendering

from ._loopback import Incoming, Outgoing, outgoing

Hits = Sequence[Hit]

_SITE_OPERATORS = re.compile(r"(?: (?:OR )?-?site:\S+)+$")


class Search(NamedTuple):
    provider: str
    subject: str
    answer: Callable[[Hits], Outgoing]


class Read(NamedTuple):
    """`answer` gets None for a page that the reader cannot get."""

    provider: str
    subject: str
    answer: Callable[[Rendering | None], Outgoing]


def recognise(request: Incoming) -> Search | Read | None:
    """What a request asks of a built-in engine or reader, or None if it is for another host."""
    fields, url = request.fields, urlsplit(request.url)
    if fields.get("method") == "tools/call":
        return _tool_call(fields)
    place = re.sub(r"^[\w-]+\.(?=wikipedia\.org/)|/public$", "", url.netloc + url.path)
    if place in _READERS:
        name, word_page = _READERS[place]
        return Read(name, fields.get("url") or fields.get("urls", [""])[0], word_page)
    if url.path.endswith("/search") and fields.get("format") == "json" and "categories" in fields:
        place = "searxng"  # its address is the operator's choice
    if place in _ENGINES:
        name, field, word = _ENGINES[place]
        return Search(name, _SITE_OPERATORS.sub("", fields.get(field, "")), lambda hits: outgoing(word(hits)))
    return None


def _tool_call(message: dict[str, Any]) -> Search | Read | None:
    def event(text: str) -> Outgoing:
        result = {"jsonrpc": "2.0", "id": message.get("id"), "result": {"content": [{"type": "text", "text": text}]}}
        return outgoing(f"event: message\ndata: {json.dumps(result)}\n\n", 200, {"Content-Type": "text/event-stream"})

    match message.get("params"):
        case {"name": "web_search_advanced_exa", "arguments": {"query": query}}:
            return Search("exa", query, lambda hits: event(json.dumps(_exa(hits))))
        case {"name": "web_search", "arguments": {"objective": query}}:
            return Search("parallel", query, lambda hits: event(json.dumps(_parallel(hits))))
        case {"name": "web_fetch_exa", "arguments": {"urls": [url]}}:
            return Read("exa", url, lambda page: event(_exa_page_text(page)))
    return None


def _rows(hits: Hits, snippet: str, date: str | None = None, *, as_list: bool = False) -> list[dict[str, Any]]:
    return [
        {"url": hit.url, "title": hit.title, snippet: [hit.snippet] if as_list else hit.snippet}
        | ({date: hit.published.isoformat()} if date and hit.published else {})
        for hit in hits
    ]


def _exa(hits: Hits) -> object:
    return {"results": _rows(hits, "highlights", "publishedDate", as_list=True)}


def _parallel(hits: Hits) -> object:
    return {"results": _rows(hits, "excerpts", "publish_date", as_list=True)}


def _escaped(hits: Hits) -> Hits:
    return [Hit(hit.url, html.escape(hit.title), html.escape(hit.snippet), hit.published) for hit in hits]


def _brave(hits: Hits) -> object:
    return {"type": "search", "web": {"results": _rows(_escaped(hits), "description", "page_age")}}


def _duckduckgo(hits: Hits) -> str:
    results = "".join(
        f'<div class="result web-result"><a class="result__a" href="{html.escape(hit.url)}">{hit.title}</a>'
        f'<div class="result__extras__url"><span>{hit.published.isoformat() if hit.published else ""}</span></div>'
        f'<a class="result__snippet">{hit.snippet}</a></div>'
        for hit in _escaped(hits)
    )
    return results or '<div class="no-results">No results.</div>'


def _wikipedia(hits: Hits) -> object:
    """It names articles by title, so it can give no other site's page."""
    articles = ((hit.url.partition(".wikipedia.org/wiki/")[2], hit.snippet) for hit in _escaped(hits))
    rows = [{"title": unquote(name).replace("_", " "), "snippet": snippet} for name, snippet in articles if name]
    return {"query": {"search": rows}}


def _exa_page_text(page: Rendering | None) -> str:
    if page is None:
        return "Error fetching URL(s): CRAWL_NOT_FOUND"
    return f"# {page.title or '(no title)'}\nURL: {page.url}\n\n{page.markdown}"


def _exa_page(page: Rendering | None) -> Outgoing:
    if page is None:
        return outgoing({"results": [], "statuses": [{"status": "error", "error": {"tag": "CRAWL_NOT_FOUND"}}]})
    return outgoing({"results": [{"url": page.url, "title": page.title, "text": page.markdown}]})


def _jina_page(page: Rendering | None) -> Outgoing:
    if page is None:
        return outgoing({"code": 422, "message": "The page could not be loaded"}, 422)
    return outgoing({"code": 200, "data": {"url": page.url, "title": page.title, "content": page.markdown}})


def _firecrawl_page(page: Rendering | None) -> Outgoing:
    if page is None:
        return outgoing({"success": False, "code": "SCRAPE_SITE_ERROR", "error": "The page could not be loaded"}, 500)
    about = {"url": page.url, "title": page.title, "statusCode": 200}
    return outgoing({"success": True, "data": {"markdown": page.markdown, "metadata": about}})


def _keenable_page(page: Rendering | None) -> Outgoing:
    if page is None:
        return outgoing({"type": "target_error", "message": "The page could not be loaded"}, 422)
    return outgoing({"url": page.url, "title": page.title, "content": page.markdown})


# By host and path: the engine, the field that holds the query, and the body of an answer.
_ENGINES: dict[str, tuple[str, str, Callable[[Hits], object]]] = {
    "api.exa.ai/search": ("exa", "query", _exa),
    "api.parallel.ai/v1/search": ("parallel", "objective", _parallel),
    "api.search.brave.com/res/v1/web/search": ("brave", "q", _brave),
    "api.tavily.com/search": ("tavily", "query", lambda hits: {"results": _rows(hits, "content", "published_date")}),
    "api.keenable.ai/v1/search": (
        "keenable",
        "query",
        lambda hits: {"results": _rows(hits, "snippet", "published_at")},
    ),
    "api.anysearch.com/v1/search": (
        "anysearch",
        "query",
        lambda hits: {"code": 0, "data": {"results": _rows(hits, "snippet")}},
    ),
    "api.firecrawl.dev/v2/search": (
        "firecrawl",
        "query",
        lambda hits: {"success": True, "data": {"web": _rows(hits, "description")}},
    ),
    "html.duckduckgo.com/html/": ("duckduckgo", "q", _duckduckgo),
    "wikipedia.org/w/api.php": ("wikipedia", "srsearch", _wikipedia),
    "searxng": ("searxng", "q", lambda hits: {"results": _rows(hits, "content", "publishedDate")}),
}
_READERS: dict[str, tuple[str, Callable[[Rendering | None], Outgoing]]] = {
    "r.jina.ai/": ("jina", _jina_page),
    "api.exa.ai/contents": ("exa", _exa_page),
    "api.firecrawl.dev/v2/scrape": ("firecrawl", _firecrawl_page),
    "api.keenable.ai/v1/fetch": ("keenable", _keenable_page),
}
