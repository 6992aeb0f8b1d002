"""The fake web as a test sees it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from typing import Any, Literal

from reliableweb._core.dates import parse_date
from reliableweb._net.addresses import Address
from reliableweb._net.network import Network
from reliableweb._net.urls import parse_url
from reliableweb._providers.base import Hit, Rendering
from reliableweb._providers.registry import ENGINE_NAMES, READERS
from reliableweb._settings.values import name_among

from ._dialects import Read, Search, recognise
from ._invented import invent_hits, invent_page
from ._loopback import LOOPBACK, Incoming, LoopbackNetwork, Outgoing, outgoing

How = Literal["rate_limit", "quota", "auth", "transient", "garbled", "hang"]

_PROVIDERS = tuple(dict.fromkeys((*ENGINE_NAMES, *READERS)))
_FAILURES = {
    "rate_limit": outgoing({"error": "Too many requests"}, 429),
    "quota": outgoing({"error": "The quota is used up"}, 402),
    "auth": outgoing({"error": "The key was not accepted"}, 401),
    "transient": outgoing({"error": "The service is unavailable"}, 503),
    "garbled": outgoing("<p>Back soon</p>"),
    "hang": outgoing(b"", delay=math.inf),
}
_NOT_FOUND = outgoing("<title>Not found</title><h1>Not found</h1><p>There is no such page.</p>", 404)
# No engine is sent fewer characters of a longer query.
_CLIPPED_CHARS = 150


@dataclass(frozen=True)
class Call:
    """One request. `provider` is `direct` for a page's own host; `subject` is the query or the page's URL."""

    provider: str
    subject: str
    headers: Mapping[str, str] = field(repr=False)
    fields: Mapping[str, Any] = field(repr=False)


class FakeWeb:
    """Inside its `with` block every client runs the real code against stand-ins, with fresh state in memory."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self._results: dict[tuple[str, str | None], list[Hit]] = {}
        self._pages: dict[str, Outgoing] = {}
        self._renderings: dict[str, Rendering] = {}
        self._failures: dict[str, Outgoing] = {}
        self._hosts: dict[str, list[Address]] = {"localhost": [LOOPBACK]}
        self._entered: list[tuple[LoopbackNetwork, Network | None]] = []

    def __enter__(self) -> FakeWeb:
        network = LoopbackNetwork(self._answer, self._hosts)
        self._entered.append((network, Network.stand_in))
        Network.stand_in = network
        return self

    def __exit__(self, *_: object) -> None:
        network, Network.stand_in = self._entered.pop()
        network.stop()

    def add_results(
        self, query: str, results: Iterable[str | Mapping[str, Any] | Hit], engine: str | None = None
    ) -> None:
        """What one engine, or every other, finds: URLs, or dicts with `url`, `title`, `snippet` and `published`."""
        if isinstance(results, str | Mapping | Hit):
            raise TypeError("results must be a list")
        name = None if engine is None else name_among(ENGINE_NAMES)(engine)
        self._results[_query_key(query), name] = [_as_hit(result) for result in results]

    def add_page(
        self, url: str, body: object, status: int = 200, headers: Mapping[str, str] | None = None, delay: float = 0
    ) -> None:
        """Serve text as HTML, bytes as they are, or a dict as JSON. A URL without a query string answers for any."""
        self._pages[_url_key(url)] = outgoing(body, status, headers, delay)

    def add_rendering(self, url: str, markdown: str, title: str | None = None) -> None:
        """What the hosted readers make of a page. They fail on every other."""
        self._renderings[_url_key(url)] = Rendering(markdown, url, title)

    def add_host(self, name: str, addresses: str | Iterable[str]) -> None:
        """Make a name resolve to these addresses, or with an empty list not at all. Other names look public."""
        listed = [addresses] if isinstance(addresses, str) else addresses
        self._hosts[parse_url(f"http://{name}").host] = [ip_address(address) for address in listed]

    def fail(self, provider: str | None = None, how: How = "transient", retry_after: float | None = None) -> None:
        """Make an engine or reader, or all of them, fail from now on. `retry_after` is the wait that it states."""
        reply = _FAILURES[name_among(tuple(_FAILURES))(how)]
        if retry_after is not None:
            reply = replace(reply, headers={**reply.headers, "Retry-After": str(retry_after)})
        self._failures |= dict.fromkeys(_providers(provider), reply)

    def recover(self, provider: str | None = None) -> None:
        """End a failure. A cooldown that it caused in a client runs on."""
        for name in _providers(provider):
            self._failures.pop(name, None)

    def _answer(self, request: Incoming) -> Outgoing:
        asked = recognise(request)
        provider, subject = (asked.provider, asked.subject) if asked else ("direct", request.url)
        self.calls.append(Call(provider, subject, request.headers, request.fields))
        if failure := self._failures.get(provider):
            return failure
        if isinstance(asked, Search):
            return asked.answer(self._hits(subject, provider))
        if isinstance(asked, Read):
            return asked.answer(self._renderings.get(_url_key(subject)))
        return self._pages.get(subject) or self._pages.get(subject.partition("?")[0], _NOT_FOUND)

    def _hits(self, query: str, engine: str) -> list[Hit]:
        key = _query_key(query)
        for name in (engine, None):
            if (key, name) in self._results:
                return self._results[key, name]
        if any(known == key for known, _ in list(self._results)):
            return []
        hits = invent_hits(query, engine)
        for hit in hits:
            self._pages.setdefault(_url_key(hit.url), outgoing(invent_page(hit)))
        return hits


def _providers(name: str | None) -> tuple[str, ...]:
    return _PROVIDERS if name is None else (name_among(_PROVIDERS)(name),)


def _query_key(query: str) -> str:
    """The same for each engine's spelling of a query: some get it clipped, or with words in quotes."""
    return " ".join(query.replace('"', "").casefold().split())[:_CLIPPED_CHARS]


def _url_key(url: str) -> str:
    parsed = parse_url(url)
    return parsed.origin + parsed.target


def _as_hit(result: str | Mapping[str, Any] | Hit) -> Hit:
    if isinstance(result, str):
        return Hit(result, title=result)
    hit = result if isinstance(result, Hit) else Hit(**result)
    return replace(hit, published=parse_date(str(hit.published))) if hit.published else hit
