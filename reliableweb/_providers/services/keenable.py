"""Keenable's search and fetch APIs. Without a key, each allows 10 calls a second and 1,000 an hour."""

from __future__ import annotations

from reliableweb._core.dates import parse_date
from reliableweb._models import Outcome
from reliableweb._providers.base import Engine, Failure, Hit, Query, Reader, Rendering, Reply, Request, Target
from reliableweb._providers.query_helpers import DEPTH, answer_in, read_hits

_TARGET_CODES = ("target_", "page_not_found", "content_not_extracted", "private_url_not_allowed")


def _url(verb: str, key: str | None) -> str:
    return f"https://api.keenable.ai/v1/{verb}{'' if key else '/public'}"


def _headers(key: str | None) -> dict[str, str | None]:
    return {"X-Keenable-Title": "reliableweb", "X-API-Key": key}


class Keenable(Engine):
    name = "keenable"
    key_variables = ("KEENABLE_API_KEY",)
    filters_time = filters_domains = True

    def request(self, query: Query) -> Request:
        # `site` takes one domain. With more, ask for a long list for the library to filter.
        several = len(query.include_domains) > 1
        body = {
            "query": query.text,
            "mode": "pro",
            "max_results": 50 if several else min(max(DEPTH, query.max_results), 50),
            "snippet_max_length": 800,
            "published_after": query.since_day,
            "site": None if several else next(iter(query.include_domains), None),
            "exclude_domains": query.exclude_domains or None,
        }
        return Request("POST", _url("search", self.key), json=body, headers=_headers(self.key))

    def parse(self, reply: Reply) -> list[Hit]:
        return read_hits(answer_in(reply.json())["results"], "snippet", "description", date="published_at")


class KeenableReader(Reader):
    name = "keenable"

    @property
    def account(self) -> str:
        return "keenable-reader"

    def request(self, target: Target) -> Request:
        params = {"url": target.url, "max_chars": target.max_chars, "live": "true"}
        return Request("GET", _url("fetch", self.key), params, headers=_headers(self.key))

    def explain(self, reply: Reply) -> Failure:
        failure, body = super().explain(reply), reply.fields()
        if body.get("type") == "target_error" or str(body.get("code")).startswith(_TARGET_CODES):
            return Failure(Outcome.TARGET_ERROR, failure.detail)
        return failure

    def parse(self, reply: Reply) -> Rendering:
        page = reply.json()
        published = parse_date(page.get("published_at"))
        return Rendering(page["content"], page.get("url"), page.get("title"), published=published)
