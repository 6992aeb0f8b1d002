"""Brave's Search API. Needs a key; the free plan allows one call a second."""

from __future__ import annotations

from reliableweb._models import Outcome
from reliableweb._providers.base import Engine, Failure, Hit, Query, Reply, Request
from reliableweb._providers.query_helpers import DEPTH, answer_in, read_hits, strip_markup, with_site_operators

_SPACING = 1.1
# A value outside these lists gets a 422.
_COUNTRIES = (
    "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW US ZA"
)
_LANGUAGES = (
    "ar bg bn ca cs da de en en-gb es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms nb nl pa pl "
    "pt-br pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant"
)
_SPELLINGS = {"ja": "jp", "no": "nb", "pt": "pt-br", "zh": "zh-hans", "zh-tw": "zh-hant", "zh-hk": "zh-hant"}
_OUTCOMES = {
    "SUBSCRIPTION_TOKEN_INVALID": Outcome.AUTH,
    "QUOTA_LIMITED": Outcome.QUOTA,
    "USAGE_LIMIT_EXCEEDED": Outcome.QUOTA,
}


def _language(query: Query) -> str | None:
    tags = ("-".join((query.language or "").lower().split("-")[:2]), query.primary_language or "")
    return next((code for tag in tags if (code := _SPELLINGS.get(tag, tag)) in _LANGUAGES.split()), None)


def _numbers(reply: Reply, header: str) -> list[int]:
    """A rate header's values: for the second, then for the month."""
    return [int(part) for part in reply.headers.get(header, "").split(",") if part.strip().isdecimal()]


class Brave(Engine):
    name = "brave"
    key_variables = ("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY")
    needs_key = filters_time = filters_domains = True
    interval = _SPACING

    def request(self, query: Query) -> Request:
        params = {
            "q": with_site_operators(query.text, query, 400, 50),
            "count": DEPTH,
            "freshness": query.time_range and f"p{query.time_range[0]}",
            "text_decorations": "false",
            "result_filter": "web",
            "country": query.region if query.region in _COUNTRIES.split() else None,
            "search_lang": _language(query),
        }
        url = "https://api.search.brave.com/res/v1/web/search"
        return Request("GET", url, params, headers={"X-Subscription-Token": self.key, "Accept-Encoding": "gzip"})

    def check(self, reply: Reply) -> Reply:
        if (limits := _numbers(reply, "X-RateLimit-Limit")) and limits[0]:
            self.interval = _SPACING / limits[0]
        return super().check(reply)

    def explain(self, reply: Reply) -> Failure:
        failure, error = super().explain(reply), reply.fields().get("error")
        outcome = _OUTCOMES.get(error.get("code", ""), failure.outcome) if isinstance(error, dict) else failure.outcome
        resets = _numbers(reply, "X-RateLimit-Reset")[outcome is Outcome.QUOTA :]
        return Failure(outcome, failure.detail, resets[0] if resets and reply.status == 429 else None)

    def parse(self, reply: Reply) -> list[Hit]:
        body = answer_in(reply.json())
        if (body.get("type") == "search" or isinstance(body.get("query"), dict)) and not body.get("web"):
            return []
        return read_hits(body["web"]["results"], "description", date="page_age", clean=strip_markup)
