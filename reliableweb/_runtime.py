"""The threads, sockets and memory behind a client, wired together. A forked child builds its own."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import urllib3

from ._models import Attempt, ProviderStatus
from ._net.deadline import Deadline
from ._net.guard import Guard
from ._net.network import Network
from ._net.pool import Pool
from ._net.proxies import Proxies
from ._net.transport import Transport
from ._process import is_interrupt, loading
from ._providers.base import Provider
from ._providers.wire import Wire
from ._roster import Roster, how_to_add_key
from ._search.searcher import Searcher
from ._services import Service, Switchboard
from ._settings import Settings
from ._state.cache import Cache, V, read_page, read_results
from ._state.health import Health, read_standings
from ._state.memory import Lru
from ._state.opening import open_store
from ._state.shared import SharedState
from ._version import VERSION

if TYPE_CHECKING:
    from ._fetch.fetcher import Fetcher

P = TypeVar("P", bound=Provider)
log = logging.getLogger("reliableweb")

_STATUS_SECONDS = 4.0
# Clients share cached pages only if they agree on these, and on the guard, the proxy and the readers.
_SHAPE_A_PAGE = (
    "fetch_max_redirects fetch_max_bytes fetch_max_pdf_bytes max_content_chars max_html_chars respect_robots "
    "trust_proxy ca_bundle user_agent"
)


def browser_agent(settings: Settings) -> str:
    contact = f"; +{settings.contact}" if settings.contact else ""
    return settings.user_agent or f"Mozilla/5.0 (compatible; reliableweb/{VERSION}{contact})"


def _service_agent(settings: Settings) -> str:
    contact = f" ({settings.contact})" if settings.contact else ""
    return settings.user_agent or f"reliableweb/{VERSION}{contact} urllib3/{urllib3.__version__}"  # type: ignore[attr-defined]


class Runtime:
    """With a stand-in for the network it uses no proxy and no shared store, so that tests touch nothing real."""

    def __init__(self, settings: Settings, roster: Roster, stand_in: Network | None) -> None:
        self._settings, self._roster = settings, roster
        self.pool = Pool("call")
        self._proxies = Proxies(use_environment=False) if stand_in else Proxies(settings.proxy)
        self._store = None if stand_in else open_store(settings.state, settings.cache_size)
        self._state = SharedState(self._store)
        self._entries = Lru(settings.cache_size)
        self._guard = Guard(
            settings.allow_private_network,
            settings.allow_networks,
            settings.allowed_domains,
            settings.blocked_domains,
            settings.fake_ip_dns,
        )
        # Two networks, so that look-ups of visitors' slow names never hold up those of the services.
        self.guarded = Transport(
            stand_in or Network(settings.ca_bundle), self._proxies, self._guard, trust_proxy=settings.trust_proxy
        )
        self._exempt = Transport(stand_in or Network(settings.ca_bundle), self._proxies, None, trust_proxy=True)
        wire = Wire(self._exempt, _service_agent(settings))
        self._board = Switchboard(wire, self.pool, roster.keys, threading.Event())
        self._engines = [self._enlist(engine) for engine in roster.engines]
        self._readers = [self._enlist(reader) for reader in roster.readers]
        self._report = _Reporter(settings)
        self.searcher = self._build_searcher()
        self._fetcher: Fetcher | None = None

    @property
    def fetcher(self) -> Fetcher:
        """Built on first use, so that a program that only searches does not load the extractor."""
        if self._fetcher is None:
            with loading:
                self._fetcher = self._fetcher or self._build_fetcher()
        return self._fetcher

    def status(self) -> dict[str, ProviderStatus]:
        services = [*self._engines, *self._readers]
        standings = read_standings(self._state, [service.health for service in services], Deadline(_STATUS_SECONDS))
        states: dict[str, ProviderStatus] = {}
        for service, standing in zip(services, standings, strict=True):
            name = service.provider.account if service.name in states else service.name
            states.setdefault(name, standing.to_status())
        return states | {name: ProviderStatus("no_key", how_to_add_key(name)) for name in self._roster.lacking_keys}

    def close(self) -> None:
        self._board.closed.set()
        self.pool.shutdown()
        self.guarded.close()
        self._exempt.close()
        self._state.close(also_store=self._store is not self._settings.state)

    def _enlist(self, provider: P) -> Service[P]:
        # Limits are counted by key or by address, and another proxy is another address.
        health = Health(provider.name, (provider.identity, str(self._proxies)), self._state)
        return Service(provider, health, self._board)

    def _cache(self, ttl: float, scope: object, read: Callable[[dict[str, Any]], V]) -> Cache[V]:
        # With no room, each write to a shared store would evict the other clients' entries.
        return Cache(self._state, self._entries, ttl if self._settings.cache_size else 0, scope, read)

    def _build_searcher(self) -> Searcher:
        settings = self._settings
        scope = ("search", [engine.identity for engine in self._roster.engines], settings.search_fanout)
        cache = self._cache(settings.search_cache_ttl, scope, read_results)
        return Searcher(settings, self._engines, self._state, cache, self._report)

    def _build_fetcher(self) -> Fetcher:
        from ._fetch.direct import Visit
        from ._fetch.escalation import Escalation
        from ._fetch.fetcher import Fetcher
        from ._fetch.pages import Converter
        from ._fetch.robots import Robots

        settings, transport, agent = self._settings, self.guarded, browser_agent(self._settings)
        scope = (
            [getattr(settings, name) for name in _SHAPE_A_PAGE.split()],
            [reader.identity for reader in self._roster.readers],
            self._guard,
            str(self._proxies),
        )

        def new_visit() -> Visit:
            return Visit(transport, settings, agent)

        return Fetcher(
            settings,
            new_visit,
            self._readers,
            Escalation(self._guard, transport.network, self._state, Converter(settings, self.pool)),
            Robots(new_visit, settings.user_agent or "reliableweb") if settings.respect_robots else None,
            self._cache(settings.fetch_cache_ttl, scope, read_page),
            self._report,
        )


class _Reporter:
    """Hands a call's attempts to the log and to `on_attempt`, whose faults must not fail the call."""

    def __init__(self, settings: Settings) -> None:
        self._on_attempt = settings.on_attempt
        self._warned = False

    def __call__(self, attempts: Sequence[Attempt]) -> None:
        for attempt in attempts:
            log.debug("%s: %s after %.3f s %s", attempt.provider, attempt.outcome, attempt.seconds, attempt.detail)
            try:
                if self._on_attempt:
                    self._on_attempt(attempt)
            except Exception as error:
                if is_interrupt(error):
                    raise
                # Its message can quote the attempt, and with that a host.
                log.debug("on_attempt failed.", exc_info=True)
                if not self._warned:
                    self._warned = True
                    log.warning("on_attempt raised %s. Its faults are logged in full at DEBUG.", type(error).__name__)
