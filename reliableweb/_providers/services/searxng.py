"""The operator's own SearXNG instance."""

from __future__ import annotations

from reliableweb._models import Outcome
from reliableweb._net.proxies import Endpoint
from reliableweb._providers.base import Engine, Failure, Hit, Query, Reply, Request
from reliableweb._providers.query_helpers import read_hits, with_site_operators, without_commands


class Searxng(Engine):
    name = "searxng"
    filters_time = True

    def __init__(self, instance: Endpoint) -> None:
        super().__init__(instance.authorization)
        self._url = f"{instance.url.origin}{instance.url.path.rstrip('/').removesuffix('/search')}/search"

    @property
    def identity(self) -> str:
        return f"{super().identity} {self._url}"

    def request(self, query: Query) -> Request:
        regional = query.language and query.region and f"{query.primary_language}-{query.region}"
        params = {
            "q": with_site_operators(without_commands(query.text, "!:<"), query, 2000),
            "format": "json",
            "categories": "general",
            "language": regional or query.language,
            "time_range": query.time_range,
        }
        return Request("GET", self._url, params, headers={"Authorization": self.key})

    def explain(self, reply: Reply) -> Failure:
        if reply.status == 403:
            return Failure(Outcome.AUTH, "JSON output is off: add json to search.formats in its settings.yml")
        return super().explain(reply)

    def parse(self, reply: Reply) -> list[Hit]:
        body = reply.json()
        hits = read_hits(body["results"], "content", date="publishedDate")
        if not hits and (silent := body.get("unresponsive_engines")):
            raise Failure(Outcome.TRANSIENT, "its engines failed: " + ", ".join(str(row[0]) for row in silent))
        return hits
