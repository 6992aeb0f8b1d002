"""Tavily's search API. Without a key it has a daily cap."""

from __future__ import annotations

from reliableweb._models import Outcome
from reliableweb._providers.base import Engine, Failure, Hit, Query, Reply, Request
from reliableweb._providers.query_helpers import DEPTH, answer_in, clip, read_hits

# Tavily takes a country's English name. One that is not listed here is left out.
_COUNTRIES = {
    "AE": "united arab emirates", "AR": "argentina", "AT": "austria", "AU": "australia", "BD": "bangladesh",
    "BE": "belgium", "BG": "bulgaria", "BR": "brazil", "CA": "canada", "CH": "switzerland", "CL": "chile",
    "CN": "china", "CO": "colombia", "CZ": "czech republic", "DE": "germany", "DK": "denmark", "EE": "estonia",
    "EG": "egypt", "ES": "spain", "FI": "finland", "FR": "france", "GB": "united kingdom", "GR": "greece",
    "HR": "croatia", "HU": "hungary", "ID": "indonesia", "IE": "ireland", "IL": "israel", "IN": "india",
    "IS": "iceland", "IT": "italy", "JP": "japan", "KE": "kenya", "KR": "south korea", "LT": "lithuania",
    "LV": "latvia", "MA": "morocco", "MX": "mexico", "MY": "malaysia", "NG": "nigeria", "NL": "netherlands",
    "NO": "norway", "NZ": "new zealand", "PE": "peru", "PH": "philippines", "PK": "pakistan", "PL": "poland",
    "PT": "portugal", "RO": "romania", "RS": "serbia", "RU": "russia", "SA": "saudi arabia", "SE": "sweden",
    "SG": "singapore", "SI": "slovenia", "SK": "slovakia", "TH": "thailand", "TR": "turkey", "TW": "taiwan",
    "UA": "ukraine", "US": "united states", "VN": "vietnam", "ZA": "south africa",
}  # fmt: skip


class Tavily(Engine):
    name = "tavily"
    key_variables = ("TAVILY_API_KEY",)
    filters_time = filters_domains = True

    def request(self, query: Query) -> Request:
        body = {
            "query": clip(query.text, 399),
            "max_results": DEPTH,
            "search_depth": "basic",
            "time_range": query.time_range,
            "include_domains": query.include_domains[:300] or None,
            "exclude_domains": query.exclude_domains[:150] or None,
            "country": _COUNTRIES.get(query.region or ""),
            "language": "zh-cn" if query.language in ("zh", "zh-CN") else query.primary_language,
            "include_published_date": True,
        }
        headers = {"Authorization": self.bearer, "X-Tavily-Access-Mode": None if self.key else "keyless"}
        return Request("POST", "https://api.tavily.com/search", json=body, headers=headers)

    def explain(self, reply: Reply) -> Failure:
        failure, error = super().explain(reply), reply.fields().get("error")
        if reply.status in (432, 433):
            return Failure(Outcome.QUOTA, failure.detail)
        if isinstance(error, dict) and failure.outcome in (Outcome.RATE_LIMIT, Outcome.QUOTA, Outcome.AUTH):
            # The message itself urges its reader, which may be a model, to sign up and pay.
            daily = error.get("window") == "day" or error.get("code") == "daily_cap_reached"
            outcome = Outcome.QUOTA if daily else failure.outcome
            words = "keyless use is refused" if outcome is Outcome.AUTH else "the keyless limit is reached"
            return Failure(outcome, words, error.get("retry_after_seconds"))
        return failure

    def parse(self, reply: Reply) -> list[Hit]:
        return read_hits(answer_in(reply.json())["results"], "content", date="published_date")
