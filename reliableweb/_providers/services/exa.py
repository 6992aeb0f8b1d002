"""Exa: its MCP server without a key, its REST API with one. Search and reading share one limit."""

from __future__ import annotations

import json
import re
from typing import Any

from reliableweb._core.dates import parse_date
from reliableweb._models import Outcome
from reliableweb._providers.base import Engine, Failure, Hit, Query, Reader, Rendering, Reply, Request, Send, Target
from reliableweb._providers.mcp import McpEndpoint, tool_text
from reliableweb._providers.query_helpers import answer_in, one_domain_list, read_hits

MCP_URL = "https://mcp.exa.ai/mcp"
API_URL = "https://api.exa.ai"
_SNIPPET_CHARS = 800
# Page text is not escaped, so a block starts only at a title with a URL among the next three lines.
_BLOCK_START = re.compile(r"^(?=Title: .*\n(?:(?!Title: ).*\n){0,2}URL: )", re.M)
_FIELD = re.compile(r"^(Title|URL|Published)(?: Date)?: *(.*)", re.M)
_BODY = re.compile(r"^(?:Highlights|Text):", re.M)
_PAGE_HEAD = re.compile(r"# (.*)\nURL: (.*)\n?(?:Published: (.*)\n?)?(?:Author: .*\n?)?")


def _text_of(result: dict[str, Any]) -> str:
    if (result.get("_meta") or {}).get("ai.exa/rateLimited"):
        raise Failure(Outcome.RATE_LIMIT, "the free tier's rate limit")
    return tool_text(result)


def _is_bare_receipt(body: dict[str, Any]) -> bool:
    """With nothing found, `results` may be missing. A message, or a list under another name, is not that."""
    says_more = body.keys() & {"results", "message"} or any(isinstance(part, list) for part in body.values())
    return not says_more and (not body or "requestId" in body)


def _read_block(block: str) -> Hit:
    head, *body = _BODY.split(block.rstrip().removesuffix("---"), maxsplit=1)
    fields = {name: value for name, value in _FIELD.findall(head) if value != "N/A"}
    return Hit(fields["URL"], fields.get("Title", ""), "".join(body).strip(), parse_date(fields.get("Published")))


class Exa(Engine):
    name = "exa"
    key_variables = ("EXA_API_KEY",)
    filters_time = filters_domains = True

    def __init__(self, key: str | None = None) -> None:
        super().__init__(key)
        self._mcp = McpEndpoint(f"{MCP_URL}?tools=web_search_advanced_exa,web_search_exa")

    def request(self, query: Query) -> Request:
        # A plan may allow only ten results, and more cost more.
        body = self._fields(query) | {"type": "auto", "numResults": 10, "contents": {"highlights": True}}
        body["startPublishedDate"] = query.since and query.since.strftime("%Y-%m-%dT%H:%M:%S.000Z")
        return Request("POST", f"{API_URL}/search", json=body, headers={"x-api-key": self.key})

    def parse(self, reply: Reply) -> list[Hit]:
        return self._read_rows(answer_in(reply.json())["results"])

    def search(self, query: Query, send: Send) -> list[Hit]:
        if self.key:
            return super().search(query, send)
        count = {"numResults": min(max(20, query.max_results), 100)}
        arguments = self._fields(query) | count | {"startPublishedDate": query.since_day, "enableHighlights": True}
        arguments |= {"highlightsMaxCharacters": _SNIPPET_CHARS, "textMaxCharacters": _SNIPPET_CHARS}
        try:
            text = _text_of(self._mcp.call(send, "web_search_advanced_exa", arguments))
        except Failure as failure:
            if failure.outcome is not Outcome.BAD_REQUEST or query.time_range:
                raise
            plain = {"query": query.text, "objective": query.text, **count}  # the plain tool has no filters
            text = _text_of(self._mcp.call(send, "web_search_exa", plain))
        return self._read_text(text.strip())

    def _fields(self, query: Query) -> dict[str, Any]:
        domains = one_domain_list(query, "includeDomains", "excludeDomains")
        return {"query": query.text, "userLocation": query.region, **domains}

    def _read_rows(self, rows: Any) -> list[Hit]:
        return read_hits(rows, "highlights", "text", date="publishedDate")

    def _read_text(self, text: str) -> list[Hit]:
        if text.startswith("No search results found"):
            return []
        if text.startswith("{"):
            body = answer_in(json.loads(text))
            return [] if _is_bare_receipt(body) else self._read_rows(body["results"])
        if blocks := _BLOCK_START.split(text)[1:]:
            return [_read_block(block) for block in blocks]
        raise ValueError("neither results nor the words for none")


def _blame(failure: Failure, status: int | None) -> Failure:
    """In reading, 403 is for blocked content and 422 for an unusable URL; a bad key gives 401."""
    return Failure(Outcome.TARGET_ERROR, failure.detail) if status in (403, 422) else failure


class ExaReader(Reader):
    name = "exa"

    def __init__(self, key: str | None = None) -> None:
        super().__init__(key)
        self._mcp = McpEndpoint(MCP_URL)

    def request(self, target: Target) -> Request:
        body = {"urls": [target.url], "text": {"maxCharacters": target.max_chars}}
        return Request("POST", f"{API_URL}/contents", json=body, headers={"x-api-key": self.key})

    def explain(self, reply: Reply) -> Failure:
        return _blame(super().explain(reply), reply.status)

    def parse(self, reply: Reply) -> Rendering:
        body = reply.json()
        if not body["results"]:
            errors = [row.get("error") or {} for row in body.get("statuses", ())]
            raise Failure(Outcome.TARGET_ERROR, " ".join(str(error.get("tag", "")) for error in errors))
        page = body["results"][0]
        published = parse_date(page.get("publishedDate"))
        return Rendering(page.get("text") or "", page.get("url"), page.get("title"), published=published)

    def read(self, target: Target, send: Send) -> Rendering:
        if self.key:
            return super().read(target, send)
        result = self._mcp.call(send, "web_fetch_exa", {"urls": [target.url], "maxCharacters": target.max_chars})
        lead = tool_text({"content": [], **result, "isError": False})
        if lead.startswith(("Error fetching URL", "No content found")):
            raise Failure(Outcome.TARGET_ERROR, lead.rpartition(": ")[2])
        try:
            text = _text_of(result)
        except Failure as failure:
            raise _blame(failure, failure.status) from None
        if not (head := _PAGE_HEAD.match(text)):
            raise ValueError("the page has no heading")
        title = None if head[1] == "(no title)" else head[1]
        return Rendering(text[head.end() :], head[2], title, published=parse_date(head[3]))
