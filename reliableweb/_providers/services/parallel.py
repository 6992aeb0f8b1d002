"""Parallel: its MCP server without a key, which takes no filters, and its REST API with one."""

from __future__ import annotations

import json
from typing import Any

from reliableweb._providers.base import Engine, Hit, Query, Reply, Request, Send
from reliableweb._providers.mcp import McpEndpoint, tool_text
from reliableweb._providers.query_helpers import answer_in, clip, one_domain_list, read_hits

MCP_URL = "https://search.parallel.ai/mcp"


class Parallel(Engine):
    name = "parallel"
    key_variables = ("PARALLEL_API_KEY",)

    def __init__(self, key: str | None = None, mcp_url: str = MCP_URL) -> None:
        super().__init__(key)
        self.filters_time = self.filters_domains = bool(key)
        self._mcp = McpEndpoint(mcp_url)

    def request(self, query: Query) -> Request:
        policy = {"after_date": query.since_day, **one_domain_list(query, "include_domains", "exclude_domains")}
        settings = {
            "max_results": min(max(10, query.max_results), 20),  # results past ten are charged for
            "location": query.region and query.region.lower(),
            "excerpt_settings": {"max_chars_per_result": 1000},
            "source_policy": policy if any(policy.values()) else None,
        }
        body = self._question(query) | {"mode": "fast", "advanced_settings": settings}
        return Request("POST", "https://api.parallel.ai/v1/search", json=body, headers={"x-api-key": self.key})

    def parse(self, reply: Reply) -> list[Hit]:
        return self._read(reply.json())

    def search(self, query: Query, send: Send) -> list[Hit]:
        if self.key:
            return super().search(query, send)
        result = self._mcp.call(send, "web_search", self._question(query))
        text = tool_text({"content": [], **result})
        return self._read(result.get("structuredContent") or json.loads(text))

    def _question(self, query: Query) -> dict[str, Any]:
        return {"objective": query.text, "search_queries": [clip(query.text, 200)]}

    def _read(self, body: Any) -> list[Hit]:
        return read_hits(answer_in(body)["results"], "excerpts", date="publish_date")
