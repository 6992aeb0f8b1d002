"""Which providers a client's settings and keys give it."""

from __future__ import annotations

import logging
from dataclasses import dataclass

from reliableweb._providers.base import Engine, Provider, Reader
from reliableweb._providers.registry import ENGINES, KEY_VARIABLES, READERS
from reliableweb._providers.services.parallel import Parallel
from reliableweb._providers.services.searxng import Searxng
from reliableweb._settings.keys import find_keys
from reliableweb._settings.settings import Settings

log = logging.getLogger("reliableweb")


@dataclass(frozen=True)
class Providers:
    engines: tuple[Engine, ...]
    readers: tuple[Reader, ...]
    lacking_keys: tuple[str, ...]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(provider.key for provider in (*self.engines, *self.readers) if provider.key)


def how_to_add_key(name: str) -> str:
    variables = KEY_VARIABLES.get(name)
    return f"set {variables[0]} or run: reliableweb keys set {name}" if variables else "it was given no key"


def build_providers(settings: Settings) -> Providers:
    keys: dict[str, str | None] = {}
    lacking: list[str] = []

    def key_of(name: str) -> str | None:
        if name not in keys:
            keys[name] = next((key for _, key in find_keys(name, KEY_VARIABLES.get(name, ()), settings)), None)
        return keys[name]

    def build_engine(entry: str | Engine) -> Engine | None:
        if isinstance(entry, Engine):
            return entry
        if entry == "searxng":
            return Searxng(settings.searxng_url) if settings.searxng_url else None
        if entry == "parallel" and settings.parallel_mcp_url:
            return Parallel(key_of(entry), str(settings.parallel_mcp_url.url))
        return ENGINES[entry](key_of(entry))

    def is_usable(provider: Provider) -> bool:
        if provider.key or not (provider.needs_key or (settings.require_keys and provider.name in KEY_VARIABLES)):
            return True
        log.debug("%s is skipped: it has no key.", provider.name)
        lacking.append(provider.name)
        return False

    listed = ("searxng", *ENGINES) if settings.engines is None else settings.engines
    by_name = {entry if isinstance(entry, str) else entry.name: entry for entry in listed}
    engines = (build_engine(entry) for name, entry in by_name.items() if name.lower() not in settings.disabled_engines)
    readers = (READERS[name](key_of(name)) for name in dict.fromkeys(settings.readers) if name != "direct")
    return Providers(
        tuple(engine for engine in engines if engine and is_usable(engine)),
        tuple(filter(is_usable, readers)),
        tuple(dict.fromkeys(lacking)),
    )
