"""The Harness's two requests, answered in its own shapes."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any

from reliableweb._client.client import Client
from reliableweb._content.invisible import visible_text
from reliableweb._content.passages.fragments import find_fragment, with_page_marks
from reliableweb._models import Page, Result, why_not_ok
from reliableweb._output.envelope import clean_url, clip
from reliableweb._output.prompts import SNIPPET_CHARS
from reliableweb._search.options import MAX_RESULTS

Json = dict[str, Any]

_DEFAULT_RESULTS = 8


def search(client: Client, request: Mapping[str, Any], cancel: threading.Event) -> Json:
    count = min(request.get("maxResults") or _DEFAULT_RESULTS, MAX_RESULTS)
    found = client.search(request.get("query", ""), max_results=count, cancel=cancel)
    return {"sources": [_source(result) for result in found], "truncated": found.truncated}


def fetch(client: Client, request: Mapping[str, Any], cancel: threading.Event) -> Json:
    url = request.get("url", "")
    page = with_page_marks(client.fetch(url, cancel=cancel))
    body = _section(page, url.partition("#")[2]) or _body(page, client.max_html_chars)
    return {"url": page.url, "statusCode": page.status, "body": body, "truncated": page.truncated}


def _source(result: Result) -> Json:
    fields = {
        "url": clean_url(result.url),
        "title": result.title,
        "snippet": clip(result.snippet, SNIPPET_CHARS),
        "publishedAt": result.published and result.published.isoformat(),
    }
    return {name: value for name, value in fields.items() if value}


def _section(page: Page, fragment: str) -> Json | None:
    """The text from the place that the URL's #fragment names."""
    if not fragment or not page.ok:
        return None
    start = find_fragment(page, fragment)
    if not start:
        return None
    return {"kind": "text", "content": page.markdown[start:]}


def _body(page: Page, max_html_chars: int) -> Json:
    if not page.ok and 200 <= page.status < 300:
        return {"kind": "text", "content": f"{why_not_ok(page)}\n\n{page.markdown}"}
    # The beginning of a large page's HTML is mostly scripts and styles, whereas our text covers all of it.
    if page.html and len(page.html) < max_html_chars and not page.truncated:
        return {"kind": "html", "content": visible_text(page.html)}
    return {"kind": "text", "content": page.markdown}
