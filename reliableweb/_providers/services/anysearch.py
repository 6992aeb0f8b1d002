"""AnySearch's API. It takes no time or domain filter and gives no dates."""

from __future__ import annotations

from reliableweb._models import Outcome
from reliableweb._providers.base import Engine, Failure, Hit, Query, Reply, Request, outcome_of
from reliableweb._providers.query_helpers import read_hits

# Its error bodies can hold the password and key of an account made unasked, so only these words are passed on.
_WORDS = {
    Outcome.AUTH: "the key was not accepted",
    Outcome.QUOTA: "the daily quota is used up",
    Outcome.RATE_LIMIT: "too many requests",
    Outcome.BAD_REQUEST: "the request was not accepted",
    Outcome.TRANSIENT: "the service reported an error",
}
_CODE_ENDINGS = {"quota_exhausted": Outcome.QUOTA, "api_key": Outcome.AUTH, "limit_exceeded": Outcome.RATE_LIMIT}


class AnySearch(Engine):
    name = "anysearch"
    key_variables = ("ANYSEARCH_API_KEY",)
    gives_dates = False

    def request(self, query: Query) -> Request:
        body = {
            "query": query.text,
            "max_results": 10,
            "language": query.language,
            "zone": query.region and ("cn" if query.region == "CN" else "intl"),
        }
        return Request("POST", "https://api.anysearch.com/v1/search", json=body, headers={"Authorization": self.bearer})

    def explain(self, reply: Reply) -> Failure:
        body = reply.fields()
        code = str(body.get("error_code") or body.get("symbol"))
        named = (outcome for ending, outcome in _CODE_ENDINGS.items() if code.endswith(ending))
        outcome = next(named, outcome_of(reply.status))
        return Failure(outcome, _WORDS[outcome])

    def parse(self, reply: Reply) -> list[Hit]:
        body = reply.json()
        if body["code"] != 0:
            raise self.explain(reply)
        return read_hits(body["data"]["results"], "snippet", "content")
