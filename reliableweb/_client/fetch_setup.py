"""Builds a runtime's fetcher. The imports wait until then, so that a program that only searches loads no extractor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reliableweb._models import Page

from .runtime import Runtime, browser_agent

if TYPE_CHECKING:
    from reliableweb._fetch.fetcher import Fetcher

# Clients share cached pages only if they agree on these, and on the guard, the proxy and the readers.
_SETTINGS_THAT_SHAPE_A_PAGE = (
    "fetch_max_redirects",
    "fetch_max_bytes",
    "fetch_max_pdf_bytes",
    "max_content_chars",
    "max_html_chars",
    "respect_robots",
    "trust_proxy",
    "ca_bundle",
    "user_agent",
)


def build_fetcher(runtime: Runtime) -> Fetcher:
    from reliableweb._fetch.direct import Visit
    from reliableweb._fetch.escalation import Escalation
    from reliableweb._fetch.fetcher import Fetcher
    from reliableweb._fetch.hops import Hops
    from reliableweb._fetch.pages import Converter
    from reliableweb._fetch.robots import Robots

    settings, transport = runtime.settings, runtime.guarded
    converter = Converter(settings, runtime.pool)
    runtime.on_close(converter.close)
    cache_scope = (
        [getattr(settings, name) for name in _SETTINGS_THAT_SHAPE_A_PAGE],
        [reader.provider.identity for reader in runtime.readers],
        runtime.guard,
        str(runtime.proxies),
    )

    def new_visit() -> Visit:
        return Visit(transport, settings, browser_agent(settings))

    robots = Robots(new_visit, settings.user_agent or "reliableweb")
    return Fetcher(
        Hops(settings, runtime.guard, new_visit, robots, converter),
        runtime.readers,
        Escalation(runtime.guard, transport.network, runtime.state, converter),
        robots,
        runtime.new_cache(Page, settings.fetch_cache_ttl, cache_scope),
        runtime.report,
    )
