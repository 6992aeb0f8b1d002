"""Wikipedia's full-text search. A last resort. It allows 10 calls a minute, or 200 with a `contact`."""

from __future__ import annotations

from urllib.parse import quote

from reliableweb._models import Outcome
from reliableweb._providers.base import Engine, Failure, Hit, Query, Reply, Request, message_of
from reliableweb._providers.query_helpers import DEPTH, clip, strip_markup

_OUTCOMES = {"ratelimited": Outcome.RATE_LIMIT, "cirrussearch-query-too-long": Outcome.BAD_REQUEST}


class Wikipedia(Engine):
    name = "wikipedia"
    last_resort = True
    gives_dates = False  # its timestamp is of the last edit

    def request(self, query: Query) -> Request:
        language = "no" if query.primary_language == "nb" else query.primary_language or "en"
        params = {
            "action": "query",
            "list": "search",
            "srsearch": clip(query.text, 300),
            "srlimit": DEPTH,
            "srprop": "snippet",
            "format": "json",
            "formatversion": 2,
        }
        return Request("GET", f"https://{language}.wikipedia.org/w/api.php", params)

    def explain(self, reply: Reply) -> Failure:
        if reply.status in (301, 302, 404):
            return Failure(Outcome.BAD_REQUEST, "there is no Wikipedia in that language")
        return super().explain(reply)

    def parse(self, reply: Reply) -> list[Hit]:
        body = reply.json()
        if "error" in body:
            raise Failure(_OUTCOMES.get(body["error"]["code"], Outcome.TRANSIENT), message_of(body))
        articles = f"{reply.url.partition('/w/')[0]}/wiki/"
        return [
            Hit(
                articles + quote(row["title"].replace(" ", "_"), safe="/:(),!*"),
                row["title"],
                strip_markup(row.get("snippet", "")),
            )
            for row in body["query"]["search"]
        ]
