"""Firecrawl's v2 search and scrape APIs. Without a key they share a daily cap."""

from __future__ import annotations

from reliableweb._models import Outcome
from reliableweb._providers.base import Engine, Failure, Hit, Provider, Query, Reader, Rendering, Reply, Request, Target
from reliableweb._providers.query_helpers import clip, one_domain_list, read_hits, text_of

API_URL = "https://api.firecrawl.dev/v2"


class _Firecrawl(Provider):
    name = "firecrawl"
    key_variables = ("FIRECRAWL_API_KEY",)

    def check(self, reply: Reply) -> Reply:
        if reply.status != 200 or reply.json()["success"] is not True:
            raise self.explain(reply)
        return reply

    def explain(self, reply: Reply) -> Failure:
        failure = super().explain(reply)
        if reply.status == 429 and not self.key:
            return Failure(Outcome.QUOTA, failure.detail, failure.retry_after)
        return failure


class Firecrawl(_Firecrawl, Engine):
    filters_time = filters_domains = True
    gives_dates = False

    def request(self, query: Query) -> Request:
        body = {
            "query": clip(query.text, 500),
            "limit": 10,  # each further ten cost credits
            "tbs": query.time_range and f"qdr:{query.time_range[0]}",
            "country": query.region,
            "highlights": False,
            **one_domain_list(query, "includeDomains", "excludeDomains"),
        }
        return Request("POST", f"{API_URL}/search", json=body, headers={"Authorization": self.bearer})

    def parse(self, reply: Reply) -> list[Hit]:
        data = reply.json()["data"]
        return [] if data == {} else read_hits(data["web"], "description")


class FirecrawlReader(_Firecrawl, Reader):
    def request(self, target: Target) -> Request:
        body = {
            "url": target.url,
            "formats": ["markdown"],
            "onlyMainContent": target.main_content,
            "timeout": min(max(1000, int(target.seconds * 1000)), 300_000),
            "storeInCache": False,
            "skipTlsVerification": False,
        }
        return Request("POST", f"{API_URL}/scrape", json=body, headers={"Authorization": self.bearer})

    def explain(self, reply: Reply) -> Failure:
        failure = super().explain(reply)
        declined = reply.status == 403 and "looks suspicious" not in failure.detail
        if declined or reply.status in (200, 408) or str(reply.fields().get("code")).startswith("SCRAPE_"):
            return Failure(Outcome.TARGET_ERROR, failure.detail)
        return failure

    def parse(self, reply: Reply) -> Rendering:
        data = reply.json()["data"]
        about = data.get("metadata") or {}
        if (status := about.get("statusCode") or 200) >= 400:
            raise Failure(Outcome.TARGET_ERROR, f"the page answered {status}")
        title, description = (text_of(about.get(name)) or None for name in ("title", "description"))
        return Rendering(data.get("markdown") or "", about.get("url"), title, description)
