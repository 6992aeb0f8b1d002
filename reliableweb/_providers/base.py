"""What a provider is: it builds a request and parses a reply. It has no threads, clocks or retries."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from reliableweb._models import Outcome

TimeRange = Literal["day", "week", "month", "year"]


@dataclass(frozen=True)
class Query:
    """A checked search. The domains are bare hosts; the library enforces every filter on the results too."""

    text: str
    max_results: int = 8
    time_range: TimeRange | None = None
    since: datetime | None = None
    include_domains: tuple[str, ...] = ()
    exclude_domains: tuple[str, ...] = ()
    language: str | None = None
    region: str | None = None

    @property
    def since_day(self) -> str | None:
        return self.since.date().isoformat() if self.since else None

    @property
    def primary_language(self) -> str | None:
        return self.language.partition("-")[0] if self.language else None


@dataclass(frozen=True)
class Hit:
    """One result as an engine gave it, in plain text."""

    url: str
    title: str = ""
    snippet: str = ""
    published: datetime | None = None


@dataclass(frozen=True)
class Target:
    """A page for a reader to render."""

    url: str
    main_content: bool
    max_chars: int
    seconds: float


@dataclass(frozen=True)
class Rendering:
    """A page as a reader gave it."""

    markdown: str
    url: str | None = None
    title: str | None = None
    description: str | None = None
    published: datetime | None = None


@dataclass(frozen=True)
class Request:
    """Fields whose value is None are left out. `complete` sees each chunk of the reply and may end the reading."""

    method: str
    url: str
    params: Mapping[str, Any] | None = None
    json: Mapping[str, Any] | None = None
    form: Mapping[str, Any] | None = None
    headers: Mapping[str, str | None] = field(default_factory=dict, repr=False)
    complete: Callable[[bytes], bool] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes = field(repr=False)

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace").removeprefix("\ufeff")

    def json(self) -> Any:
        return json.loads(self.text)

    def fields(self) -> dict[str, Any]:
        """The body as a JSON object, or an empty one: errors often come from a gateway, as HTML."""
        try:
            body = self.json()
        except ValueError:
            return {}
        return body if isinstance(body, dict) else {}


Send = Callable[[Request], Reply]


class Failure(Exception):
    """Raised by a provider for a reply that is no answer. The outcome decides how long the provider rests."""

    def __init__(
        self, outcome: Outcome, detail: str = "", retry_after: float | None = None, status: int | None = None
    ) -> None:
        super().__init__(outcome, detail, retry_after, status)
        self.outcome, self.detail, self.retry_after, self.status = outcome, detail, retry_after, status


def outcome_of(status: int) -> Outcome:
    if status in (400, 406, 413, 414, 415, 422):
        return Outcome.BAD_REQUEST
    return {401: Outcome.AUTH, 402: Outcome.QUOTA, 403: Outcome.AUTH, 429: Outcome.RATE_LIMIT}.get(
        status, Outcome.TRANSIENT
    )


def message_of(body: Any) -> str:
    """The text of an error, wherever among the usual envelopes it lies."""
    if isinstance(body, dict):
        return next(filter(None, (message_of(body.get(name)) for name in ("message", "detail", "error", "info"))), "")
    return body if isinstance(body, str) else ""


class Provider:
    """An outside service. `interval` is the least time between two calls, in seconds."""

    name: str
    needs_key = False
    key_variables: tuple[str, ...] = ()
    interval = 0.0
    key: str | None = None

    def __init__(self, key: str | None = None) -> None:
        self.key = key

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    @property
    def account(self) -> str:
        """The name under which its limits are kept. A service's engine and reader usually share them."""
        return self.name

    @property
    def identity(self) -> str:
        """What tells this provider's limits and answers from another's in a shared store, where it is hashed."""
        return f"{self.account} {self.key}"

    @property
    def bearer(self) -> str | None:
        return f"Bearer {self.key}" if self.key else None

    def check(self, reply: Reply) -> Reply:
        """Pass a reply with status 200 on, and raise `Failure` for any other."""
        if reply.status != 200:
            raise self.explain(reply)
        return reply

    def explain(self, reply: Reply) -> Failure:
        """What an error reply means. The library adds its status and its Retry-After header."""
        body = reply.fields()
        return Failure(outcome_of(reply.status), message_of(body), body.get("retry_after_seconds"))


class Engine(Provider):
    """A search engine. Define `name`, `request` and `parse`; or `search`, if one request is not enough."""

    last_resort = False
    filters_time = False
    filters_domains = False
    gives_dates = True

    def can_serve(self, query: Query) -> bool:
        """Under a time range, nothing could be kept from an engine that neither filters nor gives dates."""
        return not query.time_range or self.filters_time or self.gives_dates

    def request(self, query: Query) -> Request:
        raise NotImplementedError

    def parse(self, reply: Reply) -> list[Hit]:
        raise NotImplementedError

    def search(self, query: Query, send: Send) -> list[Hit]:
        return self.parse(self.check(send(self.request(query))))


class Reader(Provider):
    """A hosted service that renders a page as markdown."""

    def request(self, target: Target) -> Request:
        raise NotImplementedError

    def parse(self, reply: Reply) -> Rendering:
        raise NotImplementedError

    def read(self, target: Target, send: Send) -> Rendering:
        return self.parse(self.check(send(self.request(target))))
